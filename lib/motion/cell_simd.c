#include "motion/cell.h"

#include "core/vector.h"
#include "core/view.h"

/* No operation here is fused, so every level gives the same bits. */

/* So many columns are summed at once: a whole number of vectors, and of cells. */
enum {
    LANES = NLDS_FLOAT_LANES,
    SIDE = NLDS_CELL_SIDE,
    COLUMNS = LANES > SIDE ? LANES : SIDE,
    VECTORS = COLUMNS / LANES,
    CELLS = COLUMNS / SIDE
};

typedef nlds_floats column_sums[VECTORS];

#ifdef NLDS_X86
NLDS_INLINE nlds_floats add_pairs(nlds_floats a, nlds_floats b)
{
    return NLDS_X86(shuffle_ps)(a, b, 0x88) + NLDS_X86(shuffle_ps)(a, b, 0xDD);
}
#endif

/* From four sums by columns, writes the four means of each cell in turn. */
NLDS_INLINE void average_columns(column_sums *sums, float *means)
{
    _Static_assert(SIDE == 4, "a cell's columns are added by name");
    const float share = 1.0F / (SIDE * SIDE);
#ifdef NLDS_X86
    nlds_floats_store(
        means, share * add_pairs(add_pairs(*sums[0], *sums[1]), add_pairs(*sums[2], *sums[3])));
#else
    for (size_t sum = 0; sum < 4; sum++) {
        float columns[SIDE];
        memcpy(columns, sums[sum], sizeof columns);
        means[sum] = share * ((columns[0] + columns[1]) + (columns[2] + columns[3]));
    }
#endif
}

NLDS_INLINE void measure_some_change(const float *before, const float *after, size_t stride,
                                     size_t count, nlds_cell *cells)
{
    const size_t lanes = count * SIDE;
    column_sums sums[NLDS_CHANGE_SUMS] = {0};
    for (size_t i = 0; i < VECTORS; i++) {
#pragma GCC unroll 4
        for (size_t row = 0, at = i; row < SIDE; row++, at += stride) {
            const nlds_floats grey = nlds_floats_load_up_to(before + at, lanes);
            const nlds_floats t = nlds_floats_load_up_to(after + at, lanes) - grey;
            const nlds_floats x = nlds_floats_mean_gradient(before + at, after + at, 1, lanes);
            const nlds_floats y = nlds_floats_mean_gradient(before + at, after + at, stride, lanes);
            sums[NLDS_SUM_XX][i] += x * x;
            sums[NLDS_SUM_XY][i] += x * y;
            sums[NLDS_SUM_YY][i] += y * y;
            sums[NLDS_SUM_XT][i] += x * t;
            sums[NLDS_SUM_YT][i] += y * t;
            sums[NLDS_SUM_TT][i] += t * t;
            sums[NLDS_SUM_GREY][i] += grey;
            sums[NLDS_SUM_GREY_SQUARED][i] += grey * grey;
        }
    }
    for (size_t first = 0; first < NLDS_CHANGE_SUMS; first += 4) {
        float means[CELLS][4];
        average_columns(sums + first, (float *)means);
        for (size_t cell = 0; cell < count; cell++) {
            memcpy(cells[cell].change + first, means[cell], sizeof *means);
        }
    }
}

static void measure_change(const float *before, const float *after, size_t stride, size_t count,
                           nlds_cell *cells)
{
    size_t i = 0;
    for (; i + CELLS <= count; i += CELLS) {
        measure_some_change(before + i * SIDE, after + i * SIDE, stride, CELLS, cells + i);
    }
    if (count % CELLS > 0) {
        measure_some_change(before + i * SIDE, after + i * SIDE, stride, count % CELLS, cells + i);
    }
}

NLDS_INLINE void measure_some_flow(const float *u, const float *v, size_t stride, size_t count,
                                   nlds_cell *cells)
{
    const nlds_floats zero = {0};
    column_sums sums[4] = {0}; /* of u, of v, of known vectors, and one unused */
    for (size_t i = 0; i < VECTORS; i++) {
        for (size_t row = 0, at = i; row < SIDE; row++, at += stride) {
            const nlds_floats across = nlds_floats_load_up_to(u + at, count * SIDE);
            const nlds_floats down = nlds_floats_load_up_to(v + at, count * SIDE);
            const nlds_ints known = nlds_floats_both_within(across, down, NLDS_LARGEST_KNOWN_FLOW);
            sums[0][i] += nlds_floats_select(known, across, zero);
            sums[1][i] += nlds_floats_select(known, down, zero);
            sums[2][i] += nlds_floats_select(known, nlds_floats_splat(1), zero);
        }
    }
    float means[CELLS][4];
    average_columns(sums, (float *)means);
    for (size_t cell = 0; cell < count; cell++) {
        const float *mean = means[cell];
        cells[cell].flow = (nlds_shift){mean[0] / mean[2], mean[1] / mean[2]};
    }
}

static void measure_flow(const float *u, const float *v, size_t stride, size_t count,
                         nlds_cell *cells)
{
    size_t i = 0;
    for (; i + CELLS <= count; i += CELLS) {
        measure_some_flow(u + i * SIDE, v + i * SIDE, stride, CELLS, cells + i);
    }
    if (count % CELLS > 0) {
        measure_some_flow(u + i * SIDE, v + i * SIDE, stride, count % CELLS, cells + i);
    }
}

NLDS_DEFINE_LOOPS(nlds_cell_loops) = {measure_change, measure_flow};
