/* One pass loads, filters, measures and bins the flow. A batch is one flow vector in each lane.
 * Lengths are summed in fixed point, which leaves the adding to the idle integer units. */
#include "core/size.h"
#include "core/vector.h"
#include "core/view.h"
#include "hoof/hoof.h"

#include <float.h>

#define LANES NLDS_FLOAT_LANES

enum {
    RING_SIZE = 8,
    ADDING_LAG = 2 * RING_SIZE /* batches that enter between loading one and adding it */
};

/* Float lengths are this many times too long, so that the shortest keep their digits. */
#define MAGNIFICATION 0x1p50F

/* For x in [0, 2), the bits of the double 2 + x are 2^62 plus x in steps of 2^-51. Adding such bits
 * as integers gives the sum of the steps in the low 62. */
#define FIXED_POINT_STEP 0x1p-51
#define FIXED_POINT_MASK ((UINT64_C(1) << 62) - 1)

/* The first guess at a bound on |u| + |v|. A wrong one costs a second pass, but no accuracy. */
#define USUAL_CEILING 256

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
                                const nlds_hoof_scratch *scratch, bool selective)
{
    const nlds_flow *flow = frame->flow;
    const bool wide = flow->width >= LANES;
    packed_row row = {.u = row_of(flow->u, flow->row_stride, y),
                      .width = nlds_max(flow->width, LANES)};
    if (wide && flow->pixel_stride == sizeof(float)) {
        row.v = row_of(flow->v, flow->row_stride, y);
    } else if (!wide || !nlds_flow_is_interleaved(flow)) {
        nlds_flow_read_row(flow, y, scratch->u, scratch->v);
        row.u = (const unsigned char *)scratch->u;
        row.v = (const unsigned char *)scratch->v;
    }

    const nlds_image *mask = frame->mask;
    if (selective && mask != NULL) {
        const bool bytes = mask->type == NLDS_PIXEL_U8;
        row.mask = row_of(mask->data, mask->row_stride, y);
        row.mask_kind = bytes ? MASK_BYTES : MASK_FLOATS;
        if (!wide || mask->type == NLDS_PIXEL_U16 ||
            mask->pixel_stride != (bytes ? 1 : (ptrdiff_t)sizeof(float))) {
            nlds_image_read_row(mask, y, scratch->mask);
            row.mask = (const unsigned char *)scratch->mask;
            row.mask_kind = MASK_FLOATS;
        }
    }
    return row;
}

NLDS_INLINE bool runs_into_next_row(const nlds_flow *flow, packed_row row,
                                    const nlds_hoof_scratch *scratch)
{
    return row.mask_kind == MASK_NONE && row.u != (const unsigned char *)scratch->u &&
           flow->row_stride == (ptrdiff_t)flow->width * flow->pixel_stride;
}

/* u is never negative, and is NaN where the mask leaves a pixel out. */
typedef struct batch {
    nlds_floats u;
    nlds_floats v;
} batch;

NLDS_INLINE batch load_batch(packed_row row, size_t x)
{
    batch flow;
    if (row.v == NULL) {
        const nlds_floats first = load_floats(row.u, 2 * x);
        const nlds_floats second = load_floats(row.u, 2 * x + LANES);
        flow = (batch){every_other(first, second, 0), every_other(first, second, 1)};
    } else {
        flow = (batch){load_floats(row.u, x), load_floats(row.v, x)};
    }
    flow.u = nlds_floats_abs(flow.u);
    if (row.mask_kind != MASK_NONE) {
        const nlds_ints chosen = row.mask_kind == MASK_BYTES ? load_bytes(row.mask + x) > 0
                                                             : load_floats(row.mask, x) > 0;
        flow.u = nlds_floats_select(chosen, flow.u, nlds_floats_splat(NAN));
    }
    return flow;
}

