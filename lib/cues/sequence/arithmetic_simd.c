#include "cues/sequence/arithmetic.h"

#include "core/size.h"
#include "core/vector.h"

enum {
    FRAMES_IN_BYTE = 240, /* whole vectors */
    POINTS_AT_ONCE = 4
};

typedef uint32_t lane_bytes NLDS_VECTOR_OF(NLDS_FLOAT_LANES * 4);
typedef uint32_t threshold_counts NLDS_VECTOR_OF(NLDS_FILTER_THRESHOLDS * 4);
typedef float threshold_shares NLDS_VECTOR_OF(NLDS_FILTER_THRESHOLDS * 4);
_Static_assert(NLDS_FILTER_THRESHOLDS == sizeof(uint32_t), "each threshold has a byte");

static const float COLUMNS[NLDS_MOST_STACK_ROWS] = {0,  1,  2,  3,  4,  5,  6,  7,  8,  9,  10,
                                                    11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21,
                                                    22, 23, 24, 25, 26, 27, 28, 29, 30, 31};

static void prepare_input(const nlds_filter_group *group, const nlds_sequence *sequence,
                          nlds_filter_input *input)
{
    const size_t stride = sequence->stride;
    float *mix = input->mix;
    float *levels = input->levels;
    for (size_t i = 0; i < group->channel_count; i++) {
        const float *channel = sequence->values + group->channels[i] * stride;
        const float sign = group->signs[i];
        for (size_t t = 0; t < stride; t += NLDS_FLOAT_LANES) {
            nlds_floats sum = sign * nlds_floats_load(channel + t);
            if (i > 0) {
                sum += nlds_floats_load(mix + t);
            }
            nlds_floats_store(mix + t, sum);
        }
    }
    /* Taps that are further apart than the stride meet only zeros either way. */
    const size_t spacing = nlds_min(group->spacing, stride);
    const size_t length = sequence->length;
    const float *first_tap = mix - NLDS_FILTER_TAPS / 2 * spacing;
    for (size_t t = 0; t < length; t += NLDS_FLOAT_LANES) {
        nlds_floats sum = nlds_floats_load(first_tap + t);
        for (size_t i = 1; i < NLDS_FILTER_TAPS; i++) {
            sum += nlds_floats_load(first_tap + t + i * spacing);
        }
        const nlds_ints within = (nlds_ints)(nlds_floats_load(COLUMNS) < (float)(length - t));
        nlds_floats_store(
            levels + t, nlds_floats_select(within, sum * (1.0F / 3), nlds_floats_splat(INFINITY)));
    }
    *input = (nlds_filter_input){mix, levels, first_tap, spacing, length};
}

/* Of up to FRAMES_IN_BYTE frames. The counts are packed as bytes, so that one sum across the lanes
 * serves all thresholds. */
NLDS_INLINE threshold_counts count_frames(const nlds_filter *filter, const nlds_filter_input *input,
                                          size_t first, size_t end)
{
    const float *peaks[NLDS_FILTER_PEAKS];
    for (size_t i = 0; i < NLDS_FILTER_PEAKS; i++) {
        peaks[i] = input->first_tap + filter->peaks[i] * input->spacing;
    }
    nlds_ints counts[NLDS_FILTER_THRESHOLDS] = {{0}};
    for (size_t t = first; t < end; t += NLDS_FLOAT_LANES) {
        const nlds_floats responses =
            nlds_floats_load(peaks[0] + t) + nlds_floats_load(peaks[1] + t) +
            nlds_floats_load(peaks[2] + t) - nlds_floats_load(input->levels + t);
        for (size_t i = 0; i < NLDS_FILTER_THRESHOLDS; i++) {
            counts[i] -= (nlds_ints)(responses > filter->thresholds[i]);
        }
    }
    lane_bytes bytes = {0};
    for (unsigned i = 0; i < NLDS_FILTER_THRESHOLDS; i++) {
        bytes |= (lane_bytes)counts[i] << 8 * i;
    }
    uint32_t sum = 0;
#pragma GCC unroll 1
    for (size_t lane = 0; lane < NLDS_FLOAT_LANES; lane++) {
        sum += bytes[lane];
    }
    return (sum + (threshold_counts){0}) >> (threshold_counts){0, 8, 16, 24} & UINT8_MAX;
}

