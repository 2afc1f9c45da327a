/* How much two frames differ where nothing moves. */
#ifndef NLDS_MOTION_NOISE_H
#define NLDS_MOTION_NOISE_H

#include "motion/camera.h"

/* Deviations of what is left of the frames' difference when it is taken along the flow. */
typedef struct nlds_noise {
    /* From the finest detail alone, on the caller's own pixels: a sensor's noise, never water. */
    float fine;
    /* From all detail: also noise that a codec has smeared, but also what the flow has missed. */
    float whole;
} nlds_noise;

/* The cells' flow has been measured, and `after` has the camera's motion taken out. */
nlds_noise nlds_estimate_noise(nlds_cells *grid, const float *before, const float *after,
                               const nlds_camera *camera);

#endif
