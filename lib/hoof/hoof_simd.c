/* A row takes two steps: the vectors that count are packed together, then measured and binned. */
#include "core/size.h"
#include "core/vector.h"
#include "core/view.h"
#include "hoof/hoof.h"

#define LANES NLDS_FLOAT_LANES

typedef enum mask_kind {
    MASK_NONE,
    MASK_BYTES,
    MASK_FLOATS
} mask_kind;

/* A row in a layout that vectors load directly. The caller's floats need not be aligned. */
typedef struct packed_row {
    const unsigned char *u;
    const unsigned char *v; /* NULL if u holds (u, v) pairs */
    const unsigned char *mask;
    mask_kind mask_kind;
    size_t width; /* at least LANES */
} packed_row;

NLDS_INLINE nlds_ints lane_numbers(void)
{
    nlds_ints numbers = {0};
    for (size_t lane = 0; lane < LANES; lane++) {
        numbers[lane] = (int32_t)lane;
    }
    return numbers;
}

NLDS_INLINE nlds_floats load_floats(const unsigned char *row, size_t x)
{
    nlds_floats values;
    memcpy(&values, row + x * sizeof(float), sizeof values);
    return values;
}

NLDS_INLINE nlds_ints load_bytes(const unsigned char *bytes)
{
#if NLDS_VECTOR_BYTES == 64
    return (nlds_ints)_mm512_cvtepu8_epi32(_mm_loadu_si128((const void *)bytes));
#elif NLDS_VECTOR_BYTES == 32
    return (nlds_ints)_mm256_cvtepu8_epi32(_mm_loadl_epi64((const void *)bytes));
#else
    nlds_ints values = {0};
    for (size_t lane = 0; lane < LANES; lane++) {
        values[lane] = bytes[lane];
    }
    return values;
#endif
}

/* Lanes part, part + 2, part + 4 ... of two vectors laid end to end. */
NLDS_INLINE nlds_floats every_other(nlds_floats first, nlds_floats second, int32_t part)
{
#if defined(__clang__) || NLDS_VECTOR_BYTES == 0
    nlds_floats result = {0};
#pragma GCC unroll 16
    for (size_t lane = 0; lane < LANES; lane++) {
        const size_t source = 2 * lane + (size_t)part;
        result[lane] = source < LANES ? first[source % LANES] : second[source % LANES];
    }
    return result;
#else
    return __builtin_shuffle(first, second, 2 * lane_numbers() + part);
#endif
}

static const unsigned char *row_of(const void *origin, ptrdiff_t row_stride, size_t y)
{
    return (const unsigned char *)origin + (ptrdiff_t)y * row_stride;
}

/* Points into the caller's memory where the layout allows, and else at a copy. */
NLDS_INLINE packed_row read_row(const nlds_hoof_frame *frame, size_t y,
                                const nlds_hoof_scratch *scratch)
{
    const nlds_flow *flow = frame->flow;
    const bool wide = flow->width >= LANES;
    packed_row row = {.u = row_of(flow->u, flow->row_stride, y),
                      .width = nlds_max(flow->width, LANES)};
    const bool paired = flow->pixel_stride == 2 * sizeof(float) &&
                        (uintptr_t)flow->v == (uintptr_t)flow->u + sizeof(float);
    if (wide && flow->pixel_stride == sizeof(float)) {
        row.v = row_of(flow->v, flow->row_stride, y);
    } else if (!wide || !paired) {
        nlds_flow_read_row(flow, y, scratch->copied_u, scratch->copied_v);
        row.u = (const unsigned char *)scratch->copied_u;
        row.v = (const unsigned char *)scratch->copied_v;
    }

    const nlds_image *mask = frame->mask;
    if (mask != NULL) {
        const bool bytes = mask->type == NLDS_PIXEL_U8;
        row.mask = row_of(mask->data, mask->row_stride, y);
        row.mask_kind = bytes ? MASK_BYTES : MASK_FLOATS;
        if (!wide || mask->pixel_stride != (bytes ? 1 : (ptrdiff_t)sizeof(float))) {
            nlds_image_read_row(mask, y, scratch->copied_mask);
            row.mask = (const unsigned char *)scratch->copied_mask;
            row.mask_kind = MASK_FLOATS;
        }
    }
    return row;
}

