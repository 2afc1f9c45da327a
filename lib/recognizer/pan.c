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

typedef float flow_measure(nlds_shift flow);

static float rightward_part(nlds_shift flow)
{
    return flow.x;
}

static float downward_part(nlds_shift flow)
{
    return flow.y;
}

static float median_around(nlds_cells *grid, nlds_shift origin, flow_measure *measure)
{
    size_t count = 0;
    for (size_t row = 0; row < grid->rows; row += NLDS_SAMPLED_ROW_STEP) {
        const nlds_cell *cells = grid->cells + row * grid->columns;
        for (size_t column = 0; column < grid->columns; column++) {
            if (!isnan(cells[column].flow.x)) {
                grid->samples[count++] = measure(nlds_shift_less(cells[column].flow, origin));
            }
        }
    }
    return nlds_median(grid->samples, count);
}

nlds_shift nlds_find_pan(nlds_cells *grid)
{
    const nlds_shift none = {0, 0};
    const nlds_shift pan = {median_around(grid, none, rightward_part),
                            median_around(grid, none, downward_part)};
    const float length = sqrtf(nlds_shift_squared_length(pan));
    if (length < LEAST_PAN || fabsf(pan.x) > LARGEST_FRAME_SHARE * (float)grid->width ||
        fabsf(pan.y) > LARGEST_FRAME_SHARE * (float)grid->height) {
        return none;
    }
    const float scatter = sqrtf(median_around(grid, pan, nlds_shift_squared_length));
    return scatter <= SCATTER + SCATTER_SHARE * length ? pan : none;
}
