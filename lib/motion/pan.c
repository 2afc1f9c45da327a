#include "motion/pan.h"

#include "core/quantile.h"
#include "motion/options.h"

#include <math.h>

typedef float flow_measure(nlds_shift flow);

static float rightward_part(nlds_shift flow)
{
    return flow.x;
}

static float downward_part(nlds_shift flow)
{
    return flow.y;
}

/* The least energy of edges that gives a cell a say. */
static float least_texture(const nlds_cells *grid, const double *options)
{
    const size_t count = grid->rows * grid->columns;
    const float least = (float)options[NLDS_MOTION_FLAT_SHARE] * grid->edge_energy;
    size_t textured = 0;
    for (size_t i = 0; i < count; i++) {
        textured += nlds_cell_edge_energy(&grid->cells[i]) >= least;
    }
    return (float)textured >= (float)options[NLDS_MOTION_LEAST_TEXTURED_SHARE] * (float)count
               ? least
               : 0;
}

static float median_around(nlds_cells *grid, float texture, nlds_shift origin,
                           flow_measure *measure)
{
    size_t count = 0;
    for (size_t row = 0; row < grid->rows; row += NLDS_SAMPLED_ROW_STEP) {
        const nlds_cell *cells = grid->cells + row * grid->columns;
        for (const nlds_cell *cell = cells; cell < cells + grid->columns; cell++) {
            grid->samples[count] = measure(nlds_shift_less(cell->flow, origin));
            count += !isnan(cell->flow.x) && nlds_cell_edge_energy(cell) >= texture;
        }
    }
    return nlds_median(grid->samples, count);
}

nlds_shift nlds_find_pan(nlds_cells *grid, const double *options)
{
    const nlds_shift none = {0, 0};
    const float texture = least_texture(grid, options);
    const nlds_shift pan = {median_around(grid, texture, none, rightward_part),
                            median_around(grid, texture, none, downward_part)};
    const float length = sqrtf(nlds_shift_squared_length(pan));
    if (length < (float)options[NLDS_MOTION_LEAST_PAN] ||
        fabsf(pan.x) > (float)options[NLDS_MOTION_LARGEST_PAN_SHARE] * (float)grid->width ||
        fabsf(pan.y) > (float)options[NLDS_MOTION_LARGEST_PAN_SHARE] * (float)grid->height) {
        return none;
    }
    const float scatter = sqrtf(median_around(grid, texture, pan, nlds_shift_squared_length));
    return scatter <= (float)options[NLDS_MOTION_SCATTER] +
                          (float)options[NLDS_MOTION_SCATTER_SHARE] * length
               ? pan
               : none;
}
