#include "cues/slabs.h"

#include "core/memory.h"
#include "core/size.h"

#include <string.h>

enum {
    SIDE = NLDS_DENSE_CELL_SIDE,
    PLANES = 3,
    /* So many cells are summed at once, which keeps their sums in the nearest cache. */
    RUN = 6,
    /* In pixels a frame. Faster flow is a fault, and would swamp the sums. */
    FASTEST_FLOW = 64
};

static nlds_status init_slab(const nlds_slabs *self, nlds_slab *slab, size_t most_steps)
{
    for (size_t scale = 0; scale < NLDS_DENSE_SCALES; scale++) {
        const size_t count = self->columns[scale] * self->rows[scale];
        NLDS_TRY(NLDS_NEW_ZEROED(slab->foreground[scale], count));
        NLDS_TRY(NLDS_NEW(slab->cells[scale], count));
    }
    NLDS_TRY(NLDS_NEW_ZEROED(slab->summed, self->rows[0]));
    return NLDS_NEW(slab->planes, most_steps * PLANES * self->width * self->height);
}

static void release_slab(nlds_slab *slab)
{
    for (size_t scale = 0; scale < NLDS_DENSE_SCALES; scale++) {
        nlds_free(slab->foreground[scale]);
        nlds_free(slab->cells[scale]);
    }
    nlds_free(slab->summed);
    nlds_free(slab->planes);
}

/* The grid is centred, and leaves a pixel on each side for the gradients. */
nlds_status nlds_slabs_init(nlds_slabs *slabs, size_t width, size_t height, size_t most_steps)
{
    const size_t columns = (nlds_max(width, 2) - 2) / SIDE;
    const size_t rows = columns > 0 ? (nlds_max(height, 2) - 2) / SIDE : 0;
    slabs->width = width;
    slabs->height = height;
    slabs->left = (width - columns * SIDE) / 2;
    slabs->top = (height - rows * SIDE) / 2;
    for (size_t scale = 0; scale < NLDS_DENSE_SCALES; scale++) {
        slabs->columns[scale] = columns >> scale;
        slabs->rows[scale] = rows >> scale;
    }
    NLDS_TRY(NLDS_NEW_ZEROED(slabs->wanted, rows));
    NLDS_TRY(NLDS_NEW(slabs->column_sums, (size_t)NLDS_DENSE_SUMS * RUN * SIDE));
    for (size_t age = 0; age < NLDS_KEPT_SLABS; age++) {
        NLDS_TRY(init_slab(slabs, &slabs->by_age[age], most_steps));
    }
    return NLDS_OK;
}

