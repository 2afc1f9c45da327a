#include "motion/lighting.h"

#include "core/memory.h"
#include "core/quantile.h"
#include "core/size.h"
#include "core/view.h"
#include "motion/options.h"

#include <math.h>

enum {
    MOST_COLUMNS = 24,
    /* Only every so many rows are looked at to tell whether the light has changed at all. */
    PROBED_ROW_STEP = 4
};

nlds_status nlds_lighting_init(nlds_lighting *lighting, size_t width, size_t height,
                               const double *options)
{
    lighting->width = width;
    lighting->height = height;
    lighting->columns = nlds_min(width, MOST_COLUMNS);
    lighting->darkest = (float)options[NLDS_MOTION_DARKEST];
    lighting->brightest = (float)options[NLDS_MOTION_BRIGHTEST];
    lighting->memory = (float)options[NLDS_MOTION_LIGHT_MEMORY];
    NLDS_TRY(NLDS_NEW(lighting->samples, height * lighting->columns));
    NLDS_TRY(NLDS_NEW(lighting->means, height * lighting->columns));
    for (size_t i = 0; i < height * lighting->columns; i++) {
        lighting->means[i] = -1;
    }
    return NLDS_NEW(lighting->gains, height);
}

void nlds_lighting_release(nlds_lighting *lighting)
{
    nlds_free(lighting->samples);
    nlds_free(lighting->means);
    nlds_free(lighting->gains);
}

static void sample(nlds_lighting *self, const nlds_image *frame, const float *masked)
{
    const size_t step = self->width / self->columns;
    const size_t first = (self->width - 1 - step * (self->columns - 1)) / 2;
    nlds_image sampled = *frame;
    sampled.data = (const char *)frame->data + (ptrdiff_t)first * frame->pixel_stride;
    sampled.pixel_stride *= (ptrdiff_t)step;
    sampled.width = self->columns;
    for (size_t y = 0; y < self->height; y++) {
        float *samples = self->samples + y * self->columns;
        nlds_image_read_row(&sampled, y, samples);
        for (size_t i = 0; masked != NULL && i < self->columns; i++) {
            samples[i] = masked[y * self->width + first + i * step] > 0 ? -1 : samples[i];
        }
    }
}

/* How much a row's samples have changed, and how much of that is left after the gain. */
typedef struct row_change {
    float gain;
    float before;
    float after;
} row_change;

static float size_up_to(float value, float most)
{
    return fabsf(value) < most ? fabsf(value) : most;
}

static row_change measure_row(const nlds_lighting *self, size_t y, float largest_change)
{
    const float *samples = self->samples + y * self->columns;
    const float *means = self->means + y * self->columns;
    float ratios[MOST_COLUMNS];
    size_t count = 0;
    for (size_t i = 0; i < self->columns; i++) {
        if (samples[i] > self->darkest && samples[i] < self->brightest &&
            means[i] > self->darkest) {
            ratios[count++] = means[i] / samples[i];
        }
    }
    row_change change = {.gain = 1};
    if (4 * count >= MOST_COLUMNS) {
        const float median = nlds_median(ratios, count);
        change.gain = fmaxf(1 / (1 + largest_change), fminf(median, 1 + largest_change));
        for (size_t i = 0; i < count; i++) {
            /* What moves changes by far more than the light does, and must not outweigh it. */
            change.before += size_up_to(ratios[i] - 1, 0.25F * largest_change);
            change.after += size_up_to(ratios[i] / change.gain - 1, 0.25F * largest_change);
        }
    }
    return change;
}

/* Motion changes rows too, but unevenly. So gains count by the share of change that they explain.
 */
bool nlds_lighting_measure(nlds_lighting *lighting, const nlds_image *frame, const float *masked,
                           const double *options)
{
    const float largest_change = (float)options[NLDS_MOTION_LARGEST_LIGHT_CHANGE];
    const float least_share = (float)options[NLDS_MOTION_LEAST_LIGHT_SHARE];
    float before = 1e-6F;
    float explained = 0;
    sample(lighting, frame, masked);
    for (size_t y = 0; y < lighting->height; y += PROBED_ROW_STEP) {
        const row_change change = measure_row(lighting, y, largest_change);
        before += change.before;
        explained += change.before - change.after;
    }
    const float trust = fminf(explained / before / least_share - 1, 1);
    for (size_t y = 0; y < lighting->height; y++) {
        lighting->gains[y] =
            trust > 0 ? 1 + trust * (measure_row(lighting, y, largest_change).gain - 1) : 1;
    }
    return trust > 0;
}

void nlds_lighting_advance(nlds_lighting *lighting)
{
    const float rate = 1 / lighting->memory;
    for (size_t i = 0; i < lighting->height * lighting->columns; i++) {
        const float value = lighting->samples[i];
        const float mean = lighting->means[i];
        lighting->means[i] = mean < 0 ? value : value < 0 ? mean : mean + rate * (value - mean);
    }
}
