#include "recognizer/clip.h"

#include "core/memory.h"
#include "core/validate.h"
#include "recognizer/extractor.h"
#include "recognizer/recognizer.h"

struct nlds_clip {
    nlds_extractor extractor;
};

nlds_status nlds_clip_create(const nlds_recognizer *recognizer, nlds_clip **out)
{
    NLDS_TRY(NLDS_CLEAR_OUT(out));
    NLDS_TRY(NLDS_NOT_NULL(recognizer));
    NLDS_TRY(NLDS_NEW(*out, 1));
    (*out)->extractor = nlds_extractor_start(&recognizer->options);
    return NLDS_OK;
}

void nlds_clip_destroy(nlds_clip *clip)
{
    if (clip != NULL) {
        nlds_extractor_release(&clip->extractor);
        nlds_free(clip);
    }
}

nlds_status nlds_clip_add_frame(nlds_clip *clip, nlds_context *context, const nlds_image *frame,
                                const nlds_flow *flow)
{
    NLDS_DEFAULT_FLOATING_POINT;
    NLDS_TRY(NLDS_NOT_NULL(clip));
    NLDS_TRY(nlds_validate_size("the number of frames", clip->extractor.frame_count + 1, 0,
                                NLDS_CLIP_MAX_FRAMES));
    NLDS_TRY(nlds_extractor_validate(&clip->extractor, frame, flow));
    return nlds_extractor_add(&clip->extractor, context, frame, flow);
}

nlds_status nlds_clip_finish(nlds_clip *clip, nlds_context *context)
{
    NLDS_DEFAULT_FLOATING_POINT;
    NLDS_TRY(NLDS_NOT_NULL(clip));
    nlds_extractor *extractor = &clip->extractor;
    if (!extractor->is_finished) {
        float *scratch = NULL;
        NLDS_TRY(NLDS_NEW(scratch, extractor->track.count));
        nlds_extractor_finish(extractor, context);
        nlds_track_keep_action(&extractor->track,
                               extractor->options.remedies[NLDS_REMEDY_STILL_FRAMES], scratch);
        nlds_free(scratch);
    }
    return NLDS_OK;
}

size_t nlds_clip_get_frame_count(const nlds_clip *clip)
{
    return clip != NULL ? clip->extractor.frame_count : 0;
}

bool nlds_clip_has_motion(const nlds_clip *clip)
{
    return clip != NULL && clip->extractor.is_finished && clip->extractor.track.count > 0;
}

nlds_status nlds_clip_get_track(const nlds_clip *clip, const nlds_options *options,
                                const nlds_track **out)
{
    NLDS_TRY(NLDS_NOT_NULL(clip));
    const nlds_extractor *extractor = &clip->extractor;
    if (!extractor->is_finished) {
        return NLDS_FAIL(NLDS_ERROR_STATE,
                         "the clip is not finished: call nlds_clip_finish() first");
    }
    const char *difference = nlds_options_feature_difference(&extractor->options, options);
    if (difference != NULL) {
        return NLDS_FAIL(NLDS_ERROR_MISMATCH, "the clip and the recognizer differ in %s",
                         difference);
    }
    if (extractor->frame_count <= NLDS_LEAST_MOVING_FRAMES) {
        return NLDS_FAIL(NLDS_ERROR_DATA,
                         "the clip is too short to show motion: it needs %d frames and has %zu",
                         NLDS_LEAST_MOVING_FRAMES + 1, extractor->frame_count);
    }
    if (extractor->track.count == 0) {
        return NLDS_FAIL(NLDS_ERROR_DATA,
                         "the clip has no motion: fewer than %d of its %zu frames change where the "
                         "flow is known and above 0.1 pixels at the working height",
                         NLDS_LEAST_MOVING_FRAMES, extractor->frame_count);
    }
    *out = &extractor->track;
    return NLDS_OK;
}
