/* The dense cue's observations: blocks of 3 x 3 cells in space and 2 in time, each described by
 * histograms of gradients (HOG), of flow (HOF) and of motion boundaries (MBH), and by the logarithm
 * of a covariance. */
#ifndef NLDS_CUES_DENSE_DESCRIPTORS_H
#define NLDS_CUES_DENSE_DESCRIPTORS_H

#include "cues/dense/options.h"
#include "cues/dense/sampling.h"
#include "cues/dense/strips.h"

enum {
    NLDS_BLOCK_SIDE = 3,
    NLDS_BLOCK_CELLS = 2 * NLDS_BLOCK_SIDE * NLDS_BLOCK_SIDE,
    NLDS_BLOCK_PLACE_BYTES = 7,

    /* Where each descriptor starts. A histogram goes by slab, row, column and bin. */
    NLDS_BLOCK_HOG = NLDS_BLOCK_CELLS * NLDS_DENSE_HOG,
    NLDS_BLOCK_HOF = NLDS_BLOCK_CELLS * NLDS_DENSE_HOF,
    NLDS_BLOCK_MBH = NLDS_BLOCK_CELLS * NLDS_DENSE_MBH,
    NLDS_BLOCK_LOGCOV = NLDS_BLOCK_CELLS * NLDS_DENSE_FIRST_MOMENTS,
    NLDS_BLOCK_NUMBERS = NLDS_BLOCK_LOGCOV + NLDS_DENSE_PRODUCTS,
    NLDS_EDGE_NUMBERS = NLDS_BLOCK_HOF - NLDS_BLOCK_HOG,

    /* The byte that stands for 0 in a logarithm. */
    NLDS_LOGCOV_ZERO = 128
};

/* A byte for each number is as accurate, and a quarter of the memory. A block's time is its
 * observation's frame. */
typedef struct nlds_block {
    unsigned char numbers[NLDS_BLOCK_NUMBERS];
    /* Drawn at random; a long clip keeps the blocks with the lowest. */
    unsigned char sampling_key[NLDS_SAMPLING_KEY_BYTES];
    /* See place.h. Without NLDS_DENSE_KEEPS_PLACES, as in 1.1, a block ends before this. */
    unsigned char place[NLDS_BLOCK_PLACE_BYTES];
} nlds_block;

/* The edge cue's blocks have one histogram. It is laid out and mirrored as HOG is, so it takes the
 * place of that kind. */
typedef struct nlds_edge_block {
    unsigned char numbers[NLDS_EDGE_NUMBERS];
    unsigned char sampling_key[NLDS_SAMPLING_KEY_BYTES];
    unsigned char place[NLDS_BLOCK_PLACE_BYTES];
} nlds_edge_block;

static inline double nlds_dense_get_kind_weight(const nlds_cue_settings *settings, size_t kind)
{
    return settings->numbers == sizeof(nlds_edge_block)
               ? kind == 0
               : settings->options[NLDS_DENSE_KIND_WEIGHTS + kind];
}

/* Writes a block's histogram as the square roots of its shares. `totals` has each of `bin_count`
 * bins summed over the cells. */
static inline __attribute__((always_inline)) void
nlds_write_root_shares(const float *restrict histogram, const float *restrict totals,
                       size_t bin_count, unsigned char *restrict numbers)
{
    const float bytes_per_unit = 400; /* a root of a share is seldom above 0.6 */
    float total = 1e-12F;
    for (size_t bin = 0; bin < bin_count; bin++) {
        total += totals[bin];
    }
    const float gain = bytes_per_unit * bytes_per_unit / total;
    for (size_t i = 0; i < NLDS_BLOCK_CELLS * bin_count; i++) {
        const int byte = (int)(sqrtf(gain * histogram[i]) + 0.5F);
        numbers[i] = (unsigned char)(byte < 255 ? byte : 255);
    }
}

/* Each half of a block, the earlier and then the later, is the mean of two squares of cells. */
typedef struct nlds_block_cells {
    const nlds_dense_cell *corners[2][2];
    size_t stride; /* cells from row to row */
} nlds_block_cells;

struct nlds_descriptor_loops {
    /* Writes the numbers before NLDS_BLOCK_LOGCOV, and the whole matrix. */
    void (*describe)(const nlds_block_cells *cells, const double *options, nlds_block *block,
                     double *covariance);
};

NLDS_DECLARE_LOOPS(nlds_descriptor_loops);

#endif
