/* One frame's layout: what moves which way, on a coarse grid centred on the motion and scaled to
 * its extent. It depends on neither the actor's place nor size. */
#ifndef NLDS_CUES_MEAN_LAYOUT_H
#define NLDS_CUES_MEAN_LAYOUT_H

#include "motion/cells.h"

enum {
    NLDS_LAYOUT_ROWS = 4,
    NLDS_LAYOUT_COLUMNS = 3,
    /* 8 directions of flow, 8 of flow relative to the whole, and 4 orientations of edges. */
    NLDS_LAYOUT_CHANNELS = 20,
    NLDS_LAYOUT_SIZE = NLDS_LAYOUT_ROWS * NLDS_LAYOUT_COLUMNS * NLDS_LAYOUT_CHANNELS
};

typedef struct nlds_layout_settings {
    /* The outer rows lie this many vertical deviations of the motion from its centre, and the outer
     * columns this many of its whole deviation. */
    float row_reach;
    float column_reach;
    /* Each group of channels is divided by its sum plus this much for each unit of weight. That
     * keeps noise from being blown up, and lets slow motion differ from fast. */
    float flow_floor;
    float relative_floor;
    float edge_floor;
} nlds_layout_settings;

/* Writes rows x columns x channels numbers from 0 to 1; all 0 if no cell moves. */
void nlds_layout_compute(const nlds_cells *grid, const nlds_layout_settings *settings,
                         float *layout);

/* Where the mirror image of a layout has the number that stands at `index`. */
size_t nlds_layout_mirrored_index(size_t index);

#endif
