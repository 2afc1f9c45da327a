/* The loop over a clip's frames, so that Python's cost for each call is not timed. */
#include "core/error.h"

#include <nlds/clip.h>

NLDS_API nlds_status nlds_stage_add_frames(nlds_clip *clip, nlds_context *context, size_t count,
                                           size_t height, size_t width, const unsigned char *frames,
                                           const float *flow);

nlds_status nlds_stage_add_frames(nlds_clip *clip, nlds_context *context, size_t count,
                                  size_t height, size_t width, const unsigned char *frames,
                                  const float *flow)
{
    for (size_t start = 0; start < count * height * width; start += height * width) {
        const nlds_image frame = nlds_image_u8(frames + start, width, height, 0);
        const nlds_flow field = nlds_flow_interleaved(flow + 2 * start, width, height, 0);
        NLDS_TRY(nlds_clip_add_frame(clip, context, &frame, &field));
    }
    return NLDS_OK;
}