static void count_above(const nlds_filter_group *group, const nlds_filter_input *input,
                        float *shares)
{
    threshold_counts counts[NLDS_FILTERS_IN_GROUP] = {{0}};
    for (size_t first = 0; first < input->length; first += FRAMES_IN_BYTE) {
        const size_t end = nlds_min(first + FRAMES_IN_BYTE, input->length);
        for (size_t k = 0; k < NLDS_FILTERS_IN_GROUP; k++) {
            counts[k] += count_frames(&group->filters[k], input, first, end);
        }
    }
    for (size_t k = 0; k < NLDS_FILTERS_IN_GROUP; k++) {
        const threshold_shares found =
            __builtin_convertvector(counts[k], threshold_shares) / (float)input->length;
        memcpy(shares + k * NLDS_FILTER_THRESHOLDS, &found, sizeof found);
    }
}

/* Gauss-Jordan elimination, which needs no pivoting here. A row is `width` numbers. */
NLDS_INLINE void invert(nlds_stack_matrix *matrix, float least_pivot, size_t width)
{
    for (size_t k = 0; k < matrix->rows; k++) {
        float *pivot_row = matrix->entries[k];
        const float inverse = 1 / (pivot_row[k] > least_pivot ? pivot_row[k] : least_pivot);
        pivot_row[k] = 1;
        nlds_floats scaled[NLDS_MOST_STACK_ROWS / NLDS_FLOAT_LANES];
        nlds_ints others[NLDS_MOST_STACK_ROWS / NLDS_FLOAT_LANES]; /* all columns but k */
        for (size_t j = 0; j < width / NLDS_FLOAT_LANES; j++) {
            scaled[j] = inverse * nlds_floats_load(pivot_row + j * NLDS_FLOAT_LANES);
            others[j] = (nlds_ints)(nlds_floats_load(COLUMNS + j * NLDS_FLOAT_LANES) != (float)k);
        }
        for (size_t i = 0; i < matrix->rows; i++) {
            nlds_floats *row = (nlds_floats *)matrix->entries[i];
            const nlds_floats multiple = nlds_floats_splat(-matrix->entries[i][k]);
            for (size_t j = 0; j < width / NLDS_FLOAT_LANES; j++) {
                row[j] = nlds_floats_fma(multiple, scaled[j],
                                         (nlds_floats)((nlds_ints)row[j] & others[j]));
            }
        }
        memcpy(pivot_row, scaled, width * sizeof(float));
    }
}

static void add_resolvent(const nlds_stack_matrix *matrix, float shift, nlds_stack_matrix *sum)
{
    nlds_stack_matrix inverse = *matrix;
    for (size_t i = 0; i < matrix->rows; i++) {
        inverse.entries[i][i] += shift;
    }
    if (matrix->rows <= NLDS_MOST_STACK_ROWS / 2) {
        invert(&inverse, shift, NLDS_MOST_STACK_ROWS / 2);
    } else {
        invert(&inverse, shift, NLDS_MOST_STACK_ROWS);
    }
    const nlds_floats one = nlds_floats_splat(1);
    for (size_t i = 0; i < matrix->rows; i++) {
        for (size_t j = 0; j < matrix->rows; j += NLDS_FLOAT_LANES) {
            const nlds_floats term = shift * nlds_floats_load(&inverse.entries[i][j]);
            *(nlds_floats *)&sum->entries[i][j] +=
                nlds_floats_max(nlds_floats_min(term, one), -one);
        }
    }
}

