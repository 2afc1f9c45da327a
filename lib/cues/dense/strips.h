/* The dense and edge cues' loops over every pixel. */
#ifndef NLDS_CUES_DENSE_STRIPS_H
#define NLDS_CUES_DENSE_STRIPS_H

#include "core/dispatch.h"

/* What is summed over a dense cell. Directions run clockwise from rightwards. */
enum {
    NLDS_DENSE_CELL_SIDE = 8,
    NLDS_DIRECTIONS = 8,
    /* Ix, Iy, |Ixx|, |Iyy|, u, v, ux, uy, vx and vy. */
    NLDS_DENSE_FEATURES = 10,
    NLDS_DENSE_PRODUCTS = NLDS_DENSE_FEATURES * (NLDS_DENSE_FEATURES + 1) / 2,
    NLDS_DENSE_PLANES = 3,
    /* Features are summed on every so many rows. */
    NLDS_FEATURE_ROW_STEP = 4,

    NLDS_DENSE_HOG = 0,                                    /* the gradient's directions */
    NLDS_DENSE_HOF = NLDS_DENSE_HOG + NLDS_DIRECTIONS,     /* the flow's, then rest */
    NLDS_DENSE_MBH = NLDS_DENSE_HOF + NLDS_DIRECTIONS + 1, /* those of u's gradient, then of v's */
    NLDS_DENSE_FIRST_MOMENTS = NLDS_DENSE_MBH + 2 * NLDS_DIRECTIONS,
    NLDS_DENSE_SECOND_MOMENTS = NLDS_DENSE_FIRST_MOMENTS + NLDS_DENSE_FEATURES,
    NLDS_DENSE_SUMS = NLDS_DENSE_SECOND_MOMENTS + NLDS_DENSE_PRODUCTS
};

/* Means over the pixels and steps of a cell. */
typedef struct nlds_dense_cell {
    float means[NLDS_DENSE_SUMS];
} nlds_dense_cell;

/* Cells side by side, with one more pixel all round to be read. Each step has three planes, one
 * after the other: grey, u and v. Step s sums its features from row s % NLDS_FEATURE_ROW_STEP. */
typedef struct nlds_dense_strip {
    const float *grey; /* the first step's first pixel */
    size_t stride;
    size_t plane_size;
    size_t step_count;
    size_t cell_count;
    float resting_speed; /* slower flow counts as rest, with this length */
} nlds_dense_strip;

/* The pixels of one row of the motion's grid in two frames, with one more pixel all round to be
 * read. */
typedef struct nlds_edge_strip {
    const float *before;
    const float *after;
    size_t stride;
    size_t length; /* in pixels */
    float faint_gradient;
    float greatest_speed;
} nlds_edge_strip;

struct nlds_dense_loops {
    /* Copies flow, with 0 for unknown vectors and no part beyond `fastest`. */
    void (*tame_flow)(const float *u, const float *v, size_t count, float fastest, float *tame_u,
                      float *tame_v);

    void (*average_cells)(const nlds_dense_strip *strip, nlds_dense_cell *cells);

    /* Adds to a row of `length` sums for each direction. */
    void (*add_normal_flow)(const nlds_edge_strip *strip, float *sums);
};

NLDS_DECLARE_LOOPS(nlds_dense_loops);

#endif
