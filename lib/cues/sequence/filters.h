/* The shapes in a sequence: how often random filters respond above their thresholds.
 *
 * The filters are those of MiniRocket (Dempster, Schmidt and Webb, 2021): nine taps of -1, three of
 * which are 2 instead. A group of them shares a spacing, and a signed sum of a few channels. */
#ifndef NLDS_CUES_SEQUENCE_FILTERS_H
#define NLDS_CUES_SEQUENCE_FILTERS_H

#include "cues/sequence/arithmetic.h"

enum {
    NLDS_FILTER_GROUPS = 128,
    NLDS_FILTER_FEATURES = NLDS_FILTER_GROUPS * NLDS_FILTERS_IN_GROUP * NLDS_FILTER_THRESHOLDS
};

typedef struct nlds_filter_bank {
    uint64_t seed; /* gives the channels, signs and peaks */
    nlds_filter_group groups[NLDS_FILTER_GROUPS];
} nlds_filter_bank;

/* The widest filter spans `typical_length`, and thresholds are quantiles of the responses. */
nlds_status nlds_filter_bank_fit(nlds_filter_bank *bank, nlds_context *context, uint64_t seed,
                                 const nlds_sequence *sequences, size_t count,
                                 size_t typical_length);

/* Gives NLDS_FILTER_FEATURES numbers from 0 to 1. */
nlds_status nlds_filter_bank_describe(const nlds_filter_bank *bank, nlds_context *context,
                                      const nlds_sequence *sequence, float *out);

void nlds_filter_bank_write(const nlds_filter_bank *bank, nlds_writer *writer);
nlds_status nlds_filter_bank_read(nlds_filter_bank *bank, size_t channels, nlds_reader *reader);

#endif
