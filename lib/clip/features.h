/* The caller's own features in a timeline: a row of doubles a frame. Only this module knows which
 * cue observes them. */
#ifndef NLDS_CLIP_FEATURES_H
#define NLDS_CLIP_FEATURES_H

#include "clip/timeline.h"

const nlds_observations *nlds_features_of(const nlds_timeline *timeline);

/* The numbers in each row; 0 if there are no features. */
size_t nlds_timeline_count_channels(const nlds_timeline *timeline);

nlds_status nlds_features_validate(const nlds_timeline *timeline, const nlds_options *options,
                                   const double *features, size_t frame_count,
                                   size_t channel_count);

/* Fails if there are rows, but only of NaN. */
nlds_status nlds_features_validate_not_missing(const nlds_timeline *timeline);

/* Takes valid rows, from frame number `first_frame` on. A failure changes nothing. */
nlds_status nlds_features_append(nlds_timeline *timeline, size_t first_frame,
                                 const double *features, size_t frame_count, size_t channel_count);

#endif