void nlds_slabs_release(nlds_slabs *slabs)
{
    nlds_free(slabs->wanted);
    nlds_free(slabs->column_sums);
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

static nlds_cell_span join(nlds_cell_span a, nlds_cell_span b)
{
    return a.end == 0 ? b : (nlds_cell_span){nlds_min(a.first, b.first), nlds_max(a.end, b.end)};
}

void nlds_slabs_want(nlds_slabs *slabs, size_t scale, size_t cell, size_t side)
{
    const size_t row = cell / slabs->columns[scale];
    const size_t column = cell % slabs->columns[scale];
    for (size_t y = row << scale; y < (row + side) << scale; y++) {
        slabs->wanted[y] =
            join(slabs->wanted[y], (nlds_cell_span){column << scale, (column + side) << scale});
    }
}

/* Fills `count` fine cells of a row, at most RUN. */
static void sum_run(const nlds_slabs *self, const nlds_slab *slab, const nlds_context *context,
                    float resting_speed, size_t row, size_t first, size_t count)
{
    _Static_assert(SIDE == 8, "a cell's columns are added by name");
    const size_t pixels = self->width * self->height;
    const float *grey =
        slab->planes + (self->top + row * SIDE) * self->width + self->left + first * SIDE;
    float *sums = self->column_sums;
    memset(sums, 0, NLDS_DENSE_SUMS * count * SIDE * sizeof *sums);
    for (size_t step = 0; step < slab->step_count; step++, grey += PLANES * pixels) {
        const nlds_dense_strip strip = {
            .grey = grey,
            .u = grey + pixels,
            .v = grey + 2 * pixels,
            .stride = self->width,
            .count = count * SIDE,
            .first_feature_row = step % NLDS_FEATURE_ROW_STEP,
            .resting_speed = resting_speed,
        };
        nlds_dense_loops_for(context)->sum_strip(&strip, sums);
    }
    nlds_dense_cell *cells = slab->cells[0] + row * self->columns[0] + first;
    const float per_pixel = 1 / (float)(slab->step_count * SIDE * SIDE);
    for (size_t sum = 0; sum < NLDS_DENSE_SUMS; sum++) {
        const float share =
            per_pixel * (sum < NLDS_DENSE_FIRST_MOMENTS ? 1.0F : NLDS_FEATURE_ROW_STEP);
        for (size_t column = 0; column < count; column++, sums += SIDE) {
            cells[column].means[sum] = share * (((sums[0] + sums[4]) + (sums[1] + sums[5])) +
                                                ((sums[2] + sums[6]) + (sums[3] + sums[7])));
        }
    }
}

static void sum_fine_cells(const nlds_slabs *self, nlds_slab *slab, const nlds_context *context,
                           float resting_speed, size_t row)
{
    const nlds_cell_span had = slab->summed[row];
    const nlds_cell_span all = slab->summed[row] = join(had, self->wanted[row]);
    const nlds_cell_span missing[] = {{all.first, had.end > 0 ? had.first : all.end},
                                      {had.end > 0 ? had.end : all.end, all.end}};
    for (const nlds_cell_span *span = missing; span < missing + 2; span++) {
        for (size_t first = span->first; first < span->end; first += RUN) {
            sum_run(self, slab, context, resting_speed, row, first,
                    nlds_min(RUN, span->end - first));
        }
    }
}

/* Fills those whose four fine cells have been asked for. */
static void sum_coarse_cells(const nlds_slabs *self, nlds_slab *slab, size_t row)
{
    const nlds_cell_span *wanted = self->wanted + 2 * row;
    const size_t end = nlds_min(wanted[0].end, wanted[1].end) / 2;
    for (size_t column = nlds_divide_up(nlds_max(wanted[0].first, wanted[1].first), 2);
         column < end; column++) {
        const nlds_dense_cell *upper = slab->cells[0] + 2 * (row * self->columns[0] + column);
        const nlds_dense_cell *lower = upper + self->columns[0];
        float *restrict means = slab->cells[1][row * self->columns[1] + column].means;
        for (size_t sum = 0; sum < NLDS_DENSE_SUMS; sum++) {
            means[sum] = 0.25F * ((upper[0].means[sum] + upper[1].means[sum]) +
                                  (lower[0].means[sum] + lower[1].means[sum]));
        }
    }
}

void nlds_slabs_sum(nlds_slabs *slabs, const nlds_context *context, float resting_speed)
{
    for (nlds_slab *slab = slabs->by_age; slab < slabs->by_age + NLDS_KEPT_SLABS; slab++) {
        for (size_t row = 0; slab->step_count > 0 && row < slabs->rows[0]; row++) {
            if (slabs->wanted[row].end > 0) {
                sum_fine_cells(slabs, slab, context, resting_speed, row);
            }
            if (row % 2 == 1) {
                sum_coarse_cells(slabs, slab, row / 2);
            }
        }
    }
    memset(slabs->wanted, 0, slabs->rows[0] * sizeof *slabs->wanted);
}

void nlds_slabs_turn(nlds_slabs *slabs)
{
    const nlds_slab spare = slabs->by_age[NLDS_KEPT_SLABS - 1];
    memmove(slabs->by_age + 1, slabs->by_age, (NLDS_KEPT_SLABS - 1) * sizeof spare);
    slabs->by_age[0] = spare;
    slabs->by_age->step_count = 0;
    memset(spare.summed, 0, slabs->rows[0] * sizeof *spare.summed);
    for (size_t scale = 0; scale < NLDS_DENSE_SCALES; scale++) {
        memset(spare.foreground[scale], 0,
               slabs->rows[scale] * slabs->columns[scale] * sizeof *spare.foreground[scale]);
    }
}
