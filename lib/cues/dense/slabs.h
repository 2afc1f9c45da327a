/* The dense cue's sums over cells of a few steps. They are plain sums, so that blocks and the
 * coarser scale are only additions. */
#ifndef NLDS_CUES_DENSE_SLABS_H
#define NLDS_CUES_DENSE_SLABS_H

#include "cues/dense/strips.h"
#include "motion/analyser.h"

enum {
    NLDS_KEPT_SLABS = 4,
    NLDS_DENSE_SCALES = 2 /* the second has cells of twice the side and twice the steps */
};

typedef enum nlds_cell_state {
    NLDS_CELL_UNWANTED,
    NLDS_CELL_WANTED,
    NLDS_CELL_FILLED
} nlds_cell_state;

/* Most of a frame is in no block. So a slab keeps its steps, and sums cells only when asked. */
typedef struct nlds_slab {
    size_t step_count;
    float *planes;                        /* grey, u and v of each step */
    float *foreground[NLDS_DENSE_SCALES]; /* each cell's share that moves, summed over the steps */
    nlds_dense_cell *cells[NLDS_DENSE_SCALES];
    nlds_cell_state *states[NLDS_DENSE_SCALES];
} nlds_slab;

/* The slab that is being filled, and those before it. */
typedef struct nlds_slabs {
    size_t width;
    size_t height;
    size_t left; /* the first cell's first pixel */
    size_t top;
    size_t columns[NLDS_DENSE_SCALES];
    size_t rows[NLDS_DENSE_SCALES];
    nlds_slab by_age[NLDS_KEPT_SLABS];
} nlds_slabs;

/* Fills zeroed slabs. After a failure too, they are to be released. */
nlds_status nlds_slabs_init(nlds_slabs *slabs, size_t width, size_t height, size_t most_steps);
void nlds_slabs_release(nlds_slabs *slabs);

/* To the newest slab, which has room for it. */
void nlds_slabs_add_step(nlds_slabs *slabs, const nlds_context *context, const nlds_motion *motion);

/* Asks a slab that has steps for the square of `side` cells from number `cell` of a scale on. */
void nlds_slabs_want(nlds_slabs *slabs, size_t age, size_t scale, size_t cell, size_t side);

/* Fills the cells that have been asked for. */
void nlds_slabs_sum(nlds_slabs *slabs, const nlds_context *context, float resting_speed);

/* Drops the oldest slab, and starts an empty one. */
void nlds_slabs_turn(nlds_slabs *slabs);

#endif
