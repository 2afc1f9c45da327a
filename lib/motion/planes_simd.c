#include "motion/planes.h"

#include "core/size.h"
#include "core/vector.h"
#include "core/view.h"

/* No operation here is fused, so every level gives the same bits. */

NLDS_INLINE nlds_floats gradient(const float *before, const float *after, size_t step, size_t lanes)
{
    return 0.25F * ((nlds_floats_load_up_to(before + step, lanes) -
                     nlds_floats_load_up_to(before - step, lanes)) +
                    (nlds_floats_load_up_to(after + step, lanes) -
                     nlds_floats_load_up_to(after - step, lanes)));
}

static void sum_change(const float *before, const float *after, size_t stride, size_t count,
                       float *sums)
{
    for (size_t column = 0; column < count; column += NLDS_FLOAT_LANES) {
        const size_t lanes = nlds_min(NLDS_FLOAT_LANES, count - column);
        nlds_floats totals[NLDS_CHANGE_SUMS] = {0};
        for (size_t row = 0; row < NLDS_CELL_SIDE; row++) {
            const size_t at = row * stride + column;
            const nlds_floats grey = nlds_floats_load_up_to(before + at, lanes);
            const nlds_floats x = gradient(before + at, after + at, 1, lanes);
            const nlds_floats y = gradient(before + at, after + at, stride, lanes);
            const nlds_floats t = nlds_floats_load_up_to(after + at, lanes) - grey;
            totals[NLDS_SUM_XX] += x * x;
            totals[NLDS_SUM_XY] += x * y;
            totals[NLDS_SUM_YY] += y * y;
            totals[NLDS_SUM_XT] += x * t;
            totals[NLDS_SUM_YT] += y * t;
            totals[NLDS_SUM_TT] += t * t;
            totals[NLDS_SUM_GREY] += grey;
            totals[NLDS_SUM_GREY_SQUARED] += grey * grey;
        }
        for (size_t sum = 0; sum < NLDS_CHANGE_SUMS; sum++) {
            nlds_floats_store_up_to(sums + sum * count + column, totals[sum], lanes);
        }
    }
}

static void sum_flow(const float *u, const float *v, size_t stride, size_t count, float *sums)
{
    const nlds_floats zero = {0};
    const nlds_floats largest = nlds_floats_splat(NLDS_LARGEST_KNOWN_FLOW);
    for (size_t column = 0; column < count; column += NLDS_FLOAT_LANES) {
        const size_t lanes = nlds_min(NLDS_FLOAT_LANES, count - column);
        nlds_floats totals[NLDS_FLOW_SUMS] = {0};
        for (size_t row = 0; row < NLDS_CELL_SIDE; row++) {
            const nlds_floats across = nlds_floats_load_up_to(u + row * stride + column, lanes);
            const nlds_floats down = nlds_floats_load_up_to(v + row * stride + column, lanes);
            const nlds_ints known = (nlds_ints)(nlds_floats_abs(across) <= largest) &
                                    (nlds_ints)(nlds_floats_abs(down) <= largest);
            totals[NLDS_SUM_U] += nlds_floats_select(known, across, zero);
            totals[NLDS_SUM_V] += nlds_floats_select(known, down, zero);
            totals[NLDS_SUM_KNOWN] += nlds_floats_select(known, nlds_floats_splat(1), zero);
        }
        for (size_t sum = 0; sum < NLDS_FLOW_SUMS; sum++) {
            nlds_floats_store_up_to(sums + sum * count + column, totals[sum], lanes);
        }
    }
}

/* A run's shift along one axis, split into whole pixels and the rest. */
typedef struct split {
    ptrdiff_t whole;
    ptrdiff_t next; /* a whole shift reads no neighbour, so unknown flow does not spread */
    float part;     /* at the run's first pixel */
    float slope;
} split;

static split split_shift(const float *field, size_t start, size_t y)
{
    const float first = field[0] + field[1] * (float)start + field[2] * (float)y;
    const float whole = floorf(first + field[1] * (0.5F * (NLDS_WARP_RUN - 1)));
    const bool is_whole = first == whole && field[1] == 0;
    return (split){(ptrdiff_t)whole, (ptrdiff_t)whole + !is_whole, first - whole, field[1]};
}

static void warp_run(const float *source, size_t width, size_t height, const nlds_affine *field,
                     size_t start, size_t y, float *target)
{
    static const float offsets[NLDS_WARP_RUN] = {0, 1, 2,  3,  4,  5,  6,  7,
                                                 8, 9, 10, 11, 12, 13, 14, 15};
    const split across = split_shift(field->dx, start, y);
    const split down = split_shift(field->dy, start, y);
    const float *upper = source + nlds_clamped(y, down.whole, height) * width;
    const float *lower = source + nlds_clamped(y, down.next, height) * width;
    const size_t end = nlds_min(start + NLDS_WARP_RUN, width);
    const size_t inner_start = nlds_clamped(0, -across.whole, width + 1);
    const size_t inner_end = nlds_min(end, nlds_clamped(width, -across.next, width + 1));
    for (size_t x = start, lanes = 0; x < end; x += lanes) {
        const bool is_inner = x >= inner_start && x < inner_end;
        lanes = is_inner ? nlds_min(NLDS_FLOAT_LANES, inner_end - x) : 1;
        const size_t left = nlds_clamped(x, across.whole, width);
        const size_t right = nlds_clamped(x, across.next, width);
        const nlds_floats offset = nlds_floats_load_up_to(offsets + (x - start), lanes);
        const nlds_floats part_x = across.part + across.slope * offset;
        const nlds_floats part_y = down.part + down.slope * offset;
        const nlds_floats above = (1 - part_x) * nlds_floats_load_up_to(upper + left, lanes) +
                                  part_x * nlds_floats_load_up_to(upper + right, lanes);
        const nlds_floats below = (1 - part_x) * nlds_floats_load_up_to(lower + left, lanes) +
                                  part_x * nlds_floats_load_up_to(lower + right, lanes);
        nlds_floats_store_up_to(target + x, (1 - part_y) * above + part_y * below, lanes);
    }
}

static void warp(const float *source, size_t width, size_t height, const nlds_affine *field,
                 float *target)
{
    for (size_t y = 0; y < height; y++, target += width) {
        for (size_t start = 0; start < width; start += NLDS_WARP_RUN) {
            warp_run(source, width, height, field, start, y, target);
        }
    }
}

NLDS_DEFINE_LOOPS(nlds_plane_loops) = {sum_change, sum_flow, warp};
