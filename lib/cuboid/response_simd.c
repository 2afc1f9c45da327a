#include "cuboid/response.h"

#include "core/vector.h"

/* The radii of the default scales get loops of their own, with every tap in a register. */
enum {
    USUAL_SPATIAL_RADIUS = 5,
    USUAL_TEMPORAL_RADIUS = 3
};

/* Adding opposite taps first gives a mirrored frame the mirrored response, bit for bit. */
NLDS_INLINE nlds_floats add_taps(nlds_floats sum, float tap, nlds_floats a, nlds_floats b)
{
    return nlds_floats_fma(nlds_floats_splat(tap), a + b, sum);
}

NLDS_INLINE void smooth_down(const float *restrict taps, size_t radius, nlds_plane_shape shape,
                             const float *grey, size_t y, float *restrict line)
{
    const float *above[NLDS_MAX_SPATIAL_RADIUS + 1];
    const float *below[NLDS_MAX_SPATIAL_RADIUS + 1];
    for (size_t k = 1; k <= radius; k++) {
        above[k] = grey + nlds_clamped(y, -(ptrdiff_t)k, shape.height) * shape.stride;
        below[k] = grey + nlds_clamped(y, (ptrdiff_t)k, shape.height) * shape.stride;
    }
    const float *row = grey + y * shape.stride;
    for (size_t x = 0; x < shape.width; x += NLDS_FLOAT_LANES) {
        nlds_floats sum = taps[0] * nlds_floats_load(row + x);
        for (size_t k = 1; k <= radius; k++) {
            sum = add_taps(sum, taps[k], nlds_floats_load(above[k] + x),
                           nlds_floats_load(below[k] + x));
        }
        nlds_floats_store(line + x, sum);
    }
    const nlds_floats first = nlds_floats_splat(line[0]);
    const nlds_floats last = nlds_floats_splat(line[shape.width - 1]);
    for (size_t k = 0; k < radius; k += NLDS_FLOAT_LANES) {
        nlds_floats_store(line - k - NLDS_FLOAT_LANES, first);
        nlds_floats_store(line + shape.width + k, last);
    }
}

/* The vector that starts `offset` floats from an aligned one. */
NLDS_INLINE nlds_floats load_beside(const float *aligned, ptrdiff_t offset, size_t radius)
{
#if NLDS_VECTOR_BYTES == 64
    /* An unaligned load of this width always straddles two cache lines; a shuffle is cheaper. */
    if (radius == USUAL_SPATIAL_RADIUS) {
        const nlds_ints lanes = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
        const float *first = offset < 0 ? aligned - NLDS_FLOAT_LANES : aligned;
        const nlds_ints picks = lanes + (int32_t)(aligned + offset - first);
        return _mm512_permutex2var_ps(nlds_floats_load(first), (__m512i)picks,
                                      nlds_floats_load(first + NLDS_FLOAT_LANES));
    }
#endif
    (void)radius;
    return nlds_floats_load(aligned + offset);
}

NLDS_INLINE void smooth_across(const float *restrict taps, size_t radius, size_t width,
                               const float *line, float *restrict row)
{
    for (size_t x = 0; x < width; x += NLDS_FLOAT_LANES) {
        nlds_fetch_for_writing(row + x);
        nlds_floats sum = taps[0] * nlds_floats_load(line + x);
        for (size_t k = 1; k <= radius; k++) {
            sum = add_taps(sum, taps[k], load_beside(line + x, -(ptrdiff_t)k, radius),
                           load_beside(line + x, (ptrdiff_t)k, radius));
        }
        nlds_floats_store(row + x, sum);
    }
    nlds_row_repeat_ends(row, width);
}

/* Smooths down and then across. The second pass runs one line behind the first, since its unaligned
 * loads would stall on stores that were only just made. */
NLDS_INLINE void smooth_plane(const float *restrict taps, size_t radius, nlds_plane_shape shape,
                              const float *grey, float *lines, float *smoothed)
{
    const size_t line_size = nlds_smoothing_scratch_size(&shape) / 2;
    float *line = lines + NLDS_MAX_SPATIAL_RADIUS;
    for (size_t y = 0; y <= shape.height; y++) {
        if (y < shape.height) {
            smooth_down(taps, radius, shape, grey, y, line + y % 2 * line_size);
        }
        if (y > 0) {
            smooth_across(taps, radius, shape.width, line + (y - 1) % 2 * line_size,
                          smoothed + (y - 1) * shape.stride);
        }
    }
}

static void smooth(const nlds_filters *filters, const nlds_plane_shape *shape, const float *grey,
                   float *lines, float *smoothed)
{
    if (filters->spatial_radius == USUAL_SPATIAL_RADIUS) {
        smooth_plane(filters->gaussian, USUAL_SPATIAL_RADIUS, *shape, grey, lines, smoothed);
    } else {
        smooth_plane(filters->gaussian, filters->spatial_radius, *shape, grey, lines, smoothed);
    }
}

/* The even filter sums to 0, so it may act on differences from the middle frame. A pixel that does
 * not change then has a response of exactly 0. */
