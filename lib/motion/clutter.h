/* Telling things that move from things that only change: rain, burnt-in clocks, blinking lights.
 *
 * A blob of the foreground earns credit in each step in which its flow carries the earlier frame
 * onto the later and agrees with the step before, and loses some otherwise. It hands its credit on
 * to the blobs that follow in its place, and counts only while it has enough. One that darts to and
 * fro never agrees, and earns instead by being where its flow has carried it. */
#ifndef NLDS_MOTION_CLUTTER_H
#define NLDS_MOTION_CLUTTER_H

#include "motion/blobs.h"
#include "motion/camera.h"

typedef struct nlds_cell_history {
    float credit;
    nlds_shift own_flow;
    bool is_reached; /* by flow that surely explained a blob */
} nlds_cell_history;

typedef struct nlds_clutter {
    nlds_blobs blobs;
    nlds_cell_history *past;
    nlds_cell_history *present;
    bool has_present; /* a step without foreground, such as a repeated frame, has none */
} nlds_clutter;

/* Two frames and the flow between them, with the camera's motion in all. */
typedef struct nlds_frame_pair {
    const float *before;
    const float *after;
    const float *u;
    const float *v;
} nlds_frame_pair;

/* Fills a zeroed struct. After a failure too, it is to be released. */
nlds_status nlds_clutter_init(nlds_clutter *clutter, const nlds_cells *grid);
void nlds_clutter_release(nlds_clutter *clutter);

/* Clears the clutter from the grid's foreground, and counts the moving cells that are left. */
size_t nlds_clutter_remove(nlds_clutter *clutter, nlds_cells *grid, const nlds_frame_pair *frames,
                           const nlds_camera *camera, const double *options);

/* Makes the step last looked at part of the past. */
void nlds_clutter_advance(nlds_clutter *clutter);

#endif
