/* Telling a panning camera from a scene that moves all over. */
#ifndef NLDS_MOTION_PAN_H
#define NLDS_MOTION_PAN_H

#include "motion/cells.h"

#include <stdbool.h>

/* The flow that most textured cells share rigidly, or 0 if there is none. Water and crowds have
 * none. The cells' flow and change have been measured. */
nlds_shift nlds_find_pan(nlds_cells *grid, const double *options);

static inline bool nlds_is_panning(nlds_shift pan)
{
    return pan.x != 0 || pan.y != 0;
}

#endif
