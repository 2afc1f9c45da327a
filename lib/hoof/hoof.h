/* The inside of HOOF settings, and the hot loop. */
#ifndef NLDS_HOOF_HOOF_H
#define NLDS_HOOF_HOOF_H

#include "core/dispatch.h"

#include <nlds/hoof.h>

#include <stdint.h>

struct nlds_hoof {
    size_t bins;
    size_t bands;
    double least_length;
};

/* One worker's memory. The rows are for copies of odd layouts, and zeros pad them to a vector. */
typedef struct nlds_hoof_scratch {
    float *u;
    float *v;
    float *mask;
    uint64_t *partials; /* NLDS_MAX_FLOAT_LANES histograms; zero between calls */
} nlds_hoof_scratch;

typedef struct nlds_hoof_frame {
    const nlds_flow *flow;
    const nlds_image *mask;
    size_t bins;
    size_t padded_bins;  /* above bins, and a multiple of NLDS_MAX_DOUBLE_LANES */
    double least_square; /* the least squared length that counts; above 0 */
    float too_short;     /* no vector counts whose |u| + |v| is at most this */
} nlds_hoof_frame;

struct nlds_hoof_loops {
    /* Writes the summed lengths of rows top to bottom - 1 into room for padded_bins, and returns
     * their total. */
    double (*sum_rows)(const nlds_hoof_frame *frame, size_t top, size_t bottom,
                       const nlds_hoof_scratch *scratch, double *histogram);
};
NLDS_DECLARE_LOOPS(nlds_hoof_loops);

#endif
