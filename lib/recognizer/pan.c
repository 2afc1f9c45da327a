#include "recognizer/pan.h"

#include "recognizer/quantile.h"

#include <math.h>

/* In pixels a frame. A smaller median is the flow's own bias. */
static const float LEAST_PAN = 0.05F;
/* A pan is rigid if half the cells are within this length, plus this share of the pan, of it. */
static const float SCATTER = 0.15F;
static const float SCATTER_SHARE = 0.1F;
/* A larger share of the frame is a cut, or flow that means nothing. */
static const float LARGEST_FRAME_SHARE = 0.25F;

/* Flow cannot be measured on sky, walls and black bars. A cell is flat below this share of the mean
 * energy of edges. */
static const float FLAT_SHARE = 0.01F;
/* If a smaller share of the cells has texture, those may be an actor on a plain ground. */
static const float LEAST_TEXTURED_SHARE = 0.3F;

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
static float least_texture(const nlds_cells *grid)
{
    const size_t count = grid->rows * grid->columns;
    const float least = FLAT_SHARE * grid->edge_energy;
    size_t textured = 0;
    for (size_t i = 0; i < count; i++) {
        textured += nlds_cell_edge_energy(&grid->cells[i]) >= least;
    }
    return (float)textured >= LEAST_TEXTURED_SHARE * (float)count ? least : 0;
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

nlds_shift nlds_find_pan(nlds_cells *grid)
{
    const nlds_shift none = {0, 0};
    const float texture = least_texture(grid);
    const nlds_shift pan = {median_around(grid, texture, none, rightward_part),
                            median_around(grid, texture, none, downward_part)};
    const float length = sqrtf(nlds_shift_squared_length(pan));
    if (length < LEAST_PAN || fabsf(pan.x) > LARGEST_FRAME_SHARE * (float)grid->width ||
        fabsf(pan.y) > LARGEST_FRAME_SHARE * (float)grid->height) {
        return none;
    }
    const float scatter = sqrtf(median_around(grid, texture, pan, nlds_shift_squared_length));
    return scatter <= SCATTER + SCATTER_SHARE * length ? pan : none;
}
