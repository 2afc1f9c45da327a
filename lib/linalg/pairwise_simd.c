/* Each lane sums one pair, entry by entry, so a pair's bits do not depend on where it falls. */
#include "core/size.h"
#include "linalg/pairwise_functions.h"
#include "linalg/pairwise_loops.h"

#include <float.h>

#define LANES NLDS_DOUBLE_LANES

/* A block of sums that stays in registers: BLOCK_ROWS rows of a, by BLOCK_WIDTH rows of b. */
enum {
    BLOCK_ROWS = 4,
    BLOCK_VECTORS = 2,
    BLOCK_WIDTH = BLOCK_VECTORS * LANES,
    CHI2_RUN = 4 /* bins that share one division */
};

/* Added to each bin when it is packed, so that a product of CHI2_RUN denominators stays above 0. */
static const double CHI2_FLOOR = 1e-60;

/* NLDS_TERM_UNIT_ABSOLUTE adds 1 to each entry. The bits of a number from 1 to 2, read as an
 * integer, count steps of 2^-52. Sums of those are exact, so nothing cancels in
 * sum |a - b| = sum a + sum b - 2 sum min(a, b), which takes two instructions a term and not three.
 * The partial sums wrap around, and the result does not. */
typedef uint64_t counts NLDS_VECTOR_OF(LANES * 8);

/* A smaller sum of squares may have lost digits to underflow. */
static const double LEAST_SAFE_SQUARE = 1e-280;

NLDS_INLINE void transpose(const double *in, size_t in_stride, size_t rows, size_t columns,
                           double *out, size_t out_stride)
{
    const size_t whole_rows = rows / LANES * LANES;
    const size_t whole_columns = columns / LANES * LANES;
    for (size_t j = 0; j < whole_columns; j += LANES) {
        for (size_t i = 0; i < whole_rows; i += LANES) {
            transpose_square(in + i * in_stride + j, in_stride, out + j * out_stride + i,
                             out_stride);
        }
    }
    for (size_t i = 0; i < rows; i++) {
        for (size_t j = i < whole_rows ? whole_columns : 0; j < columns; j++) {
            out[j * out_stride + i] = in[i * in_stride + j];
        }
    }
}

static void mirror(const double *in, size_t rows, size_t columns, size_t stride, bool lower_only,
                   double *out)
{
    if (!lower_only) {
        transpose(in, stride, rows, columns, out, stride);
        return;
    }
    for (size_t left = 0; left < columns; left += LANES) {
        const size_t end = nlds_min(left + LANES, rows);
        for (size_t i = left; i < end; i++) {
            for (size_t j = left; j < i; j++) {
                out[j * stride + i] = in[i * stride + j];
            }
        }
        if (end < rows) {
            transpose(in + end * stride + left, stride, rows - end, LANES,
                      out + left * stride + end, stride);
        }
    }
}

/* What packing adds to each entry. */
static double offset_of(nlds_pair_term term)
{
    return term == NLDS_TERM_CHI2 ? CHI2_FLOOR : term == NLDS_TERM_UNIT_ABSOLUTE ? 1 : 0;
}

/* The panel is a run of groups of BLOCK_WIDTH rows of b, the last padded with zeros. A group has
 * `depth` lines of entries, and then a line with the integer sums of their bits. */
static void pack_panel(const nlds_pair_tile *tile, size_t first, size_t depth)
{
    const double offset = offset_of(tile->measure.term);
    for (size_t left = 0; left < tile->b_count; left += BLOCK_WIDTH) {
        const size_t width = nlds_min(tile->b_count - left, BLOCK_WIDTH);
        double *group = tile->panel + left * (depth + 1);
        if (width < BLOCK_WIDTH) {
            memset(group, 0, depth * BLOCK_WIDTH * sizeof *group);
        }
        transpose(tile->b + left * tile->dimension + first, tile->dimension, width, depth, group,
                  BLOCK_WIDTH);
        for (size_t j = 0; offset != 0 && j < BLOCK_WIDTH; j += LANES) {
            counts total = {0};
            for (size_t k = 0; k < depth; k++) {
                const nlds_doubles entries =
                    nlds_doubles_load(group + k * BLOCK_WIDTH + j) + offset;
                nlds_doubles_store(group + k * BLOCK_WIDTH + j, entries);
                total += (counts)entries;
            }
            nlds_doubles_store(group + depth * BLOCK_WIDTH + j, (nlds_doubles)total);
        }
    }
}

