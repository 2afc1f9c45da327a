#include "cues/sequence/arithmetic.h"

#include "core/size.h"
#include "core/vector.h"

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

static void count_above(const nlds_filter *filter, const nlds_filter_input *input, float *shares)
{
    const float *peaks[NLDS_FILTER_PEAKS];
    for (size_t i = 0; i < NLDS_FILTER_PEAKS; i++) {
        peaks[i] = input->first_tap + filter->peaks[i] * input->spacing;
    }
    nlds_ints counts[NLDS_FILTER_THRESHOLDS] = {{0}};
    for (size_t t = 0; t < input->length; t += NLDS_FLOAT_LANES) {
        const nlds_floats responses =
            nlds_floats_load(peaks[0] + t) + nlds_floats_load(peaks[1] + t) +
            nlds_floats_load(peaks[2] + t) - nlds_floats_load(input->levels + t);
        for (size_t i = 0; i < NLDS_FILTER_THRESHOLDS; i++) {
            counts[i] -= (nlds_ints)(responses > filter->thresholds[i]);
        }
    }
    for (size_t i = 0; i < NLDS_FILTER_THRESHOLDS; i++) {
        int count = 0;
        for (size_t lane = 0; lane < NLDS_FLOAT_LANES; lane++) {
            count += counts[i][lane];
        }
        shares[i] = (float)count / (float)input->length;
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
        for (size_t j = first; j < end; j++) {
            const float *point = lanes + j * channels * NLDS_MAX_FLOAT_LANES;
            nlds_floats cost = {0};
            for (size_t k = 0; k < channels; k++) {
                const nlds_floats difference =
                    nlds_floats_load(point + k * NLDS_MAX_FLOAT_LANES) - query[k];
                cost = nlds_floats_fma(difference, difference, cost);
            }
            left = cost + nlds_floats_min(nlds_floats_min(diagonal, sums[j + 1]), left);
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
