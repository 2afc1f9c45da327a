#include "cues/strips.h"

#include "core/size.h"
#include "core/vector.h"
#include "core/view.h"

/* No operation here is fused, so every level gives the same bits. */

static void tame_flow(const float *u, const float *v, size_t count, float fastest, float *tame_u,
                      float *tame_v)
{
    const nlds_floats zero = {0};
    const nlds_floats most = nlds_floats_splat(fastest);
    for (size_t i = 0; i < count; i += NLDS_FLOAT_LANES) {
        const nlds_floats x = nlds_floats_load_up_to(u + i, count - i);
        const nlds_floats y = nlds_floats_load_up_to(v + i, count - i);
        const nlds_ints known = (nlds_ints)(nlds_floats_abs(x) <= NLDS_LARGEST_KNOWN_FLOW) &
                                (nlds_ints)(nlds_floats_abs(y) <= NLDS_LARGEST_KNOWN_FLOW);
        const nlds_floats tame_x = nlds_floats_max(nlds_floats_min(x, most), -most);
        const nlds_floats tame_y = nlds_floats_max(nlds_floats_min(y, most), -most);
        nlds_floats_store_up_to(tame_u + i, nlds_floats_select(known, tame_x, zero), count - i);
        nlds_floats_store_up_to(tame_v + i, nlds_floats_select(known, tame_y, zero), count - i);
    }
}

/* A vector is the sum of one along an axis and one along a diagonal; each adds its length. */
NLDS_INLINE void add_directions(nlds_floats *bins, nlds_floats x, nlds_floats y)
{
    const nlds_floats zero = {0};
    const nlds_floats across = nlds_floats_abs(x);
    const nlds_floats down = nlds_floats_abs(y);
    bins[0] += nlds_floats_max(x - down, zero);
    bins[2] += nlds_floats_max(y - across, zero);
    bins[4] += nlds_floats_max(-x - down, zero);
    bins[6] += nlds_floats_max(-y - across, zero);
    x *= (float)M_SQRT2;
    y *= (float)M_SQRT2;
    bins[1] += nlds_floats_max(nlds_floats_min(x, y), zero);
    bins[3] += nlds_floats_max(nlds_floats_min(-x, y), zero);
    bins[5] += nlds_floats_max(nlds_floats_min(-x, -y), zero);
    bins[7] += nlds_floats_max(nlds_floats_min(x, -y), zero);
}

NLDS_INLINE nlds_floats difference(const float *pixel, size_t step, size_t lanes)
{
    return nlds_floats_load_up_to(pixel + step, lanes) -
           nlds_floats_load_up_to(pixel - step, lanes);
}

NLDS_INLINE nlds_floats curvature(const float *pixel, size_t step, size_t lanes)
{
    return nlds_floats_abs((nlds_floats_load_up_to(pixel + step, lanes) +
                            nlds_floats_load_up_to(pixel - step, lanes)) -
                           2 * nlds_floats_load_up_to(pixel, lanes));
}

NLDS_INLINE void add_to(float *sum, nlds_floats value, size_t lanes)
{
    nlds_floats_store_up_to(sum, nlds_floats_load_up_to(sum, lanes) + value, lanes);
}

NLDS_INLINE void sum_gradients(const nlds_dense_strip *strip, const float *pixel, size_t lanes,
                               float *sums)
{
    nlds_floats bins[NLDS_DIRECTIONS] = {0};
    for (size_t row = 0; row < NLDS_DENSE_CELL_SIDE; row++, pixel += strip->stride) {
        add_directions(bins, difference(pixel, 1, lanes), difference(pixel, strip->stride, lanes));
    }
    for (size_t bin = 0; bin < NLDS_DIRECTIONS; bin++) {
        add_to(sums + bin * strip->count, bins[bin], lanes);
    }
}

NLDS_INLINE void sum_flow(const nlds_dense_strip *strip, size_t at, size_t lanes, float *sums)
{
    const nlds_floats zero = {0};
    const nlds_floats resting = nlds_floats_splat(strip->resting_speed);
    nlds_floats bins[NLDS_DIRECTIONS + 1] = {0};
    for (size_t row = 0; row < NLDS_DENSE_CELL_SIDE; row++, at += strip->stride) {
        const nlds_floats u = nlds_floats_load_up_to(strip->u + at, lanes);
        const nlds_floats v = nlds_floats_load_up_to(strip->v + at, lanes);
        const nlds_ints rests = (nlds_ints)(u * u + v * v < resting * resting);
        add_directions(bins, nlds_floats_select(rests, zero, u),
                       nlds_floats_select(rests, zero, v));
        bins[NLDS_DIRECTIONS] += nlds_floats_select(rests, resting, zero);
    }
    for (size_t bin = 0; bin <= NLDS_DIRECTIONS; bin++) {
        add_to(sums + bin * strip->count, bins[bin], lanes);
    }
}

