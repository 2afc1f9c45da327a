/* Nearly all flow is known everywhere, and much of it is 0. Such rows need no weights, and their u
 * and v are summed side by side. */
#include "core/view.h"
#include "motion/resample.h"
#include "motion/resampler.h"

#include <string.h>

typedef float pair
    __attribute__((vector_size(2 * sizeof(float)), aligned(sizeof(float)), may_alias));

static void read_weighted_flow(const void *view, size_t y, float *channels)
{
    const size_t width = ((const nlds_flow *)view)->width;
    float *u = channels;
    float *v = u + width;
    float *weights = v + width;
    nlds_flow_read_row(view, y, u, v);
    for (size_t x = 0; x < width; x++) {
        const bool known = nlds_flow_is_known(u[x], v[x]);
        u[x] = known ? u[x] : 0;
        v[x] = known ? v[x] : 0;
        weights[x] = known ? 1 : 0;
    }
}

static float scale_of(const nlds_axis *axis)
{
    return (float)axis->count / (float)axis->source_count;
}

static void make_weighted_row(nlds_resampler *self, const nlds_flow *flow, size_t y, float *u,
                              float *v)
{
    const size_t width = self->across.count;
    const float scale_u = scale_of(&self->across);
    const float scale_v = scale_of(&self->down);
    float *sums = self->target_rows;
    nlds_resampler_make_row(self, read_weighted_flow, flow, NLDS_FLOW_CHANNELS, y, sums);
    for (size_t x = 0; x < width; x++) {
        /* 0 / 0 gives the NaN that marks an unknown vector. */
        u[x] = scale_u * sums[x] / sums[2 * width + x];
        v[x] = scale_v * sums[width + x] / sums[2 * width + x];
    }
}

/* Adds a source row to `summed_rows` as pairs. False if it has an unknown vector. */
static bool add_known_row(nlds_resampler *self, const nlds_flow *flow, size_t y, float weight)
{
    const size_t width = flow->width;
    float *restrict sums = self->summed_rows;
    int unknown = 0;
    if (nlds_flow_is_interleaved(flow)) {
        const unsigned char *row = nlds_flow_fetch_pairs(flow, y);
        for (size_t i = 0; i < 2 * width; i++) {
            float value = 0;
            memcpy(&value, row + i * sizeof value, sizeof value);
            unknown |= !nlds_flow_is_known(value, value);
            sums[i] += weight * value;
        }
        return unknown == 0;
    }
    float *u = self->source_rows;
    float *v = u + width;
    nlds_flow_read_row(flow, y, u, v);
    for (size_t x = 0; x < width; x++) {
        unknown |= !nlds_flow_is_known(u[x], v[x]);
        sums[2 * x] += weight * u[x];
        sums[2 * x + 1] += weight * v[x];
    }
    return unknown == 0;
}

static bool is_zero(const float *values, size_t count)
{
    int strays = 0;
    for (size_t i = 0; i < count; i++) {
        strays |= !(values[i] == 0);
    }
    return strays == 0;
}

/* With a constant count of taps, the compiler unrolls their loop. */
static inline __attribute__((always_inline)) void
apply_taps(const nlds_resampler *self, size_t taps, float *restrict u, float *restrict v)
{
    const nlds_axis plan = self->across;
    const pair scales = {scale_of(&plan), scale_of(&self->down)};
    for (size_t x = 0; x < plan.count; x++) {
        const float *weights = plan.weights + x * taps;
        const pair *values = (const pair *)self->summed_rows + plan.first[x];
        pair sum = weights[0] * values[0];
        for (size_t tap = 1; tap < taps; tap++) {
            sum += weights[tap] * values[tap];
        }
        sum *= scales;
        u[x] = sum[0];
        v[x] = sum[1];
    }
}

static void resample_sums_across(const nlds_resampler *self, float *u, float *v)
{
    const nlds_axis *plan = &self->across;
    if (is_zero(self->summed_rows, 2 * plan->source_count)) {
        memset(u, 0, plan->count * sizeof *u);
        memset(v, 0, plan->count * sizeof *v);
    } else if (plan->taps == 2) {
        apply_taps(self, 2, u, v);
    } else if (plan->taps == 3) {
        apply_taps(self, 3, u, v);
    } else if (plan->taps == 5) {
        apply_taps(self, 5, u, v);
    } else {
        apply_taps(self, plan->taps, u, v);
    }
}

static void clear_sums(nlds_resampler *self)
{
    memset(self->summed_rows, 0, 2 * self->across.source_count * sizeof *self->summed_rows);
}

static bool shrink_known_row(nlds_resampler *self, const nlds_flow *flow, size_t y, float *u,
                             float *v)
{
    clear_sums(self);
    for (size_t tap = 0; tap < self->down.taps; tap++) {
        const float weight = self->down.weights[y * self->down.taps + tap];
        if (weight > 0 && !add_known_row(self, flow, self->down.first[y] + tap, weight)) {
            return false;
        }
    }
    resample_sums_across(self, u, v);
    return true;
}

static bool enlarge_known_row(nlds_resampler *self, const nlds_flow *flow, size_t y, float *u,
                              float *v)
{
    const size_t width = self->across.count;
    float *rows[NLDS_ENLARGING_TAPS];
    for (size_t tap = 0; tap < NLDS_ENLARGING_TAPS; tap++) {
        const size_t source_y = self->down.first[y] + tap;
        if (nlds_resampler_claim_row(self, source_y, 2, &rows[tap])) {
            clear_sums(self);
            if (!add_known_row(self, flow, source_y, 1)) {
                return false;
            }
            resample_sums_across(self, rows[tap], rows[tap] + width);
        }
    }
    nlds_resampler_blend(self, y, rows[0], rows[1], width, u);
    nlds_resampler_blend(self, y, rows[0] + width, rows[1] + width, width, v);
    return true;
}

/* The flow has the target's size already, but is measured in the source's pixels. */
static void scale_row(const nlds_resampler *self, const nlds_flow *flow, size_t y, float *u,
                      float *v)
{
    const float scale_u = scale_of(&self->across);
    const float scale_v = scale_of(&self->down);
    nlds_flow_read_row(flow, y, u, v);
    const size_t count = nlds_resampler_keeps_size(self) ? 0 : flow->width;
    for (size_t x = 0; x < count; x++) {
        const float mark = nlds_flow_is_known(u[x], v[x]) ? 1 : NAN;
        u[x] *= scale_u * mark;
        v[x] *= scale_v * mark;
    }
}

void nlds_resample_flow(nlds_resampler *resampler, const nlds_flow *flow, float *u, float *v)
{
    const nlds_axis *down = &resampler->down;
    const size_t width = resampler->across.count;
    const bool enlarges = nlds_resampler_enlarges(resampler);
    size_t y = 0;
    nlds_resampler_start_picture(resampler);
    for (; y < down->count; y++, u += width, v += width) {
        if (flow->width == width && flow->height == down->count) {
            scale_row(resampler, flow, y, u, v);
        } else if (!(enlarges ? enlarge_known_row : shrink_known_row)(resampler, flow, y, u, v)) {
            break;
        }
    }
    nlds_resampler_start_picture(resampler);
    for (; y < down->count; y++, u += width, v += width) {
        make_weighted_row(resampler, flow, y, u, v);
    }
}
