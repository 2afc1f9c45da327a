/* One pass loads, filters, measures and bins the flow. A batch is one flow vector in each lane. */
#include "core/size.h"
#include "core/vector.h"
#include "core/view.h"
#include "hoof/hoof.h"

#include <float.h>

#define LANES NLDS_FLOAT_LANES

enum {
    RING_SIZE = 4,
    ADDING_LAG = 2 * RING_SIZE /* batches that enter between loading one and adding it */
};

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
    const bool paired = flow->pixel_stride == 2 * sizeof(float) &&
                        (uintptr_t)flow->v == (uintptr_t)flow->u + sizeof(float);
    if (wide && flow->pixel_stride == sizeof(float)) {
        row.v = row_of(flow->v, flow->row_stride, y);
    } else if (!wide || !paired) {
        nlds_flow_read_row(flow, y, scratch->u, scratch->v);
        row.u = (const unsigned char *)scratch->u;
        row.v = (const unsigned char *)scratch->v;
    }

    const nlds_image *mask = frame->mask;
    if (selective && mask != NULL) {
        const bool bytes = mask->type == NLDS_PIXEL_U8;
        row.mask = row_of(mask->data, mask->row_stride, y);
        row.mask_kind = bytes ? MASK_BYTES : MASK_FLOATS;
        if (!wide || mask->pixel_stride != (bytes ? 1 : (ptrdiff_t)sizeof(float))) {
            nlds_image_read_row(mask, y, scratch->mask);
            row.mask = (const unsigned char *)scratch->mask;
            row.mask_kind = MASK_FLOATS;
        }
    }
    return row;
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
    nlds_floats last;
} bin_scale;

/* Nothing here is fused, so every level finds the same bins. */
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
    /* This also puts NaN in the last bin. */
    return __builtin_convertvector(nlds_floats_min(place, scale->last), nlds_ints);
}

/* A batch is loaded, measured and added on three visits to one slot of a ring. Each step has a long
 * latency, and the visits to the other slots give the processor work in the meantime. */
typedef struct slot {
    _Alignas(nlds_floats) float u[LANES];
    float v[LANES];
    nlds_floats tangent;   /* of the angle from the diagonal: -1 if horizontal, 1 if vertical */
    int32_t places[LANES]; /* in `partials` */
    double lengths[LANES];
} slot;

typedef struct pipeline {
    bin_scale scale;
    nlds_ints partial_starts;
    slot *ring;
    size_t entered;
    double *partials;
    double least_square;
    float too_short;
} pipeline;

NLDS_INLINE void measure(const pipeline *line, slot *at, bool selective)
{
#pragma GCC unroll 2
    for (size_t i = 0; i < LANES; i += NLDS_DOUBLE_LANES) {
        /* In doubles, the square of no float underflows. */
        const nlds_doubles u = nlds_doubles_load_floats(at->u + i);
        const nlds_doubles v = nlds_doubles_load_floats(at->v + i);
        nlds_doubles square = nlds_doubles_fma(u, u, v * v);
        if (selective) {
            square =
                (nlds_doubles)((nlds_longs)square & (nlds_longs)(square >= line->least_square));
        }
        nlds_doubles_store(at->lengths + i, nlds_doubles_sqrt(square));
    }
    *(nlds_ints *)at->places =
        line->partial_starts + find_bins(at->tangent, nlds_floats_load(at->v), &line->scale);
}

NLDS_INLINE void add_lengths(const pipeline *line, const slot *at)
{
    double *partials = line->partials;
#if NLDS_VECTOR_BYTES == 0
    partials[at->places[0]] += at->lengths[0];
#else
    /* Neighbouring lanes have different histograms, so two sums can share an instruction. */
    typedef double pair NLDS_VECTOR_OF(16);
#pragma GCC unroll 8
    for (size_t lane = 0; lane < LANES; lane += 2) {
        const size_t first = (uint32_t)at->places[lane];
        const size_t second = (uint32_t)at->places[lane + 1];
        const pair sums =
            (pair){partials[first], partials[second]} + *(const pair *)&at->lengths[lane];
        partials[first] = sums[0];
        partials[second] = sums[1];
    }
#endif
}

/* `selective`: there is a mask or a least length, so whole batches are often dropped. */
NLDS_INLINE void enter(pipeline *line, batch flow, bool selective)
{
    const nlds_floats rise = nlds_floats_abs(flow.v);
    const nlds_floats sum = rise + flow.u;
    if (selective && nlds_ints_bits(sum > line->too_short) == 0) {
        return;
    }
    slot *at = &line->ring[line->entered % RING_SIZE];
    if (__builtin_expect(line->entered >= ADDING_LAG, 1)) {
        add_lengths(line, at);
        measure(line, at, selective);
    } else if (line->entered >= RING_SIZE) {
        measure(line, at, selective);
    }
    at->tangent = (rise - flow.u) / sum;
    /* Unknown flow is rare, and so is worth a branch, but masked pixels are not. */
    if (selective ||
        __builtin_expect(nlds_ints_bits(sum < NLDS_LARGEST_KNOWN_FLOW) != (1U << LANES) - 1, 0)) {
        const nlds_ints known =
            (rise <= NLDS_LARGEST_KNOWN_FLOW) & (flow.u <= NLDS_LARGEST_KNOWN_FLOW);
        flow = (batch){zero_unless(known, flow.u), zero_unless(known, flow.v)};
    }
    *(nlds_floats *)at->u = flow.u;
    *(nlds_floats *)at->v = flow.v;
    line->entered++;
}

NLDS_INLINE void drain(const pipeline *line, bool selective)
{
    for (size_t visit = line->entered; visit < line->entered + ADDING_LAG; visit++) {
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
        const packed_row row = read_row(frame, y, scratch, selective);
        enter(line, join(load_batch(row, 0), tail, tail_count), selective);
        size_t x = LANES - tail_count;
        for (; x + LANES <= row.width; x += LANES) {
            enter(line, load_batch(row, x), selective);
        }
        tail = load_batch(row, row.width - LANES);
        tail_count = row.width - x;
    }
    enter(line, join(nothing, tail, tail_count), selective);
    drain(line, selective);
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
    while (partial_count > 2 && partial_count * frame->padded_bins > pixels) {
        partial_count /= 2;
    }
    const nlds_floats bins = nlds_floats_splat((float)frame->bins);
    slot ring[RING_SIZE];
    pipeline line = {
        .scale = {bins / 4, bins / 2, bins - 1},
        .partial_starts =
            (lane_numbers() & (int32_t)(partial_count - 1)) * (int32_t)frame->padded_bins,
        .ring = ring,
        .partials = scratch->partials,
        .least_square = frame->least_square,
        .too_short = frame->too_short,
    };
    if (frame->mask != NULL || frame->least_square > DBL_MIN) {
        enter_rows(&line, frame, top, bottom, scratch, true);
    } else {
        enter_rows(&line, frame, top, bottom, scratch, false);
    }
    return collect_partials(scratch->partials, partial_count, frame->padded_bins, histogram);
}

NLDS_DEFINE_LOOPS(nlds_hoof_loops) = {sum_rows};