NLDS_INLINE void sum_moments(const nlds_dense_strip *strip, size_t at, size_t lanes, float *sums)
{
    _Static_assert(NLDS_DENSE_CELL_SIDE == 2 * NLDS_FEATURE_ROW_STEP, "two rows are summed");
    const size_t stride = strip->stride;
    nlds_floats rows[2][NLDS_DENSE_FEATURES];
    at += strip->first_feature_row * stride;
    for (size_t row = 0; row < 2; row++, at += NLDS_FEATURE_ROW_STEP * stride) {
        nlds_floats *features = rows[row];
        features[0] = difference(strip->grey + at, 1, lanes);
        features[1] = difference(strip->grey + at, stride, lanes);
        features[2] = curvature(strip->grey + at, 1, lanes);
        features[3] = curvature(strip->grey + at, stride, lanes);
        features[4] = nlds_floats_load_up_to(strip->u + at, lanes);
        features[5] = nlds_floats_load_up_to(strip->v + at, lanes);
        features[6] = difference(strip->u + at, 1, lanes);
        features[7] = difference(strip->u + at, stride, lanes);
        features[8] = difference(strip->v + at, 1, lanes);
        features[9] = difference(strip->v + at, stride, lanes);
    }
    float *products = sums + NLDS_DENSE_FEATURES * strip->count;
    for (size_t i = 0; i < NLDS_DENSE_FEATURES; i++) {
        add_to(sums + i * strip->count, rows[0][i] + rows[1][i], lanes);
        for (size_t j = i; j < NLDS_DENSE_FEATURES; j++, products += strip->count) {
            add_to(products, rows[0][i] * rows[0][j] + rows[1][i] * rows[1][j], lanes);
        }
    }
}

NLDS_INLINE void sum_columns(const nlds_dense_strip *strip, size_t x, size_t lanes, float *sums)
{
    const size_t count = strip->count;
    sum_gradients(strip, strip->grey + x, lanes, sums + NLDS_DENSE_HOG * count + x);
    sum_flow(strip, x, lanes, sums + NLDS_DENSE_HOF * count + x);
    sum_gradients(strip, strip->u + x, lanes, sums + NLDS_DENSE_MBH * count + x);
    sum_gradients(strip, strip->v + x, lanes,
                  sums + (NLDS_DENSE_MBH + NLDS_DIRECTIONS) * count + x);
    sum_moments(strip, x, lanes, sums + NLDS_DENSE_FIRST_MOMENTS * count + x);
}

static void sum_strip(const nlds_dense_strip *strip, float *sums)
{
    size_t x = 0;
    for (; x + NLDS_FLOAT_LANES <= strip->count; x += NLDS_FLOAT_LANES) {
        sum_columns(strip, x, NLDS_FLOAT_LANES, sums);
    }
    if (x < strip->count) {
        sum_columns(strip, x, strip->count - x, sums);
    }
}

static int32_t dot(const int8_t *a, const int8_t *b, size_t count)
{
    int32_t sum = 0;
#ifdef NLDS_X86
#if NLDS_VECTOR_BYTES == 64
#define WIDEN(bytes) _mm512_cvtepi8_epi16(_mm256_loadu_si256((const void *)(bytes)))
#else
#define WIDEN(bytes) _mm256_cvtepi8_epi16(_mm_loadu_si128((const void *)(bytes)))
#endif
    nlds_ints sums = {0};
    for (size_t i = 0; i < count; i += 2 * NLDS_FLOAT_LANES) {
        sums += (nlds_ints)NLDS_X86(madd_epi16)(WIDEN(a + i), WIDEN(b + i));
    }
    for (size_t lane = 0; lane < NLDS_FLOAT_LANES; lane++) {
        sum += sums[lane];
    }
#else
    for (size_t i = 0; i < count; i++) {
        sum += a[i] * b[i];
    }
#endif
    return sum;
}

NLDS_DEFINE_LOOPS(nlds_dense_loops) = {tame_flow, sum_strip, dot};
