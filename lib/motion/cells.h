/* A grid of cells over two frames and the flow between them, and what is measured in each. */
#ifndef NLDS_MOTION_CELLS_H
#define NLDS_MOTION_CELLS_H

#include "motion/planes.h"

/* Half a grey level, on the scale 0 to 1: rounding alone gives this much. */
#define NLDS_LEAST_CHANGE (0.5F / 255)

enum {
    /* Medians over the frame look at every so many rows of cells. */
    NLDS_SAMPLED_ROW_STEP = 3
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
    /* The verdict of nlds_find_foreground(); both are 0 unless the cell moves. */
    nlds_shift motion; /* its flow without the camera's */
    float weight;      /* up to 1, by how much it changes */
} nlds_cell;

static inline void nlds_cell_clear_verdict(nlds_cell *cell)
{
    cell->motion = (nlds_shift){0, 0};
    cell->weight = 0;
}

static inline float nlds_cell_edge_energy(const nlds_cell *cell)
{
    return cell->change[NLDS_SUM_XX] + cell->change[NLDS_SUM_YY];
}

typedef struct nlds_cells {
    size_t width; /* of the frames */
    size_t height;
    float enlargement; /* their pixels for each of the caller's, along a side */
    size_t columns;
    size_t rows;
    size_t left; /* the first cell's first pixel */
    size_t top;
    nlds_cell *cells;
    float contrast;    /* the deviation of the earlier frame's grey values; above 0 */
    float edge_energy; /* the mean over the cells */
    float mean_change; /* of the cells, each a root mean square */
    float *strip_sums;
    float *samples; /* room for one number a cell */
} nlds_cells;

/* After a failure too, the grid is to be released. */
nlds_status nlds_cells_init(nlds_cells *grid, size_t width, size_t height, float enlargement);
void nlds_cells_release(nlds_cells *grid);

static inline size_t nlds_cells_first_pixel(const nlds_cells *grid, size_t row, size_t column)
{
    return (grid->top + row * NLDS_CELL_SIDE) * grid->width + grid->left + column * NLDS_CELL_SIDE;
}

void nlds_cells_measure_flow(nlds_cells *grid, const nlds_context *context, const float *u,
                             const float *v);
void nlds_cells_measure_change(nlds_cells *grid, const nlds_context *context, const float *before,
                               const float *after);

#endif