NLDS_INLINE nlds_floats response_at(const nlds_filters *restrict filters, size_t radius,
                                    const float *const *restrict smoothed, ptrdiff_t at)
{
    const nlds_floats now = nlds_floats_load(smoothed[radius] + at);
    nlds_floats even = {0};
    nlds_floats odd = {0};
    for (size_t k = 1; k <= radius; k++) {
        const nlds_floats before = nlds_floats_load(smoothed[radius - k] + at);
        const nlds_floats after = nlds_floats_load(smoothed[radius + k] + at);
        even = nlds_floats_fma(nlds_floats_splat(filters->even[k]), (after - now) + (before - now),
                               even);
        odd = nlds_floats_fma(nlds_floats_splat(filters->odd[k]), after - before, odd);
    }
    return nlds_floats_fma(even, even, odd * odd);
}

NLDS_INLINE void respond_region(const nlds_filters *restrict filters, size_t radius, size_t stride,
                                const float *const *restrict smoothed, nlds_region region,
                                float *restrict response)
{
    const ptrdiff_t lanes = NLDS_FLOAT_LANES;
    ptrdiff_t at = -lanes;
    for (const nlds_run *run = region.runs; run < region.runs + region.count; run++) {
        const ptrdiff_t row = (ptrdiff_t)(run->y * stride);
        const ptrdiff_t first = (row + run->first - 1) & -lanes;
        const ptrdiff_t last = row + run->end;
        for (at = first > at ? first : at; at <= last; at += lanes) {
            nlds_floats_store(response + at, response_at(filters, radius, smoothed, at));
        }
    }
}

static void respond(const nlds_filters *filters, const nlds_plane_shape *shape,
                    const float *const *smoothed, const nlds_region *region, float *response)
{
    if (filters->temporal_radius == USUAL_TEMPORAL_RADIUS) {
        respond_region(filters, USUAL_TEMPORAL_RADIUS, shape->stride, smoothed, *region, response);
    } else {
        respond_region(filters, filters->temporal_radius, shape->stride, smoothed, *region,
                       response);
    }
}

NLDS_INLINE nlds_floats largest_of_three(const float *middle)
{
    return nlds_floats_max(nlds_floats_max(nlds_floats_load(middle - 1), nlds_floats_load(middle)),
                           nlds_floats_load(middle + 1));
}

/* sqrt(largest) - sqrt(value) <= noise, to first order and without the roots. */
NLDS_INLINE unsigned peak_lanes(nlds_floats value, nlds_floats largest)
{
    const float noise_squared = NLDS_RESPONSE_NOISE * NLDS_RESPONSE_NOISE;
    const nlds_floats shortfall = largest - value;
    return nlds_ints_bits((nlds_ints)(value > noise_squared) &
                          (nlds_ints)(shortfall * shortfall <= 4 * noise_squared * value));
}

/* The largest of the 3 x 3 pixels around each; `rows` holds the offsets of the three rows. */
NLDS_INLINE nlds_floats largest_around(const float *plane, const size_t *rows)
{
    return nlds_floats_max(
        nlds_floats_max(largest_of_three(plane + rows[0]), largest_of_three(plane + rows[1])),
        largest_of_three(plane + rows[2]));
}

/* Few vectors pass among their nearest neighbours, so the rest of the box is seldom read. */
NLDS_INLINE unsigned find_peak_lanes(const float *const *responses, const size_t *rows, size_t x)
{
    const nlds_floats value = nlds_floats_load(responses[NLDS_PEAK_REACH] + rows[1] + x);
    nlds_floats largest = largest_around(responses[NLDS_PEAK_REACH] + x, rows);
    for (size_t frame = 0; frame < NLDS_PEAK_FRAMES; frame++) {
        largest = nlds_floats_max(largest, nlds_floats_load(responses[frame] + rows[1] + x));
    }
    if (peak_lanes(value, largest) == 0) {
        return 0;
    }
    for (size_t frame = 0; frame < NLDS_PEAK_FRAMES; frame++) {
        largest = nlds_floats_max(largest, largest_around(responses[frame] + x, rows));
    }
    return peak_lanes(value, largest);
}

static size_t find_peaks(const nlds_plane_shape *shape, const float *const *responses,
                         const nlds_region *region, nlds_pixel *peaks)
{
    size_t count = 0;
    for (size_t i = 0; i < region->count; i++) {
        const nlds_run run = region->runs[i];
        const size_t rows[] = {nlds_clamped(run.y, -1, shape->height) * shape->stride,
                               run.y * shape->stride,
                               nlds_clamped(run.y, 1, shape->height) * shape->stride};
        for (size_t x = run.first; x < run.end; x += NLDS_FLOAT_LANES) {
            for (unsigned lanes = find_peak_lanes(responses, rows, x); lanes != 0;
                 lanes &= lanes - 1) {
                const size_t column = x + (size_t)__builtin_ctz(lanes);
                if (column < run.end) {
                    peaks[count++] = (nlds_pixel){(uint16_t)column, run.y};
                }
            }
        }
    }
    return count;
}

NLDS_DEFINE_LOOPS(nlds_response_loops) = {smooth, respond, find_peaks};
