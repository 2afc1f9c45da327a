/* The dense cue's sums over cells of a few steps. They are plain sums, so that blocks and the
 * coarser scale are only additions. */
#ifndef NLDS_CUES_SLABS_H
#define NLDS_CUES_SLABS_H

#include "cues/strips.h"
#include "motion/analyser.h"

enum {
    NLDS_DENSE_SCALES = 2 /* the second has cells of twice the side */
};

/* Means over the pixels and steps of a cell. */
typedef struct nlds_dense_cell {
    float means[NLDS_DENSE_SUMS];
    float foreground; /* the share that moves */
} nlds_dense_cell;

typedef struct nlds_slab {
    size_t columns[NLDS_DENSE_SCALES];
    size_t rows[NLDS_DENSE_SCALES];
    nlds_dense_cell *cells[NLDS_DENSE_SCALES];
} nlds_slab;

/* The slab that is being summed, and the last two that were finished. */
typedef struct nlds_slabs {
    size_t width;
    size_t left; /* the first cell's first pixel */
    size_t top;
    float *tame_flow[2];
    float *column_sums; /* by row of cells, sum and pixel */
    float *foreground;  /* for each cell */
    size_t step_count;
    nlds_slab earlier;
    nlds_slab later;
} nlds_slabs;

/* Fills zeroed slabs. After a failure too, they are to be released. */
nlds_status nlds_slabs_init(nlds_slabs *slabs, size_t width, size_t height);
void nlds_slabs_release(nlds_slabs *slabs);

void nlds_slabs_add_step(nlds_slabs *slabs, const nlds_context *context, const nlds_motion *motion,
                         float resting_speed);

/* The steps added since, at least one, become the later slab, and that one the earlier. */
void nlds_slabs_turn(nlds_slabs *slabs);

#endif
