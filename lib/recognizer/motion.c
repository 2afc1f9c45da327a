#include "recognizer/motion.h"

#include "recognizer/pan.h"
#include "recognizer/quantile.h"

#include <math.h>
#include <string.h>

/* Lengths are in pixels a frame. */
static const float LEAST_MOTION = 0.1F;
/* Change is clear above this many deviations of noise, and this share of the frame's contrast. */
static const float CLEAR_NOISE_MULTIPLE = 2;
static const float CLEAR_CONTRAST_SHARE = 0.1F;
/* An edge that is out of place by this much shows no motion. A pan is taken out less exactly. */
static const float STILL_MISPLACEMENT = 0.1F;
static const float PAN_MISPLACEMENT = 0.25F;
/* Fainter change counts if the flow leaves no more than this share of its energy unexplained. */
static const float UNEXPLAINED_SHARE = 0.3F;
static const float DEVIATIONS_PER_MEDIAN = 1.4826F;

enum {
    LEAST_MOVING_CELLS = 3
};

/* The finest checkerboard in 2 x 2 pixels, scaled so that white noise keeps its deviation. */
static float checkerboard(const float *pixel, size_t width)
{
    return 0.5F * ((pixel[0] - pixel[1]) - (pixel[width] - pixel[width + 1]));
}

/* What the checkerboard at (x, y) gains along `motion`; NaN if that leaves the frame. */
static float checkerboard_change(const nlds_cells *grid, const float *before, const float *after,
                                 size_t x, size_t y, nlds_shift motion)
{
    const size_t width = grid->width;
    const float to_x = (float)x + motion.x;
    const float to_y = (float)y + motion.y;
    if (!(to_x >= 0 && to_x < (float)width - 2 && to_y >= 0 && to_y < (float)grid->height - 2)) {
        return NAN;
    }
    const float part_x = to_x - (float)(size_t)to_x;
    const float part_y = to_y - (float)(size_t)to_y;
    const float *upper = after + (size_t)to_y * width + (size_t)to_x;
    const float *lower = upper + width;
    const float above =
        (1 - part_x) * checkerboard(upper, width) + part_x * checkerboard(upper + 1, width);
    const float below =
        (1 - part_x) * checkerboard(lower, width) + part_x * checkerboard(lower + 1, width);
    return (1 - part_y) * above + part_y * below - checkerboard(before + y * width + x, width);
}

/* The deviation of noise in the difference of the frames. It looks at fine detail and follows the
 * flow, so that a scene that moves all over does not pass for noise. */
static float estimate_noise(nlds_cells *grid, const float *before, const float *after,
                            nlds_shift pan)
{
    size_t count = 0;
    for (size_t row = 0; row < grid->rows; row += NLDS_SAMPLED_ROW_STEP) {
        for (size_t column = 0; column < grid->columns; column++) {
            const nlds_cell *cell = &grid->cells[row * grid->columns + column];
            const float change = checkerboard_change(
                grid, before, after, grid->left + column * NLDS_CELL_SIDE + 1,
                grid->top + row * NLDS_CELL_SIDE + 1, nlds_shift_less(cell->flow, pan));
            if (!isnan(change)) {
                grid->samples[count++] = fabsf(change);
            }
        }
    }
    return DEVIATIONS_PER_MEDIAN * nlds_median(grid->samples, count);
}

/* The mean square of (gradient . motion + change), which is 0 where brightness is conserved. */
static float unexplained_energy(const float *change, nlds_shift motion)
{
    return change[NLDS_SUM_TT] +
           motion.x * (2 * change[NLDS_SUM_XT] + motion.x * change[NLDS_SUM_XX]) +
           motion.y * (2 * change[NLDS_SUM_YT] + motion.y * change[NLDS_SUM_YY]) +
           2 * motion.x * motion.y * change[NLDS_SUM_XY];
}

