/* The caller's features in standard units, as the parts of the sequence cue read them. */
#ifndef NLDS_CUES_SEQUENCE_CHANNELS_H
#define NLDS_CUES_SEQUENCE_CHANNELS_H

#include "cues/sequence/missing.h"

#define NLDS_LARGEST_FEATURE 1e100

/* One channel after the other. Each is followed by zeros up to the stride, which is a multiple of
 * every level's lanes. */
typedef struct nlds_sequence {
    size_t channels;
    size_t length;
    size_t stride;
    float *values;
    bool is_empty; /* all was NaN, and one frame of zeros stands in */
} nlds_sequence;

/* A channel in standard units is (value - mean) x factor. A constant one has a factor of 0 or,
 * if it is heeded, a negative one, which also says that less than one unit counts as none. */
typedef struct nlds_channel_units {
    size_t count;
    double *means; /* one block with the factors */
    double *factors;
    nlds_readings *readings; /* NULL if only NaN is missing */
} nlds_channel_units;

/* These two start from zeros, and leave the units to be released even on failure. */
nlds_status nlds_channel_units_fit(nlds_channel_units *units, size_t channels, bool finds_codes,
                                   const nlds_segment *clips, size_t count);
nlds_status nlds_channel_units_read(nlds_channel_units *units, size_t channels, bool finds_codes,
                                    nlds_reader *reader);
void nlds_channel_units_write(const nlds_channel_units *units, nlds_writer *writer);
void nlds_channel_units_release(nlds_channel_units *units);

/* Makes any change in a constant channel stand out. */
void nlds_channel_units_heed_constants(nlds_channel_units *units);

/* Allocates the values, which are cut off at 20 deviations. Frames without any value are dropped
 * from both ends, and other gaps are filled. */
nlds_status nlds_sequence_standardise(const nlds_channel_units *units, const nlds_segment *segment,
                                      nlds_sequence *out);

/* Allocates a copy less each channel's own mean, and scaled as a whole to a deviation of 1. */
nlds_status nlds_sequence_normalise(const nlds_sequence *sequence, nlds_sequence *out);

/* The mean square of the values, which in standard units is 1 on average. */
double nlds_sequence_find_power(const nlds_sequence *sequence);

#endif
