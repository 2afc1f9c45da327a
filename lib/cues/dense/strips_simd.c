#include "cues/dense/strips.h"

#include "core/size.h"
#include "core/vector.h"
#include "core/view.h"
#include "motion/cell.h"

/* No operation here is fused, so every level gives the same bits. */

static void tame_flow(const float *u, const float *v, size_t count, float fastest, float *tame_u,
                      float *tame_v)
{
    const nlds_floats zero = {0};
    const nlds_floats most = nlds_floats_splat(fastest);
    for (size_t i = 0; i < count; i += NLDS_FLOAT_LANES) {
        const nlds_floats x = nlds_floats_load_up_to(u + i, count - i);
        const nlds_floats y = nlds_floats_load_up_to(v + i, count - i);
        const nlds_ints known = nlds_floats_both_within(x, y, NLDS_LARGEST_KNOWN_FLOW);
        const nlds_floats tame_x = nlds_floats_max(nlds_floats_min(x, most), -most);
        const nlds_floats tame_y = nlds_floats_max(nlds_floats_min(y, most), -most);
        nlds_floats_store_up_to(tame_u + i, nlds_floats_select(known, tame_x, zero), count - i);
        nlds_floats_store_up_to(tame_v + i, nlds_floats_select(known, tame_y, zero), count - i);
    }
}

/* So many columns are summed at once: a whole number of vectors, and of cells. */
enum {
    SIDE = NLDS_DENSE_CELL_SIDE,
    COLUMNS = NLDS_FLOAT_LANES > SIDE ? NLDS_FLOAT_LANES : SIDE
};

/* Directions are all minima, maxima and sums, which would queue for the same two units of the
 * processor. These two give the same bits on others. */
NLDS_INLINE nlds_floats positive_part(nlds_floats value)
{
#ifdef NLDS_X86
    return (nlds_floats)NLDS_X86(max_epi32)((nlds_integer_register)value,
                                            (nlds_integer_register){0});
#else
    return nlds_floats_max(value, (nlds_floats){0});
#endif
}

NLDS_INLINE nlds_floats smaller_size(nlds_floats a, nlds_floats b)
{
#ifdef NLDS_X86
    return (nlds_floats)NLDS_X86(min_epi32)((nlds_integer_register)a, (nlds_integer_register)b);
#else
    return nlds_floats_min(a, b);
#endif
}

/* A vector is the sum of one along an axis and one along a diagonal; each adds its length. */
NLDS_INLINE void add_directions(nlds_floats *bins, nlds_floats x, nlds_floats y)
{
    const nlds_floats across = nlds_floats_abs(x);
    const nlds_floats down = nlds_floats_abs(y);
    bins[0] += positive_part(x - down);
    bins[2] += positive_part(y - across);
    bins[4] += positive_part(-x - down);
    bins[6] += positive_part(-y - across);
    const nlds_floats right = positive_part(x * (float)M_SQRT2);
    const nlds_floats left = positive_part(x * (float)-M_SQRT2);
    const nlds_floats below = positive_part(y * (float)M_SQRT2);
    const nlds_floats above = positive_part(y * (float)-M_SQRT2);
    bins[1] += smaller_size(right, below);
    bins[3] += smaller_size(left, below);
    bins[5] += smaller_size(left, above);
    bins[7] += smaller_size(right, above);
}

NLDS_INLINE nlds_floats curvature(const float *pixel, size_t step, size_t lanes)
{
    return nlds_floats_abs((nlds_floats_load_up_to(pixel + step, lanes) +
                            nlds_floats_load_up_to(pixel - step, lanes)) -
                           2 * nlds_floats_load_up_to(pixel, lanes));
}

NLDS_INLINE void add_to(float *sums, size_t sum, nlds_floats value)
{
    nlds_floats_store(sums + sum * COLUMNS, nlds_floats_load(sums + sum * COLUMNS) + value);
}

