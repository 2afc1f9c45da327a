#include "motion/blobs.h"

#include "core/memory.h"
#include "core/size.h"

#include <string.h>

nlds_status nlds_blobs_init(nlds_blobs *blobs, const nlds_cells *grid)
{
    *blobs = (nlds_blobs){0};
    /* No two blobs have cells in the same square of four. */
    NLDS_TRY(
        NLDS_NEW(blobs->blobs, nlds_divide_up(grid->columns, 2) * nlds_divide_up(grid->rows, 2)));
    NLDS_TRY(NLDS_NEW(blobs->cells, grid->columns * grid->rows));
    return NLDS_NEW(blobs->is_taken, grid->columns * grid->rows);
}

void nlds_blobs_release(nlds_blobs *blobs)
{
    nlds_free(blobs->blobs);
    nlds_free(blobs->cells);
    nlds_free(blobs->is_taken);
}

nlds_patch nlds_patch_of_cell(const nlds_cells *grid, size_t index)
{
    const size_t row = index / grid->columns;
    const float x = (float)(index % grid->columns);
    const float y = (float)row;
    const nlds_shift motion = grid->cells[index].motion;
    return (nlds_patch){
        {x, y, x + 1, y + 1}, 1, {motion.x / NLDS_CELL_SIDE, motion.y / NLDS_CELL_SIDE}};
}

void nlds_patch_add(nlds_patch *patch, const nlds_patch *more)
{
    patch->box = nlds_box_union(patch->box, more->box);
    patch->cell_count += more->cell_count;
    patch->motion_sum.x += more->motion_sum.x;
    patch->motion_sum.y += more->motion_sum.y;
}

nlds_shift nlds_patch_get_motion(const nlds_patch *patch)
{
    const float count = (float)patch->cell_count;
    return (nlds_shift){patch->motion_sum.x / count, patch->motion_sum.y / count};
}

size_t nlds_flood_fill(size_t columns, size_t rows, size_t reach, size_t seed, bool *is_taken,
                       uint32_t *queue)
{
    size_t queued = 1;
    queue[0] = (uint32_t)seed;
    is_taken[seed] = true;
    for (size_t done = 0; done < queued; done++) {
        const size_t row = queue[done] / columns;
        const size_t column = queue[done] % columns;
        const size_t first = column - nlds_min(column, reach);
        const size_t end = nlds_min(column + reach + 1, columns);
        for (size_t y = row - nlds_min(row, reach); y < nlds_min(row + reach + 1, rows); y++) {
            for (size_t at = y * columns + first; at < y * columns + end; at++) {
                if (!is_taken[at]) {
                    is_taken[at] = true;
                    queue[queued++] = (uint32_t)at;
                }
            }
        }
    }
    return queued;
}

static nlds_blob fill(const nlds_cells *grid, size_t seed, bool *is_taken, uint32_t *cells)
{
    nlds_blob blob = {NLDS_EMPTY_PATCH, cells};
    const size_t count = nlds_flood_fill(grid->columns, grid->rows, 1, seed, is_taken, cells);
    for (size_t i = 0; i < count; i++) {
        const nlds_patch cell = nlds_patch_of_cell(grid, cells[i]);
        nlds_patch_add(&blob.patch, &cell);
    }
    return blob;
}

void nlds_blobs_find(nlds_blobs *blobs, const nlds_cells *grid)
{
    const size_t count = grid->columns * grid->rows;
    for (size_t i = 0; i < count; i++) {
        blobs->is_taken[i] = grid->cells[i].weight == 0;
    }
    blobs->count = 0;
    uint32_t *unused = blobs->cells;
    for (size_t row = 0, i = 0; row < grid->rows; row++) {
        for (size_t column = 0; column < grid->columns; column++, i++) {
            if (!blobs->is_taken[i]) {
                blobs->blobs[blobs->count] = fill(grid, i, blobs->is_taken, unused);
                unused += blobs->blobs[blobs->count++].patch.cell_count;
            }
        }
    }
}

nlds_box nlds_cells_to_pixels(const nlds_cells *grid, nlds_box cells, size_t width, size_t height)
{
    const float across = (float)width / (float)grid->width;
    const float down = (float)height / (float)grid->height;
    return (nlds_box){((float)grid->left + NLDS_CELL_SIDE * cells.left) * across,
                      ((float)grid->top + NLDS_CELL_SIDE * cells.top) * down,
                      ((float)grid->left + NLDS_CELL_SIDE * cells.right) * across,
                      ((float)grid->top + NLDS_CELL_SIDE * cells.bottom) * down};
}

void nlds_draw_cells(const nlds_cells *grid, size_t width, size_t height, unsigned char *pixels)
{
    for (size_t i = 0; i < grid->rows * grid->columns; i++) {
        if (grid->cells[i].weight > 0) {
            const nlds_box box =
                nlds_cells_to_pixels(grid, nlds_patch_of_cell(grid, i).box, width, height);
            for (size_t y = (size_t)box.top; y < (size_t)box.bottom; y++) {
                memset(pixels + y * width + (size_t)box.left, UINT8_MAX,
                       (size_t)box.right - (size_t)box.left);
            }
        }
    }
}

bool nlds_foreground_is_at_border(const nlds_cells *grid, float strip)
{
    nlds_box all = NLDS_EMPTY_BOX;
    for (size_t i = 0; i < grid->rows * grid->columns; i++) {
        if (grid->cells[i].weight > 0) {
            all = nlds_box_union(all, nlds_patch_of_cell(grid, i).box);
        }
    }
    return (all.left == 0) != (all.right == (float)grid->columns) &&
           nlds_box_width(all) <= strip * (float)grid->rows;
}
