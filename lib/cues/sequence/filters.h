/* The shapes in a sequence: how often random filters respond above their thresholds.
 *
 * The filters are those of MiniRocket (Dempster, Schmidt and Webb, 2021): nine taps of -1, three of
 * which are 2 instead. A group of them shares a spacing, and a signed sum of a few channels. */
#ifndef NLDS_CUES_SEQUENCE_FILTERS_H
#define NLDS_CUES_SEQUENCE_FILTERS_H

#include "cues/sequence/arithmetic.h"

enum {
    NLDS_MOST_FILTER_GROUPS = 128
};

typedef struct nlds_filter_bank {
    uint64_t seed; /* gives the channels, signs and peaks */
    size_t count;  /* of groups, which is set before fitting or reading; may be 0 */
    nlds_filter_group groups[NLDS_MOST_FILTER_GROUPS];
} nlds_filter_bank;

/* The numbers in a description. */
static inline size_t nlds_filter_bank_size(const nlds_filter_bank *bank)
{
    return bank->count * NLDS_FILTERS_IN_GROUP * NLDS_FILTER_THRESHOLDS;
}

/* The widest filter spans `typical_length`, and thresholds are quantiles of the responses. */
nlds_status nlds_filter_bank_fit(nlds_filter_bank *bank, nlds_context *context, uint64_t seed,
                                 const nlds_sequence *sequences, size_t count,
                                 size_t typical_length);

/* Gives numbers from 0 to 1. */
nlds_status nlds_filter_bank_describe(const nlds_filter_bank *bank, nlds_context *context,
                                      const nlds_sequence *sequence, float *out);

void nlds_filter_bank_write(const nlds_filter_bank *bank, nlds_writer *writer);
nlds_status nlds_filter_bank_read(nlds_filter_bank *bank, size_t channels, nlds_reader *reader);

#endif
