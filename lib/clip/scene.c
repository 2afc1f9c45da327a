#include "clip/scene.h"

#include "core/error.h"

void nlds_scene_follow_size(nlds_extractor *extractor, nlds_finder **finder,
                            const nlds_context *context, const nlds_image *frame)
{
    if (extractor->source_width > 0 &&
        (frame->width != extractor->source_width || frame->height != extractor->source_height)) {
        nlds_extractor_forget_size(extractor, context);
        nlds_finder_destroy(*finder);
        *finder = NULL;
    }
}

nlds_status nlds_scene_add(nlds_extractor *extractor, nlds_finder **finder, bool may_forget,
                           nlds_context *context, const nlds_image *frame, const nlds_flow *flow,
                           const nlds_image *mask)
{
    const double *options = extractor->options.values[NLDS_MOTION_OPTIONS];
    const nlds_actor_settings *settings = &extractor->actor_settings;
    const bool is_wide = frame->height >= settings->wide_height;
    if (extractor->source_width == 0) {
        nlds_finder *made = NULL;
        if (is_wide && *finder == NULL) {
            NLDS_TRY(nlds_finder_create(settings, options, frame, mask, &made));
        }
        const nlds_status status = nlds_extractor_add(extractor, context, frame, flow, mask);
        if (status == NLDS_OK && made != NULL) {
            *finder = made;
        } else {
            nlds_finder_destroy(made);
        }
        return status;
    }
    if (is_wide) {
        const nlds_viewport viewport = nlds_viewport_of_scene(
            settings, extractor->viewport, nlds_finder_get_actors(*finder), frame);
        nlds_extractor_aim(extractor, context, viewport, may_forget);
    }
    NLDS_TRY(nlds_extractor_add(extractor, context, frame, flow, mask));
    if (*finder != NULL) {
        nlds_finder_update(*finder, context, frame, flow, mask);
    }
    return NLDS_OK;
}
