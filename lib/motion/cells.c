#include "motion/cells.h"

#include "core/memory.h"
#include "core/size.h"

#include <math.h>

/* The grid is centred, and leaves a pixel on each side for the gradients. */
nlds_cells nlds_cells_lay_out(size_t width, size_t height, size_t side)
{
    const size_t columns = (nlds_max(width, 2) - 2) / side;
    const size_t rows = columns > 0 ? (nlds_max(height, 2) - 2) / side : 0;
    return (nlds_cells){
        .width = width,
        .height = height,
        .columns = columns,
        .rows = rows,
        .left = (width - columns * side) / 2,
        .top = (height - rows * side) / 2,
    };
}

nlds_status nlds_cells_init(nlds_cells *grid, size_t width, size_t height, float enlargement)
{
    *grid = nlds_cells_lay_out(width, height, NLDS_CELL_SIDE);
    grid->enlargement = enlargement;
    NLDS_TRY(NLDS_NEW_ZEROED(grid->cells, nlds_max(1, grid->columns * grid->rows)));
    return NLDS_NEW(grid->samples, NLDS_SAMPLE_LISTS * nlds_cells_count_sampled(grid));
}

void nlds_cells_release(nlds_cells *grid)
{
    nlds_free(grid->cells);
    nlds_free(grid->samples);
}

void nlds_cells_measure_flow(nlds_cells *grid, const nlds_context *context, const float *u,
                             const float *v)
{
    const struct nlds_cell_loops *loops = nlds_cell_loops_for(context);
    for (size_t row = 0; row < grid->rows; row++) {
        const size_t start = nlds_cells_first_pixel(grid, row, 0);
        loops->measure_flow(u + start, v + start, grid->width, grid->columns,
                            grid->cells + row * grid->columns);
    }
}

void nlds_cells_measure_change(nlds_cells *grid, const nlds_context *context, const float *before,
                               const float *after)
{
    const struct nlds_cell_loops *loops = nlds_cell_loops_for(context);
    const size_t columns = grid->columns;
    double sum = 0;
    double squares = 0;
    double edges = 0;
    double changes = 0;
    nlds_cell *cell = grid->cells;
    for (size_t row = 0; row < grid->rows; row++) {
        const size_t start = nlds_cells_first_pixel(grid, row, 0);
        loops->measure_change(before + start, after + start, grid->width, columns, cell);
        for (size_t column = 0; column < columns; column++, cell++) {
            sum += cell->change[NLDS_SUM_GREY];
            squares += cell->change[NLDS_SUM_GREY_SQUARED];
            edges += nlds_cell_edge_energy(cell);
            changes += sqrtf(cell->change[NLDS_SUM_TT]);
        }
    }
    const double count = (double)nlds_max(1, grid->rows * grid->columns);
    const double variance = squares / count - (sum / count) * (sum / count);
    grid->edge_energy = (float)(edges / count);
    grid->mean_change = (float)(changes / count);
    grid->contrast = fmaxf((float)sqrt(fmax(variance, 0)), NLDS_LEAST_CHANGE);
}