static bool moves(const nlds_cell *cell, nlds_shift motion, float clear_change, float misplacement)
{
    const float energy = cell->change[NLDS_SUM_TT];
    const float edge_energy = nlds_cell_edge_energy(cell);
    if (!(nlds_shift_squared_length(motion) > LEAST_MOTION * LEAST_MOTION) ||
        energy <= NLDS_LEAST_CHANGE * NLDS_LEAST_CHANGE) {
        return false;
    }
    return energy > clear_change * clear_change + misplacement * misplacement * edge_energy ||
           unexplained_energy(cell->change, motion) < UNEXPLAINED_SHARE * energy;
}

static void clear_verdict(nlds_cell *cell)
{
    cell->motion = (nlds_shift){0, 0};
    cell->weight = 0;
}

/* The cells along each edge that a pan fills with what only one frame shows. */
static size_t pan_margin(float pan_part, nlds_shift pan)
{
    return nlds_is_panning(pan) ? 1 + (size_t)(fabsf(pan_part) / NLDS_CELL_SIDE + 0.5F) : 0;
}

static void judge_cells(nlds_cells *grid, float clear_change, nlds_shift pan)
{
    const float misplacement = nlds_is_panning(pan) ? PAN_MISPLACEMENT : STILL_MISPLACEMENT;
    const size_t margin_x = pan_margin(pan.x, pan);
    const size_t margin_y = pan_margin(pan.y, pan);
    nlds_cell *cell = grid->cells;
    for (size_t row = 0; row < grid->rows; row++) {
        for (size_t column = 0; column < grid->columns; column++, cell++) {
            const bool is_inside = row >= margin_y && row + margin_y < grid->rows &&
                                   column >= margin_x && column + margin_x < grid->columns;
            const nlds_shift motion = nlds_shift_less(cell->flow, pan);
            clear_verdict(cell);
            if (is_inside && moves(cell, motion, clear_change, misplacement)) {
                cell->motion = motion;
                cell->weight = fminf(sqrtf(cell->change[NLDS_SUM_TT]) / grid->contrast, 1);
            }
        }
    }
}

static size_t drop_lone_cells(nlds_cells *grid)
{
    const size_t columns = grid->columns;
    size_t count = 0;
    nlds_cell *cell = grid->cells;
    for (size_t row = 0; row < grid->rows; row++) {
        for (size_t column = 0; column < columns; column++, cell++) {
            if (cell->weight == 0) {
                continue;
            }
            if ((column > 0 && (cell - 1)->weight > 0) ||
                (column + 1 < columns && (cell + 1)->weight > 0) ||
                (row > 0 && (cell - columns)->weight > 0) ||
                (row + 1 < grid->rows && (cell + columns)->weight > 0)) {
                count++;
            } else {
                clear_verdict(cell);
            }
        }
    }
    return count;
}

size_t nlds_find_motion(nlds_cells *grid, const float *before, const float *after, nlds_shift pan)
{
    const float noise = estimate_noise(grid, before, after, pan);
    judge_cells(grid, fmaxf(CLEAR_NOISE_MULTIPLE * noise, CLEAR_CONTRAST_SHARE * grid->contrast),
                pan);
    const size_t count = drop_lone_cells(grid);
    if (count >= LEAST_MOVING_CELLS) {
        return count;
    }
    for (size_t i = 0; i < grid->rows * grid->columns; i++) {
        clear_verdict(&grid->cells[i]);
    }
    return 0;
}

void nlds_draw_motion(const nlds_cells *grid, float *mask)
{
    memset(mask, 0, grid->width * grid->height * sizeof *mask);
    const nlds_cell *cell = grid->cells;
    for (size_t row = 0; row < grid->rows; row++) {
        for (size_t column = 0; column < grid->columns; column++, cell++) {
            float *pixels = mask + nlds_cells_first_pixel(grid, row, column);
            for (size_t y = 0; cell->weight > 0 && y < NLDS_CELL_SIDE; y++) {
                for (size_t x = 0; x < NLDS_CELL_SIDE; x++) {
                    pixels[y * grid->width + x] = 1;
                }
            }
        }
    }
}
