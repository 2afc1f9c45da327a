#include "feed/denoiser.h"

#include "core/memory.h"
#include "core/quantile.h"
#include "core/size.h"
#include "feed/options.h"
#include "feed/pixels.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    RADIUS = NLDS_SMOOTHING_RADIUS,
    TAPS = 2 * RADIUS + 1,
    SIDE = 4, /* of a sampled block */
    SAMPLED_SIDE = 12
};

/* Noise changes all blocks alike, and motion spares the flat ones. So this quantile of the blocks'
 * change is the noise, even under a moving camera. */
static const double QUIET_SHARE = 0.15;
/* For white noise of deviation 1, that quantile of a block's mean absolute change is about this. */
static const float QUIET_CHANGE = 0.87F;
/* The bulk of a picture spans about so many deviations. */
static const float DEVIATIONS_IN_BULK = 4;
/* Pictures of nothing but noise have a ratio of noise to contrast above the first, and no change
 * above the second multiple of the noise. */
static const float DROWNED_RATIO = 0.65F;
static const float DROWNED_CHANGE = 3;

void nlds_denoiser_release(nlds_denoiser *denoiser)
{
    nlds_free(denoiser->sums);
}

/* The mean absolute change of a block about its own mean, which flicker does not alter. Negative
 * for a block that is pure black or white, where noise cannot show. */
static float measure_block(const uint16_t *earlier, const uint16_t *later, size_t width)
{
    int32_t changes[SIDE * SIDE];
    int32_t mean = 0;
    int32_t grey = 0;
    for (size_t i = 0; i < (size_t)SIDE * SIDE; i++) {
        const size_t at = i / SIDE * width + i % SIDE;
        changes[i] = later[at] - earlier[at];
        mean += changes[i];
        grey += later[at];
    }
    int32_t sum = 0;
    for (size_t i = 0; i < (size_t)SIDE * SIDE; i++) {
        sum += abs(SIDE * SIDE * changes[i] - mean);
    }
    return grey == 0 || grey == SIDE * SIDE * UINT16_MAX
               ? -1
               : (float)sum / (SIDE * SIDE * SIDE * SIDE) / UINT16_MAX;
}

static float measure_noise(const nlds_picture *earlier, const nlds_picture *later)
{
    const nlds_frame_size size = later->size;
    float samples[SAMPLED_SIDE * SAMPLED_SIDE];
    size_t count = 0;
    for (size_t i = 0; i < SAMPLED_SIDE && size.width >= SIDE && size.height >= SIDE; i++) {
        for (size_t j = 0; j < SAMPLED_SIDE; j++) {
            const size_t at = i * (size.height - SIDE) / (SAMPLED_SIDE - 1) * size.width +
                              j * (size.width - SIDE) / (SAMPLED_SIDE - 1);
            samples[count] = measure_block(earlier->pixels + at, later->pixels + at, size.width);
            count += samples[count] >= 0;
        }
    }
    /* Bars never take so much. The rest is then an actor on a black or white ground. */
    const bool is_blank = 4 * count < (size_t)SAMPLED_SIDE * SAMPLED_SIDE;
    return is_blank ? 0 : nlds_quantile(samples, count, QUIET_SHARE) / QUIET_CHANGE;
}

