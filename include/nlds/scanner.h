/** @file
 *  Labelled spans of a long, untrimmed video, found as its frames arrive, in constant memory. */
#ifndef NLDS_SCANNER_H
#define NLDS_SCANNER_H

#include <nlds/recognizer.h>
#include <nlds/view.h>

/** The most frames in a scanner's window. */
#define NLDS_SCANNER_MAX_WINDOW 10000

NLDS_BEGIN_DECLARATIONS

/** A window that slides over a video. */
typedef struct nlds_scanner nlds_scanner;

/** Hears of a span once it has ended, on the thread that feeds the scanner. Spans come in order
 *  and never overlap; a stretch without motion gets none. It must not call the scanner.
 *  @param user_data As given to nlds_scanner_create().
 *  @param start     The span's first frame, counted from 0.
 *  @param end       One past its last frame.
 *  @param label     Text that lives as long as the scanner.
 *  @param score     The label's mean score over the span. */
typedef void nlds_span_callback(void *user_data, size_t start, size_t end, const char *label,
                                double score);

/** Creates a scanner on a trained recognizer's model, which it keeps whatever becomes of the
 *  recognizer.
 *  @param user_data Passed to the callback; the caller keeps it alive.
 *  @param[out] out  The scanner, for nlds_scanner_destroy(); NULL on failure.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_STATE (untrained), #NLDS_ERROR_MEMORY.
 *  @threads May share the recognizer. */
NLDS_API nlds_status nlds_scanner_create(const nlds_recognizer *recognizer,
                                         nlds_span_callback *callback, void *user_data,
                                         nlds_scanner **out);

/** Frees a scanner, without reporting an open span. NULL is harmless. Cannot fail.
 *  @threads Needs the scanner to itself. */
NLDS_API void nlds_scanner_destroy(nlds_scanner *scanner);

/** Sets the length of the window, before the first frame.
 *  @param frames 8 to #NLDS_SCANNER_MAX_WINDOW; 20 unless set.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_LIMIT, #NLDS_ERROR_STATE, #NLDS_ERROR_MEMORY.
 *  @threads Needs the scanner to itself. */
NLDS_API nlds_status nlds_scanner_set_window(nlds_scanner *scanner, size_t frames);

/** The length of the window in frames; 0 for NULL. Cannot fail.
 *  @threads May share the scanner. */
NLDS_API size_t nlds_scanner_get_window(const nlds_scanner *scanner);

/** Sets the familiarity below which a stretch gets no span, before the first frame.
 *  @param familiarity 0 to 1, such as #NLDS_UNFAMILIAR; 0 unless set.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_STATE.
 *  @threads Needs the scanner to itself. */
NLDS_API nlds_status nlds_scanner_set_least_familiarity(nlds_scanner *scanner, double familiarity);

/** The least familiarity; 0 for NULL. Cannot fail.
 *  @threads May share the scanner. */
NLDS_API double nlds_scanner_get_least_familiarity(const nlds_scanner *scanner);

/** Adds the next frame, as nlds_clip_add_frame() does, and reports any span that has ended. After a
 *  failure, the same frame may be offered again.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_DATA, #NLDS_ERROR_MISMATCH, #NLDS_ERROR_LIMIT,
 *          #NLDS_ERROR_STATE (finished), #NLDS_ERROR_NUMERIC, #NLDS_ERROR_MEMORY,
 *          #NLDS_ERROR_CANCELLED.
 *  @threads Needs the scanner to itself. */
NLDS_API nlds_status nlds_scanner_add_frame(nlds_scanner *scanner, nlds_context *context,
                                            const nlds_image *frame, const nlds_flow *flow);

/** Ends the video and reports the last spans. After a failure it may be called again.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_NUMERIC, #NLDS_ERROR_MEMORY, #NLDS_ERROR_CANCELLED.
 *  @threads Needs the scanner to itself. */
NLDS_API nlds_status nlds_scanner_finish(nlds_scanner *scanner, nlds_context *context);

NLDS_END_DECLARATIONS

#endif
