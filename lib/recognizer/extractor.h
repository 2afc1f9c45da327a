/* Turning frames and flow into a timeline, one frame at a time. Clips and scanners each have one.
 */
#ifndef NLDS_RECOGNIZER_EXTRACTOR_H
#define NLDS_RECOGNIZER_EXTRACTOR_H

#include "recognizer/timeline.h"

typedef struct nlds_extractor {
    nlds_options options;
    bool keeps_all; /* as a clip does; a sliding window drops what is behind it */
    bool skips_stillness;
    bool skips_drift;
    size_t frame_count;
    size_t feature_count; /* rows of the caller's own */
    nlds_timeline timeline;
    bool is_finished;

    /* From the first frame to nlds_extractor_finish(). */
    size_t source_width;
    size_t source_height;
    nlds_analyser *analyser;
    void *observers[NLDS_CUE_COUNT];
} nlds_extractor;

nlds_extractor nlds_extractor_start(const nlds_options *options);
void nlds_extractor_release(nlds_extractor *extractor);

/* NULL, or a valid image of the size of any frames so far. */
nlds_status nlds_extractor_validate_mask(const nlds_extractor *extractor, const nlds_image *mask);

/* Checks all that nlds_extractor_add() takes for granted. */
nlds_status nlds_extractor_validate(const nlds_extractor *extractor, const nlds_image *frame,
                                    const nlds_flow *flow, const nlds_image *mask);

/* Adds at most one step to the timeline. The mask is NULL or above 0 where pixels count. A failure
 * changes nothing. */
nlds_status nlds_extractor_add(nlds_extractor *extractor, nlds_context *context,
                               const nlds_image *frame, const nlds_flow *flow,
                               const nlds_image *mask);

/* Checks and adds the caller's features of the next frames, but no steps. A failure changes
 * nothing. */
nlds_status nlds_extractor_add_features(nlds_extractor *extractor, const double *features,
                                        size_t frame_count, size_t channel_count);

/* How many of the timeline's first steps have all their observations. Others must not be dropped.
 */
size_t nlds_extractor_get_complete(const nlds_extractor *extractor);

/* Completes every step; later observations see nothing of these frames. */
void nlds_extractor_flush(nlds_extractor *extractor, const nlds_context *context);

/* Flushes, and frees the working frames. */
void nlds_extractor_finish(nlds_extractor *extractor, const nlds_context *context);

#endif