void nlds_denoiser_measure(nlds_denoiser *denoiser, const nlds_context *context,
                           const nlds_picture *earlier, const nlds_picture *later,
                           nlds_changes *changes, const double *options)
{
    const nlds_brightness *brightness = &later->brightness;
    const float clean = (float)options[NLDS_FEED_CLEAN_RATIO];
    const float rate =
        1 / fminf((float)++denoiser->measured, (float)options[NLDS_FEED_NOISE_MEMORY]);
    /* A cut or a flash raises one pair's measure, and a repeated picture lowers one. */
    float *latest = denoiser->latest_noise;
    latest[(denoiser->measured - 1) % NLDS_NOISE_MEDIAN] = measure_noise(earlier, later);
    const float usual = nlds_median(latest, nlds_min(denoiser->measured, NLDS_NOISE_MEDIAN));
    denoiser->noise += rate * (usual - denoiser->noise);
    denoiser->contrast +=
        rate * ((brightness->high - brightness->low) / DEVIATIONS_IN_BULK - denoiser->contrast);
    const float noise =
        fmaxf(denoiser->noise, (float)options[NLDS_FEED_LEAST_NOISE] * brightness->quantum);

    /* A plain scene has little contrast, yet needs no smoothing if its actor stands out. */
    float change = 0;
    if (noise > clean * denoiser->contrast) {
        const nlds_image views[] = {nlds_picture_view(earlier), nlds_picture_view(later)};
        nlds_changes_measure(changes, context, &views[0], &views[1]);
        change = nlds_changes_get_strongest(changes);
    }
    const float lasting = denoiser->measured > 1 ? fminf(change, denoiser->last_change) : change;
    denoiser->peak_change =
        fmaxf(lasting, denoiser->peak_change * (1 - 1 / (float)options[NLDS_FEED_NOISE_MEMORY]));
    denoiser->last_change = change;

    const float signal = fmaxf(fmaxf(denoiser->contrast, denoiser->peak_change), noise);
    const float ramp = fmaxf((float)options[NLDS_FEED_NOISY_RATIO] - clean, 1e-6F);
    denoiser->strength = fminf(fmaxf((noise / signal - clean) / ramp, 0), 1);
    denoiser->drowned += denoiser->noise > DROWNED_RATIO * denoiser->contrast &&
                         denoiser->peak_change < DROWNED_CHANGE * denoiser->noise;
}

/* The variance grows as the strength does. */
static float gaussian(double distance, double sigma, float strength)
{
    return (float)exp(-0.5 * distance * distance / (sigma * sigma * strength));
}

static void smooth_in_space(const struct nlds_pixel_loops *loops, float *plane,
                            const float *weights, float gain, nlds_picture *out)
{
    const size_t width = out->size.width;
    float *padded = plane + nlds_pixel_count(out->size);
    float *row = padded + width + TAPS;
    for (size_t y = 0; y < out->size.height; y++) {
        memset(padded, 0, (2 * width + TAPS) * sizeof *padded);
        for (ptrdiff_t tap = 0; tap < TAPS; tap++) {
            loops->add_weighted_floats(plane +
                                           nlds_clamped(y, tap - RADIUS, out->size.height) * width,
                                       width, weights[tap], padded + RADIUS);
        }
        for (size_t i = 0; i < RADIUS; i++) {
            padded[i] = padded[RADIUS];
            padded[RADIUS + width + i] = padded[RADIUS + width - 1];
        }
        for (size_t tap = 0; tap < TAPS; tap++) {
            loops->add_weighted_floats(padded + tap, width, weights[tap], row);
        }
        loops->floats_to_words(row, width, (nlds_ramp){gain, 0}, out->pixels + y * width);
    }
}

nlds_status nlds_denoiser_smooth(nlds_denoiser *denoiser, const nlds_context *context,
                                 const nlds_picture *pictures, size_t count, size_t index,
                                 double interval, const double *options, nlds_picture *out)
{
    const struct nlds_pixel_loops *loops = nlds_pixel_loops_for(context);
    const nlds_picture *middle = &pictures[index];
    const size_t pixels = nlds_pixel_count(middle->size);
    NLDS_TRY(
        NLDS_RESERVE(denoiser->sums, denoiser->capacity, pixels + 2 * middle->size.width + TAPS));
    NLDS_TRY(NLDS_RESERVE(out->pixels, out->capacity, pixels));
    out->size = middle->size;
    out->seconds = middle->seconds;

    float time_total = 0;
    memset(denoiser->sums, 0, pixels * sizeof *denoiser->sums);
    for (size_t i = nlds_max(index, RADIUS) - RADIUS; i < nlds_min(count, index + RADIUS + 1);
         i++) {
        if (nlds_same_size(pictures[i].size, middle->size)) {
            const float weight = gaussian((pictures[i].seconds - middle->seconds) / interval,
                                          options[NLDS_FEED_TIME_SIGMA], denoiser->strength);
            loops->add_weighted_words(pictures[i].pixels, pixels, weight, denoiser->sums);
            time_total += weight;
        }
    }
    float weights[TAPS];
    float space_total = 0;
    for (int tap = 0; tap < TAPS; tap++) {
        weights[tap] = gaussian(tap - RADIUS, options[NLDS_FEED_SPACE_SIGMA], denoiser->strength);
        space_total += weights[tap];
    }
    smooth_in_space(loops, denoiser->sums, weights, 1 / (time_total * space_total * space_total),
                    out);
    return NLDS_OK;
}