NLDS_INLINE void sum_gradients(const float *pixel, size_t stride, size_t lanes, size_t first,
                               float *sums)
{
    nlds_floats bins[NLDS_DIRECTIONS] = {0};
#pragma GCC unroll 1
    for (size_t row = 0; row < SIDE; row++, pixel += stride) {
        /* There are too many rows for the processor to foresee: fetch rightwards, and below. */
        __builtin_prefetch(pixel + stride + (size_t)3 * SIDE);
        __builtin_prefetch(pixel + (SIDE + 1) * stride, 0, 2);
        add_directions(bins, nlds_floats_difference(pixel, 1, lanes),
                       nlds_floats_difference(pixel, stride, lanes));
    }
    for (size_t bin = 0; bin < NLDS_DIRECTIONS; bin++) {
        add_to(sums, first + bin, bins[bin]);
    }
}

NLDS_INLINE void sum_flow(const nlds_dense_strip *strip, const float *pixel, size_t lanes,
                          float *sums)
{
    const nlds_floats zero = {0};
    const nlds_floats resting = nlds_floats_splat(strip->resting_speed);
    nlds_floats bins[NLDS_DIRECTIONS + 1] = {0};
#pragma GCC unroll 1
    for (size_t row = 0; row < SIDE; row++, pixel += strip->stride) {
        const nlds_floats u = nlds_floats_load_up_to(pixel, lanes);
        const nlds_floats v = nlds_floats_load_up_to(pixel + strip->plane_size, lanes);
        const nlds_ints rests = (nlds_ints)(u * u + v * v < resting * resting);
        if (nlds_ints_bits(~rests) != 0) {
            add_directions(bins, nlds_floats_select(rests, zero, u),
                           nlds_floats_select(rests, zero, v));
        }
        bins[NLDS_DIRECTIONS] += nlds_floats_select(rests, resting, zero);
    }
    for (size_t bin = 0; bin <= NLDS_DIRECTIONS; bin++) {
        add_to(sums, NLDS_DENSE_HOF + bin, bins[bin]);
    }
}

NLDS_INLINE void sum_moments(const nlds_dense_strip *strip, const float *grey, size_t lanes,
                             float *sums)
{
    _Static_assert(SIDE == 2 * NLDS_FEATURE_ROW_STEP, "two rows are summed");
    const size_t stride = strip->stride;
    nlds_floats rows[2][NLDS_DENSE_FEATURES];
    for (size_t row = 0; row < 2; row++, grey += NLDS_FEATURE_ROW_STEP * stride) {
        const float *u = grey + strip->plane_size;
        const float *v = u + strip->plane_size;
        nlds_floats *features = rows[row];
        features[0] = nlds_floats_difference(grey, 1, lanes);
        features[1] = nlds_floats_difference(grey, stride, lanes);
        features[2] = curvature(grey, 1, lanes);
        features[3] = curvature(grey, stride, lanes);
        features[4] = nlds_floats_load_up_to(u, lanes);
        features[5] = nlds_floats_load_up_to(v, lanes);
        features[6] = nlds_floats_difference(u, 1, lanes);
        features[7] = nlds_floats_difference(u, stride, lanes);
        features[8] = nlds_floats_difference(v, 1, lanes);
        features[9] = nlds_floats_difference(v, stride, lanes);
    }
    size_t product = NLDS_DENSE_SECOND_MOMENTS;
#pragma GCC unroll 10
    for (size_t i = 0; i < NLDS_DENSE_FEATURES; i++) {
        add_to(sums, NLDS_DENSE_FIRST_MOMENTS + i, rows[0][i] + rows[1][i]);
#pragma GCC unroll 10
        for (size_t j = i; j < NLDS_DENSE_FEATURES; j++) {
            add_to(sums, product++, rows[0][i] * rows[0][j] + rows[1][i] * rows[1][j]);
        }
    }
}

/* Sum s of each of a vector's columns, from column x on, is added at sums[s * COLUMNS]. */
NLDS_INLINE void sum_columns(const nlds_dense_strip *strip, size_t x, size_t lanes,
                             float *restrict sums)
{
    static const size_t gradient_sums[NLDS_DENSE_PLANES] = {NLDS_DENSE_HOG, NLDS_DENSE_MBH,
                                                            NLDS_DENSE_MBH + NLDS_DIRECTIONS};
    for (size_t step = 0; step < strip->step_count; step++) {
        const float *grey = strip->grey + step * NLDS_DENSE_PLANES * strip->plane_size + x;
#pragma GCC unroll 1
        for (size_t plane = 0; plane < NLDS_DENSE_PLANES; plane++) {
            sum_gradients(grey + plane * strip->plane_size, strip->stride, lanes,
                          gradient_sums[plane], sums);
        }
        sum_flow(strip, grey + strip->plane_size, lanes, sums);
        sum_moments(strip, grey + step % NLDS_FEATURE_ROW_STEP * strip->stride, lanes, sums);
    }
}

