/** @file
 *  Labelled spans of a long, untrimmed video, for the whole scene or for each actor, found as its
 *  frames arrive, in constant memory. */
#ifndef NLDS_SCANNER_H
#define NLDS_SCANNER_H

#include <nlds/recognizer.h>
#include <nlds/span.h>
#include <nlds/view.h>

/** The most frames in a scanner's window. */
#define NLDS_SCANNER_MAX_WINDOW 10000
/** The most actors that a scanner follows at one time. */
#define NLDS_SCANNER_MAX_ACTORS 64
/** A least familiarity that tells known actions from swaying trees and passing shadows. */
#define NLDS_SCANNER_UNFAMILIAR 0.29

NLDS_BEGIN_DECLARATIONS

/** A window that slides over a video. */
typedef struct nlds_scanner nlds_scanner;

/** Whose actions a scanner labels. */
typedef enum nlds_subjects {
    NLDS_SUBJECTS_SCENE = 0,  /**< All that moves, as one: fights, handshakes, traffic. */
    NLDS_SUBJECTS_ACTORS = 1, /**< Each separate moving thing. */
    NLDS_SUBJECTS_BOTH = 2,   /**< The scene and each actor. */
    NLDS_SUBJECTS_FORCE_32_BITS = 0x7fffffff /**< Fixes the enum's width; not a value. */
} nlds_subjects;

/** Hears of a span once it has ended, on the thread that feeds the scanner. Spans come in order
 *  and never overlap; a stretch without motion gets none. It must not call the scanner.
 *  @param user_data As given to nlds_scanner_create().
 *  @param start     The span's first frame, counted from 0.
 *  @param end       One past its last frame.
 *  @param label     Text that lives as long as the scanner.
 *  @param score     The label's score over the span. */
typedef void nlds_span_callback(void *user_data, size_t start, size_t end, const char *label,
                                double score);

/** As #nlds_span_callback, for the scene or an actor. One subject's spans come in order and never
 *  overlap; those of different subjects may do either. */
typedef void nlds_span_listener(void *user_data, const nlds_span *span);

/** Hears of each class's probability in the scene, a few frames at a time. The stretches come in
 *  order, cover every frame once, and end where the video pauses. It must not call the scanner.
 *  @param stretch       Its frames and seconds; it has no label.
 *  @param probabilities One for each class, and a last for none of them: background, stillness, or
 *                       something unfamiliar. They sum to 1.
 *  @param count         The number of classes, plus 1. */
typedef void nlds_trace_listener(void *user_data, const nlds_span *stretch,
                                 const double *probabilities, size_t count);

/** Creates a scanner on a trained recognizer's model, which it keeps whatever becomes of the
 *  recognizer.
 *  @param user_data Passed to the callback; the caller keeps it alive.
 *  @param[out] out  The scanner, for nlds_scanner_destroy(); NULL on failure.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_STATE (untrained), #NLDS_ERROR_MEMORY.
 *  @threads May share the recognizer. */
NLDS_API nlds_status nlds_scanner_create(const nlds_recognizer *recognizer,
                                         nlds_span_callback *callback, void *user_data,
                                         nlds_scanner **out);

/** As nlds_scanner_create(), for a listener, which also hears of actors, boxes and probabilities.
 *  @param[out] out The scanner, for nlds_scanner_destroy(); NULL on failure.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_STATE (untrained), #NLDS_ERROR_MEMORY.
 *  @threads May share the recognizer. */
NLDS_API nlds_status nlds_scanner_create_with_listener(const nlds_recognizer *recognizer,
                                                       nlds_span_listener *listener,
                                                       void *user_data, nlds_scanner **out);

/** Frees a scanner, without reporting an open span. NULL is harmless. Cannot fail.
 *  @threads Needs the scanner to itself. */
NLDS_API void nlds_scanner_destroy(nlds_scanner *scanner);

