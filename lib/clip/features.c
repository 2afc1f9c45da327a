#include "clip/features.h"

#include "core/validate.h"

#include <nlds/clip.h>

#include <math.h>
#include <string.h>

enum {
    CUE = nlds_sequence_cue_number
};

const nlds_observations *nlds_features_of(const nlds_timeline *timeline)
{
    return &timeline->observations[CUE];
}

size_t nlds_timeline_count_channels(const nlds_timeline *timeline)
{
    return nlds_features_of(timeline)->size / sizeof(double);
}

nlds_status nlds_features_validate(const nlds_timeline *timeline, const nlds_options *options,
                                   const double *features, size_t frame_count, size_t channel_count)
{
    const size_t channels_before = nlds_timeline_count_channels(timeline);
    const double largest = nlds_cues[CUE]->largest_number;
    if (!nlds_cue_is_on(options, CUE)) {
        return NLDS_FAIL(NLDS_ERROR_STATE, "the cue of the caller's features is off");
    }
    NLDS_TRY(nlds_validate_size("channel_count", channel_count, 1, NLDS_CLIP_MAX_CHANNELS));
    if (channels_before > 0 && channel_count != channels_before) {
        return NLDS_FAIL(NLDS_ERROR_MISMATCH, "channel_count is %zu, but earlier features had %zu",
                         channel_count, channels_before);
    }
    NLDS_TRY(nlds_validate_array("features", features, frame_count, channel_count));
    for (size_t i = 0; i < frame_count * channel_count; i++) {
        if (fabs(features[i]) > largest) {
            return NLDS_FAIL(NLDS_ERROR_DATA,
                             "features holds %g in row %zu, column %zu, but the limit is %g",
                             features[i], i / channel_count, i % channel_count, largest);
        }
    }
    return NLDS_OK;
}

nlds_status nlds_features_validate_not_missing(const nlds_timeline *timeline)
{
    const nlds_observations *rows = nlds_features_of(timeline);
    size_t missing = 0;
    while (missing < rows->count && nlds_observation_is_missing(rows, missing)) {
        missing++;
    }
    if (missing > 0 && missing == rows->count) {
        return NLDS_FAIL(
            NLDS_ERROR_DATA,
            "all values are missing: the features hold nothing but nan in their %zu rows",
            rows->count);
    }
    return NLDS_OK;
}

nlds_status nlds_features_append(nlds_timeline *timeline, size_t first_frame,
                                 const double *features, size_t frame_count, size_t channel_count)
{
    nlds_observations *rows = &timeline->observations[CUE];
    const size_t size_before = rows->size;
    rows->size = channel_count * sizeof *features;
    const nlds_status status = nlds_observations_reserve(rows, frame_count);
    if (status != NLDS_OK || frame_count == 0) {
        rows->size = size_before;
        return status;
    }
    for (size_t i = 0; i < frame_count; i++) {
        memcpy(nlds_observations_append(rows, first_frame + i), features + i * channel_count,
               rows->size);
    }
    return NLDS_OK;
}
