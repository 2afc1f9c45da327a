#include "fisher/blocks.h"

#include "core/vector.h"

/* Tiles whose sums stay in registers. Their heights divide NLDS_BLOCK_ROWS. */
enum {
    PROJECTION_WIDTH = NLDS_VECTOR_BYTES == 64 ? 1 : 2,
    PROJECTION_HEIGHT = 12 / PROJECTION_WIDTH,
    DISTANCE_HEIGHT = 8,
    MOMENT_WIDTH = 3
};

/* Far below any posterior that counts, and far above the slow subnormal numbers. */
static const float LEAST_EXPONENT = -60;

NLDS_INLINE void project_tile(size_t dimension, const float *centred, const float *basis,
                              size_t width, float *points)
{
    const size_t stride = nlds_padded(dimension);
    nlds_floats sums[PROJECTION_HEIGHT][PROJECTION_WIDTH] = {0};
    for (size_t j = 0; j < dimension; j++) {
#pragma GCC unroll 12
        for (size_t i = 0; i < PROJECTION_HEIGHT; i++) {
            const nlds_floats value = nlds_floats_splat(centred[i * stride + j]);
#pragma GCC unroll 2
            for (size_t v = 0; v < PROJECTION_WIDTH; v++) {
                const nlds_floats axis = nlds_floats_load(basis + j * width + v * NLDS_FLOAT_LANES);
                sums[i][v] = nlds_floats_fma(value, axis, sums[i][v]);
            }
        }
    }
    const nlds_floats largest = nlds_floats_splat(NLDS_LARGEST_COORDINATE);
#pragma GCC unroll 12
    for (size_t i = 0; i < PROJECTION_HEIGHT; i++) {
#pragma GCC unroll 2
        for (size_t v = 0; v < PROJECTION_WIDTH; v++) {
            nlds_floats_store(points + i * width + v * NLDS_FLOAT_LANES,
                              nlds_floats_max(nlds_floats_min(sums[i][v], largest), -largest));
        }
    }
}

static void whiten(const nlds_whitening *whitening, const float *rows, size_t stride, size_t count,
                   float *centred, float *points)
{
    const size_t dimension = whitening->dimension;
    const size_t padded = nlds_padded(dimension);
    const size_t width = nlds_padded(whitening->components);
    const float *mean = whitening->mean;
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; j < dimension; j += NLDS_FLOAT_LANES) {
            const nlds_floats row = nlds_floats_load_up_to(rows + i * stride + j, dimension - j);
            nlds_floats_store(centred + i * padded + j, row - nlds_floats_load(mean + j));
        }
    }
    memset(centred + count * padded, 0, (NLDS_BLOCK_ROWS - count) * padded * sizeof *centred);
    for (size_t column = 0; column < width; column += PROJECTION_WIDTH * NLDS_FLOAT_LANES) {
        for (size_t row = 0; row < NLDS_BLOCK_ROWS; row += PROJECTION_HEIGHT) {
            project_tile(dimension, centred + row * padded, whitening->basis + column, width,
                         points + row * width + column);
        }
    }
}

NLDS_INLINE void measure_tile(const nlds_centres *centres, size_t first, size_t end, size_t column,
                              const float *points, float *out)
{
    const size_t stride = nlds_padded(centres->dimension);
    const size_t width = centres->width;
    nlds_floats sums[DISTANCE_HEIGHT] = {0};
#pragma GCC unroll 8
    for (size_t i = 0; i < DISTANCE_HEIGHT; i++) {
        if (first > 0) {
            sums[i] = nlds_floats_load(out + i * width + column);
        }
    }
    for (size_t j = first; j < end; j++) {
        const nlds_floats scale = nlds_floats_load(centres->scales + j * width + column);
        const nlds_floats shift = nlds_floats_load(centres->shifts + j * width + column);
#pragma GCC unroll 8
        for (size_t i = 0; i < DISTANCE_HEIGHT; i++) {
            const nlds_floats residual =
                nlds_floats_fma(nlds_floats_splat(points[i * stride + j]), scale, shift);
            sums[i] = nlds_floats_fma(residual, residual, sums[i]);
        }
    }
#pragma GCC unroll 8
    for (size_t i = 0; i < DISTANCE_HEIGHT; i++) {
        nlds_floats_store(out + i * width + column, sums[i]);
    }
}

static void measure(const nlds_centres *centres, size_t first, size_t end, const float *points,
                    size_t count, float *out)
{
    const size_t stride = nlds_padded(centres->dimension);
    for (size_t column = 0; column < centres->width; column += NLDS_FLOAT_LANES) {
        for (size_t row = 0; row < count; row += DISTANCE_HEIGHT) {
            measure_tile(centres, first, end, column, points + row * stride,
                         out + row * centres->width);
        }
    }
}

