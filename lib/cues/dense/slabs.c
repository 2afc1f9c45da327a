#include "cues/dense/slabs.h"

#include "core/memory.h"
#include "core/size.h"

#include <string.h>

enum {
    SIDE = NLDS_DENSE_CELL_SIDE,
    PLANES = NLDS_DENSE_PLANES,
    /* In pixels a frame. Faster flow is a fault, and would swamp the sums. */
    FASTEST_FLOW = 64
};

static nlds_status init_slab(const nlds_slabs *self, nlds_slab *slab, size_t most_steps)
{
    for (size_t scale = 0; scale < NLDS_DENSE_SCALES; scale++) {
        const size_t count = self->columns[scale] * self->rows[scale];
        NLDS_TRY(NLDS_NEW_ZEROED(slab->foreground[scale], count));
        NLDS_TRY(NLDS_NEW(slab->cells[scale], count));
        NLDS_TRY(NLDS_NEW_ZEROED(slab->states[scale], count));
    }
    return NLDS_NEW(slab->planes, most_steps * PLANES * self->width * self->height);
}

static void release_slab(nlds_slab *slab)
{
    for (size_t scale = 0; scale < NLDS_DENSE_SCALES; scale++) {
        nlds_free(slab->foreground[scale]);
        nlds_free(slab->cells[scale]);
        nlds_free(slab->states[scale]);
    }
    nlds_free(slab->planes);
}

nlds_status nlds_slabs_init(nlds_slabs *slabs, size_t width, size_t height, size_t most_steps)
{
    const nlds_cells grid = nlds_cells_lay_out(width, height, SIDE);
    slabs->width = width;
    slabs->height = height;
    slabs->left = grid.left;
    slabs->top = grid.top;
    for (size_t scale = 0; scale < NLDS_DENSE_SCALES; scale++) {
        slabs->columns[scale] = grid.columns >> scale;
        slabs->rows[scale] = grid.rows >> scale;
    }
    for (size_t age = 0; age < NLDS_KEPT_SLABS; age++) {
        NLDS_TRY(init_slab(slabs, &slabs->by_age[age], most_steps));
    }
    return NLDS_OK;
}

void nlds_slabs_release(nlds_slabs *slabs)
{
    for (size_t age = 0; age < NLDS_KEPT_SLABS; age++) {
        release_slab(&slabs->by_age[age]);
    }
}

/* Each moving cell of the foreground's grid counts for the dense cells that hold its centre. */
static void add_foreground(nlds_slabs *self, const nlds_cells *grid)
{
    const nlds_cell *cell = grid->cells;
    for (size_t row = 0; row < grid->rows; row++) {
        const size_t y = grid->top + row * NLDS_CELL_SIDE + NLDS_CELL_SIDE / 2 - self->top;
        for (size_t column = 0; column < grid->columns; column++, cell++) {
            const size_t x = grid->left + column * NLDS_CELL_SIDE + NLDS_CELL_SIDE / 2 - self->left;
            for (size_t scale = 0; cell->weight > 0 && scale < NLDS_DENSE_SCALES; scale++) {
                const size_t down = y / SIDE >> scale;
                const size_t across = x / SIDE >> scale;
                if (down < self->rows[scale] && across < self->columns[scale]) {
                    self->by_age->foreground[scale][down * self->columns[scale] + across] +=
                        (float)(NLDS_CELL_SIDE * NLDS_CELL_SIDE) /
                        (float)(SIDE * SIDE << 2 * scale);
                }
            }
        }
    }
}

void nlds_slabs_add_step(nlds_slabs *slabs, const nlds_context *context, const nlds_motion *motion)
{
    const size_t pixels = slabs->width * slabs->height;
    float *planes = slabs->by_age->planes + slabs->by_age->step_count++ * PLANES * pixels;
    memcpy(planes, motion->earlier_grey, pixels * sizeof *planes);
    nlds_dense_loops_for(context)->tame_flow(motion->u, motion->v, pixels, FASTEST_FLOW,
                                             planes + pixels, planes + 2 * pixels);
    add_foreground(slabs, motion->grid);
}

