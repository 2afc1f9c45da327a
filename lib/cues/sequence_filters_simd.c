#include "cues/sequence_filters.h"

#include "core/size.h"
#include "core/vector.h"

static void respond(const nlds_filter *filter, const nlds_sequence *sequence, float *mix,
                    float *responses)
{
    const size_t stride = sequence->stride;
    for (size_t i = 0; i < filter->channel_count; i++) {
        const float *channel = sequence->values + filter->channels[i] * stride;
        const float sign = filter->signs[i];
        for (size_t t = 0; t < stride; t += NLDS_FLOAT_LANES) {
            nlds_floats sum = sign * nlds_floats_load(channel + t);
            if (i > 0) {
                sum += nlds_floats_load(mix + t);
            }
            nlds_floats_store(mix + t, sum);
        }
    }
    /* Taps that are further apart than the stride meet only zeros either way. */
    const size_t spacing = nlds_min(filter->spacing, stride);
    const float *first = mix - NLDS_FILTER_TAPS / 2 * spacing;
    const size_t peaks[] = {filter->peaks[0] * spacing, filter->peaks[1] * spacing,
                            filter->peaks[2] * spacing};
    for (size_t t = 0; t < stride; t += NLDS_FLOAT_LANES) {
        const float *taps = first + t;
        nlds_floats all = nlds_floats_load(taps);
        for (size_t i = 1; i < NLDS_FILTER_TAPS; i++) {
            all += nlds_floats_load(taps + i * spacing);
        }
        const nlds_floats high = nlds_floats_load(taps + peaks[0]) +
                                 nlds_floats_load(taps + peaks[1]) +
                                 nlds_floats_load(taps + peaks[2]);
        nlds_floats_store(responses + t, 3.0F * high - all);
    }
}

static void count_above(const float *responses, size_t length, const float *thresholds,
                        float *shares)
{
    int counts[NLDS_FILTER_THRESHOLDS] = {0};
    for (size_t t = 0; t < length; t += NLDS_FLOAT_LANES) {
        const nlds_floats values = nlds_floats_load(responses + t);
        const unsigned within = (1U << nlds_min(length - t, NLDS_FLOAT_LANES)) - 1;
        for (size_t i = 0; i < NLDS_FILTER_THRESHOLDS; i++) {
            counts[i] +=
                __builtin_popcount(nlds_ints_bits((nlds_ints)(values > thresholds[i])) & within);
        }
    }
    for (size_t i = 0; i < NLDS_FILTER_THRESHOLDS; i++) {
        shares[i] = (float)counts[i] / (float)length;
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

NLDS_DEFINE_LOOPS(nlds_sequence_loops) = {respond, count_above, squared_distance};
