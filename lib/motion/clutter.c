#include "motion/clutter.h"

#include "core/memory.h"
#include "core/size.h"
#include "motion/options.h"

#include <math.h>

nlds_status nlds_clutter_init(nlds_clutter *clutter, const nlds_cells *grid)
{
    NLDS_TRY(nlds_blobs_init(&clutter->blobs, grid));
    NLDS_TRY(NLDS_NEW_ZEROED(clutter->past, grid->rows * grid->columns));
    return NLDS_NEW(clutter->present, grid->rows * grid->columns);
}

void nlds_clutter_release(nlds_clutter *clutter)
{
    nlds_blobs_release(&clutter->blobs);
    nlds_free(clutter->past);
    nlds_free(clutter->present);
}

/* The later frame where the flow takes a pixel; at the pixel itself if that is unknown or outside.
 */
static float follow(const nlds_cells *grid, const nlds_frame_pair *frames, size_t x, size_t y)
{
    const size_t width = grid->width;
    const float to_x = (float)x + frames->u[y * width + x];
    const float to_y = (float)y + frames->v[y * width + x];
    if (!(to_x >= 0 && to_x < (float)width - 1 && to_y >= 0 && to_y < (float)grid->height - 1)) {
        return frames->after[y * width + x];
    }
    const float part_x = to_x - (float)(int)to_x;
    const float part_y = to_y - (float)(int)to_y;
    const float *upper = frames->after + (size_t)(int)to_y * width + (size_t)(int)to_x;
    const float *lower = upper + width;
    return (1 - part_y) * (upper[0] + part_x * (upper[1] - upper[0])) +
           part_y * (lower[0] + part_x * (lower[1] - lower[0]));
}

/* The share of a blob's change that its flow explains. */
typedef struct explanation {
    float of_all;
    /* Of the pixels that keep pace with their cell. The ground that a thing comes to cover changes
     * too, and no flow explains that. */
    float of_moving;
} explanation;

static explanation explain(const nlds_cells *grid, const nlds_frame_pair *frames,
                           const nlds_blob *blob, const double *options)
{
    const size_t step =
        nlds_divide_up(blob->patch.cell_count, (size_t)options[NLDS_MOTION_TRIED_CELLS]);
    float change = 0, left = 0, moving_change = 0, moving_left = 0;
    for (size_t i = 0; i < blob->patch.cell_count; i += step) {
        const nlds_cell *cell = &grid->cells[blob->cells[i]];
        const size_t first_x = grid->left + blob->cells[i] % grid->columns * NLDS_CELL_SIDE;
        const size_t first_y = grid->top + blob->cells[i] / grid->columns * NLDS_CELL_SIDE;
        const nlds_shift camera = nlds_shift_less(cell->flow, cell->motion);
        const float least_speed = 0.8F * nlds_shift_squared_length(cell->motion);
        change += NLDS_CELL_SIDE * NLDS_CELL_SIDE * cell->change[NLDS_SUM_TT];
        for (size_t y = first_y; y < first_y + NLDS_CELL_SIDE; y++) {
            for (size_t x = first_x; x < first_x + NLDS_CELL_SIDE; x++) {
                const size_t at = y * grid->width + x;
                const float error = follow(grid, frames, x, y) - frames->before[at];
                const float difference = frames->after[at] - frames->before[at];
                const nlds_shift own =
                    nlds_shift_less((nlds_shift){frames->u[at], frames->v[at]}, camera);
                const bool keeps_pace = nlds_shift_squared_length(own) >= least_speed;
                left += error * error;
                moving_left += keeps_pace ? error * error : 0;
                moving_change += keeps_pace ? difference * difference : 0;
            }
        }
    }
    return (explanation){1 - left / change, 1 - moving_left / fminf(moving_change, change)};
}

/* From -1 to 1, which it is where the flow is the same as in the step before. */
static float find_steadiness(const nlds_clutter *self, const nlds_cells *grid,
                             const nlds_blob *blob)
{
    float products = 0;
    float squares = 0;
    for (size_t i = 0; i < blob->patch.cell_count; i++) {
        const nlds_shift now = grid->cells[blob->cells[i]].motion;
        const nlds_shift then = self->past[blob->cells[i]].own_flow;
        products += now.x * then.x + now.y * then.y;
        squares += nlds_shift_squared_length(now) + nlds_shift_squared_length(then);
    }
    return 2 * products / squares;
}

static bool was_carried_here(const nlds_clutter *self, const nlds_blob *blob)
{
    size_t reached = 0;
    for (size_t i = 0; i < blob->patch.cell_count; i++) {
        reached += self->past[blob->cells[i]].is_reached;
    }
    return 3 * reached >= blob->patch.cell_count;
}