/* For where the order of the lanes is of no account: AVX2 is slow to move them between halves. */
NLDS_INLINE batch load_batch_in_any_order(packed_row row, size_t x)
{
#if NLDS_VECTOR_BYTES == 32
    if (row.v == NULL && row.mask_kind == MASK_NONE) {
        const nlds_floats first = load_floats(row.u, 2 * x);
        const nlds_floats second = load_floats(row.u, 2 * x + LANES);
        return (batch){nlds_floats_abs(_mm256_shuffle_ps(first, second, _MM_SHUFFLE(2, 0, 2, 0))),
                       _mm256_shuffle_ps(first, second, _MM_SHUFFLE(3, 1, 3, 1))};
    }
#endif
    return load_batch(row, x);
}

/* The first lanes of `head` and the last `tail_count` of `tail`. */
NLDS_INLINE batch join(batch head, batch tail, size_t tail_count)
{
    const nlds_ints in_head = lane_numbers() < (int32_t)(LANES - tail_count);
    return (batch){nlds_floats_select(in_head, head.u, tail.u),
                   nlds_floats_select(in_head, head.v, tail.v)};
}

NLDS_INLINE nlds_floats zero_unless(nlds_ints keep, nlds_floats values)
{
    return (nlds_floats)((nlds_ints)values & keep);
}

/* Numbers of bins, in every lane. */
typedef struct bin_scale {
    nlds_floats quarter;
    nlds_floats half;
} bin_scale;

/* Straight down gives the spare bin after the last. Nothing here is fused, so every level finds the
 * same bins. */
NLDS_INLINE nlds_ints find_bins(nlds_floats tangent, nlds_floats v, const bin_scale *scale)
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
    const nlds_floats step = (nlds_floats)((nlds_ints)scale->quarter | ((nlds_ints)v & INT32_MIN));
    const nlds_floats place = (scale->half + step) + step * eighths;
    return __builtin_convertvector(place, nlds_ints);
}

/* The length is (|u| + |v|) sqrt((1 + t^2) / 2), which squares nothing that could underflow. */
NLDS_INLINE nlds_floats magnified_lengths(nlds_floats tangent, nlds_floats sum)
{
    const nlds_floats half = nlds_floats_splat(MAGNIFICATION * MAGNIFICATION / 2);
    return sum * nlds_floats_sqrt(nlds_floats_fma(tangent * tangent, half, half));
}

/* A batch is loaded, measured and added on three visits to one slot of a ring. Each step has a long
 * latency, and the visits to the other slots give the processor work in the meantime. */
typedef struct slot {
    /* Padded to a power of two, so that a shift finds a slot. */
    _Alignas(8 * sizeof(nlds_floats)) float u[LANES]; /* kept only if `selective` */
    float v[LANES];
    nlds_floats sum;         /* |u| + |v| */
    nlds_floats tangent;     /* of the angle from the diagonal: -1 if horizontal, 1 if vertical */
    uint32_t places[LANES];  /* in `partials` */
    uint64_t lengths[LANES]; /* in fixed point */
} slot;

typedef struct pipeline {
    bin_scale scale;
    nlds_ints partial_starts;
    nlds_floats largest_sums;
    slot *ring;
    size_t entered;
    uint64_t *partials;
    double to_fixed_point; /* the factor for a magnified length */
    double least_square;
    float too_short;
} pipeline;

NLDS_INLINE void measure(const pipeline *line, slot *at, bool selective)
{
    /* A vector that is zero or unknown has a sum of 0, but may have a tangent of NaN. */
    const nlds_floats tangent = nlds_floats_min(at->tangent, nlds_floats_splat(1));
    float lengths[LANES];
    nlds_floats_store(lengths, magnified_lengths(tangent, at->sum));
    *(nlds_ints *)at->places =
        line->partial_starts + find_bins(tangent, nlds_floats_load(at->v), &line->scale);
#pragma GCC unroll 2
    for (size_t i = 0; i < LANES; i += NLDS_DOUBLE_LANES) {
        nlds_longs fixed = (nlds_longs)nlds_doubles_fma(nlds_doubles_load_floats(lengths + i),
                                                        nlds_doubles_splat(line->to_fixed_point),
                                                        nlds_doubles_splat(2));
        if (selective) {
            /* Doubles decide which vectors count, since their squares are exact. */
            const nlds_doubles u = nlds_doubles_load_floats(at->u + i);
            const nlds_doubles v = nlds_doubles_load_floats(at->v + i);
            fixed &= (nlds_longs)(nlds_doubles_fma(u, u, v * v) >= line->least_square);
        }
        *(nlds_longs *)(at->lengths + i) = fixed;
    }
}