/* For x from LEAST_EXPONENT to 0: 2^n exp(r), with Taylor's series for |r| up to ln(2) / 2. */
NLDS_INLINE nlds_floats exponential(nlds_floats x)
{
    /* Adding this rounds to an integer, which is left in the lowest bits. */
    const nlds_floats rounder = nlds_floats_splat(0x1.8p23F);
    const nlds_floats shifted = nlds_floats_fma(x, nlds_floats_splat((float)M_LOG2E), rounder);
    const nlds_floats r = nlds_floats_fma(shifted - rounder, nlds_floats_splat((float)-M_LN2), x);
    static const float SERIES[] = {1.0F / 120, 1.0F / 24, 1.0F / 6, 0.5F, 1, 1};
    nlds_floats sum = nlds_floats_splat(1.0F / 720);
#pragma GCC unroll 6
    for (size_t i = 0; i < sizeof SERIES / sizeof *SERIES; i++) {
        sum = nlds_floats_fma(sum, r, nlds_floats_splat(SERIES[i]));
    }
    const nlds_ints power = (nlds_ints)shifted - (nlds_ints)rounder;
    return sum * (nlds_floats)((power + 127) << 23);
}

/* Turns a row of distances into logarithms of weight x density, and gives the largest. */
NLDS_INLINE float take_logarithms(const float *log_peaks, size_t width, float *row)
{
    nlds_floats largest = nlds_floats_splat(-INFINITY);
    for (size_t k = 0; k < width; k += NLDS_FLOAT_LANES) {
        const nlds_floats value = nlds_floats_fma(
            nlds_floats_load(row + k), nlds_floats_splat(-0.5F), nlds_floats_load(log_peaks + k));
        nlds_floats_store(row + k, value);
        largest = nlds_floats_max(largest, value);
    }
    float peak = largest[0];
    for (size_t lane = 1; lane < NLDS_FLOAT_LANES; lane++) {
        peak = largest[lane] > peak ? largest[lane] : peak;
    }
    return peak;
}

/* Turns those into shares of the largest, and gives their sums by lane. */
NLDS_INLINE nlds_floats take_exponentials(float peak, size_t width, float *row)
{
    const nlds_floats least = nlds_floats_splat(LEAST_EXPONENT);
    nlds_floats total = {0};
    for (size_t k = 0; k < width; k += NLDS_FLOAT_LANES) {
        const nlds_floats exponent = nlds_floats_load(row + k) - peak;
        const nlds_floats share =
            nlds_floats_select((nlds_ints)(exponent > least),
                               exponential(nlds_floats_max(exponent, least)), (nlds_floats){0});
        nlds_floats_store(row + k, share);
        total += share;
    }
    return total;
}

/* Each step runs over the whole block, so that the rows' chains of latency overlap. */
static void weigh_distances(const nlds_gaussians *gaussians, size_t count, float *posteriors,
                            float *log_densities)
{
    const size_t width = nlds_padded(gaussians->count);
    float peaks[NLDS_BLOCK_ROWS];
    nlds_floats lane_totals[NLDS_BLOCK_ROWS];
    float totals[NLDS_BLOCK_ROWS];
    for (size_t i = 0; i < count; i++) {
        peaks[i] = take_logarithms(gaussians->log_peaks, width, posteriors + i * width);
    }
    for (size_t i = 0; i < count; i++) {
        lane_totals[i] = take_exponentials(peaks[i], width, posteriors + i * width);
    }
    for (size_t i = 0; i < count; i++) {
        totals[i] = nlds_floats_sum(lane_totals[i]);
    }
    for (size_t i = 0; i < count; i++) {
        float *row = posteriors + i * width;
        const float factor = 1 / totals[i];
        for (size_t k = 0; k < width; k += NLDS_FLOAT_LANES) {
            nlds_floats_store(row + k, nlds_floats_load(row + k) * factor);
        }
    }
    for (size_t i = 0; log_densities != NULL && i < count; i++) {
        log_densities[i] = peaks[i] + logf(totals[i]);
    }
}

static void weigh(const nlds_gaussians *gaussians, const float *points, size_t count,
                  float *posteriors, float *log_densities)
{
    const nlds_centres centres = nlds_centres_of(gaussians);
    measure(&centres, 0, centres.dimension, points, count, posteriors);
    weigh_distances(gaussians, count, posteriors, log_densities);
}

/* For a vector of Gaussians, adds the posteriors that count to their masses. In the result, bit i
 * of a lane is set if that of row i does. */
