/* The hot loops of the sequence cue. */
#ifndef NLDS_CUES_SEQUENCE_ARITHMETIC_H
#define NLDS_CUES_SEQUENCE_ARITHMETIC_H

#include "core/dispatch.h"
#include "cues/sequence/channels.h"

enum {
    NLDS_FILTERS_IN_GROUP = 4,
    NLDS_FILTER_TAPS = 9,
    NLDS_FILTER_PEAKS = 3,
    NLDS_FILTER_MOST_CHANNELS = 9,
    NLDS_FILTER_THRESHOLDS = 4,
    NLDS_MOST_STACK_ROWS = 32,
    NLDS_MOST_WARPED_EXAMPLES = 64,
    NLDS_MOST_WARPED_POINTS = 32
};

typedef struct nlds_filter {
    unsigned char peaks[NLDS_FILTER_PEAKS];
    float thresholds[NLDS_FILTER_THRESHOLDS];
} nlds_filter;

typedef struct nlds_filter_group {
    size_t spacing;
    size_t channel_count;
    uint32_t channels[NLDS_FILTER_MOST_CHANNELS];
    float signs[NLDS_FILTER_MOST_CHANNELS];
    nlds_filter filters[NLDS_FILTERS_IN_GROUP];
} nlds_filter_group;

/* Entries beyond the rows are 0. */
typedef struct nlds_stack_matrix {
    _Alignas(64) float entries[NLDS_MOST_STACK_ROWS][NLDS_MOST_STACK_ROWS];
    size_t rows;
} nlds_stack_matrix;

/* What a group's filters read. The response at t is their three peaks of `mix`, less levels[t]. */
typedef struct nlds_filter_input {
    float *mix;    /* as long as the sequence's stride, between zeros that the taps reach */
    float *levels; /* a third of the sum of all taps; infinite past the sequence's end */
    const float *first_tap;
    size_t spacing;
    size_t length;
} nlds_filter_input;

/* Blocks of NLDS_MAX_FLOAT_LANES examples, each points x channels x examples. */
typedef struct nlds_warped_examples {
    size_t count;
    size_t points;
    size_t channels;
    const float *values;
} nlds_warped_examples;

struct nlds_sequence_loops {
    /* These two give the same bits at every level, so that none passes a threshold alone. The
     * second gives the share of each filter's responses that is above each threshold. */
    void (*prepare_input)(const nlds_filter_group *group, const nlds_sequence *sequence,
                          nlds_filter_input *input);
    void (*count_above)(const nlds_filter_group *group, const nlds_filter_input *input,
                        float *shares);

    /* Adds s (C + s I)^-1 to `sum`, for a positive semidefinite C and a shift s above 0. What it
     * adds lies within +-1 whatever C holds. */
    void (*add_resolvent)(const nlds_stack_matrix *matrix, float shift, nlds_stack_matrix *sum);

    /* For each example, the least sum of squared distances along a warping path to the query, which
     * is points x channels. Matched points are at most a third of the points apart, rounded up.
     * `out` has room for whole blocks. */
    void (*warp)(const nlds_warped_examples *examples, const float *query, float *out);

    /* The count is a multiple of NLDS_MAX_FLOAT_LANES. */
    float (*squared_distance)(const float *a, const float *b, size_t count);
};
NLDS_DECLARE_LOOPS(nlds_sequence_loops);

#endif
