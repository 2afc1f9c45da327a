#include "cues/sequence/missing.h"

#include "core/error.h"
#include "core/size.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

static const double SMALL_CODES[NLDS_SMALL_CODES] = {0, -1};
static const double LEAST_LARGE_CODE = 99;

/* This share of the sequences may be wild at either end without widening the usual range. */
static const double WILD_SHARE = 0.1;
/* Readings reach so many usual ranges beyond that range. */
static const double MARGIN = 2;
/* A frozen channel stays within this share of that range. */
static const double FROZEN_SHARE = 0.01;
/* A jump is so many times as large as the change before it. */
static const double JUMP = 4;
/* A more frequent value is a state, such as "off". The limit is higher for one that never comes in
 * one channel alone, as a joint's coordinates are lost together. */
static const double MOST_LOST_ALONE = 0.1;
static const double MOST_LOST_TOGETHER = 0.5;

static const double *row_at(const nlds_observations *rows, size_t t)
{
    return nlds_observation_at(rows, t);
}

static size_t count_channels(const nlds_observations *rows)
{
    return rows->size / sizeof(double);
}

/* A number that a person might choose: -9999, 65535, -999.25, 1e20, perhaps in single precision. */
static bool may_be_large_code(double value)
{
    const double hundredths = 100 * fabs(value);
    return fabs(value) >= LEAST_LARGE_CODE &&
           fabs(hundredths - round(hundredths)) <= FLT_EPSILON * hundredths;
}

typedef struct range {
    double low;
    double high; /* below `low` if the range is empty */
} range;

static const range NOTHING = {INFINITY, -INFINITY};
static const range EVERYTHING = {-INFINITY, INFINITY};

/* Of the values strictly within the limits. */
static range find_range(const nlds_observations *rows, size_t channel, range limits)
{
    range found = NOTHING;
    for (size_t t = 0; t < rows->count; t++) {
        const double value = row_at(rows, t)[channel];
        if (value > limits.low && value < limits.high) {
            found.low = value < found.low ? value : found.low;
            found.high = value > found.high ? value : found.high;
        }
    }
    return found;
}

static range find_range_without_codes(const nlds_observations *rows, size_t channel)
{
    const range whole = find_range(rows, channel, EVERYTHING);
    const range limits = {may_be_large_code(whole.low) ? whole.low : -INFINITY,
                          may_be_large_code(whole.high) ? whole.high : INFINITY};
    return isinf(limits.low) && isinf(limits.high) ? whole : find_range(rows, channel, limits);
}