/* Appends the kept lanes, or all with the others made 0, and returns how many it appended. */
NLDS_INLINE size_t append(float *u_end, float *v_end, nlds_floats u, nlds_floats v, nlds_ints keep)
{
    const unsigned bits = nlds_ints_bits(keep);
#if NLDS_VECTOR_BYTES == 64
    nlds_floats_store(u_end, _mm512_mask_compress_ps(u, (__mmask16)bits, u));
    nlds_floats_store(v_end, _mm512_mask_compress_ps(v, (__mmask16)bits, v));
    return (size_t)__builtin_popcount(bits);
#else
    nlds_floats_store(u_end, (nlds_floats)((nlds_ints)u & keep));
    nlds_floats_store(v_end, (nlds_floats)((nlds_ints)v & keep));
    return bits != 0 ? LANES : 0;
#endif
}

/* Drops vectors that are masked, unknown or surely too short. Leaves |u| and v of the others. */
NLDS_INLINE size_t keep_vectors(packed_row row, size_t x, nlds_ints keep, float too_short,
                                float *u_end, float *v_end)
{
    nlds_floats u;
    nlds_floats v;
    if (row.v == NULL) {
        const nlds_floats first = load_floats(row.u, 2 * x);
        const nlds_floats second = load_floats(row.u, 2 * x + LANES);
        u = every_other(first, second, 0);
        v = every_other(first, second, 1);
    } else {
        u = load_floats(row.u, x);
        v = load_floats(row.v, x);
    }
    u = nlds_floats_abs(u);
    /* As integers, sizes keep their order and NaN is the largest. */
    const nlds_ints across = (nlds_ints)u;
    const nlds_ints down = (nlds_ints)nlds_floats_abs(v);
    const nlds_ints larger = (nlds_ints)nlds_floats_select(across > down, u, (nlds_floats)down);
    keep &= (larger > (nlds_ints)nlds_floats_splat(too_short)) &
            (larger <= (nlds_ints)nlds_floats_splat(NLDS_LARGEST_KNOWN_FLOW));
    if (row.mask_kind == MASK_BYTES) {
        keep &= load_bytes(row.mask + x) > 0;
    } else if (row.mask_kind == MASK_FLOATS) {
        keep &= load_floats(row.mask, x) > 0;
    }
    return append(u_end, v_end, u, v, keep);
}

/* Returns a count of vectors in the scratch row, which zeros pad to whole lanes. */
NLDS_INLINE size_t keep_row(packed_row row, float too_short, float *u, float *v)
{
    size_t count = 0;
    size_t x = 0;
    for (; x + LANES <= row.width; x += LANES) {
        count += keep_vectors(row, x, ~(nlds_ints){0}, too_short, u + count, v + count);
    }
    if (x < row.width) {
        const nlds_ints unseen = lane_numbers() >= (int32_t)(x + LANES - row.width);
        count += keep_vectors(row, row.width - LANES, unseen, too_short, u + count, v + count);
    }
    nlds_floats_store(u + count, nlds_floats_splat(0));
    nlds_floats_store(v + count, nlds_floats_splat(0));
    return count;
}

/* The tangent of the angle from the diagonal: -1 if horizontal, 1 if vertical, NaN if zero. */
NLDS_INLINE nlds_floats diagonal_tangent(const float *u, const float *v)
{
    const nlds_floats run = nlds_floats_load(u);
    const nlds_floats rise = nlds_floats_abs(nlds_floats_load(v));
    return (rise - run) / (rise + run);
}

/* Nothing here is fused, so every level finds the same bins. */
NLDS_INLINE nlds_ints find_bins(nlds_floats tangent, nlds_floats v, float bins)
{
    /* atan(t) / (pi / 4) = t + t (1 - t^2) Q(t^2): exact at 0 and 1, within 3e-7 rad between. */
    static const float q[] = {-0.00848300796F, 0.0337369901F, -0.0670002632F,
                              0.10114572F,     -0.150965916F, 0.273234301F};
    const nlds_floats square = tangent * tangent;
    const nlds_floats fourth = square * square;
    const nlds_floats sum = ((q[0] * square + q[1]) * fourth + (q[2] * square + q[3])) * fourth +
                            (q[4] * square + q[5]);
    const nlds_floats eighths = tangent + tangent * (1 - square) * sum;

    /* The bins in an eighth of a turn, with the sign of v. */
    const nlds_floats step =
        (nlds_floats)((nlds_ints)nlds_floats_splat(bins / 4) | ((nlds_ints)v & INT32_MIN));
    const nlds_floats place = (bins / 2 + step) + step * eighths;
    /* This also puts NaN in the last bin. */
    return __builtin_convertvector(nlds_floats_min(place, nlds_floats_splat(bins - 1)), nlds_ints);
}