/** Sets the length of the window, before the first frame.
 *  @param frames 8 to #NLDS_SCANNER_MAX_WINDOW; nlds_recognizer_get_window() unless set.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_LIMIT, #NLDS_ERROR_STATE (also for a model of
 *          recordings), #NLDS_ERROR_MEMORY.
 *  @threads Needs the scanner to itself. */
NLDS_API nlds_status nlds_scanner_set_window(nlds_scanner *scanner, size_t frames);

/** The length of the window in frames; 0 for NULL. Cannot fail.
 *  @threads May share the scanner. */
NLDS_API size_t nlds_scanner_get_window(const nlds_scanner *scanner);

/** Sets the familiarity below which a stretch is unknown, before the first frame.
 *  @param familiarity 0 to 1, such as #NLDS_SCANNER_UNFAMILIAR; 0 unless set.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_STATE.
 *  @threads Needs the scanner to itself. */
NLDS_API nlds_status nlds_scanner_set_least_familiarity(nlds_scanner *scanner, double familiarity);

/** The least familiarity; 0 for NULL. Cannot fail.
 *  @threads May share the scanner. */
NLDS_API double nlds_scanner_get_least_familiarity(const nlds_scanner *scanner);

/** Sets the label under which unknown stretches are reported, before the first frame.
 *  @param label Such as "unknown"; copied. NULL, as unless set, gives them no span.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_LIMIT, #NLDS_ERROR_STATE, #NLDS_ERROR_MEMORY.
 *  @threads Needs the scanner to itself. */
NLDS_API nlds_status nlds_scanner_set_unknown_label(nlds_scanner *scanner, const char *label);

/** Makes a class more or less readily found, before the first frame. The trace of a model of
 *  recordings follows it; that of a model of clips does not.
 *  @param label  One of the model's.
 *  @param factor Multiplies the class's odds: 1e-6 to 1e6; 1 unless set.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_LIMIT, #NLDS_ERROR_STATE.
 *  @threads Needs the scanner to itself. */
NLDS_API nlds_status nlds_scanner_set_sensitivity(nlds_scanner *scanner, const char *label,
                                                  double factor);

/** Sets who hears of the probabilities over time, before the first frame; NULL for nobody, as
 *  unless set. If only actors are labelled, the scene shows no class.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_STATE.
 *  @threads Needs the scanner to itself. */
NLDS_API nlds_status nlds_scanner_set_trace_listener(nlds_scanner *scanner,
                                                     nlds_trace_listener *listener,
                                                     void *user_data);

/** Sets whether the current spans of nlds_scanner_get_scene() and nlds_scanner_get_actor() get
 *  labels, before the first frame; they do unless set. Without them, half as many windows are
 *  classified.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_STATE.
 *  @threads Needs the scanner to itself. */
NLDS_API nlds_status nlds_scanner_set_current_labels(nlds_scanner *scanner, bool enabled);

/** Sets whose actions are labelled, before the first frame; #NLDS_SUBJECTS_SCENE unless set. Actors
 *  need a listener, and a model that was trained on clips without the caller's features.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_STATE.
 *  @threads Needs the scanner to itself. */
NLDS_API nlds_status nlds_scanner_set_subjects(nlds_scanner *scanner, nlds_subjects subjects);

/** Whose actions are labelled; #NLDS_SUBJECTS_SCENE for NULL. Cannot fail.
 *  @threads May share the scanner. */
NLDS_API nlds_subjects nlds_scanner_get_subjects(const nlds_scanner *scanner);

/** Says which pixels count in the frames that follow, as nlds_clip_set_mask() does.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_MISMATCH, #NLDS_ERROR_LIMIT, #NLDS_ERROR_STATE
 *          (finished), #NLDS_ERROR_MEMORY.
 *  @threads Needs the scanner to itself. */
NLDS_API nlds_status nlds_scanner_set_mask(nlds_scanner *scanner, const nlds_image *mask);

