/* What sets a recording apart from other clips. */
#include "clip/clip.h"
#include "clip/features.h"
#include "core/validate.h"

#include <nlds/recording.h>

#include <math.h>

/* A recording is described a fraction of a second at a time, from hours of samples. */
static const struct {
    const char *path;
    double most;
} CEILINGS[] = {
    {"dense/slab blocks", 48},    {"dense/components", 32}, {"dense/gaussians", 32},
    {"dense/coordinate gain", 0}, {"edges/is on", 0},
};

/* Some 660 MB: over an hour in which something always moves. */
static const double MOST_BLOCKS = 1e6;

nlds_status nlds_options_suit_recordings(nlds_options *options)
{
    for (size_t cue = 0; cue < NLDS_CUE_COUNT; cue++) {
        if (!nlds_cues[cue]->is_euclidean) {
            options->values[NLDS_CUE_OPTIONS + cue][NLDS_CUE_IS_ON] = 0;
        }
    }
    for (size_t i = 0; i < sizeof CEILINGS / sizeof *CEILINGS; i++) {
        const char *path = CEILINGS[i].path;
        NLDS_TRY(nlds_options_set(options, path,
                                  fmin(nlds_options_get(options, path), CEILINGS[i].most)));
    }
    return nlds_options_set(options, "dense/clip blocks", MOST_BLOCKS);
}

nlds_status nlds_clip_validate_recording(const nlds_clip *clip, const nlds_options *options)
{
    NLDS_TRY(nlds_clip_validate_finished(clip));
    if (!nlds_clip_is_recording(clip)) {
        return NLDS_FAIL(NLDS_ERROR_MISMATCH,
                         "the clip is no recording: make it with nlds_clip_create_recording()");
    }
    return nlds_clip_validate_options(clip, options);
}

nlds_status nlds_clip_validate_input(const nlds_clip *recording, bool has_video,
                                     size_t channel_count)
{
    const bool has_frames = recording->extractor.frame_count > 0;
    const size_t channels = nlds_timeline_count_channels(&recording->extractor.timeline);
    if ((has_frames || channels > 0) && (has_frames != has_video || channels != channel_count)) {
        return NLDS_FAIL(NLDS_ERROR_MISMATCH,
                         "the recording has %s and %zu channels of features, but the training "
                         "recordings have %s and %zu",
                         has_frames ? "video" : "no video", channels,
                         has_video ? "video" : "no video", channel_count);
    }
    return NLDS_OK;
}

bool nlds_clip_is_recording(const nlds_clip *clip)
{
    return clip != NULL && clip->extractor.keeps_all_time;
}

double nlds_clip_get_start_seconds(const nlds_clip *recording)
{
    NLDS_DEFAULT_FLOATING_POINT;
    return nlds_clip_is_recording(recording) ? nlds_clock_get_seconds(&recording->clock, 0) : 0;
}

double nlds_clip_get_end_seconds(const nlds_clip *recording)
{
    NLDS_DEFAULT_FLOATING_POINT;
    return nlds_clip_is_recording(recording)
               ? nlds_clock_get_end(&recording->clock, 0, nlds_clip_get_frame_count(recording))
               : 0;
}
