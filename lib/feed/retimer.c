#include "feed/retimer.h"

#include "core/memory.h"
#include "feed/interpolation.h"
#include "feed/options.h"

#include <string.h>

/* In seconds. Many containers round their times to this. */
static const double TIME_ROUNDING = 1e-3;

nlds_status nlds_retimer_init(nlds_retimer *retimer, nlds_frame_size largest)
{
    NLDS_TRY(NLDS_NEW(retimer->earlier.pixels, nlds_pixel_count(largest)));
    return NLDS_NEW(retimer->later.pixels, nlds_pixel_count(largest));
}

void nlds_retimer_release(nlds_retimer *retimer)
{
    nlds_free(retimer->earlier.pixels);
    nlds_free(retimer->later.pixels);
    nlds_free(retimer->flow.pairs);
    nlds_free(retimer->scratch);
}

nlds_byte_picture *nlds_retimer_advance(nlds_retimer *retimer)
{
    const nlds_byte_picture spare = retimer->earlier;
    retimer->earlier = retimer->later;
    retimer->later = spare;
    retimer->is_due = true;
    retimer->has_flow = false;
    retimer->held = 0;
    return &retimer->later;
}

static double next_tick(const nlds_retimer *self)
{
    return self->origin + (double)self->ticks * self->interval;
}

static void stamp(nlds_retimer *self, nlds_byte_picture *out)
{
    out->size = self->later.size;
    out->seconds = self->last_frame = next_tick(self);
    self->ticks++;
}

static void show(nlds_retimer *self, const nlds_byte_picture *picture, nlds_byte_picture *out)
{
    memcpy(out->pixels, picture->pixels, nlds_pixel_count(picture->size));
    stamp(self, out);
    self->is_due = picture != &self->later;
}

/* The clock starts again at the later picture, so that those after it fall on its ticks. */
static void show_on_own_time(nlds_retimer *self, nlds_byte_picture *out)
{
    self->origin = self->later.seconds;
    self->ticks = 0;
    show(self, &self->later, out);
}

static nlds_status find_flow(nlds_retimer *self, const nlds_context *context,
                             nlds_flow_source *flow_source)
{
    const nlds_byte_picture *later = &self->later;
    if (!self->has_flow) {
        NLDS_TRY(NLDS_RESERVE(self->scratch, self->scratch_capacity,
                              nlds_pixel_count(later->size) + later->size.width));
        NLDS_TRY(
            nlds_compute_sparse_flow(flow_source, context, &self->earlier, later, &self->flow));
        nlds_drop_untrusted_flow(&self->flow, &self->earlier, later, flow_source->options,
                                 self->scratch);
        self->has_flow = true;
    }
    return NLDS_OK;
}

/* The next frame lies after the earlier picture, and not after the later. */
static nlds_status fill_step(nlds_retimer *self, const nlds_context *context,
                             nlds_flow_source *flow_source, nlds_byte_picture *out,
                             nlds_flow_field *flow, nlds_retimed *result)
{
    const double slack = flow_source->options[NLDS_FEED_SLACK] * self->interval;
    const double step = self->later.seconds - self->earlier.seconds;
    const bool is_at_later = self->later.seconds - next_tick(self) <= slack;
    const bool shares_flow =
        step >= flow_source->options[NLDS_FEED_LEAST_SHARED_STEP] * self->interval &&
        self->last_frame >= self->earlier.seconds - slack;
    if (shares_flow || !is_at_later) {
        NLDS_TRY(find_flow(self, context, flow_source));
    }
    if (shares_flow) {
        NLDS_TRY(nlds_flow_field_scale(flow, &self->flow, (float)(self->interval / step)));
        *result = NLDS_RETIMED_WITH_FLOW;
    }
    if (is_at_later) {
        show(self, &self->later, out);
    } else {
        const double share = (next_tick(self) - self->earlier.seconds) / step;
        nlds_interpolate_pictures(&self->flow, &self->earlier, &self->later, (float)fmax(share, 0),
                                  out->pixels);
        stamp(self, out);
    }
    return NLDS_OK;
}

nlds_status nlds_retimer_make_frame(nlds_retimer *retimer, const nlds_context *context,
                                    nlds_flow_source *flow_source, nlds_byte_picture *out,
                                    nlds_flow_field *flow, nlds_retimed *result)
{
    const double interval = retimer->interval;
    const double step = retimer->later.seconds - retimer->earlier.seconds;
    const double ahead = (retimer->later.seconds - next_tick(retimer)) / interval;
    const double tolerance = flow_source->options[NLDS_FEED_RATE_TOLERANCE] * interval;
    const double slack = flow_source->options[NLDS_FEED_SLACK];
    const bool is_pause = step > retimer->least_pause;
    const bool keeps_pace = fabs(step - interval) <= tolerance + fmin(TIME_ROUNDING, tolerance);
    *result = NLDS_RETIMED_FOLLOWING;
    if (!nlds_same_size(retimer->earlier.size, retimer->later.size) ||
        (is_pause && (ahead < 0.5 || retimer->held == retimer->longest_hold))) {
        *result = NLDS_RETIMED_RESUMING;
        show_on_own_time(retimer, out);
    } else if (is_pause) {
        retimer->held++;
        show(retimer, &retimer->earlier, out);
    } else if (keeps_pace && fabs(ahead) < 0.5) {
        show_on_own_time(retimer, out);
    } else if (ahead < -slack) {
        *result = NLDS_RETIMED_NOTHING;
        retimer->is_due = false;
    } else {
        return fill_step(retimer, context, flow_source, out, flow, result);
    }
    return NLDS_OK;
}
