/* The connected components of the foreground. Places and motion are in cells. */
#ifndef NLDS_MOTION_BLOBS_H
#define NLDS_MOTION_BLOBS_H

#include "motion/box.h"

#include <stdint.h>

/* What some moving cells add up to. */
typedef struct nlds_patch {
    nlds_box box;
    size_t cell_count;
    nlds_shift motion_sum;
} nlds_patch;

#define NLDS_EMPTY_PATCH ((nlds_patch){.box = NLDS_EMPTY_BOX})

typedef struct nlds_blob {
    nlds_patch patch;
    const uint32_t *cells; /* their indices in the grid */
} nlds_blob;

typedef struct nlds_blobs {
    size_t count;
    nlds_blob *blobs;
    uint32_t *cells;
    bool *is_taken; /* for each cell of the grid */
} nlds_blobs;

/* After a failure too, the blobs are to be released. */
nlds_status nlds_blobs_init(nlds_blobs *blobs, const nlds_cells *grid);
void nlds_blobs_release(nlds_blobs *blobs);

/* Takes the seed and all untaken places of a grid that it leads to, in leaps of up to `reach` along
 * each axis. Lists them in `queue`, and tells how many they are. */
size_t nlds_flood_fill(size_t columns, size_t rows, size_t reach, size_t seed, bool *is_taken,
                       uint32_t *queue);

/* Cells that share a side or a corner belong together. */
void nlds_blobs_find(nlds_blobs *blobs, const nlds_cells *grid);

nlds_patch nlds_patch_of_cell(const nlds_cells *grid, size_t index);
void nlds_patch_add(nlds_patch *patch, const nlds_patch *more);

/* The mean over a patch that has cells. */
nlds_shift nlds_patch_get_motion(const nlds_patch *patch);

/* A box of cells, in frames of `width` x `height` that the grid's own were resampled from. */
nlds_box nlds_cells_to_pixels(const nlds_cells *grid, nlds_box cells, size_t width, size_t height);

/* Sets the pixels of moving cells to 255, in packed rows of such a frame. Leaves the others. */
void nlds_draw_cells(const nlds_cells *grid, size_t width, size_t height, unsigned char *pixels);

/* Whether all moving cells lie in a strip along the left or right edge, and reach it. Its width
 * is in frame heights. */
bool nlds_foreground_is_at_border(const nlds_cells *grid, float strip);

#endif
