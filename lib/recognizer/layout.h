/* One frame's layout: what moves which way, on a coarse grid centred on the motion and scaled to
 * its extent. It depends on neither the actor's place nor size. */
#ifndef NLDS_RECOGNIZER_LAYOUT_H
#define NLDS_RECOGNIZER_LAYOUT_H

#include "recognizer/cells.h"

enum {
    NLDS_LAYOUT_ROWS = 4,
    NLDS_LAYOUT_COLUMNS = 3,
    /* 8 directions of flow, 8 of flow relative to the whole, and 4 orientations of edges. */
    NLDS_LAYOUT_CHANNELS = 20,
    NLDS_LAYOUT_SIZE = NLDS_LAYOUT_ROWS * NLDS_LAYOUT_COLUMNS * NLDS_LAYOUT_CHANNELS
};

/* Writes rows x columns x channels numbers from 0 to 1; all 0 if no cell moves. */
void nlds_layout_compute(const nlds_cells *grid, float *layout);

/* Where the mirror image of a layout has the number that stands at `index`. */
size_t nlds_layout_mirrored_index(size_t index);

#endif
