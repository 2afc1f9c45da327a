#include "clip/clip.h"

#include "clip/features.h"
#include "clip/scene.h"
#include "core/memory.h"
#include "core/validate.h"

#include <string.h>

nlds_status nlds_clip_create_with(const nlds_options *options, bool is_recording, nlds_clip **out)
{
    NLDS_TRY(NLDS_NEW_ZEROED(*out, 1));
    (*out)->extractor = nlds_extractor_for_clip(options, is_recording);
    (*out)->clock.interval = 1 / nlds_own_option(options, NLDS_FRAME_RATE);
    (*out)->clock.keeps_all_knots = true;
    return NLDS_OK;
}

void nlds_clip_destroy(nlds_clip *clip)
{
    if (clip != NULL) {
        nlds_extractor_release(&clip->extractor);
        nlds_mask_release(&clip->mask);
        nlds_clock_release(&clip->clock);
        nlds_finder_destroy(clip->finder);
        nlds_free(clip);
    }
}

nlds_status nlds_clip_set_mask(nlds_clip *clip, const nlds_image *mask)
{
    NLDS_TRY(NLDS_NOT_NULL(clip));
    NLDS_TRY(nlds_extractor_validate_mask(&clip->extractor, mask));
    return nlds_mask_replace(&clip->mask, mask);
}

nlds_status nlds_clip_set_flow_description(nlds_clip *clip, const char *description)
{
    NLDS_TRY(NLDS_NOT_NULL(clip));
    return nlds_options_set_flow_description(&clip->extractor.options, description);
}

const char *nlds_clip_get_flow_description(const nlds_clip *clip)
{
    return clip != NULL ? clip->extractor.options.flow_description : NULL;
}

static nlds_status add_frame(nlds_clip *self, nlds_context *context, const nlds_image *frame,
                             const nlds_flow *flow, const nlds_image *mask)
{
    NLDS_TRY(nlds_validate_size("the number of frames", self->extractor.frame_count + 1, 0,
                                nlds_clip_most_frames(&self->extractor)));
    NLDS_TRY(nlds_extractor_validate(&self->extractor, frame, flow, mask));
    return nlds_scene_add(&self->extractor, &self->finder, true, context, frame, flow, mask);
}

nlds_status nlds_clip_add_frame(nlds_clip *clip, nlds_context *context, const nlds_image *frame,
                                const nlds_flow *flow)
{
    NLDS_DEFAULT_FLOATING_POINT;
    NLDS_TRY(NLDS_NOT_NULL(clip));
    return add_frame(clip, context, frame, flow, nlds_mask_view(&clip->mask));
}

static nlds_status add_working_frame(void *target, nlds_context *context,
                                     const nlds_working_frame *working)
{
    nlds_clip *self = target;
    if (self->extractor.keeps_all_time) {
        self->clock.interval = working->interval;
        NLDS_TRY(nlds_clock_add(&self->clock, self->extractor.frame_count, working->seconds));
    }
    self->extractor.fed_height = working->source.height;
    nlds_scene_follow_size(&self->extractor, &self->finder, context, working->frame);
    return add_frame(self, context, working->frame, working->flow,
                     working->mask != NULL ? working->mask : nlds_mask_view(&self->mask));
}

static nlds_status finish_feeding(void *target, nlds_context *context)
{
    return nlds_clip_finish(target, context);
}

nlds_status nlds_clip_get_sink(nlds_clip *clip, nlds_feed_sink *out)
{
    NLDS_TRY(NLDS_NOT_NULL(clip));
    if (clip->extractor.frame_count > 0 || clip->extractor.is_finished) {
        return NLDS_FAIL(NLDS_ERROR_STATE, "a feed needs a clip that has no frames yet");
    }
    *out = (nlds_feed_sink){.target = clip,
                            .add = add_working_frame,
                            .finish = finish_feeding,
                            .mask = nlds_mask_view(&clip->mask)};
    return NLDS_OK;
}

void nlds_clip_lend_options(const nlds_clip *clip, bool is_first, nlds_options *options)
{
    const nlds_options *own = &clip->extractor.options;
    if (options->flow_description[0] == '\0') {
        memcpy(options->flow_description, own->flow_description, sizeof own->flow_description);
    }
    if (is_first) {
        nlds_options_adopt_unstated(options, own);
    }
}

