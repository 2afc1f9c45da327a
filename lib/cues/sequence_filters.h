/* The shapes in a sequence: how often random filters respond above their thresholds.
 *
 * The filters are those of MiniRocket (Dempster, Schmidt and Webb, 2021): nine taps of -1, three of
 * which are 2 instead. Each has a spacing of its own, and runs on a signed sum of a few channels.
 */
#ifndef NLDS_CUES_SEQUENCE_FILTERS_H
#define NLDS_CUES_SEQUENCE_FILTERS_H

#include "core/dispatch.h"
#include "cues/sequence_channels.h"

enum {
    NLDS_FILTER_COUNT = 512,
    NLDS_FILTER_TAPS = 9,
    NLDS_FILTER_PEAKS = 3,
    NLDS_FILTER_MOST_CHANNELS = 9,
    NLDS_FILTER_THRESHOLDS = 4,
    NLDS_FILTER_FEATURES = NLDS_FILTER_COUNT * NLDS_FILTER_THRESHOLDS
};

typedef struct nlds_filter {
    size_t spacing;
    size_t channel_count;
    uint32_t channels[NLDS_FILTER_MOST_CHANNELS];
    float signs[NLDS_FILTER_MOST_CHANNELS];
    unsigned char peaks[NLDS_FILTER_PEAKS];
    float thresholds[NLDS_FILTER_THRESHOLDS];
} nlds_filter;

typedef struct nlds_filter_bank {
    uint64_t seed; /* gives the channels, signs and peaks */
    nlds_filter filters[NLDS_FILTER_COUNT];
} nlds_filter_bank;

/* Every level gives the same bits from `respond`, so that none passes a threshold alone. */
struct nlds_sequence_loops {
    /* Gives `stride` responses. `mix` has room for as many, between zeros that the taps reach. */
    void (*respond)(const nlds_filter *filter, const nlds_sequence *sequence, float *mix,
                    float *responses);

    /* The share of the first `length` responses that is above each threshold. */
    void (*count_above)(const float *responses, size_t length, const float *thresholds,
                        float *shares);

    /* The count is a multiple of NLDS_MAX_FLOAT_LANES. */
    float (*squared_distance)(const float *a, const float *b, size_t count);
};
NLDS_DECLARE_LOOPS(nlds_sequence_loops);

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
