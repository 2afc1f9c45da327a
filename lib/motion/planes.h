/* Loops over every pixel of packed float planes. */
#ifndef NLDS_MOTION_PLANES_H
#define NLDS_MOTION_PLANES_H

#include "core/dispatch.h"

/* Motion is judged in square cells of this many pixels a side. */
enum {
    NLDS_CELL_SIDE = 4
};

/* What is summed over a cell. x and y are gradients of the two frames' mean; t is their change. */
enum {
    NLDS_SUM_XX,
    NLDS_SUM_XY,
    NLDS_SUM_YY,
    NLDS_SUM_XT,
    NLDS_SUM_YT,
    NLDS_SUM_TT,
    NLDS_SUM_GREY,
    NLDS_SUM_GREY_SQUARED,
    NLDS_CHANGE_SUMS
};

enum {
    NLDS_SUM_U,
    NLDS_SUM_V,
    NLDS_SUM_KNOWN,
    NLDS_FLOW_SUMS
};

/* Each of dx and dy is [0] + [1] x + [2] y. */
typedef struct nlds_affine {
    float dx[3];
    float dy[3];
} nlds_affine;

enum {
    /* So many pixels of a row are warped from the same four neighbours of each. */
    NLDS_WARP_RUN = 16
};

/* The first two sum a strip, NLDS_CELL_SIDE rows of `count` pixels, down its columns: sum s of
 * column x goes to sums[s * count + x]. Rows are `stride` floats apart. */
struct nlds_plane_loops {
    /* Reads one pixel beyond the strip on each side. */
    void (*sum_change)(const float *before, const float *after, size_t stride, size_t count,
                       float *sums);
    void (*sum_flow)(const float *u, const float *v, size_t stride, size_t count, float *sums);

    /* target(x, y) = source(x + dx, y + dy), interpolated; edges repeat. The field changes by far
     * less than a pixel over NLDS_WARP_RUN pixels, and moves none beyond the frame's size. */
    void (*warp)(const float *source, size_t width, size_t height, const nlds_affine *field,
                 float *target);
};

NLDS_DECLARE_LOOPS(nlds_plane_loops);

#endif
