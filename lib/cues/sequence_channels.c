#include "cues/sequence_channels.h"

#include "core/dispatch.h"
#include "core/memory.h"
#include "core/size.h"

#include <math.h>

static const double MOST_DEVIATIONS = 1000;
/* A channel that varies by less than this share of its mean varies only by rounding. */
static const double ROUNDING = 1e-14;
static const double LEAST_RANGE = 1e-200;
static const double LARGEST_FACTOR = 1e207;

static nlds_status allocate_units(nlds_channel_units *units, size_t channels)
{
    units->count = channels;
    NLDS_TRY(NLDS_NEW_ZEROED(units->means, 2 * channels));
    units->factors = units->means + channels;
    return NLDS_OK;
}

/* Means are summed from the first frame and squares in units of the range, so that neither an
 * offset nor the units cost accuracy. */
nlds_status nlds_channel_units_fit(nlds_channel_units *units, size_t channels,
                                   const nlds_segment *clips, size_t count)
{
    double *ranges = NULL;
    NLDS_TRY(allocate_units(units, channels));
    NLDS_TRY(NLDS_NEW_ZEROED(ranges, channels));
    const double *origin = nlds_observation_at(&clips->observations, 0);
    double frames = 0;
    for (const nlds_segment *clip = clips; clip < clips + count; clip++) {
        frames += (double)clip->observations.count;
        for (size_t t = 0; t < clip->observations.count; t++) {
            const double *row = nlds_observation_at(&clip->observations, t);
            for (size_t j = 0; j < channels; j++) {
                const double difference = row[j] - origin[j];
                units->means[j] += difference;
                ranges[j] = fabs(difference) > ranges[j] ? fabs(difference) : ranges[j];
            }
        }
    }
    for (size_t j = 0; j < channels; j++) {
        units->means[j] = origin[j] + units->means[j] / frames;
        const bool varies = ranges[j] > fmax(ROUNDING * fabs(origin[j]), LEAST_RANGE);
        ranges[j] = varies ? 1 / ranges[j] : 0;
    }
    for (const nlds_segment *clip = clips; clip < clips + count; clip++) {
        for (size_t t = 0; t < clip->observations.count; t++) {
            const double *row = nlds_observation_at(&clip->observations, t);
            for (size_t j = 0; j < channels; j++) {
                const double share = (row[j] - units->means[j]) * ranges[j];
                units->factors[j] += share * share;
            }
        }
    }
    for (size_t j = 0; j < channels; j++) {
        units->factors[j] = ranges[j] > 0 ? ranges[j] / sqrt(units->factors[j] / frames) : 0;
    }
    nlds_free(ranges);
    return NLDS_OK;
}

void nlds_channel_units_write(const nlds_channel_units *units, nlds_writer *writer)
{
    nlds_write_doubles(writer, units->means, 2 * units->count);
}

nlds_status nlds_channel_units_read(nlds_channel_units *units, size_t channels, nlds_reader *reader)
{
    NLDS_TRY(allocate_units(units, channels));
    NLDS_TRY(nlds_read_doubles(reader, "the channels' means", 2 * NLDS_LARGEST_FEATURE,
                               units->means, channels));
    return nlds_read_doubles(reader, "the channels' factors", LARGEST_FACTOR, units->factors,
                             channels);
}

nlds_status nlds_sequence_standardise(const nlds_channel_units *units, const nlds_segment *segment,
                                      nlds_sequence *out)
{
    const size_t length = segment->observations.count;
    *out = (nlds_sequence){units->count, length, nlds_round_up(length, NLDS_MAX_FLOAT_LANES), NULL};
    NLDS_TRY(NLDS_NEW_ZEROED(out->values, out->channels * out->stride));
    for (size_t t = 0; t < length; t++) {
        const double *row = nlds_observation_at(&segment->observations, t);
        for (size_t j = 0; j < out->channels; j++) {
            const double value = (row[j] - units->means[j]) * units->factors[j];
            out->values[j * out->stride + t] =
                (float)(fabs(value) < MOST_DEVIATIONS ? value : copysign(MOST_DEVIATIONS, value));
        }
    }
    return NLDS_OK;
}
