#include "feed/denoiser.h"

#include "core/memory.h"
#include "core/quantile.h"
#include "core/size.h"
#include "feed/levels.h"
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

/* For white noise of deviation 1, the quiet quantile of a block's mean absolute change is about
 * this. */
static const float QUIET_CHANGE = 0.87F;
/* The bulk of a picture spans about so many deviations. */
static const float DEVIATIONS_IN_BULK = 4;
/* Pictures of nothing but noise have a ratio of noise to contrast above the first, and no change
 * above the second multiple of the noise. */
static const float DROWNED_RATIO = 0.65F;
static const float DROWNED_CHANGE = 3;

void nlds_denoiser_release(nlds_denoiser *denoiser)
{
    nlds_free(denoiser->rows);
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

static float measure_noise(const nlds_picture *earlier, const nlds_picture *later,
                           double quiet_share)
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
    return is_blank ? 0 : nlds_quantile(samples, count, quiet_share) / QUIET_CHANGE;
}

static float noise_of(const nlds_denoiser *self, const nlds_picture *picture, const double *options)
{
    return fmaxf(self->noise, (float)options[NLDS_FEED_LEAST_NOISE] * picture->brightness.quantum);
}

/* A lamp makes a dark scene no clearer. But on a plain ground, what is bright is the subject. */
static float contrast_of(const nlds_brightness *brightness, const double *options)
{
    const float rest = brightness->below_lamps - brightness->low;
    const float fence = brightness->below_lamps + rest;
    const bool is_dark = fence < options[NLDS_FEED_WIDEST_STRETCHED];
    const bool is_plain =
        rest / DEVIATIONS_IN_BULK <= options[NLDS_FEED_LEAST_NOISE] * brightness->quantum;
    const float high = is_dark && !is_plain ? fminf(brightness->high, fence) : brightness->high;
    return (high - brightness->low) / DEVIATIONS_IN_BULK;
}

static bool is_cut(const nlds_picture *earlier, const nlds_picture *later, const double *options)
{
    const float before = nlds_bulk_range(&earlier->brightness, options);
    const float after = nlds_bulk_range(&later->brightness, options);
    return fmaxf(before, after) > options[NLDS_FEED_CUT_RATIO] * fminf(before, after);
}

void nlds_denoiser_measure(nlds_denoiser *denoiser, const nlds_context *context,
                           const nlds_picture *earlier, const nlds_picture *later,
                           nlds_changes *changes, const double *options)
{
    denoiser->measured++;
    if (is_cut(earlier, later, options)) {
        denoiser->since_cut = 0;
        return;
    }
    const float clean = (float)options[NLDS_FEED_CLEAN_RATIO];
    const float rate =
        1 / fminf((float)++denoiser->since_cut, (float)options[NLDS_FEED_NOISE_MEMORY]);
    /* A lesser cut raises one pair's measure, and a repeated picture lowers one. */
    float *latest = denoiser->latest_noise;
    latest[(denoiser->since_cut - 1) % NLDS_NOISE_MEDIAN] =
        measure_noise(earlier, later, options[NLDS_FEED_QUIET_SHARE]);
    const float usual = nlds_median(latest, nlds_min(denoiser->since_cut, NLDS_NOISE_MEDIAN));
    denoiser->noise += rate * (usual - denoiser->noise);
    denoiser->contrast += rate * (contrast_of(&later->brightness, options) - denoiser->contrast);
    const float noise = noise_of(denoiser, later, options);

    /* A plain scene has little contrast, yet needs no smoothing if its actor stands out. */
    float change = 0;
    if (noise > clean * denoiser->contrast) {
        const nlds_image views[] = {nlds_picture_view(earlier), nlds_picture_view(later)};
        nlds_changes_measure(changes, context, &views[0], &views[1]);
        change = nlds_changes_get_strongest(changes);
    }
    const float lasting = denoiser->since_cut > 1 ? fminf(change, denoiser->last_change) : change;
    denoiser->peak_change =
        fmaxf(lasting, denoiser->peak_change * (1 - 1 / (float)options[NLDS_FEED_NOISE_MEMORY]));
    denoiser->last_change = change;

    const float signal = fmaxf(fmaxf(denoiser->contrast, denoiser->peak_change), noise);
    const float ramp = fmaxf((float)options[NLDS_FEED_NOISY_RATIO] - clean, 1e-6F);
    const float wanted = fminf(fmaxf((noise / signal - clean) / ramp, 0), 1);
    /* Pictures in which nothing changes tell only of deep darkness, not of what an actor will need.
     */
    denoiser->strength = change < noise && wanted < 1 ? fminf(wanted, denoiser->strength) : wanted;
    denoiser->drowned += denoiser->noise > DROWNED_RATIO * denoiser->contrast &&
                         denoiser->peak_change < DROWNED_CHANGE * denoiser->noise;
}

