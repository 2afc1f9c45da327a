/* What is kept of a video: the steps that are not skipped, and each cue's observations of them. */
#ifndef NLDS_CLIP_TIMELINE_H
#define NLDS_CLIP_TIMELINE_H

#include "clip/options.h"

enum {
    /* One or two changing frames are a cut or a flicker. */
    NLDS_LEAST_MOVING_FRAMES = 3,
    /* A scan sees each step in this many windows. */
    NLDS_WINDOW_OVERLAP = 4
};

/* The step from the previous frame to frame number `frame`. */
typedef struct nlds_step {
    size_t frame;
    nlds_step_kind kind;
    float moving_cells;
} nlds_step;

typedef struct nlds_timeline {
    size_t count;
    nlds_step *steps;
    size_t capacity;
    nlds_observations observations[NLDS_CUE_COUNT];
    nlds_observations summaries; /* of a recording; see summary.h */
} nlds_timeline;

nlds_timeline nlds_timeline_start(const nlds_options *options);
void nlds_timeline_release(nlds_timeline *timeline);

/* Steps `first` to `first + count - 1`, at least one, in the timeline's own memory. */
nlds_timeline nlds_timeline_view(const nlds_timeline *timeline, size_t first, size_t count);

/* What is observed of frames `start` to `end - 1`, in the timeline's own memory. It counts a step
 * for each frame, but has no list of them. */
nlds_timeline nlds_timeline_view_frames(const nlds_timeline *timeline, size_t start, size_t end);

/* Up to and with its last step. */
static inline size_t nlds_timeline_count_frames(const nlds_timeline *timeline)
{
    return timeline->count > 0 ? timeline->steps[timeline->count - 1].frame + 1 : 0;
}

/* The memory that its observations take. */
size_t nlds_timeline_count_bytes(const nlds_timeline *timeline);

/* The steps that lead to frames `start` to `end - 1`, if any, likewise in its own memory. */
nlds_timeline nlds_timeline_view_steps(const nlds_timeline *timeline, size_t start, size_t end);

/* After a failure too, the copy is to be released. */
nlds_status nlds_timeline_copy(const nlds_timeline *timeline, nlds_timeline *copy);

/* Drops the steps and observations of earlier frames. */
void nlds_timeline_drop_before(nlds_timeline *timeline, size_t frame);

/* Drops steps, and all observations up to the last of them. */
void nlds_timeline_drop_first(nlds_timeline *timeline, size_t count);

/* Keeps the steps that show the action: drift only if there is little else, and, under the remedy
 * for still frames, none in which far fewer cells move than is usual. Leaves none if there is no
 * motion. The caller's features all stay, and if there are any, each row but padding then is a
 * step. The first call takes the memory, with `scratch` for the caller to free, so that the second
 * cannot fail. */
nlds_status nlds_timeline_prepare_to_keep(nlds_timeline *timeline, float **scratch);
void nlds_timeline_keep_action(nlds_timeline *timeline, const nlds_options *options,
                               float *scratch);

/* A copy after those two calls. After a failure too, it is to be released. */
nlds_status nlds_timeline_copy_action(const nlds_timeline *timeline, const nlds_options *options,
                                      nlds_timeline *copy);

size_t nlds_timeline_count_kind(const nlds_timeline *timeline, nlds_step_kind kind);

#endif
