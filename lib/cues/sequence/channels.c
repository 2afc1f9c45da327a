#include "cues/sequence/channels.h"

#include "core/dispatch.h"
#include "core/memory.h"
#include "core/size.h"

#include <math.h>
#include <string.h>

static const double MOST_DEVIATIONS = 20;
/* A channel that varies by less than this share of its mean varies only by rounding. */
static const double ROUNDING = 1e-14;
static const double LEAST_RANGE = 1e-200;
static const double LEAST_VARIANCE = 1e-12; /* in units of the range */
/* Of a constant channel's value, or of 1 if that is more. A smaller change is rounding. */
static const double CONSTANT_DEVIATION = 1e-5;
static const double LARGEST_FACTOR = 1e207;
/* Added to a sequence's own deviation, so that normalising does not magnify rounding. */
static const double LEAST_DEVIATION = 1e-3;

static nlds_status allocate_units(nlds_channel_units *units, size_t channels, bool finds_codes)
{
    units->count = channels;
    NLDS_TRY(NLDS_NEW_ZEROED(units->means, 2 * channels));
    units->factors = units->means + channels;
    return finds_codes ? NLDS_NEW(units->readings, channels) : NLDS_OK;
}

void nlds_channel_units_release(nlds_channel_units *units)
{
    nlds_free(units->means);
    nlds_free(units->readings);
}

static const nlds_readings *readings_of(const nlds_channel_units *units, size_t channel)
{
    return units->readings != NULL ? &units->readings[channel] : NULL;
}

/* The sums are in units of the range, so that no square overflows or vanishes. */
static void set_units(nlds_channel_units *units, size_t channel, const double *values, size_t count)
{
    double range = 0;
    for (size_t i = 0; i < count; i++) {
        range = fabs(values[i] - values[0]) > range ? fabs(values[i] - values[0]) : range;
    }
    if (count == 0 || range <= fmax(ROUNDING * fabs(values[0]), LEAST_RANGE)) {
        units->means[channel] = count > 0 ? values[0] : 0;
        return;
    }
    double sum = 0;
    double squares = 0;
    for (size_t i = 0; i < count; i++) {
        const double difference = (values[i] - values[0]) * (1 / range);
        sum += difference;
        squares += difference * difference;
    }
    const double mean = sum / (double)count;
    const double variance = fmax(squares / (double)count - mean * mean, LEAST_VARIANCE);
    units->means[channel] = values[0] + range * mean;
    units->factors[channel] = 1 / (range * sqrt(variance));
}

/* `values` has room for all rows, and for two numbers a clip. */
static void fit_channel(nlds_channel_units *units, size_t channel, const nlds_segment *clips,
                        size_t count, double *values)
{
    const nlds_readings readings = nlds_readings_fit(clips, count, channel, values);
    if (units->readings != NULL) {
        units->readings[channel] = readings;
    }
    size_t kept = 0;
    for (const nlds_segment *clip = clips; clip < clips + count; clip++) {
        const size_t end = kept + clip->observations.count;
        nlds_copy_channel(&clip->observations, channel, readings_of(units, channel), values + kept);
        for (size_t i = kept; i < end; i++) {
            const double value = values[kept] = values[i];
            kept += value >= readings.least && value <= readings.most;
        }
    }
    set_units(units, channel, values, kept);
}

nlds_status nlds_channel_units_fit(nlds_channel_units *units, size_t channels, bool finds_codes,
                                   const nlds_segment *clips, size_t count)
{
    size_t rows = 0;
    for (size_t i = 0; i < count; i++) {
        rows += clips[i].observations.count;
    }
    double *values = NULL;
    NLDS_TRY(allocate_units(units, channels, finds_codes));
    NLDS_TRY(NLDS_NEW(values, nlds_max(rows, 2 * count)));
    for (size_t channel = 0; channel < channels; channel++) {
        fit_channel(units, channel, clips, count, values);
    }
    nlds_free(values);
    return NLDS_OK;
}

void nlds_channel_units_heed_constants(nlds_channel_units *units)
{
    for (size_t i = 0; i < units->count; i++) {
        if (units->factors[i] == 0) {
            units->factors[i] = -1 / (CONSTANT_DEVIATION * fmax(fabs(units->means[i]), 1));
        }
    }
}

void nlds_channel_units_write(const nlds_channel_units *units, nlds_writer *writer)
{
    nlds_write_doubles(writer, units->means, 2 * units->count);
    for (size_t i = 0; units->readings != NULL && i < units->count; i++) {
        nlds_readings_write(&units->readings[i], writer);
    }
}