NLDS_INLINE nlds_ints add_masses(const float *posteriors, size_t width, size_t count, float *masses)
{
    nlds_floats sum = nlds_floats_load(masses);
    nlds_ints rows = {0};
    nlds_ints bit = rows + 1;
    for (size_t i = 0; i < count; i++, bit += bit) {
        const nlds_floats values = nlds_floats_load(posteriors + i * width);
        const nlds_ints weighty = (nlds_ints)(values >= NLDS_LEAST_POSTERIOR);
        sum += (nlds_floats)((nlds_ints)values & weighty);
        rows |= bit & weighty;
    }
    nlds_floats_store(masses, sum);
    return rows;
}

/* Adds the rows whose bits are set to one Gaussian's moments, `vectors` wide from `column` on. */
NLDS_INLINE void add_moments(const nlds_gaussians *gaussians, size_t gaussian, size_t column,
                             size_t vectors, const float *points, const float *posteriors,
                             uint64_t rows, float *sums)
{
    const size_t stride = nlds_padded(gaussians->dimension);
    const size_t width = nlds_padded(gaussians->count);
    const float *scales = gaussians->scales + gaussian * stride + column;
    const float *shifts = gaussians->shifts + gaussian * stride + column;
    float *moments = sums + nlds_gaussians_moments_at(gaussians, gaussian) + column;
    nlds_floats first[MOMENT_WIDTH];
    nlds_floats second[MOMENT_WIDTH];
#pragma GCC unroll 3
    for (size_t v = 0; v < vectors; v++) {
        first[v] = nlds_floats_load(moments + v * NLDS_FLOAT_LANES);
        second[v] = nlds_floats_load(moments + stride + v * NLDS_FLOAT_LANES);
    }
    for (; rows != 0; rows &= rows - 1) {
        const size_t i = (size_t)__builtin_ctzll(rows);
        const float posterior = posteriors[i * width + gaussian];
#pragma GCC unroll 3
        for (size_t v = 0; v < vectors; v++) {
            const size_t j = v * NLDS_FLOAT_LANES;
            const nlds_floats residual =
                nlds_floats_fma(nlds_floats_load(points + i * stride + column + j),
                                nlds_floats_load(scales + j), nlds_floats_load(shifts + j));
            const nlds_floats weighted = residual * posterior;
            first[v] += weighted;
            second[v] = nlds_floats_fma(weighted, residual, second[v]);
        }
    }
#pragma GCC unroll 3
    for (size_t v = 0; v < vectors; v++) {
        nlds_floats_store(moments + v * NLDS_FLOAT_LANES, first[v]);
        nlds_floats_store(moments + stride + v * NLDS_FLOAT_LANES, second[v]);
    }
}

/* Takes one Gaussian at a time, so that its sums stay in registers. */
static void accumulate(const nlds_gaussians *gaussians, const float *points, size_t count,
                       const float *posteriors, float *sums)
{
    /* A copy, which the stores to the sums cannot be taken to change. */
    const nlds_gaussians mixture = *gaussians;
    const size_t stride = nlds_padded(mixture.dimension);
    const size_t width = nlds_padded(mixture.count);
    const size_t tile = MOMENT_WIDTH * NLDS_FLOAT_LANES;
    _Static_assert(NLDS_BLOCK_ROWS / 2 < 31, "a lane has a bit for each row of half a block");
    const size_t half = nlds_min(count, NLDS_BLOCK_ROWS / 2);
    for (size_t start = 0; start < mixture.count; start += NLDS_FLOAT_LANES) {
        float *masses = sums + nlds_gaussians_masses_at(&mixture) + start;
        const float *column = posteriors + start;
        const nlds_ints early = add_masses(column, width, half, masses);
        const nlds_ints late = add_masses(column + half * width, width, count - half, masses);
        unsigned lanes = nlds_ints_bits((nlds_ints)((early | late) > 0));
        for (; lanes != 0; lanes &= lanes - 1) {
            const size_t lane = (size_t)__builtin_ctz(lanes);
            const uint64_t rows = (uint64_t)early[lane] | (uint64_t)late[lane] << half;
            size_t j = 0;
            for (; j + tile <= stride; j += tile) {
                add_moments(&mixture, start + lane, j, MOMENT_WIDTH, points, posteriors, rows,
                            sums);
            }
            for (; j < stride; j += NLDS_FLOAT_LANES) {
                add_moments(&mixture, start + lane, j, 1, points, posteriors, rows, sums);
            }
        }
    }
}

NLDS_DEFINE_LOOPS(nlds_block_loops) = {
    .whiten = whiten,
    .measure = measure,
    .weigh = weigh,
    .weigh_distances = weigh_distances,
    .accumulate = accumulate,
};