static void want_square(nlds_cell_state *first, size_t columns, size_t side)
{
    for (size_t y = 0; y < side; y++, first += columns) {
        for (size_t x = 0; x < side; x++) {
            first[x] = first[x] == NLDS_CELL_FILLED ? NLDS_CELL_FILLED : NLDS_CELL_WANTED;
        }
    }
}

void nlds_slabs_want(nlds_slabs *slabs, size_t age, size_t scale, size_t cell, size_t side)
{
    want_square(slabs->by_age[age].states[scale] + cell, slabs->columns[scale], side);
}

static void fill_fine_cells(const nlds_slabs *self, nlds_slab *slab, const nlds_context *context,
                            float resting_speed, size_t row)
{
    const size_t columns = self->columns[0];
    nlds_cell_state *states = slab->states[0] + row * columns;
    for (size_t column = 0; column < columns; column++) {
        const size_t first = column;
        while (column < columns && states[column] == NLDS_CELL_WANTED) {
            states[column++] = NLDS_CELL_FILLED;
        }
        if (column > first) {
            const nlds_dense_strip strip = {
                .grey = slab->planes + (self->top + row * SIDE) * self->width + self->left +
                        first * SIDE,
                .stride = self->width,
                .plane_size = self->width * self->height,
                .step_count = slab->step_count,
                .cell_count = column - first,
                .resting_speed = resting_speed,
            };
            nlds_dense_loops_for(context)->average_cells(&strip,
                                                         slab->cells[0] + row * columns + first);
        }
    }
}

static size_t first_fine_cell(const nlds_slabs *self, size_t coarse_cell)
{
    const size_t row = coarse_cell / self->columns[1];
    return 2 * (row * self->columns[0] + coarse_cell % self->columns[1]);
}

static void fill_coarse_cell(const nlds_slabs *self, nlds_slab *slab, size_t cell)
{
    const nlds_dense_cell *upper = slab->cells[0] + first_fine_cell(self, cell);
    const nlds_dense_cell *lower = upper + self->columns[0];
    float *restrict means = slab->cells[1][cell].means;
    for (size_t sum = 0; sum < NLDS_DENSE_SUMS; sum++) {
        means[sum] = 0.25F * ((upper[0].means[sum] + upper[1].means[sum]) +
                              (lower[0].means[sum] + lower[1].means[sum]));
    }
    slab->states[1][cell] = NLDS_CELL_FILLED;
}

void nlds_slabs_sum(nlds_slabs *slabs, const nlds_context *context, float resting_speed)
{
    const size_t coarse_count = slabs->rows[1] * slabs->columns[1];
    for (nlds_slab *slab = slabs->by_age; slab < slabs->by_age + NLDS_KEPT_SLABS; slab++) {
        for (size_t cell = 0; cell < coarse_count; cell++) {
            if (slab->states[1][cell] == NLDS_CELL_WANTED) {
                want_square(slab->states[0] + first_fine_cell(slabs, cell), slabs->columns[0], 2);
            }
        }
        for (size_t row = 0; row < slabs->rows[0]; row++) {
            fill_fine_cells(slabs, slab, context, resting_speed, row);
        }
        for (size_t cell = 0; cell < coarse_count; cell++) {
            if (slab->states[1][cell] == NLDS_CELL_WANTED) {
                fill_coarse_cell(slabs, slab, cell);
            }
        }
    }
}

void nlds_slabs_turn(nlds_slabs *slabs)
{
    const nlds_slab spare = slabs->by_age[NLDS_KEPT_SLABS - 1];
    memmove(slabs->by_age + 1, slabs->by_age, (NLDS_KEPT_SLABS - 1) * sizeof spare);
    slabs->by_age[0] = spare;
    slabs->by_age->step_count = 0;
    for (size_t scale = 0; scale < NLDS_DENSE_SCALES; scale++) {
        const size_t count = slabs->rows[scale] * slabs->columns[scale];
        memset(spare.foreground[scale], 0, count * sizeof *spare.foreground[scale]);
        memset(spare.states[scale], 0, count * sizeof *spare.states[scale]);
    }
}