/* A row of a, copied so that the rows of a block lie a constant apart. */
typedef struct packed_row {
    double entries[NLDS_PANEL_DEPTH];
    uint64_t total; /* of their bits */
} packed_row;

static void pack_row(const double *row, size_t depth, double offset, packed_row *out)
{
    counts totals = {0};
    for (size_t k = 0; k < depth; k += LANES) {
        const nlds_doubles entries = nlds_doubles_load_up_to(row + k, depth - k) + offset;
        nlds_doubles_store(out->entries + k, entries);
        totals += (counts)entries;
    }
    uint64_t padding = 0;
    memcpy(&padding, &offset, sizeof padding);
    out->total = padding * (depth - nlds_round_up(depth, LANES));
    for (size_t lane = 0; lane < LANES; lane++) {
        out->total += totals[lane];
    }
}

/* Steps of 2^-52 as a number. Each half of the bits is set into a double, whose leading 1 is then
 * taken away: before AVX-512 there is no conversion from 64-bit integers. */
NLDS_INLINE nlds_doubles number_of(counts steps)
{
    const nlds_doubles high = (nlds_doubles)(steps >> 32 | (counts)nlds_doubles_splat(0x1p32));
    const nlds_doubles low = (nlds_doubles)((steps & UINT32_MAX) | (counts)nlds_doubles_splat(1));
    return (high - (0x1p32 + 1)) + low;
}

/* Adds `run` chi2 terms as one fraction, since a division costs as much as many products. */
NLDS_INLINE nlds_doubles chi2_terms(const double *a, const double *group, size_t run)
{
    nlds_doubles numerator = {0};
    nlds_doubles denominator = {0};
#pragma GCC unroll 8
    for (size_t k = 0; k < run; k++) {
        const nlds_doubles x = nlds_doubles_splat(a[k]);
        const nlds_doubles y = nlds_doubles_load(group + k * BLOCK_WIDTH);
        const nlds_doubles square = (x - y) * (x - y);
        numerator = k == 0 ? square : nlds_doubles_fma(square, denominator, numerator * (x + y));
        denominator = k == 0 ? x + y : denominator * (x + y);
    }
    return numerator / denominator;
}

NLDS_INLINE nlds_doubles add_terms(nlds_pair_term term, nlds_doubles sum, const double *a,
                                   const double *group, size_t run)
{
    const nlds_doubles x = nlds_doubles_splat(*a);
    const nlds_doubles y = nlds_doubles_load(group);
    switch (term) {
    case NLDS_TERM_PRODUCT:
        return nlds_doubles_fma(x, y, sum);
    case NLDS_TERM_SQUARE:
        return nlds_doubles_fma(x - y, x - y, sum);
    case NLDS_TERM_ABSOLUTE:
        /* Adding by a fused product is as exact, and leaves the adders to the differences. */
        return nlds_doubles_fma(nlds_doubles_abs(x - y), nlds_doubles_splat(1), sum);
    case NLDS_TERM_LESSER:
        return sum + nlds_doubles_min(x, y);
    default:
        return sum + chi2_terms(a, group, run);
    }
}

/* Some rows of a, against the panel. */
typedef struct strip {
    const packed_row *a;
    size_t depth;
    bool resumes; /* `out` holds the sums of earlier entries */
    double *out;
    size_t out_stride;
    size_t next_offset; /* to the results that come next, which are fetched early */
} strip;

