/** @file
 *  What a scanner says about a stretch of video: who did what, where and when.
 *
 *  A span belongs to its scanner. One that a listener hears of lasts until the listener returns,
 *  and a current one until the scanner is next changed. */
#ifndef NLDS_SPAN_H
#define NLDS_SPAN_H

#include <nlds/status.h>

#include <stdbool.h>
#include <stddef.h>

/** The actor's number in a span of the whole scene. Actors are numbered from 1. */
#define NLDS_SCENE 0
/** The numbers in a box: x and y of its top left corner, its width and its height, in pixels. */
#define NLDS_BOX_SIZE 4

NLDS_BEGIN_DECLARATIONS

/** A run of frames in which the scene, or one actor, shows one action. */
typedef struct nlds_span nlds_span;

/** The actor's number, or #NLDS_SCENE, which NULL also gets. Cannot fail.
 *  @threads May share the span. */
NLDS_API size_t nlds_span_get_actor(const nlds_span *span);

/** The first frame, counted from 0; 0 for NULL. Cannot fail.
 *  @threads May share the span. */
NLDS_API size_t nlds_span_get_start(const nlds_span *span);

/** One past the last frame; 0 for NULL. Cannot fail.
 *  @threads May share the span. */
NLDS_API size_t nlds_span_get_end(const nlds_span *span);

/** When the span starts: on the clock of the feed's caller, and without a feed at the model's frame
 *  rate from 0. It is 0 for NULL. Cannot fail.
 *  @threads May share the span. */
NLDS_API double nlds_span_get_start_seconds(const nlds_span *span);

/** When its last frame is over, on the same clock; 0 for NULL. Cannot fail.
 *  @threads May share the span. */
NLDS_API double nlds_span_get_end_seconds(const nlds_span *span);

/** The action's label. Cannot fail.
 *  @return Text that lives as long as the scanner. NULL for NULL, and for a current span whose
 *          subject is still, only just seen, or unfamiliar to a scanner without a label for that.
 *  @threads May share the span. */
NLDS_API const char *nlds_span_get_label(const nlds_span *span);

/** The label's score, as a prediction has it; 0 without a label. Cannot fail.
 *  @threads May share the span. */
NLDS_API double nlds_span_get_score(const nlds_span *span);

/** The label's probability; 0 without a label. Cannot fail.
 *  @threads May share the span. */
NLDS_API double nlds_span_get_probability(const nlds_span *span);

/** How like the training data the span is, as a prediction has it; 0 without a label. Cannot fail.
 *  @threads May share the span. */
NLDS_API double nlds_span_get_familiarity(const nlds_span *span);

/** Whether the label is that of nlds_scanner_set_unknown_label(). The score and the probability are
 *  then those of the likeliest class. False for NULL. Cannot fail.
 *  @threads May share the span. */
NLDS_API bool nlds_span_is_unknown(const nlds_span *span);

/** Gives the actor's box in one frame; the scene's box is the whole frame, or all 0 without pixels.
 *  Boxes are kept for at most 256 frames, spread over the span, and interpolated between them.
 *  @param frame    From the span's start to one before its end.
 *  @param[out] box #NLDS_BOX_SIZE numbers.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_CAPACITY.
 *  @threads May share the span. */
NLDS_API nlds_status nlds_span_get_box(const nlds_span *span, size_t frame, double *box,
                                       size_t capacity);

NLDS_END_DECLARATIONS

#endif
