/* Taking an affine motion out of packed float planes: out of a frame, and out of its flow. */
#ifndef NLDS_MOTION_WARP_H
#define NLDS_MOTION_WARP_H

#include "core/dispatch.h"

/* Each of dx and dy is [0] + [1] x + [2] y. */
typedef struct nlds_affine {
    float dx[3];
    float dy[3];
} nlds_affine;

enum {
    /* So many pixels of a row are warped from the same four neighbours of each. */
    NLDS_WARP_RUN = 16
};

struct nlds_warp_loops {
    /* Takes first + slope x from each pixel x of a row. */
    void (*subtract_ramp)(float *row, size_t width, float first, float slope);

    /* target(x, y) = source(x + dx, y + dy), interpolated; edges repeat. The field changes by far
     * less than a pixel over NLDS_WARP_RUN pixels, and moves none beyond the frame's size. */
    void (*warp)(const float *source, size_t width, size_t height, const nlds_affine *field,
                 float *target, size_t target_stride);
};

NLDS_DECLARE_LOOPS(nlds_warp_loops);

#endif
