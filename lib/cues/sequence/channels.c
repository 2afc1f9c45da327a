#include "cues/sequence/channels.h"

#include "core/dispatch.h"
#include "core/memory.h"
#include "core/size.h"

#include <math.h>
#include <string.h>

enum {
    MOST_ROUNDS = 4
};

/* A value further out is taken for a glitch, such as -9999 for "missing". */
static const double MOST_DEVIATIONS = 20;
/* A channel that varies by less than this share of its mean varies only by rounding. */
static const double ROUNDING = 1e-14;
static const double LEAST_RANGE = 1e-200;
static const double LEAST_VARIANCE = 1e-12; /* in units of the range */
static const double LARGEST_FACTOR = 1e207;

static nlds_status allocate_units(nlds_channel_units *units, size_t channels)
{
    units->count = channels;
    NLDS_TRY(NLDS_NEW_ZEROED(units->means, 2 * channels));
    units->factors = units->means + channels;
    return NLDS_OK;
}

typedef struct channel_sums {
    double origin; /* the first value that counts */
    double count;
    double sum; /* of differences from the origin */
    double range;
    double squares; /* in units of the range */
} channel_sums;

static bool counts(const nlds_channel_units *units, size_t channel, double value)
{
    return fabs((value - units->means[channel]) * units->factors[channel]) <= MOST_DEVIATIONS;
}

static void add_row(const nlds_channel_units *units, const double *row, channel_sums *sums)
{
    for (size_t j = 0; j < units->count; j++) {
        if (counts(units, j, row[j])) {
            channel_sums *each = &sums[j];
            each->origin = each->count++ == 0 ? row[j] : each->origin;
            const double difference = row[j] - each->origin;
            const double size = fabs(difference);
            each->sum += difference;
            if (size > each->range) {
                each->squares = 1 + each->squares * (each->range / size) * (each->range / size);
                each->range = size;
            } else if (size > 0) {
                each->squares += (size / each->range) * (size / each->range);
            }
        }
    }
}

/* Returns whether a value may lie beyond the new units. A channel that does not vary keeps its last
 * ones: rare events are then all that it has. */
static bool update_units(nlds_channel_units *units, size_t channel, const channel_sums *sums)
{
    if (sums->range <= fmax(ROUNDING * fabs(sums->origin), LEAST_RANGE)) {
        return false;
    }
    const double mean = sums->sum / sums->count;
    const double variance = sums->squares / sums->count - pow(mean / sums->range, 2);
    units->means[channel] = sums->origin + mean;
    units->factors[channel] = 1 / (sums->range * sqrt(fmax(variance, LEAST_VARIANCE)));
    return (sums->range + fabs(mean)) * units->factors[channel] > MOST_DEVIATIONS;
}

/* Each round leaves out the glitches that the last one showed. */
nlds_status nlds_channel_units_fit(nlds_channel_units *units, size_t channels,
                                   const nlds_segment *clips, size_t count)
{
    channel_sums *sums = NULL;
    NLDS_TRY(allocate_units(units, channels));
    NLDS_TRY(NLDS_NEW(sums, channels));
    bool has_glitches = true;
    for (size_t round = 0; has_glitches && round < MOST_ROUNDS; round++) {
        memset(sums, 0, channels * sizeof *sums);
        for (const nlds_segment *clip = clips; clip < clips + count; clip++) {
            for (size_t t = 0; t < clip->observations.count; t++) {
                add_row(units, nlds_observation_at(&clip->observations, t), sums);
            }
        }
        has_glitches = false;
        for (size_t j = 0; j < channels; j++) {
            has_glitches |= update_units(units, j, &sums[j]);
        }
    }
    nlds_free(sums);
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
