/* Turning frames and flow into a timeline, one frame at a time. Clips and scanners each have one.
 */
#ifndef NLDS_CLIP_EXTRACTOR_H
#define NLDS_CLIP_EXTRACTOR_H

#include "actors/viewport.h"
#include "clip/removals.h"
#include "clip/timeline.h"

/* What a sliding window wants of its extractor. */
typedef struct nlds_window_needs {
    size_t first_frame;
    bool takes_frames;   /* if not, each row of features is a step: a still one if all NaN */
    bool takes_features; /* then no step is skipped, and each waits for its row */
    bool keeps_drift;
    bool keeps_all_time;
    size_t most_border_steps; /* skipped in a row while all motion is at a side of the frame */
} nlds_window_needs;

/* Others may read the fields, set `fed_height`, and drop the timeline's first steps. All else goes
 * through calls. */
typedef struct nlds_extractor {
    nlds_options options;
    nlds_actor_settings actor_settings;
    bool is_for_clip;
    bool keeps_all_time;      /* as for a recording: no step is skipped, and all are summarised */
    nlds_window_needs window; /* zeros for a clip */
    size_t border_steps;
    size_t frame_count;
    size_t feature_count; /* rows of the caller's own */
    nlds_timeline timeline;
    nlds_removals removals; /* of a clip */
    size_t fed_height;      /* of the caller's frames, if a feed may have shrunk them; else 0 */
    bool is_finished;

    /* From the first frame to nlds_extractor_finish(). */
    size_t source_width;
    size_t source_height;
    nlds_viewport viewport; /* the whole frame unless aimed */
    nlds_analyser *analyser;
    void *observers[NLDS_CUE_COUNT];
} nlds_extractor;

/* A clip's observations pile up, and its steps are chosen when it is finished, unless it is a
 * recording. */
nlds_extractor nlds_extractor_for_clip(const nlds_options *options, bool is_recording);

/* A window's timeline starts with motion, and the window drops what is behind it. */
nlds_extractor nlds_extractor_for_window(const nlds_options *options, nlds_window_needs needs);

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

/* The same, but the mask is of the viewport's size. */
nlds_status nlds_extractor_add_cropped(nlds_extractor *extractor, nlds_context *context,
                                       const nlds_image *frame, const nlds_flow *flow,
                                       const nlds_image *mask);

/* Looks through this viewport from the next frame on. A change costs one step, as a cut would. With
 * `may_forget`, a change of scale also drops the timeline if that is short. */
void nlds_extractor_aim(nlds_extractor *extractor, const nlds_context *context,
                        nlds_viewport viewport, bool may_forget);

/* Counts a frame without looking at it. */
void nlds_extractor_pass(nlds_extractor *extractor, const nlds_context *context);

/* Holds later frames to the size of this one. */
void nlds_extractor_note_size(nlds_extractor *extractor, const nlds_image *frame);

/* Takes the next frame as it would a first one. */
void nlds_extractor_forget_size(nlds_extractor *extractor, const nlds_context *context);

nlds_status nlds_extractor_validate_features(const nlds_extractor *extractor,
                                             const double *features, size_t frame_count,
                                             size_t channel_count);

/* Checks and adds the caller's features of the next frames. A failure changes nothing. */
nlds_status nlds_extractor_add_features(nlds_extractor *extractor, const double *features,
                                        size_t frame_count, size_t channel_count);

/* Fails if there are both frames and features, but not as many of each. `owner` is for the message.
 */
nlds_status nlds_extractor_validate_counts(const nlds_extractor *extractor, const char *owner);

/* How many of the timeline's first steps have all their observations, the caller's among them.
 * Others must not be dropped. */
size_t nlds_extractor_get_complete(const nlds_extractor *extractor);

/* How many of the first frames have all their observations, if all time is kept. */
size_t nlds_extractor_count_complete_frames(const nlds_extractor *extractor);

/* Completes every step; later observations see nothing of these frames. */
void nlds_extractor_flush(nlds_extractor *extractor, const nlds_context *context);

/* Flushes, and frees the working frames. */
void nlds_extractor_finish(nlds_extractor *extractor, const nlds_context *context);

#endif
