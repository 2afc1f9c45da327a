#include "motion/foreground.h"

#include "motion/noise.h"
#include "motion/options.h"

#include <math.h>

/* The mean squares of change that a cell must pass. */
typedef struct thresholds {
    float faint; /* if the flow explains it */
    float clear; /* if it does not */
    float per_edge_energy;
    float squared_speed;
    float unexplained_share;
} thresholds;

static thresholds find_thresholds(const double *options, nlds_noise noise, float contrast,
                                  const nlds_camera *camera)
{
    const float multiple = (float)options[NLDS_MOTION_NOISE_MULTIPLE];
    const float faint = fmaxf(multiple * fmaxf(noise.fine, noise.whole), NLDS_LEAST_CHANGE);
    /* White noise, in which the two estimates are equal, gets that multiple here too. */
    const float coarse =
        sqrtf(fmaxf(noise.whole * noise.whole - 2 * noise.fine * noise.fine / 3, 0));
    const float smeared =
        (float)options[NLDS_MOTION_SMEARED_NOISE_MULTIPLE] *
        fminf(coarse, fmaxf(noise.fine, (float)options[NLDS_MOTION_LARGEST_SMOOTH_NOISE]));
    const float clear = fmaxf(
        fmaxf(multiple * noise.fine, smeared),
        fmaxf((float)options[NLDS_MOTION_CLEAR_CONTRAST_SHARE] * contrast, NLDS_LEAST_CHANGE));
    const float misplacement =
        (1 - camera->unsteadiness) * (float)options[NLDS_MOTION_STILL_MISPLACEMENT] +
        camera->unsteadiness * (float)options[NLDS_MOTION_PAN_MISPLACEMENT];
    const float speed = (float)options[NLDS_MOTION_LEAST_SPEED];
    return (thresholds){faint * faint, clear * clear, misplacement * misplacement, speed * speed,
                        (float)options[NLDS_MOTION_UNEXPLAINED_SHARE]};
}

/* The mean square of (gradient . motion + change), which is 0 where brightness is conserved. */
static float unexplained_energy(const float *change, nlds_shift motion)
{
    return change[NLDS_SUM_TT] +
           motion.x * (2 * change[NLDS_SUM_XT] + motion.x * change[NLDS_SUM_XX]) +
           motion.y * (2 * change[NLDS_SUM_YT] + motion.y * change[NLDS_SUM_YY]) +
           2 * motion.x * motion.y * change[NLDS_SUM_XY];
}

static bool moves(const nlds_cell *cell, nlds_shift motion, thresholds least)
{
    const float energy = cell->change[NLDS_SUM_TT];
    if (!(nlds_shift_squared_length(motion) > least.squared_speed)) {
        return false;
    }
    return energy > least.clear + least.per_edge_energy * nlds_cell_edge_energy(cell) ||
           (energy > least.faint &&
            unexplained_energy(cell->change, motion) < least.unexplained_share * energy);
}

/* The cells along each edge that the camera fills with what only one frame shows. */
static size_t count_margin(float greatest_flow, const nlds_camera *camera)
{
    return (size_t)camera->unsteadiness + (size_t)(greatest_flow / NLDS_CELL_SIDE + 0.5F);
}

static void judge_cells(nlds_cells *grid, thresholds least, const nlds_camera *camera)
{
    const size_t margin_x = count_margin(camera->greatest_flow.x, camera);
    const size_t margin_y = count_margin(camera->greatest_flow.y, camera);
    const float least_energy = fminf(least.faint, least.clear);
    nlds_cell *cell = grid->cells;
    for (size_t row = 0; row < grid->rows; row++) {
        for (size_t column = 0; column < grid->columns; column++, cell++) {
            nlds_cell_set_background(cell);
            const bool is_inside = row >= margin_y && row + margin_y < grid->rows &&
                                   column >= margin_x && column + margin_x < grid->columns;
            if (cell->change[NLDS_SUM_TT] <= least_energy || !is_inside) {
                continue;
            }
            const nlds_shift motion = nlds_own_flow(camera, grid, row, column);
            if (moves(cell, motion, least)) {
                const float change = sqrtf(cell->change[NLDS_SUM_TT]) / grid->contrast;
                cell->motion = motion;
                cell->weight = change < 1 ? change : 1;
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
                nlds_cell_set_background(cell);
            }
        }
    }
    return count;
}

/* A codec renews its noise in patches, which pass the threshold narrowly and unexplained. */
static bool is_more_than_noise(const nlds_cells *grid, const double *options, size_t moving_cells,
                               thresholds least)
{
    const size_t count = grid->rows * grid->columns;
    float energy = 0;
    float unexplained = 0;
    float strongest = 0;
    for (const nlds_cell *cell = grid->cells; cell < grid->cells + count; cell++) {
        if (cell->weight > 0) {
            energy += cell->change[NLDS_SUM_TT];
            unexplained += unexplained_energy(cell->change, cell->motion);
            strongest =
                cell->change[NLDS_SUM_TT] > strongest ? cell->change[NLDS_SUM_TT] : strongest;
        }
    }
    const float sure = (float)options[NLDS_MOTION_SURE_MULTIPLE];
    return strongest > sure * sure * least.clear ||
           unexplained < (float)options[NLDS_MOTION_SURE_UNEXPLAINED_SHARE] * energy ||
           (float)moving_cells > (float)options[NLDS_MOTION_SURE_FRAME_SHARE] * (float)count;
}

size_t nlds_find_foreground(nlds_cells *grid, const double *options, const float *before,
                            const float *after, const nlds_camera *camera)
{
    const nlds_noise noise = nlds_estimate_noise(grid, before, after, camera);
    const thresholds least = find_thresholds(options, noise, grid->contrast, camera);
    judge_cells(grid, least, camera);
    const size_t count = drop_lone_cells(grid);
    if ((double)count >= options[NLDS_MOTION_LEAST_MOVING_CELLS] &&
        is_more_than_noise(grid, options, count, least)) {
        return count;
    }
    for (size_t i = 0; i < grid->rows * grid->columns; i++) {
        nlds_cell_set_background(&grid->cells[i]);
    }
    return 0;
}