/* The variance grows as the strength does. */
static float gaussian(double distance, double sigma, float strength)
{
    return (float)exp(-0.5 * distance * distance / (sigma * sigma * strength));
}

/* Writes row y of the picture under the weights, down and across. `padded` is room for it and TAPS
 * more. */
static void smooth_row(const struct nlds_pixel_loops *loops, const nlds_picture *picture, size_t y,
                       const float *weights, float *padded, float *row)
{
    const size_t width = picture->size.width;
    memset(padded, 0, (width + TAPS) * sizeof *padded);
    memset(row, 0, width * sizeof *row);
    for (ptrdiff_t tap = 0; tap < TAPS; tap++) {
        loops->add_weighted_words(picture->pixels +
                                      nlds_clamped(y, tap - RADIUS, picture->size.height) * width,
                                  width, weights[tap], padded + RADIUS);
    }
    for (size_t i = 0; i < RADIUS; i++) {
        padded[i] = padded[RADIUS];
        padded[RADIUS + width + i] = padded[RADIUS + width - 1];
    }
    for (size_t tap = 0; tap < TAPS; tap++) {
        loops->add_weighted_floats(padded + tap, width, weights[tap], row);
    }
}

static void find_space_weights(float strength, const double *options, float *weights)
{
    float total = 0;
    for (int tap = 0; tap < TAPS; tap++) {
        weights[tap] = gaussian(tap - RADIUS, options[NLDS_FEED_SPACE_SIGMA], strength);
        total += weights[tap];
    }
    for (size_t tap = 0; tap < TAPS; tap++) {
        weights[tap] /= total;
    }
}

/* A bilateral filter in time: a neighbour counts less where it differs by more than noise would, so
 * that a fast limb leaves no ghosts. */
nlds_status nlds_denoiser_smooth(nlds_denoiser *denoiser, const nlds_context *context,
                                 const nlds_picture *pictures, size_t count, size_t index,
                                 double interval, const double *options, nlds_picture *out)
{
    const struct nlds_pixel_loops *loops = nlds_pixel_loops_for(context);
    const nlds_picture *middle = &pictures[index];
    const size_t width = middle->size.width;
    NLDS_TRY(NLDS_RESERVE(denoiser->rows, denoiser->capacity, 5 * width + TAPS));
    NLDS_TRY(NLDS_RESERVE(out->pixels, out->capacity, nlds_pixel_count(middle->size)));
    out->size = middle->size;
    out->seconds = middle->seconds;

    float space_weights[TAPS];
    float time_weights[TAPS];
    const size_t first = nlds_max(index, RADIUS) - RADIUS;
    const size_t end = nlds_min(count, index + RADIUS + 1);
    find_space_weights(denoiser->strength, options, space_weights);
    for (size_t i = first; i < end; i++) {
        time_weights[i - first] = gaussian((pictures[i].seconds - middle->seconds) / interval,
                                           options[NLDS_FEED_TIME_SIGMA], denoiser->strength);
    }
    const float reach =
        UINT16_MAX * (float)options[NLDS_FEED_GREY_SIGMA] * noise_of(denoiser, middle, options);
    float *own = denoiser->rows;
    float *other = own + width;
    float *sums = other + width; /* of the weighted values, and then of their weights */
    float *padded = sums + 2 * width;
    for (size_t y = 0; y < middle->size.height; y++) {
        smooth_row(loops, middle, y, space_weights, padded, own);
        memset(sums, 0, 2 * width * sizeof *sums);
        for (size_t i = first; i < end; i++) {
            if (i != index && nlds_same_size(pictures[i].size, middle->size)) {
                smooth_row(loops, &pictures[i], y, space_weights, padded, other);
                loops->add_alike(own, other, width, time_weights[i - first], fmaxf(reach, 1), sums,
                                 sums + width);
            }
        }
        for (size_t x = 0; x < width; x++) {
            own[x] = (own[x] + sums[x]) / (1 + sums[width + x]);
        }
        loops->floats_to_words(own, width, (nlds_ramp){1, 0}, out->pixels + y * width);
    }
    return NLDS_OK;
}
