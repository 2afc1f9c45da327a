/* Deciding which cells move.
 *
 * Flow is noisy where nothing moves, and there is far more of that than of the action. So a cell
 * counts only if the frames bear its flow out. */
#ifndef NLDS_MOTION_FOREGROUND_H
#define NLDS_MOTION_FOREGROUND_H

#include "motion/camera.h"

/* Sets each cell's motion and weight, and counts those that move; a stray few count as none. The
 * cells have been measured on these frames, and `after` has the camera's motion taken out. */
size_t nlds_find_foreground(nlds_cells *grid, const double *options, const float *before,
                            const float *after, const nlds_camera *camera);

#endif