NLDS_INLINE void average_columns(const float *restrict sums, size_t count, float share,
                                 float *restrict means)
{
    _Static_assert(SIDE == 8, "a cell's columns are added by name");
    for (size_t i = 0; i < count; i++, sums += SIDE) {
        means[i] = share * (((sums[0] + sums[4]) + (sums[1] + sums[5])) +
                            ((sums[2] + sums[6]) + (sums[3] + sums[7])));
    }
}

static void average_cells(const nlds_dense_strip *strip, nlds_dense_cell *cells)
{
    enum {
        CELLS = COLUMNS / SIDE
    };
    const nlds_dense_strip own = *strip; /* which no store can be taken to change */
    const size_t width = own.cell_count * SIDE;
    const float per_pixel = 1 / (float)(own.step_count * SIDE * SIDE);
    for (size_t first = 0; first < width; first += COLUMNS) {
        _Alignas(nlds_floats) float sums[NLDS_DENSE_SUMS * COLUMNS] = {0};
        float means[NLDS_DENSE_SUMS * CELLS];
        for (size_t x = 0; x < COLUMNS; x += NLDS_FLOAT_LANES) {
            if (CELLS == 1 || first + COLUMNS <= width) {
                sum_columns(&own, first + x, NLDS_FLOAT_LANES, sums + x);
            } else {
                sum_columns(&own, first + x, SIDE, sums + x);
            }
        }
        average_columns(sums, (size_t)NLDS_DENSE_SUMS * CELLS, per_pixel, means);
        for (size_t cell = 0; cell < CELLS && first + cell * SIDE < width; cell++, cells++) {
            for (size_t sum = 0; sum < NLDS_DENSE_SUMS; sum++) {
                const float rows = (int)sum < NLDS_DENSE_FIRST_MOMENTS ? 1 : NLDS_FEATURE_ROW_STEP;
                cells->means[sum] = rows * means[sum * CELLS + cell];
            }
        }
    }
}

/* Normal flow is -change / |gradient| along the gradient. Both of its divisions are softened. */
NLDS_INLINE void add_normal_columns(const nlds_edge_strip *strip, size_t x, size_t lanes,
                                    float *sums)
{
    const size_t stride = strip->stride;
    const float flat = 0.2F * strip->faint_gradient;
    const float slowness = 1 / strip->greatest_speed;
    nlds_floats bins[NLDS_DIRECTIONS] = {0};
#pragma GCC unroll 1
    for (size_t row = 0; row < NLDS_CELL_SIDE; row++) {
        const float *before = strip->before + row * stride + x;
        const float *after = strip->after + row * stride + x;
        const nlds_floats across = nlds_floats_mean_gradient(before, after, 1, lanes);
        const nlds_floats down = nlds_floats_mean_gradient(before, after, stride, lanes);
        const nlds_floats fall =
            nlds_floats_load_up_to(before, lanes) - nlds_floats_load_up_to(after, lanes);
        const nlds_floats gradient = nlds_floats_sqrt(across * across + down * down + flat * flat);
        const nlds_floats gain =
            fall /
            (gradient * (gradient + slowness * nlds_floats_abs(fall) + strip->faint_gradient));
        add_directions(bins, gain * across, gain * down);
    }
    for (size_t bin = 0; bin < NLDS_DIRECTIONS; bin++) {
        float *sum = sums + bin * strip->length + x;
        nlds_floats_store_up_to(sum, nlds_floats_load_up_to(sum, lanes) + bins[bin], lanes);
    }
}

static void add_normal_flow(const nlds_edge_strip *strip, float *sums)
{
    const nlds_edge_strip own = *strip;
    size_t x = 0;
    for (; x + NLDS_FLOAT_LANES <= own.length; x += NLDS_FLOAT_LANES) {
        add_normal_columns(&own, x, NLDS_FLOAT_LANES, sums);
    }
    if (x < own.length) {
        add_normal_columns(&own, x, own.length - x, sums);
    }
}

NLDS_DEFINE_LOOPS(nlds_dense_loops) = {tame_flow, average_cells, add_normal_flow};