NLDS_INLINE void add_to_block(nlds_pair_term term, size_t rows, size_t run, strip part, size_t k,
                              const double *group, nlds_doubles *sums)
{
#pragma GCC unroll 8
    for (size_t i = 0; i < rows * BLOCK_VECTORS; i++) {
        sums[i] = add_terms(term, sums[i], part.a[i / BLOCK_VECTORS].entries + k,
                            group + k * BLOCK_WIDTH + i % BLOCK_VECTORS * LANES, run);
    }
}

/* What earlier entries have left for vector i of a block. */
NLDS_INLINE nlds_doubles earlier_sum(strip part, size_t i, size_t left, size_t width)
{
    const size_t j = i % BLOCK_VECTORS * LANES;
    const size_t place = i / BLOCK_VECTORS * part.out_stride + left + j;
    return part.resumes && j < width ? nlds_doubles_load_up_to(part.out + place, width - j)
                                     : nlds_doubles_splat(0);
}

NLDS_INLINE void unit_absolutes(size_t rows, strip part, const double *group, nlds_doubles *sums)
{
    counts lessers[BLOCK_ROWS * BLOCK_VECTORS] = {{0}};
    for (size_t k = 0; k < part.depth; k++) {
#pragma GCC unroll 8
        for (size_t i = 0; i < rows * BLOCK_VECTORS; i++) {
            lessers[i] += (counts)nlds_doubles_min(
                nlds_doubles_splat(part.a[i / BLOCK_VECTORS].entries[k]),
                nlds_doubles_load(group + k * BLOCK_WIDTH + i % BLOCK_VECTORS * LANES));
        }
    }
    const counts *totals = (const counts *)(group + part.depth * BLOCK_WIDTH);
#pragma GCC unroll 8
    for (size_t i = 0; i < rows * BLOCK_VECTORS; i++) {
        sums[i] =
            number_of(part.a[i / BLOCK_VECTORS].total + totals[i % BLOCK_VECTORS] - 2 * lessers[i]);
    }
}

NLDS_INLINE void sum_block(nlds_pair_term term, size_t rows, strip part, const double *group,
                           size_t left, size_t width)
{
    nlds_doubles sums[BLOCK_ROWS * BLOCK_VECTORS];
    if (term == NLDS_TERM_UNIT_ABSOLUTE) {
        unit_absolutes(rows, part, group, sums);
#pragma GCC unroll 8
        for (size_t i = 0; i < rows * BLOCK_VECTORS; i++) {
            if (part.resumes) {
                sums[i] += earlier_sum(part, i, left, width);
            }
        }
    } else {
#pragma GCC unroll 8
        for (size_t i = 0; i < rows * BLOCK_VECTORS; i++) {
            sums[i] = earlier_sum(part, i, left, width);
        }
        size_t k = 0;
        for (; term == NLDS_TERM_CHI2 && k + CHI2_RUN <= part.depth; k += CHI2_RUN) {
            add_to_block(term, rows, CHI2_RUN, part, k, group, sums);
        }
        for (; k < part.depth; k++) {
            add_to_block(term, rows, 1, part, k, group, sums);
        }
    }
#pragma GCC unroll 8
    for (size_t i = 0; i < rows * BLOCK_VECTORS; i++) {
        const size_t j = i % BLOCK_VECTORS * LANES;
        if (j < width) {
            double *target = part.out + i / BLOCK_VECTORS * part.out_stride + left + j;
            nlds_doubles_store_up_to(target, sums[i], width - j);
            __builtin_prefetch(target + part.next_offset, 1);
        }
    }
}

