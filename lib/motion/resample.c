#include "motion/resample.h"

#include "core/memory.h"
#include "core/size.h"
#include "core/view.h"
#include "motion/resampler.h"

#include <string.h>

/* A target covers its share of the source, or one source pixel if that is more. */
static nlds_status plan_axis(nlds_axis *plan, size_t source_count, size_t count)
{
    const double step = (double)source_count / (double)count;
    const double reach = fmax(step, 1);
    const size_t taps = source_count % count == 0 ? source_count / count : (size_t)ceil(reach) + 1;
    *plan = (nlds_axis){source_count, count, nlds_min(taps, source_count), NULL, NULL};
    NLDS_TRY(NLDS_NEW(plan->first, count));
    NLDS_TRY(NLDS_NEW(plan->weights, count * plan->taps));
    for (size_t i = 0; i < count; i++) {
        const double centre = ((double)i + 0.5) * step;
        const double start = fmax(centre - reach / 2, 0);
        const double end = fmin(centre + reach / 2, (double)source_count);
        plan->first[i] = nlds_min((size_t)start, source_count - plan->taps);
        for (size_t tap = 0; tap < plan->taps; tap++) {
            const double source = (double)(plan->first[i] + tap);
            const double overlap = fmin(end, source + 1) - fmax(start, source);
            plan->weights[i * plan->taps + tap] = (float)(fmax(overlap, 0) / (end - start));
        }
    }
    return NLDS_OK;
}

nlds_status nlds_resampler_create(size_t source_width, size_t source_height, size_t width,
                                  size_t height, nlds_resampler **out)
{
    nlds_status status = NLDS_OK;
    nlds_resampler *self = NULL;
    NLDS_TRY(NLDS_NEW_ZEROED(self, 1));
    NLDS_TRY_OR_CLEAN_UP(plan_axis(&self->across, source_width, width));
    NLDS_TRY_OR_CLEAN_UP(plan_axis(&self->down, source_height, height));
    NLDS_TRY_OR_CLEAN_UP(NLDS_NEW(self->source_rows, NLDS_FLOW_CHANNELS * source_width));
    NLDS_TRY_OR_CLEAN_UP(NLDS_NEW(self->summed_rows, NLDS_FLOW_CHANNELS * source_width));
    NLDS_TRY_OR_CLEAN_UP(NLDS_NEW(self->target_rows, NLDS_FLOW_CHANNELS * width));
    NLDS_TRY_OR_CLEAN_UP(
        NLDS_NEW(self->widened_rows, width * NLDS_ENLARGING_TAPS * NLDS_FLOW_CHANNELS));
    *out = self;
    self = NULL;
clean_up:
    nlds_resampler_destroy(self);
    return status;
}

void nlds_resampler_destroy(nlds_resampler *resampler)
{
    if (resampler != NULL) {
        nlds_free(resampler->across.first);
        nlds_free(resampler->across.weights);
        nlds_free(resampler->down.first);
        nlds_free(resampler->down.weights);
        nlds_free(resampler->source_rows);
        nlds_free(resampler->summed_rows);
        nlds_free(resampler->target_rows);
        nlds_free(resampler->widened_rows);
        nlds_free(resampler);
    }
}

static void add_scaled(float *restrict sums, const float *restrict values, float weight,
                       size_t count)
{
    for (size_t i = 0; i < count; i++) {
        sums[i] += weight * values[i];
    }
}

/* With a constant count of taps, the compiler unrolls their loop. */
static inline __attribute__((always_inline)) void
apply_taps(const nlds_axis *plan, size_t taps, const float *source, float *restrict target)
{
    for (size_t x = 0; x < plan->count; x++) {
        const float *weights = plan->weights + x * taps;
        const float *values = source + plan->first[x];
        float sum = weights[0] * values[0];
        for (size_t tap = 1; tap < taps; tap++) {
            sum += weights[tap] * values[tap];
        }
        target[x] = sum;
    }
}