/* The squared distances from one point of the query to some of the examples'. */
NLDS_INLINE void find_costs(const float *lanes, const float *point, size_t channels, size_t first,
                            size_t count, nlds_floats *costs)
{
    nlds_floats sums[POINTS_AT_ONCE] = {{0}};
    for (size_t k = 0; k < channels; k++) {
        for (size_t j = 0; j < count; j++) {
            const float *values = lanes + ((first + j) * channels + k) * NLDS_MAX_FLOAT_LANES;
            const nlds_floats difference = point[k] - nlds_floats_load(values);
            sums[j] = nlds_floats_fma(difference, difference, sums[j]);
        }
    }
    for (size_t j = 0; j < count; j++) {
        costs[first + j] = sums[j];
    }
}

/* One example a lane. sums[j + 1] is the least sum that reaches point j of the examples. */
static nlds_floats warp_lanes(const nlds_warped_examples *examples, const float *lanes,
                              const float *query)
{
    const size_t points = examples->points;
    const size_t channels = examples->channels;
    const size_t reach = nlds_divide_up(points, 3);
    nlds_floats sums[NLDS_MOST_WARPED_POINTS + 1];
    for (size_t j = 0; j <= points; j++) {
        sums[j] = nlds_floats_splat(j == 0 ? 0 : INFINITY);
    }
    for (size_t i = 0; i < points; i++, query += channels) {
        const size_t first = i - nlds_min(i, reach);
        const size_t end = nlds_min(i + reach + 1, points);
        nlds_floats diagonal = sums[first];
        nlds_floats left = sums[first] = nlds_floats_splat(INFINITY);
        nlds_floats costs[NLDS_MOST_WARPED_POINTS];
        size_t next = first;
        for (; next + POINTS_AT_ONCE <= end; next += POINTS_AT_ONCE) {
            find_costs(lanes, query, channels, next, POINTS_AT_ONCE, costs);
        }
        for (; next < end; next++) {
            find_costs(lanes, query, channels, next, 1, costs);
        }
        for (size_t j = first; j < end; j++) {
            left = costs[j] + nlds_floats_min(nlds_floats_min(diagonal, sums[j + 1]), left);
            diagonal = sums[j + 1];
            sums[j + 1] = left;
        }
    }
    return sums[points];
}

static void warp(const nlds_warped_examples *examples, const float *query, float *out)
{
    for (size_t i = 0; i < examples->count; i += NLDS_FLOAT_LANES) {
        const size_t lane = i % NLDS_MAX_FLOAT_LANES;
        const float *block = examples->values + (i - lane) * examples->points * examples->channels;
        nlds_floats_store(out + i, warp_lanes(examples, block + lane, query));
    }
}

static float squared_distance(const float *a, const float *b, size_t count)
{
    enum {
        SUMS = 4 /* so that no addition waits for the last */
    };
    nlds_floats sums[SUMS] = {{0}};
    size_t i = 0;
    for (; i + SUMS * NLDS_FLOAT_LANES <= count; i += SUMS * NLDS_FLOAT_LANES) {
        for (size_t k = 0; k < SUMS; k++) {
            const size_t at = i + k * NLDS_FLOAT_LANES;
            const nlds_floats difference = nlds_floats_load(a + at) - nlds_floats_load(b + at);
            sums[k] = nlds_floats_fma(difference, difference, sums[k]);
        }
    }
    for (; i < count; i += NLDS_FLOAT_LANES) {
        const nlds_floats difference = nlds_floats_load(a + i) - nlds_floats_load(b + i);
        sums[0] = nlds_floats_fma(difference, difference, sums[0]);
    }
    return nlds_floats_sum((sums[0] + sums[1]) + (sums[2] + sums[3]));
}

NLDS_DEFINE_LOOPS(nlds_sequence_loops) = {prepare_input, count_above, add_resolvent, warp,
                                          squared_distance};
