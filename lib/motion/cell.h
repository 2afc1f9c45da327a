/* What is measured in one cell of two frames and the flow between them. */
#ifndef NLDS_MOTION_CELL_H
#define NLDS_MOTION_CELL_H

#include "core/dispatch.h"

/* Motion is judged in square cells of this many pixels a side. */
enum {
    NLDS_CELL_SIDE = 4
};

/* What is summed over a cell. x and y are gradients of the two frames' mean; t is their change. */
enum {
    NLDS_SUM_XX,
    NLDS_SUM_XY,
    NLDS_SUM_YY,
    NLDS_SUM_XT,
    NLDS_SUM_YT,
    NLDS_SUM_TT,
    NLDS_SUM_GREY,
    NLDS_SUM_GREY_SQUARED,
    NLDS_CHANGE_SUMS
};

/* In pixels a frame. */
typedef struct nlds_shift {
    float x;
    float y;
} nlds_shift;

static inline float nlds_shift_squared_length(nlds_shift shift)
{
    return shift.x * shift.x + shift.y * shift.y;
}

static inline nlds_shift nlds_shift_less(nlds_shift a, nlds_shift b)
{
    return (nlds_shift){a.x - b.x, a.y - b.y};
}

typedef struct nlds_cell {
    nlds_shift flow;                /* the mean of its known vectors; NaN if there are none */
    float change[NLDS_CHANGE_SUMS]; /* means over its pixels */
    /* Set by nlds_find_foreground(); both are 0 unless the cell moves. */
    nlds_shift motion; /* its flow without the camera's */
    float weight;      /* up to 1, by how much it changes */
} nlds_cell;

static inline void nlds_cell_set_background(nlds_cell *cell)
{
    cell->motion = (nlds_shift){0, 0};
    cell->weight = 0;
}

static inline float nlds_cell_edge_energy(const nlds_cell *cell)
{
    return cell->change[NLDS_SUM_XX] + cell->change[NLDS_SUM_YY];
}

/* These measure a row of `count` cells. Rows of pixels are `stride` floats apart. */
struct nlds_cell_loops {
    /* Reads one pixel beyond the cells on each side. */
    void (*measure_change)(const float *before, const float *after, size_t stride, size_t count,
                           nlds_cell *cells);
    void (*measure_flow)(const float *u, const float *v, size_t stride, size_t count,
                         nlds_cell *cells);
};

NLDS_DECLARE_LOOPS(nlds_cell_loops);

#endif