static void carry_credit(nlds_clutter *self, const nlds_cells *grid, const nlds_frame_pair *frames,
                         const nlds_blob *blob, float credit)
{
    for (size_t i = 0; i < blob->patch.cell_count; i++) {
        const size_t row = blob->cells[i] / grid->columns;
        const size_t column = blob->cells[i] % grid->columns;
        const size_t centre =
            nlds_cells_first_pixel(grid, row, column) + (grid->width + 1) * (NLDS_CELL_SIDE / 2);
        const float x = (float)column + 0.5F + frames->u[centre] / NLDS_CELL_SIDE;
        const float y = (float)row + 0.5F + frames->v[centre] / NLDS_CELL_SIDE;
        if (x >= 0 && x < (float)grid->columns && y >= 0 && y < (float)grid->rows) {
            nlds_cell_history *reached = &self->present[(size_t)y * grid->columns + (size_t)x];
            reached->credit = fmaxf(reached->credit, credit);
            reached->is_reached = true;
        }
    }
}

/* No clutter is as large as a person nearby, so a large blob need not wait for its credit. */
static float find_credit(const nlds_clutter *self, const nlds_cells *grid, const nlds_blob *blob,
                         explanation explained, const double *options)
{
    const float most = 2 * (float)options[NLDS_MOTION_LEAST_CREDIT];
    const double cell_count = (double)blob->patch.cell_count;
    const double side =
        fmin((double)grid->rows, options[NLDS_MOTION_WORKING_HEIGHT] / NLDS_CELL_SIDE);
    const bool is_explained = explained.of_all >= options[NLDS_MOTION_LEAST_EXPLAINED_SHARE];
    if ((is_explained && cell_count >= options[NLDS_MOTION_LARGE_BLOB] * side * side) ||
        cell_count > options[NLDS_MOTION_SURE_FRAME_SHARE] * (double)(grid->rows * grid->columns)) {
        return most;
    }
    float credit = 0;
    for (size_t i = 0; i < blob->patch.cell_count; i++) {
        const float inherited = self->past[blob->cells[i]].credit;
        credit = inherited > credit ? inherited : credit;
    }
    const bool is_steady =
        find_steadiness(self, grid, blob) >= options[NLDS_MOTION_LEAST_STEADINESS];
    const bool is_followed = explained.of_moving >= options[NLDS_MOTION_SURE_EXPLAINED_SHARE] &&
                             was_carried_here(self, blob);
    return (is_explained && is_steady) || is_followed
               ? fminf(credit + 1, most)
               : fmaxf(credit - (float)options[NLDS_MOTION_CREDIT_LOSS], 0);
}

/* Credit fades where nothing moves, slowly enough to outlast the turn of a movement. */
static void start_present(nlds_clutter *self, const nlds_cells *grid, const nlds_camera *camera,
                          float fading)
{
    for (size_t row = 0, i = 0; row < grid->rows; row++) {
        for (size_t column = 0; column < grid->columns; column++, i++) {
            const nlds_shift own = nlds_own_flow(camera, grid, row, column);
            const float credit = self->past[i].credit - fading;
            self->present[i] = (nlds_cell_history){credit > 0 ? credit : 0,
                                                   isnan(own.x) ? (nlds_shift){0, 0} : own, false};
        }
    }
}

size_t nlds_clutter_remove(nlds_clutter *clutter, nlds_cells *grid, const nlds_frame_pair *frames,
                           const nlds_camera *camera, const double *options)
{
    size_t kept = 0;
    nlds_blobs_find(&clutter->blobs, grid);
    clutter->has_present = clutter->blobs.count > 0;
    if (clutter->has_present) {
        start_present(clutter, grid, camera, (float)options[NLDS_MOTION_CREDIT_FADING]);
    }
    for (size_t b = 0; b < clutter->blobs.count; b++) {
        const nlds_blob *blob = &clutter->blobs.blobs[b];
        const explanation explained = explain(grid, frames, blob, options);
        const float credit = find_credit(clutter, grid, blob, explained, options);
        const bool counts = credit >= options[NLDS_MOTION_LEAST_CREDIT];
        kept += counts ? blob->patch.cell_count : 0;
        for (size_t i = 0; i < blob->patch.cell_count; i++) {
            clutter->present[blob->cells[i]].credit = credit;
            if (!counts) {
                nlds_cell_set_background(&grid->cells[blob->cells[i]]);
            }
        }
        if (explained.of_moving >= options[NLDS_MOTION_SURE_EXPLAINED_SHARE]) {
            carry_credit(clutter, grid, frames, blob, credit);
        }
    }
    return kept;
}

void nlds_clutter_advance(nlds_clutter *clutter)
{
    if (clutter->has_present) {
        nlds_cell_history *spare = clutter->past;
        clutter->past = clutter->present;
        clutter->present = spare;
    }
}