NLDS_INLINE void add_lengths(const pipeline *line, const slot *at)
{
    uint64_t *partials = line->partials;
#pragma GCC unroll 16
    for (size_t lane = 0; lane < LANES; lane++) {
        partials[at->places[lane]] += at->lengths[lane];
    }
}

/* `selective`: there is a mask or a least length, so whole batches are often dropped. */
NLDS_INLINE void enter(pipeline *line, batch flow, bool selective)
{
    const nlds_floats rise = nlds_floats_abs(flow.v);
    nlds_floats sum = rise + flow.u;
    if (selective && nlds_ints_bits(sum > line->too_short) == 0) {
        return;
    }
    slot *at = &line->ring[line->entered % RING_SIZE];
    at->tangent = (rise - flow.u) / sum;
    /* Unknown flow is rare, and so is worth a branch, but masked pixels are not. */
    if (selective ||
        __builtin_expect(nlds_ints_bits(sum < NLDS_LARGEST_KNOWN_FLOW) != (1U << LANES) - 1, 0)) {
        sum = zero_unless((rise <= NLDS_LARGEST_KNOWN_FLOW) & (flow.u <= NLDS_LARGEST_KNOWN_FLOW),
                          sum);
    }
    line->largest_sums = nlds_floats_max(line->largest_sums, sum);
    at->sum = sum;
    if (selective) {
        *(nlds_floats *)at->u = flow.u;
    }
    *(nlds_floats *)at->v = flow.v;
    line->entered++;

    /* The next slot is emptied before its batch is loaded, while there are registers to spare. */
    at = &line->ring[line->entered % RING_SIZE];
    if (__builtin_expect(line->entered >= ADDING_LAG, 1)) {
        add_lengths(line, at);
        measure(line, at, selective);
    } else if (line->entered >= RING_SIZE) {
        measure(line, at, selective);
    }
}

NLDS_INLINE void drain(const pipeline *line, bool selective)
{
    for (size_t visit = line->entered + 1; visit < line->entered + ADDING_LAG; visit++) {
        slot *at = &line->ring[visit % RING_SIZE];
        if (visit >= ADDING_LAG) {
            add_lengths(line, at);
        }
        if (visit >= RING_SIZE && visit < line->entered + RING_SIZE) {
            measure(line, at, selective);
        }
    }
}

/* What is left at the end of a row shares a batch with the start of the next. */
NLDS_INLINE void enter_rows(pipeline *line, const nlds_hoof_frame *frame, size_t top, size_t bottom,
                            const nlds_hoof_scratch *scratch, bool selective)
{
    const batch nothing = {0};
    batch tail = nothing;
    size_t tail_count = 0;
    for (size_t y = top; y < bottom; y++) {
        packed_row row = read_row(frame, y, scratch, selective);
        if (runs_into_next_row(frame->flow, row, scratch)) {
            row.width *= bottom - y;
            bottom = y + 1;
        }
        enter(line, join(load_batch(row, 0), tail, tail_count), selective);
        size_t x = LANES - tail_count;
        for (; x + LANES <= row.width; x += LANES) {
            enter(line, load_batch_in_any_order(row, x), selective);
        }
        tail = load_batch(row, row.width - LANES);
        tail_count = row.width - x;
    }
    enter(line, join(nothing, tail, tail_count), selective);
    drain(line, selective);
}

