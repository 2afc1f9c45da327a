/* A grid of cells over two frames and the flow between them, and what is measured in each. */
#ifndef NLDS_MOTION_CELLS_H
#define NLDS_MOTION_CELLS_H

#include "core/size.h"
#include "motion/cell.h"

/* Half a grey level, on the scale 0 to 1: rounding alone gives this much. */
#define NLDS_LEAST_CHANGE (0.5F / 255)

enum {
    /* Medians over the frame look at every so many rows of cells. */
    NLDS_SAMPLED_ROW_STEP = 3,
    NLDS_SAMPLE_LISTS = 7
};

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
    float *samples;    /* room for NLDS_SAMPLE_LISTS numbers for each cell of the sampled rows */
} nlds_cells;

/* The sizes and margins of a grid whose cells are `side` pixels across, without the cells. */
nlds_cells nlds_cells_lay_out(size_t width, size_t height, size_t side);

/* After a failure too, the grid is to be released. */
nlds_status nlds_cells_init(nlds_cells *grid, size_t width, size_t height, float enlargement);
void nlds_cells_release(nlds_cells *grid);

static inline size_t nlds_cells_count_sampled(const nlds_cells *grid)
{
    return nlds_divide_up(grid->rows, NLDS_SAMPLED_ROW_STEP) * grid->columns;
}

static inline size_t nlds_cells_first_pixel(const nlds_cells *grid, size_t row, size_t column)
{
    return (grid->top + row * NLDS_CELL_SIDE) * grid->width + grid->left + column * NLDS_CELL_SIDE;
}

void nlds_cells_measure_flow(nlds_cells *grid, const nlds_context *context, const float *u,
                             const float *v);
void nlds_cells_measure_change(nlds_cells *grid, const nlds_context *context, const float *before,
                               const float *after);

#endif