/* In doubles, the square of no float underflows. */
NLDS_INLINE void measure_lengths(const float *u, const float *v, double least_square,
                                 double *lengths)
{
    for (size_t i = 0; i < LANES; i += NLDS_DOUBLE_LANES) {
        const nlds_doubles across = nlds_doubles_load_floats(u + i);
        const nlds_doubles down = nlds_doubles_load_floats(v + i);
        const nlds_doubles square = nlds_doubles_fma(across, across, down * down);
        nlds_doubles_store(lengths + i, (nlds_doubles)((nlds_longs)nlds_doubles_sqrt(square) &
                                                       (nlds_longs)(square >= least_square)));
    }
}

NLDS_INLINE void add_lengths(const int32_t *places, const double *lengths, double *partials)
{
#pragma GCC unroll 16
    for (size_t lane = 0; lane < LANES; lane++) {
        partials[places[lane]] += lengths[lane];
    }
}

/* Dividing ahead and adding behind gives the processor work to do while each step waits. */
NLDS_INLINE void bin_vectors(const nlds_hoof_frame *frame, nlds_hoof_scratch scratch, size_t count,
                             nlds_ints partial_starts)
{
    const size_t lag = 3 * LANES;
    const float bins = (float)frame->bins;
    const double least_square = frame->least_square;
    nlds_floats next_tangent = diagonal_tangent(scratch.u, scratch.v);
    size_t added = 0;
    for (size_t x = 0; x < count; x += LANES) {
        const nlds_floats tangent = next_tangent;
        next_tangent = diagonal_tangent(scratch.u + x + LANES, scratch.v + x + LANES);
        const nlds_ints places =
            partial_starts + find_bins(tangent, nlds_floats_load(scratch.v + x), bins);
        memcpy(scratch.places + x, &places, sizeof places);
        measure_lengths(scratch.u + x, scratch.v + x, least_square, scratch.lengths + x);
        if (x >= lag) {
            add_lengths(scratch.places + added, scratch.lengths + added, scratch.partials);
            added += LANES;
        }
    }
    for (; added < count; added += LANES) {
        add_lengths(scratch.places + added, scratch.lengths + added, scratch.partials);
    }
}

/* Moves the partial histograms into one, and returns its total. */
NLDS_INLINE double collect_partials(double *partials, size_t count, size_t padded_bins,
                                    double *histogram)
{
    nlds_doubles total = {0};
    for (size_t bin = 0; bin < padded_bins; bin += NLDS_DOUBLE_LANES) {
        nlds_doubles sum = {0};
        for (size_t i = 0; i < count; i++) {
            sum += nlds_doubles_load(partials + i * padded_bins + bin);
            nlds_doubles_store(partials + i * padded_bins + bin, nlds_doubles_splat(0));
        }
        nlds_doubles_store(histogram + bin, sum);
        total += sum;
    }
    return nlds_doubles_sum(total);
}

static double sum_rows(const nlds_hoof_frame *frame, size_t top, size_t bottom,
                       const nlds_hoof_scratch *scratch, double *histogram)
{
    /* Neighbours often share a bin. With a histogram for each lane they do not wait for each other,
     * but collecting many histograms pays only after many pixels. */
    const size_t pixels = (bottom - top) * frame->flow->width;
    size_t partial_count = LANES;
    while (partial_count > 1 && partial_count * frame->padded_bins > pixels) {
        partial_count /= 2;
    }
    const nlds_ints partial_starts =
        (lane_numbers() & (int32_t)(partial_count - 1)) * (int32_t)frame->padded_bins;

    for (size_t y = top; y < bottom; y++) {
        const size_t count =
            keep_row(read_row(frame, y, scratch), frame->too_short, scratch->u, scratch->v);
        bin_vectors(frame, *scratch, count, partial_starts);
    }
    return collect_partials(scratch->partials, partial_count, frame->padded_bins, histogram);
}

NLDS_DEFINE_LOOPS(nlds_hoof_loops) = {sum_rows};