/* Moves the partial histograms into one, and returns its total. */
NLDS_INLINE double collect_partials(uint64_t *partials, size_t count, size_t padded_bins,
                                    double step, double *histogram)
{
    typedef uint64_t words NLDS_VECTOR_OF(sizeof(nlds_longs));
    words totals = {0};
    for (size_t bin = 0; bin < padded_bins; bin += NLDS_DOUBLE_LANES) {
        words sum = {0};
        for (size_t i = 0; i < count; i++) {
            words *partial = (words *)(partials + i * padded_bins + bin);
            sum += *partial;
            *partial = (words){0};
        }
        const nlds_longs steps = (nlds_longs)(sum & FIXED_POINT_MASK);
        nlds_doubles_store(histogram + bin, step * __builtin_convertvector(steps, nlds_doubles));
        totals += sum;
    }
    uint64_t total = 0;
    for (size_t lane = 0; lane < NLDS_DOUBLE_LANES; lane++) {
        total += totals[lane];
    }
    return step * (double)(total & FIXED_POINT_MASK);
}

typedef struct row_sums {
    double total;
    float largest_sum; /* of |u| + |v| */
} row_sums;

/* Rounds each length to a multiple of `step`, a power of two. Too small a step gives a wrong
 * histogram and total, but the right largest sum. */
static row_sums sum_in_steps(const nlds_hoof_frame *frame, size_t top, size_t bottom, double step,
                             const nlds_hoof_scratch *scratch, double *histogram)
{
    /* Neighbours often share a bin. With a histogram for each lane they do not wait for each other,
     * but collecting many histograms pays only after many pixels. */
    const size_t pixels = (bottom - top) * frame->flow->width;
    size_t partial_count = LANES;
    while (partial_count > 2 && partial_count * frame->padded_bins > pixels) {
        partial_count /= 2;
    }
    const nlds_floats bins = nlds_floats_splat((float)frame->bins);
    slot ring[RING_SIZE];
    pipeline line = {
        .scale = {bins / 4, bins / 2},
        .partial_starts =
            (lane_numbers() & (int32_t)(partial_count - 1)) * (int32_t)frame->padded_bins,
        .ring = ring,
        .partials = scratch->partials,
        .to_fixed_point = FIXED_POINT_STEP / (step * MAGNIFICATION),
        .least_square = frame->least_square,
        .too_short = frame->too_short,
    };
    if (frame->mask != NULL || frame->least_square > DBL_MIN) {
        enter_rows(&line, frame, top, bottom, scratch, true);
    } else {
        enter_rows(&line, frame, top, bottom, scratch, false);
    }
    row_sums sums = {
        collect_partials(scratch->partials, partial_count, frame->padded_bins, step, histogram), 0};
    histogram[frame->bins - 1] += histogram[frame->bins];
    const nlds_floats largest_sums = line.largest_sums;
    for (size_t lane = 0; lane < LANES; lane++) {
        sums.largest_sum =
            largest_sums[lane] > sums.largest_sum ? largest_sums[lane] : sums.largest_sum;
    }
    return sums;
}

/* The step in which lengths up to `ceiling`, and the sum of `count` of them, fit the fixed point.
 */
static double step_for(double ceiling, size_t count)
{
    const double least = ceiling * (double)nlds_max(count, 1 << 11) / (double)FIXED_POINT_MASK;
    return ldexp(2, ilogb(least));
}

static double sum_rows(const nlds_hoof_frame *frame, size_t top, size_t bottom,
                       const nlds_hoof_scratch *scratch, double *histogram)
{
    const size_t pixels = (bottom - top) * frame->flow->width;
    const double step = step_for(USUAL_CEILING, pixels);
    const row_sums sums = sum_in_steps(frame, top, bottom, step, scratch, histogram);
    const bool too_coarse = (double)pixels * step > FLT_EPSILON * sums.total;
    if (sums.largest_sum > USUAL_CEILING || (too_coarse && sums.largest_sum > 0)) {
        const double fitted = step_for(sums.largest_sum, pixels);
        return sum_in_steps(frame, top, bottom, fitted, scratch, histogram).total;
    }
    return sums.total;
}

NLDS_DEFINE_LOOPS(nlds_hoof_loops) = {sum_rows};