nlds_status nlds_clip_add_features(nlds_clip *clip, const double *features, size_t frame_count,
                                   size_t channel_count)
{
    NLDS_DEFAULT_FLOATING_POINT;
    NLDS_TRY(NLDS_NOT_NULL(clip));
    NLDS_TRY(
        nlds_validate_size("frame_count", frame_count, 0, nlds_clip_most_rows(&clip->extractor)));
    NLDS_TRY(nlds_validate_size("the number of frames", clip->extractor.feature_count + frame_count,
                                0, nlds_clip_most_rows(&clip->extractor)));
    return nlds_extractor_add_features(&clip->extractor, features, frame_count, channel_count);
}

static nlds_status finish_with_action(nlds_extractor *extractor, nlds_context *context)
{
    float *scratch = NULL;
    NLDS_TRY(nlds_timeline_prepare_to_keep(&extractor->timeline, &scratch));
    nlds_extractor_finish(extractor, context);
    nlds_timeline_keep_action(&extractor->timeline, &extractor->options, scratch);
    nlds_free(scratch);
    return NLDS_OK;
}

nlds_status nlds_clip_finish(nlds_clip *clip, nlds_context *context)
{
    NLDS_DEFAULT_FLOATING_POINT;
    NLDS_TRY(NLDS_NOT_NULL(clip));
    nlds_extractor *extractor = &clip->extractor;
    if (extractor->is_finished) {
        return NLDS_OK;
    }
    NLDS_TRY(nlds_extractor_validate_counts(extractor, "clip"));
    if (extractor->frame_count == 0) {
        NLDS_TRY(nlds_features_validate_not_missing(&extractor->timeline));
    }
    if (extractor->keeps_all_time) {
        nlds_extractor_finish(extractor, context);
    } else {
        NLDS_TRY(finish_with_action(extractor, context));
    }
    nlds_mask_release(&clip->mask);
    nlds_finder_destroy(clip->finder);
    clip->finder = NULL;
    return NLDS_OK;
}

size_t nlds_clip_get_frame_count(const nlds_clip *clip)
{
    return clip != NULL ? nlds_max(clip->extractor.frame_count, clip->extractor.feature_count) : 0;
}

bool nlds_clip_has_motion(const nlds_clip *clip)
{
    return clip != NULL && clip->extractor.is_finished &&
           (clip->extractor.timeline.count > 0 || clip->extractor.keeps_all_time);
}

nlds_status nlds_clip_validate_finished(const nlds_clip *clip)
{
    NLDS_TRY(NLDS_NOT_NULL(clip));
    if (!clip->extractor.is_finished) {
        return NLDS_FAIL(NLDS_ERROR_STATE,
                         "the clip is not finished: call nlds_clip_finish() first");
    }
    return NLDS_OK;
}

nlds_status nlds_clip_validate_options(const nlds_clip *clip, const nlds_options *options)
{
    const char *difference =
        nlds_options_difference(&clip->extractor.options, options, NLDS_SHAPES_FEATURES);
    if (difference != NULL) {
        return NLDS_FAIL(NLDS_ERROR_MISMATCH, "the clip and the recognizer differ in %s",
                         difference);
    }
    return NLDS_OK;
}

nlds_status nlds_clip_get_timeline(const nlds_clip *clip, const nlds_options *options,
                                   const nlds_timeline **out)
{
    NLDS_TRY(nlds_clip_validate_finished(clip));
    const nlds_extractor *extractor = &clip->extractor;
    if (extractor->keeps_all_time) {
        return NLDS_FAIL(NLDS_ERROR_MISMATCH,
                         "the clip is a whole recording, which has no one label");
    }
    NLDS_TRY(nlds_clip_validate_options(clip, options));
    if (extractor->feature_count == 0 && extractor->frame_count <= NLDS_LEAST_MOVING_FRAMES) {
        return NLDS_FAIL(NLDS_ERROR_DATA,
                         "the clip is too short to show motion: it needs %d frames and has %zu",
                         NLDS_LEAST_MOVING_FRAMES + 1, extractor->frame_count);
    }
    *out = &extractor->timeline;
    return NLDS_OK;
}