static void resample_across(const nlds_axis *plan, const float *source, float *target)
{
    if (plan->source_count == plan->count) {
        memcpy(target, source, plan->count * sizeof *target);
    } else if (plan->source_count == 2 * plan->count) { /* the same sums, but vectorised */
        for (size_t x = 0; x < plan->count; x++) {
            target[x] = 0.5F * source[2 * x] + 0.5F * source[2 * x + 1];
        }
    } else if (plan->taps == 2) {
        apply_taps(plan, 2, source, target);
    } else if (plan->taps == 3) {
        apply_taps(plan, 3, source, target);
    } else if (plan->taps == 5) {
        apply_taps(plan, 5, source, target);
    } else {
        apply_taps(plan, plan->taps, source, target);
    }
}

static void read_grey(const void *view, size_t y, float *channels)
{
    nlds_image_read_row(view, y, channels);
}

static void read_masked(const void *view, size_t y, float *channels)
{
    const nlds_image *mask = view;
    nlds_image_read_row(mask, y, channels);
    for (size_t x = 0; x < mask->width; x++) {
        channels[x] = isgreater(channels[x], 0) ? 0.0F : 1.0F;
    }
}

static void make_channels(nlds_resampler *self, nlds_row_adder *add, const void *image,
                          size_t channels, size_t y, float *out)
{
    const size_t source_width = self->across.source_count;
    memset(self->summed_rows, 0, channels * source_width * sizeof *self->summed_rows);
    for (size_t tap = 0; tap < self->down.taps; tap++) {
        const float weight = self->down.weights[y * self->down.taps + tap];
        if (weight > 0) {
            add(image, self->down.first[y] + tap, weight, self->summed_rows);
        }
    }
    for (size_t channel = 0; channel < channels; channel++) {
        resample_across(&self->across, self->summed_rows + channel * source_width,
                        out + channel * self->across.count);
    }
}

const float *nlds_resample_row(nlds_resampler *resampler, nlds_row_adder *add, const void *image,
                               size_t y)
{
    make_channels(resampler, add, image, 1, y, resampler->target_rows);
    return resampler->target_rows;
}

typedef struct read_view {
    nlds_row_reader *read;
    const void *view;
    float *rows;
    size_t count; /* in all channels */
} read_view;

static void add_read_row(const void *image, size_t y, float weight, float *sums)
{
    const read_view *source = image;
    source->read(source->view, y, source->rows);
    add_scaled(sums, source->rows, weight, source->count);
}

static const float *widen_row(nlds_resampler *self, nlds_row_reader *read, const void *view,
                              size_t channels, size_t source_y)
{
    const size_t width = self->across.count;
    float *rows = NULL;
    if (nlds_resampler_claim_row(self, source_y, channels, &rows)) {
        read(view, source_y, self->source_rows);
        for (size_t channel = 0; channel < channels; channel++) {
            resample_across(&self->across, self->source_rows + channel * self->across.source_count,
                            rows + channel * width);
        }
    }
    return rows;
}

/* Going across costs most, so it is done where rows are fewer. */
static void enlarge_row(nlds_resampler *self, nlds_row_reader *read, const void *view,
                        size_t channels, size_t y, float *out)
{
    const float *upper = widen_row(self, read, view, channels, self->down.first[y]);
    const float *lower = widen_row(self, read, view, channels, self->down.first[y] + 1);
    nlds_resampler_blend(self, y, upper, lower, channels * self->across.count, out);
}

void nlds_resampler_make_row(nlds_resampler *self, nlds_row_reader *read, const void *view,
                             size_t channels, size_t y, float *out)
{
    if (nlds_resampler_enlarges(self)) {
        enlarge_row(self, read, view, channels, y, out);
        return;
    }
    const read_view source = {read, view, self->source_rows, channels * self->across.source_count};
    make_channels(self, add_read_row, &source, channels, y, out);
}

static void resample_plane(nlds_resampler *self, nlds_row_reader *read, const void *view,
                           float *plane)
{
    nlds_resampler_start_picture(self);
    for (size_t y = 0; y < self->down.count; y++, plane += self->across.count) {
        if (nlds_resampler_keeps_size(self)) {
            read(view, y, plane);
        } else {
            nlds_resampler_make_row(self, read, view, 1, y, plane);
        }
    }
}

void nlds_resample_frame(nlds_resampler *resampler, const nlds_image *frame, float *grey)
{
    resample_plane(resampler, read_grey, frame, grey);
}

void nlds_resample_masked_share(nlds_resampler *resampler, const nlds_image *mask, float *shares)
{
    resample_plane(resampler, read_masked, mask, shares);
}