NLDS_INLINE void sum_rows(nlds_pair_term term, size_t rows, strip part, const double *panel,
                          size_t columns)
{
    size_t left = 0;
    /* With a constant width, the checks for partial vectors fall away. */
    for (; rows == BLOCK_ROWS && left + BLOCK_WIDTH <= columns; left += BLOCK_WIDTH) {
        sum_block(term, rows, part, panel + left * (part.depth + 1), left, BLOCK_WIDTH);
    }
    for (; left < columns; left += BLOCK_WIDTH) {
        sum_block(term, rows, part, panel + left * (part.depth + 1), left, columns - left);
    }
}

NLDS_INLINE void sum_strip_of(nlds_pair_term term, size_t rows, strip part, const double *panel,
                              size_t columns)
{
    if (rows == BLOCK_ROWS) {
        sum_rows(term, BLOCK_ROWS, part, panel, columns);
        return;
    }
    for (size_t i = 0; i < rows; i++) {
        strip row = part;
        row.a += i;
        row.out += i * part.out_stride;
        sum_rows(term, 1, row, panel, columns);
    }
}

/* A function for each term: inlined into one, GCC keeps some of the sums on the stack. */
#define DEFINE_STRIP_SUM(name, term)                                                               \
    static void name(size_t rows, const strip *part, const double *panel, size_t columns)          \
    {                                                                                              \
        sum_strip_of(term, rows, *part, panel, columns);                                           \
    }
DEFINE_STRIP_SUM(sum_products, NLDS_TERM_PRODUCT)
DEFINE_STRIP_SUM(sum_squares, NLDS_TERM_SQUARE)
DEFINE_STRIP_SUM(sum_absolutes, NLDS_TERM_ABSOLUTE)
DEFINE_STRIP_SUM(sum_unit_absolutes, NLDS_TERM_UNIT_ABSOLUTE)
DEFINE_STRIP_SUM(sum_lessers, NLDS_TERM_LESSER)
DEFINE_STRIP_SUM(sum_chi2, NLDS_TERM_CHI2)

static __typeof__(sum_products) *const STRIP_SUMS[] = {
    [NLDS_TERM_PRODUCT] = sum_products,   [NLDS_TERM_SQUARE] = sum_squares,
    [NLDS_TERM_ABSOLUTE] = sum_absolutes, [NLDS_TERM_LESSER] = sum_lessers,
    [NLDS_TERM_CHI2] = sum_chi2,          [NLDS_TERM_UNIT_ABSOLUTE] = sum_unit_absolutes,
};

/* The slow way to a Euclidean distance, for differences too large or small to square. */
static double scaled_distance(const double *a, const double *b, size_t dimension)
{
    double largest = 0;
    for (size_t k = 0; k < dimension; k++) {
        const double difference = fabs(a[k] - b[k]);
        largest = difference > largest ? difference : largest;
    }
    if (largest == 0 || isinf(largest)) {
        return largest;
    }
    double sum = 0;
    for (size_t k = 0; k < dimension; k++) {
        const double ratio = (a[k] - b[k]) / largest;
        sum += ratio * ratio;
    }
    return largest * sqrt(sum);
}

NLDS_INLINE nlds_doubles lengths(const nlds_pair_tile *tile, size_t row, size_t left, size_t count,
                                 nlds_doubles squares)
{
    nlds_doubles result = nlds_doubles_sqrt(squares);
    const unsigned unsafe =
        nlds_longs_bits((nlds_longs)((squares < LEAST_SAFE_SQUARE) | (squares > DBL_MAX)));
    for (size_t lane = 0; unsafe != 0 && lane < nlds_min(count, LANES); lane++) {
        if (unsafe >> lane & 1) {
            result[lane] =
                scaled_distance(tile->a + row * tile->dimension,
                                tile->b + (left + lane) * tile->dimension, tile->dimension);
        }
    }
    return result;
}