/** Says where the actors are in the frames that follow, until it is called again. The subjects must
 *  include actors; see nlds_scanner_set_subjects(). The first call comes before the first frame,
 *  and the scanner then reports no actors of its own finding. An actor who is left out, or whose
 *  box holds nothing of the frame, may return within 75 frames.
 *  @param actors `count` different numbers, from 1 up.
 *  @param boxes  `count` x #NLDS_BOX_SIZE numbers of at most 1e6 in size. A box holds the whole
 *                body, and may change size and reach beyond the frame. Copied.
 *  @param count  0 to #NLDS_SCANNER_MAX_ACTORS.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_DATA, #NLDS_ERROR_LIMIT, #NLDS_ERROR_STATE.
 *  @threads Needs the scanner to itself. */
NLDS_API nlds_status nlds_scanner_set_boxes(nlds_scanner *scanner, const size_t *actors,
                                            const double *boxes, size_t count);

/** Adds the next frame, as nlds_clip_add_frame() does, and reports any span that has ended. After a
 *  failure, the same frame may be offered again.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_DATA, #NLDS_ERROR_MISMATCH, #NLDS_ERROR_LIMIT,
 *          #NLDS_ERROR_STATE (finished), #NLDS_ERROR_NUMERIC, #NLDS_ERROR_MEMORY,
 *          #NLDS_ERROR_CANCELLED.
 *  @threads Needs the scanner to itself. */
NLDS_API nlds_status nlds_scanner_add_frame(nlds_scanner *scanner, nlds_context *context,
                                            const nlds_image *frame, const nlds_flow *flow);

/** Adds the caller's own vectors for the next frames, as nlds_clip_add_features() does, and reports
 *  any span that has ended. A model that was trained on pixels too needs a vector for each frame;
 *  vectors may run ahead of frames, or behind them, by up to #NLDS_SCANNER_MAX_WINDOW. After a
 *  failure other than a refusal of the arguments, offer the same vectors again: those that were
 *  taken are not taken twice.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_DATA, #NLDS_ERROR_MISMATCH, #NLDS_ERROR_LIMIT,
 *          #NLDS_ERROR_STATE, #NLDS_ERROR_NUMERIC, #NLDS_ERROR_MEMORY, #NLDS_ERROR_CANCELLED.
 *  @threads Needs the scanner to itself. */
NLDS_API nlds_status nlds_scanner_add_features(nlds_scanner *scanner, nlds_context *context,
                                               const double *features, size_t frame_count,
                                               size_t channel_count);

/** What the scene shows now, as a span from when its label last changed to the last frame.
 *  Its score and probability are the last window's. The span that is reported later knows more, and
 *  may differ. NULL for NULL. Cannot fail.
 *  @threads May share the scanner. */
NLDS_API const nlds_span *nlds_scanner_get_scene(const nlds_scanner *scanner);

/** The number of actors that are followed now, those who pause included; 0 for NULL. Cannot fail.
 *  @threads May share the scanner. */
NLDS_API size_t nlds_scanner_get_actor_count(const nlds_scanner *scanner);

/** What one of them does now, as nlds_scanner_get_scene() says of the scene. Cannot fail.
 *  @param index From 0; it is not the actor's number.
 *  @return NULL if there is no such actor.
 *  @threads May share the scanner. */
NLDS_API const nlds_span *nlds_scanner_get_actor(const nlds_scanner *scanner, size_t index);

/** Draws what counted as moving in the last frame.
 *  @param[out] out Packed rows of the frames' size: 255 where it moved, and 0 elsewhere.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_CAPACITY.
 *  @threads May share the scanner. */
NLDS_API nlds_status nlds_scanner_get_foreground(const nlds_scanner *scanner, unsigned char *out,
                                                 size_t capacity);

/** Ends the video and reports the last spans. After a failure it may be called again.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_MISMATCH (more frames than features, or fewer),
 *          #NLDS_ERROR_NUMERIC, #NLDS_ERROR_MEMORY, #NLDS_ERROR_CANCELLED.
 *  @threads Needs the scanner to itself. */
NLDS_API nlds_status nlds_scanner_finish(nlds_scanner *scanner, nlds_context *context);

NLDS_END_DECLARATIONS

#endif