nlds_status nlds_channel_units_read(nlds_channel_units *units, size_t channels, bool finds_codes,
                                    nlds_reader *reader)
{
    NLDS_TRY(allocate_units(units, channels, finds_codes));
    NLDS_TRY(nlds_read_doubles(reader, "the channels' means", 2 * NLDS_LARGEST_FEATURE,
                               units->means, channels));
    NLDS_TRY(nlds_read_doubles(reader, "the channels' factors", LARGEST_FACTOR, units->factors,
                               channels));
    for (size_t i = 0; finds_codes && i < channels; i++) {
        NLDS_TRY(nlds_readings_read(&units->readings[i], reader));
    }
    return NLDS_OK;
}

/* The frames from the first to the last that has a value. */
typedef struct extent {
    size_t first;
    size_t end;
} extent;

/* Leaves NaN where values are missing. `column` has room for one channel. */
static extent scale_channels(const nlds_channel_units *units, const nlds_observations *rows,
                             bool finds_codes, double *column, nlds_sequence *out)
{
    extent found = {rows->count, 0};
    for (size_t j = 0; j < units->count; j++) {
        float *values = out->values + j * out->stride;
        nlds_copy_channel(rows, j, finds_codes ? readings_of(units, j) : NULL, column);
        for (size_t t = 0; t < rows->count; t++) {
            const double scaled = (column[t] - units->means[j]) * units->factors[j];
            const double value = units->factors[j] < 0 && fabs(scaled) < 1 ? 0 : scaled;
            values[t] =
                (float)(fabs(value) > MOST_DEVIATIONS ? copysign(MOST_DEVIATIONS, value) : value);
        }
        for (size_t t = 0; t < found.first; t++) {
            found.first = isnan(values[t]) ? found.first : t;
        }
        for (size_t t = rows->count; t > found.end; t--) {
            found.end = isnan(values[t - 1]) ? found.end : t;
        }
    }
    return found;
}

static void crop_and_fill(nlds_sequence *sequence, extent kept)
{
    const size_t length = kept.end - kept.first;
    const size_t stride = nlds_round_up(length, NLDS_MAX_FLOAT_LANES);
    for (size_t j = 0; j < sequence->channels; j++) {
        float *values = sequence->values + j * stride;
        memmove(values, sequence->values + j * sequence->stride + kept.first,
                length * sizeof *values);
        memset(values + length, 0, (stride - length) * sizeof *values);
        nlds_fill_gaps(values, length);
    }
    sequence->length = length;
    sequence->stride = stride;
}

nlds_status nlds_sequence_standardise(const nlds_channel_units *units, const nlds_segment *segment,
                                      nlds_sequence *out)
{
    const nlds_observations *rows = &segment->observations;
    double *column = NULL;
    *out = (nlds_sequence){.channels = units->count,
                           .stride = nlds_round_up(rows->count, NLDS_MAX_FLOAT_LANES)};
    NLDS_TRY(NLDS_NEW(column, rows->count));
    const nlds_status status = NLDS_NEW(out->values, out->channels * out->stride);
    if (status == NLDS_OK) {
        extent kept = scale_channels(units, rows, true, column, out);
        if (kept.end == 0) {
            /* Nothing but codes: taken as they stand, they are like no sound sequence. */
            kept = scale_channels(units, rows, false, column, out);
        }
        out->is_empty = kept.end == 0;
        crop_and_fill(out, out->is_empty ? (extent){0, 1} : kept);
    }
    nlds_free(column);
    return status;
}

double nlds_sequence_find_power(const nlds_sequence *sequence)
{
    double sum = 0;
    for (size_t i = 0; i < sequence->channels * sequence->stride; i++) {
        sum += sequence->values[i] * sequence->values[i];
    }
    return sum / (double)(sequence->channels * sequence->length);
}

nlds_status nlds_sequence_normalise(const nlds_sequence *sequence, nlds_sequence *out)
{
    *out = *sequence;
    NLDS_TRY(NLDS_NEW_COPY(out->values, sequence->values, out->channels * out->stride));
    for (size_t j = 0; j < out->channels; j++) {
        float *values = out->values + j * out->stride;
        double sum = 0;
        for (size_t t = 0; t < out->length; t++) {
            sum += values[t];
        }
        for (size_t t = 0; t < out->length; t++) {
            values[t] -= (float)(sum / (double)out->length);
        }
    }
    const float scale = (float)(1 / (sqrt(nlds_sequence_find_power(out)) + LEAST_DEVIATION));
    for (size_t i = 0; i < out->channels * out->stride; i++) {
        out->values[i] *= scale;
    }
    return NLDS_OK;
}
