/* From a block's cells to its histograms and its covariance. */
#ifndef NLDS_CUES_DESCRIPTORS_H
#define NLDS_CUES_DESCRIPTORS_H

#include "cues/blocks.h"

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