NLDS_INLINE nlds_doubles finished(nlds_pair_finish finish, double factor,
                                  const nlds_pair_tile *tile, size_t row, size_t left, size_t count,
                                  nlds_doubles sums)
{
    switch (finish) {
    case NLDS_FINISH_CAPPED:
        return nlds_doubles_min(nlds_doubles_splat(1), sums * factor);
    case NLDS_FINISH_DECAY:
        return exponential(sums * -factor);
    case NLDS_FINISH_LENGTH:
        return lengths(tile, row, left, count, sums);
    case NLDS_FINISH_ANGLE:
        return angle_of_chord(sums);
    default:
        return sums;
    }
}

/* False if a result is not finite. */
NLDS_INLINE bool finish_row_with(nlds_pair_finish finish, const nlds_pair_tile *tile, size_t row,
                                 size_t columns)
{
    const double factor = tile->measure.factor;
    double *out = tile->out + row * tile->out_stride;
    nlds_longs finite = ~(nlds_longs){0};
    size_t left = 0;
#pragma GCC unroll 2
    for (; left + LANES <= columns; left += LANES) {
        const nlds_doubles values =
            finished(finish, factor, tile, row, left, LANES, nlds_doubles_load(out + left));
        finite &= (nlds_longs)(nlds_doubles_abs(values) <= DBL_MAX);
        nlds_doubles_store(out + left, values);
    }
    if (left < columns) {
        const size_t count = columns - left;
        const nlds_doubles values = finished(finish, factor, tile, row, left, count,
                                             nlds_doubles_load_first(out + left, count));
        finite &= (nlds_longs)(nlds_doubles_abs(values) <= DBL_MAX);
        nlds_doubles_store_first(out + left, values, count);
    }
    return nlds_longs_bits(~finite) == 0;
}

static bool finish_row(const nlds_pair_tile *tile, size_t row)
{
    const size_t columns = tile->lower_only ? row + 1 : tile->b_count;
    switch (tile->measure.finish) {
    case NLDS_FINISH_NONE:
        return finish_row_with(NLDS_FINISH_NONE, tile, row, columns);
    case NLDS_FINISH_CAPPED:
        return finish_row_with(NLDS_FINISH_CAPPED, tile, row, columns);
    case NLDS_FINISH_DECAY:
        return finish_row_with(NLDS_FINISH_DECAY, tile, row, columns);
    case NLDS_FINISH_LENGTH:
        return finish_row_with(NLDS_FINISH_LENGTH, tile, row, columns);
    default:
        return finish_row_with(NLDS_FINISH_ANGLE, tile, row, columns);
    }
}

static bool fill(const nlds_pair_tile *tile)
{
    bool finite = true;
    for (size_t first = 0; first < tile->dimension; first += NLDS_PANEL_DEPTH) {
        const size_t depth = nlds_min(tile->dimension - first, NLDS_PANEL_DEPTH);
        pack_panel(tile, first, depth);
        for (size_t top = 0; top < tile->a_count; top += BLOCK_ROWS) {
            const size_t rows = nlds_min(tile->a_count - top, BLOCK_ROWS);
            packed_row packed[BLOCK_ROWS];
            for (size_t i = 0; i < rows; i++) {
                pack_row(tile->a + (top + i) * tile->dimension + first, depth,
                         offset_of(tile->measure.term), &packed[i]);
            }
            const strip part = {.a = packed,
                                .depth = depth,
                                .resumes = first > 0,
                                .out = tile->out + top * tile->out_stride,
                                .out_stride = tile->out_stride,
                                .next_offset = nlds_min(tile->a_count - top - rows, BLOCK_ROWS) *
                                               tile->out_stride};
            STRIP_SUMS[tile->measure.term](rows, &part, tile->panel,
                                           tile->lower_only ? top + rows : tile->b_count);
            for (size_t i = 0; first + depth == tile->dimension && i < rows; i++) {
                finite &= finish_row(tile, top + i);
            }
        }
    }
    return finite;
}

NLDS_DEFINE_LOOPS(nlds_pairwise_loops) = {fill, mirror};
