#include "core/vector.h"
#include "emd/scan.h"

#include <float.h>

#define LANES NLDS_DOUBLE_LANES

static void gather(const double *table, size_t table_stride, nlds_word_list rows,
                   nlds_word_list columns, double *out, size_t stride)
{
    for (size_t i = 0; i < rows.count; i++) {
        const double *source = &table[rows.words[i] * table_stride];
        double *target = &out[i * stride];
        size_t j = 0;
        for (; j + LANES <= columns.count; j += LANES) {
            nlds_doubles costs = {0};
            for (size_t lane = 0; lane < LANES; lane++) {
                costs[lane] = source[columns.words[j + lane]];
            }
            nlds_doubles_store(&target[j], costs);
        }
        for (; j < columns.count; j++) {
            target[j] = source[columns.words[j]];
        }
    }
}

NLDS_INLINE double least_lane(nlds_doubles values)
{
#if NLDS_VECTOR_BYTES == 64
    return _mm512_reduce_min_pd(values);
#else
    double least = values[0];
    for (size_t lane = 1; lane < LANES; lane++) {
        least = values[lane] < least ? values[lane] : least;
    }
    return least;
#endif
}

NLDS_INLINE nlds_doubles load_sum(const double *a, const double *b)
{
    return nlds_doubles_load(a) + nlds_doubles_load(b);
}

/* The least a[j] + b[j]. Four chains hide the latency of the minimum. */
NLDS_INLINE double least_sum(const double *a, const double *b, size_t count)
{
    const nlds_doubles none = nlds_doubles_splat(INFINITY);
    nlds_doubles least[4] = {none, none, none, none};
    size_t j = 0;
    for (; j + 4 * LANES <= count; j += 4 * LANES) {
        for (size_t k = 0; k < 4; k++) {
            least[k] = nlds_doubles_min(load_sum(&a[j + k * LANES], &b[j + k * LANES]), least[k]);
        }
    }
    for (; j + LANES <= count; j += LANES) {
        least[0] = nlds_doubles_min(load_sum(&a[j], &b[j]), least[0]);
    }
    double result = least_lane(nlds_doubles_min(nlds_doubles_min(least[0], least[1]),
                                                nlds_doubles_min(least[2], least[3])));
    for (; j < count; j++) {
        result = a[j] + b[j] < result ? a[j] + b[j] : result;
    }
    return result;
}

static bool has_short_cut(const double *table, size_t size)
{
    for (size_t i = 1; i < size; i++) {
        for (size_t j = 0; j < i; j++) {
            const double detour = least_sum(&table[i * size], &table[j * size], size);
            if (detour < table[i * size + j] * (1 - 8 * DBL_EPSILON)) {
                return true;
            }
        }
    }
    return false;
}

static void widen_range(nlds_cost_block block, double *least, double *largest)
{
    nlds_doubles low = nlds_doubles_splat(*least);
    nlds_doubles high = nlds_doubles_splat(*largest);
    for (size_t i = 0; i < block.rows * block.stride; i += LANES) {
        const nlds_doubles costs = nlds_doubles_load(&block.costs[i]);
        low = nlds_doubles_min(
            low, nlds_doubles_select((nlds_longs)(costs > 0), costs, nlds_doubles_splat(DBL_MAX)));
        high = nlds_doubles_max(
            high, nlds_doubles_select((nlds_longs)(costs <= DBL_MAX), costs, (nlds_doubles){0}));
    }
    *least = least_lane(low);
    *largest = -least_lane(-high);
}

static double price(nlds_cost_block block, const double *row_offsets, const double *column_offsets,
                    size_t *row)
{
    double best = INFINITY;
    size_t best_row = 0;
    for (size_t i = 0; i < block.rows; i++) {
        const double reduced =
            least_sum(&block.costs[i * block.stride], column_offsets, block.stride) -
            row_offsets[i];
        best_row = reduced < best ? i : best_row;
        best = reduced < best ? reduced : best;
    }
    *row = best_row;
    return best;
}

static size_t cheapest_column(const double *costs, const double *offsets, size_t stride)
{
    const double least = least_sum(costs, offsets, stride);
    size_t j = 0;
    unsigned hits = 0;
    for (; j < stride && hits == 0; j += LANES) {
        hits = nlds_longs_bits((nlds_longs)(load_sum(&costs[j], &offsets[j]) == least));
    }
    return hits != 0 ? j - LANES + (size_t)__builtin_ctz(hits) : 0;
}

static void reduce(nlds_cost_block block, bool reduce_rows, double *row_least, double *column_least)
{
    for (size_t i = 0; i < block.rows; i++) {
        const double *costs = &block.costs[i * block.stride];
        nlds_doubles least = nlds_doubles_splat(reduce_rows ? INFINITY : 0);
        for (size_t j = 0; j < block.stride; j += LANES) {
            least = nlds_doubles_min(least, nlds_doubles_load(&costs[j]));
        }
        const double taken = least_lane(least);
        row_least[i] = taken;
        for (size_t j = 0; j < block.stride; j += LANES) {
            nlds_doubles_store(&column_least[j],
                               nlds_doubles_min(nlds_doubles_load(&column_least[j]),
                                                nlds_doubles_load(&costs[j]) - taken));
        }
    }
}

NLDS_DEFINE_LOOPS(nlds_scan_loops) = {
    .gather = gather,
    .has_short_cut = has_short_cut,
    .widen_range = widen_range,
    .price = price,
    .cheapest_column = cheapest_column,
    .reduce = reduce,
};