static int compare_doubles(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static range find_usual_range(const nlds_segment *clips, size_t count, size_t channel,
                              bool skips_codes, double *scratch)
{
    double *lows = scratch;
    double *highs = scratch + count;
    size_t found = 0;
    for (size_t i = 0; i < count; i++) {
        const nlds_observations *rows = &clips[i].observations;
        const range own = skips_codes ? find_range_without_codes(rows, channel)
                                      : find_range(rows, channel, EVERYTHING);
        lows[found] = own.low;
        highs[found] = own.high;
        found += own.low <= own.high;
    }
    if (found == 0) {
        return NOTHING;
    }
    qsort(lows, found, sizeof *lows, compare_doubles);
    qsort(highs, found, sizeof *highs, compare_doubles);
    const size_t wild = nlds_min((size_t)ceil(WILD_SHARE * (double)found), (found - 1) / 2);
    return (range){lows[wild], highs[found - 1 - wild]};
}

static bool is_alone_in_row(const nlds_observations *rows, size_t t, size_t channel)
{
    const double *row = row_at(rows, t);
    const size_t channels = count_channels(rows);
    for (size_t distance = 1; distance < channels; distance++) {
        if ((channel >= distance && row[channel - distance] == row[channel]) ||
            (channel + distance < channels && row[channel + distance] == row[channel])) {
            return false;
        }
    }
    return true;
}

/* How a channel comes to one value. */
typedef struct arrivals {
    size_t rows;
    size_t occurrences;
    bool comes_alone;
    size_t by_jump;
    size_t otherwise;
} arrivals;

static void count_arrivals(const nlds_observations *rows, size_t channel, double code,
                           arrivals *counts)
{
    const size_t occurrences_before = counts->occurrences;
    double last = NAN; /* unless the code has come since */
    double change = 0; /* the latest that was not 0 */
    for (size_t t = 0; t < rows->count; t++) {
        const double value = row_at(rows, t)[channel];
        if (value == code) {
            const double jump = fabs(code - last);
            counts->occurrences++;
            counts->comes_alone = counts->comes_alone || is_alone_in_row(rows, t, channel);
            if (change > 0 && jump > JUMP * change) {
                counts->by_jump++;
            } else if (!isnan(jump)) {
                counts->otherwise++;
            }
            last = NAN;
        } else {
            change = fabs(value - last) > 0 ? fabs(value - last) : change;
            last = value;
        }
    }
    /* As a joint that is never seen. */
    counts->by_jump += counts->occurrences - occurrences_before == rows->count;
    counts->rows += rows->count;
}

/* A code that training never met is no reading either. Should it be one after all, its neighbours
 * in time stand in for it at little cost. */
static bool means_missing(const nlds_segment *clips, size_t count, size_t channel, double code)
{
    arrivals counts = {0};
    for (size_t i = 0; i < count; i++) {
        count_arrivals(&clips[i].observations, channel, code, &counts);
    }
    const double most_share = counts.comes_alone ? MOST_LOST_ALONE : MOST_LOST_TOGETHER;
    return counts.occurrences == 0 ||
           (counts.by_jump > counts.otherwise &&
            (double)counts.occurrences < most_share * (double)counts.rows);
}

nlds_readings nlds_readings_fit(const nlds_segment *clips, size_t count, size_t channel,
                                double *scratch)
{
    nlds_readings readings = {-DBL_MAX, DBL_MAX, {false}};
    range usual = find_usual_range(clips, count, channel, true, scratch);
    if (usual.low >= usual.high) {
        /* Levels such as 0 and 255 are all that the channel has. */
        usual = find_usual_range(clips, count, channel, false, scratch);
    }
    /* If it is usually constant, then rare events are all that it has, and each is a reading. */
    if (usual.low < usual.high) {
        readings.least = usual.low - MARGIN * (usual.high - usual.low);
        readings.most = usual.high + MARGIN * (usual.high - usual.low);
        for (size_t i = 0; i < NLDS_SMALL_CODES; i++) {
            readings.lacks[i] = means_missing(clips, count, channel, SMALL_CODES[i]);
        }
    }
    return readings;
}

void nlds_readings_write(const nlds_readings *readings, nlds_writer *writer)
{
    nlds_write_double(writer, readings->least);
    nlds_write_double(writer, readings->most);
    for (size_t i = 0; i < NLDS_SMALL_CODES; i++) {
        nlds_write_u64(writer, readings->lacks[i]);
    }
}

nlds_status nlds_readings_read(nlds_readings *readings, nlds_reader *reader)
{
    NLDS_TRY(nlds_read_double(reader, "the least reading", -DBL_MAX, DBL_MAX, &readings->least));
    NLDS_TRY(
        nlds_read_double(reader, "the most reading", readings->least, DBL_MAX, &readings->most));
    for (size_t i = 0; i < NLDS_SMALL_CODES; i++) {
        size_t lacks = 0;
        NLDS_TRY(nlds_read_size(reader, "the flag of a code", 0, 1, &lacks));
        readings->lacks[i] = lacks == 1;
    }
    return NLDS_OK;
}

/* Only a sequence's own extremes can be large codes, so one in other units stays as odd as it is.
 */
void nlds_copy_channel(const nlds_observations *rows, size_t channel, const nlds_readings *readings,
                       double *out)
{
    double codes[NLDS_SMALL_CODES + 2] = {NAN, NAN, NAN, NAN};
    if (readings != NULL) {
        const range own = find_range(rows, channel, EVERYTHING);
        for (size_t i = 0; i < NLDS_SMALL_CODES; i++) {
            codes[i] = readings->lacks[i] ? SMALL_CODES[i] : NAN;
        }
        if (own.low < readings->least && may_be_large_code(own.low)) {
            codes[NLDS_SMALL_CODES] = own.low;
        }
        if (own.high > readings->most && may_be_large_code(own.high)) {
            codes[NLDS_SMALL_CODES + 1] = own.high;
        }
    }
    for (size_t t = 0; t < rows->count; t++) {
        const double value = row_at(rows, t)[channel];
        bool is_code = false;
        for (size_t i = 0; i < sizeof codes / sizeof *codes; i++) {
            is_code |= value == codes[i];
        }
        out[t] = is_code ? NAN : value;
    }
}

double nlds_find_wild_share(const nlds_observations *rows, const nlds_readings *readings)
{
    const size_t channels = count_channels(rows);
    size_t count = 0;
    for (size_t t = 0; t < rows->count; t++) {
        for (size_t j = 0; j < channels; j++) {
            const double value = row_at(rows, t)[j];
            bool is_wild = value < readings[j].least || value > readings[j].most;
            for (size_t i = 0; i < NLDS_SMALL_CODES; i++) {
                is_wild |= readings[j].lacks[i] && value == SMALL_CODES[i];
            }
            count += is_wild;
        }
    }
    return (double)count / (double)(rows->count * channels);
}

bool nlds_rows_are_frozen(const nlds_observations *rows, const nlds_readings *readings)
{
    for (size_t j = 0; j < count_channels(rows); j++) {
        const range own = find_range(rows, j, EVERYTHING);
        const double usual = (readings[j].most - readings[j].least) / (1 + 2 * MARGIN);
        if (own.high - own.low > (isinf(usual) ? 0 : FROZEN_SHARE * usual)) {
            return false;
        }
    }
    return true;
}

void nlds_fill_gaps(float *values, size_t count)
{
    for (size_t start = 0; start < count; start++) {
        size_t end = start;
        while (end < count && isnan(values[end])) {
            end++;
        }
        if (end > start) {
            const float before = start > 0 ? values[start - 1] : end < count ? values[end] : 0;
            const float rise = end < count ? values[end] - before : 0;
            for (size_t t = start; t < end; t++) {
                values[t] = before + rise * (float)(t + 1 - start) / (float)(end + 1 - start);
            }
        }
        start = end;
    }
}
