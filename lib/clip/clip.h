/* The inside of a clip. */
#ifndef NLDS_CLIP_CLIP_H
#define NLDS_CLIP_CLIP_H

#include "clip/clock.h"
#include "clip/extractor.h"
#include "feed/working_frame.h"
#include "motion/mask.h"

#include <nlds/recording.h>

struct nlds_clip {
    nlds_extractor extractor;
    nlds_clock clock; /* of a recording */
    nlds_mask mask;
    nlds_finder *finder; /* in a wide view, until the clip is finished */
};

static inline size_t nlds_clip_most_frames(const nlds_extractor *extractor)
{
    return extractor->keeps_all_time ? NLDS_RECORDING_MAX_FRAMES : NLDS_CLIP_MAX_FRAMES;
}

static inline size_t nlds_clip_most_rows(const nlds_extractor *extractor)
{
    return extractor->keeps_all_time ? NLDS_RECORDING_MAX_ROWS : NLDS_CLIP_MAX_FRAMES;
}

nlds_status nlds_clip_create_with(const nlds_options *options, bool is_recording, nlds_clip **out);

/* For a feed that is to fill the clip, which must be empty. */
nlds_status nlds_clip_get_sink(nlds_clip *clip, nlds_feed_sink *out);

/* Gives a recognizer that is to learn from the clip what it lacks: the flow's description and, if
 * this is its first clip, the options that the clip is older than. */
void nlds_clip_lend_options(const nlds_clip *clip, bool is_first, nlds_options *options);

/* Not NULL, and finished. */
nlds_status nlds_clip_validate_finished(const nlds_clip *clip);

/* The clip was made with the same options, of those that shape features. */
nlds_status nlds_clip_validate_options(const nlds_clip *clip, const nlds_options *options);

/* A finished recording that suits the options. */
nlds_status nlds_clip_validate_recording(const nlds_clip *clip, const nlds_options *options);

/* The recording is empty, or has video and channels of features as those that were learnt from. */
nlds_status nlds_clip_validate_input(const nlds_clip *recording, bool has_video,
                                     size_t channel_count);

/* Turns off the cues that recordings do without, and sizes the others for them. */
nlds_status nlds_options_suit_recordings(nlds_options *options);

/* The timeline, maybe empty, of a clip that is finished, long enough, and suits the options. The
 * clip owns it. */
nlds_status nlds_clip_get_timeline(const nlds_clip *clip, const nlds_options *options,
                                   const nlds_timeline **out);

#endif
