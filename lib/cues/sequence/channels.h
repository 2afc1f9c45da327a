/* The caller's features in standard units, as the parts of the sequence cue read them. */
#ifndef NLDS_CUES_SEQUENCE_CHANNELS_H
#define NLDS_CUES_SEQUENCE_CHANNELS_H

#include "cues/cue.h"

#define NLDS_LARGEST_FEATURE 1e100

/* One channel after the other. Each is followed by zeros up to the stride, which is a multiple of
 * every level's lanes. */
typedef struct nlds_sequence {
    size_t channels;
    size_t length;
    size_t stride;
    float *values;
} nlds_sequence;

/* A channel in standard units is (value - mean) x factor. A constant one has a factor of 0. */
typedef struct nlds_channel_units {
    size_t count;
    double *means; /* one block with the factors */
    double *factors;
} nlds_channel_units;

/* After either of these, the means are to be freed even on failure. */
nlds_status nlds_channel_units_fit(nlds_channel_units *units, size_t channels,
                                   const nlds_segment *clips, size_t count);
nlds_status nlds_channel_units_read(nlds_channel_units *units, size_t channels,
                                    nlds_reader *reader);
void nlds_channel_units_write(const nlds_channel_units *units, nlds_writer *writer);

/* Allocates the values, which are cut off at 20 deviations. */
nlds_status nlds_sequence_standardise(const nlds_channel_units *units, const nlds_segment *segment,
                                      nlds_sequence *out);

#endif
