/* The remedy for lighting as a public handle, for use before the flow. */
#include "core/memory.h"
#include "core/validate.h"
#include "core/view.h"
#include "motion/lighting.h"
#include "motion/options.h"

#include <nlds/deflicker.h>

struct nlds_deflicker {
    double options[NLDS_MOST_OPTIONS];
    nlds_lighting lighting;
};

nlds_status nlds_deflicker_create(size_t width, size_t height, nlds_deflicker **out)
{
    nlds_deflicker *self = NULL;
    NLDS_TRY(NLDS_CLEAR_OUT(out));
    NLDS_TRY(nlds_validate_size("width", width, 1, NLDS_MAX_FRAME_SIDE));
    NLDS_TRY(nlds_validate_size("height", height, 1, NLDS_MAX_FRAME_SIDE));
    NLDS_TRY(NLDS_NEW_ZEROED(self, 1));
    for (size_t i = 0; i < nlds_motion_options.count; i++) {
        self->options[i] = nlds_motion_options.rows[i].initial;
    }
    const nlds_status status = nlds_lighting_init(&self->lighting, width, height, self->options);
    if (status == NLDS_OK) {
        *out = self;
    } else {
        nlds_deflicker_destroy(self);
    }
    return status;
}

void nlds_deflicker_destroy(nlds_deflicker *deflicker)
{
    if (deflicker != NULL) {
        nlds_lighting_release(&deflicker->lighting);
        nlds_free(deflicker);
    }
}

nlds_status nlds_deflicker_add_frame(nlds_deflicker *deflicker, const nlds_image *frame,
                                     double *gains, size_t capacity)
{
    NLDS_DEFAULT_FLOATING_POINT;
    NLDS_TRY(NLDS_NOT_NULL(deflicker));
    nlds_lighting *lighting = &deflicker->lighting;
    NLDS_TRY(nlds_validate_image("frame", frame));
    if (frame->width != lighting->width || frame->height != lighting->height) {
        return NLDS_FAIL(NLDS_ERROR_MISMATCH, "frame is %zu x %zu, but must be %zu x %zu",
                         frame->width, frame->height, lighting->width, lighting->height);
    }
    NLDS_TRY(nlds_validate_output("gains", gains, capacity, 1, lighting->height));
    NLDS_TRY(nlds_validate_frame("frame", frame));
    nlds_lighting_measure(lighting, frame, NULL, deflicker->options);
    nlds_lighting_advance(lighting);
    for (size_t y = 0; y < lighting->height; y++) {
        gains[y] = lighting->gains[y];
    }
    return NLDS_OK;
}
