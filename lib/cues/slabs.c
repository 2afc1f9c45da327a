#include "cues/slabs.h"

#include "core/memory.h"
#include "core/size.h"

#include <string.h>

enum {
    SIDE = NLDS_DENSE_CELL_SIDE,
    /* In pixels a frame. Faster flow is a fault, and would swamp the sums. */
    FASTEST_FLOW = 64
};

static nlds_status init_slab(nlds_slab *slab, size_t columns, size_t rows)
{
    for (size_t scale = 0; scale < NLDS_DENSE_SCALES; scale++) {
        slab->columns[scale] = columns >> scale;
        slab->rows[scale] = rows >> scale;
        NLDS_TRY(NLDS_NEW(slab->cells[scale], slab->columns[scale] * slab->rows[scale]));
    }
    return NLDS_OK;
}

/* The grid is centred, and leaves a pixel on each side for the gradients. */
nlds_status nlds_slabs_init(nlds_slabs *slabs, size_t width, size_t height)
{
    const size_t columns = (nlds_max(width, 2) - 2) / SIDE;
    const size_t rows = columns > 0 ? (nlds_max(height, 2) - 2) / SIDE : 0;
    slabs->width = width;
    slabs->left = (width - columns * SIDE) / 2;
    slabs->top = (height - rows * SIDE) / 2;
    NLDS_TRY(NLDS_NEW(slabs->tame_flow[0], width * height));
    NLDS_TRY(NLDS_NEW(slabs->tame_flow[1], width * height));
    NLDS_TRY(NLDS_NEW_ZEROED(slabs->column_sums, rows * NLDS_DENSE_SUMS * columns * SIDE));
    NLDS_TRY(NLDS_NEW_ZEROED(slabs->foreground, rows * columns));
    NLDS_TRY(init_slab(&slabs->earlier, columns, rows));
    return init_slab(&slabs->later, columns, rows);
}

void nlds_slabs_release(nlds_slabs *slabs)
{
    nlds_free(slabs->tame_flow[0]);
    nlds_free(slabs->tame_flow[1]);
    nlds_free(slabs->column_sums);
    nlds_free(slabs->foreground);
    for (size_t scale = 0; scale < NLDS_DENSE_SCALES; scale++) {
        nlds_free(slabs->earlier.cells[scale]);
        nlds_free(slabs->later.cells[scale]);
    }
}

/* Each moving cell of the finer grid counts for the dense cell that holds its centre. */
static void add_foreground(nlds_slabs *self, const nlds_cells *grid)
{
    const float share = (float)(NLDS_CELL_SIDE * NLDS_CELL_SIDE) / (SIDE * SIDE);
    const nlds_cell *cell = grid->cells;
    for (size_t row = 0; row < grid->rows; row++) {
        const size_t y = grid->top + row * NLDS_CELL_SIDE + NLDS_CELL_SIDE / 2 - self->top;
        for (size_t column = 0; column < grid->columns; column++, cell++) {
            const size_t x = grid->left + column * NLDS_CELL_SIDE + NLDS_CELL_SIDE / 2 - self->left;
            if (cell->weight > 0 && y / SIDE < self->later.rows[0] &&
                x / SIDE < self->later.columns[0]) {
                self->foreground[y / SIDE * self->later.columns[0] + x / SIDE] += share;
            }
        }
    }
}

void nlds_slabs_add_step(nlds_slabs *slabs, const nlds_context *context, const nlds_motion *motion,
                         float resting_speed)
{
    const struct nlds_dense_loops *loops = nlds_dense_loops_for(context);
    const size_t count = slabs->later.columns[0] * SIDE;
    loops->tame_flow(motion->u, motion->v, slabs->width * motion->grid->height, FASTEST_FLOW,
                     slabs->tame_flow[0], slabs->tame_flow[1]);
    for (size_t row = 0; row < slabs->later.rows[0]; row++) {
        const size_t start = (slabs->top + row * SIDE) * slabs->width + slabs->left;
        const nlds_dense_strip strip = {
            .grey = motion->earlier_grey + start,
            .u = slabs->tame_flow[0] + start,
            .v = slabs->tame_flow[1] + start,
            .stride = slabs->width,
            .count = count,
            .first_feature_row = slabs->step_count % NLDS_FEATURE_ROW_STEP,
            .resting_speed = resting_speed,
        };
        loops->sum_strip(&strip, slabs->column_sums + row * NLDS_DENSE_SUMS * count);
    }
    add_foreground(slabs, motion->grid);
    slabs->step_count++;
}

static void fill_fine_cells(const nlds_slabs *self, nlds_slab *slab)
{
    _Static_assert(SIDE == 8, "a cell's columns are added by name");
    const size_t columns = slab->columns[0];
    const float per_step = 1 / (float)self->step_count;
    const float *sums = self->column_sums;
    for (size_t row = 0; row < slab->rows[0]; row++) {
        nlds_dense_cell *cells = slab->cells[0] + row * columns;
        for (size_t sum = 0; sum < NLDS_DENSE_SUMS; sum++) {
            const float share = per_step / (SIDE * SIDE) *
                                (sum < NLDS_DENSE_FIRST_MOMENTS ? 1.0F : NLDS_FEATURE_ROW_STEP);
            for (size_t column = 0; column < columns; column++, sums += SIDE) {
                cells[column].means[sum] = share * (((sums[0] + sums[7]) + (sums[1] + sums[6])) +
                                                    ((sums[2] + sums[5]) + (sums[3] + sums[4])));
            }
        }
        for (size_t column = 0; column < columns; column++) {
            cells[column].foreground = per_step * self->foreground[row * columns + column];
        }
    }
}

static void fill_coarse_cells(nlds_slab *slab)
{
    nlds_dense_cell *cell = slab->cells[1];
    for (size_t row = 0; row < slab->rows[1]; row++) {
        for (size_t column = 0; column < slab->columns[1]; column++, cell++) {
            const nlds_dense_cell *upper = slab->cells[0] + 2 * (row * slab->columns[0] + column);
            const nlds_dense_cell *lower = upper + slab->columns[0];
#define MEAN_OF(field)                                                                             \
    (0.25F * ((upper[0].field + upper[1].field) + (lower[0].field + lower[1].field)))
            for (size_t sum = 0; sum < NLDS_DENSE_SUMS; sum++) {
                cell->means[sum] = MEAN_OF(means[sum]);
            }
            cell->foreground = MEAN_OF(foreground);
#undef MEAN_OF
        }
    }
}

void nlds_slabs_turn(nlds_slabs *slabs)
{
    const nlds_slab spare = slabs->earlier;
    const size_t cells = spare.rows[0] * spare.columns[0];
    slabs->earlier = slabs->later;
    slabs->later = spare;
    fill_fine_cells(slabs, &slabs->later);
    fill_coarse_cells(&slabs->later);
    memset(slabs->column_sums, 0, cells * NLDS_DENSE_SUMS * SIDE * sizeof *slabs->column_sums);
    memset(slabs->foreground, 0, cells * sizeof *slabs->foreground);
    slabs->step_count = 0;
}
