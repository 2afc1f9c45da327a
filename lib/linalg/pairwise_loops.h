/* The hot loop under nlds_pairwise(). */
#ifndef NLDS_LINALG_PAIRWISE_LOOPS_H
#define NLDS_LINALG_PAIRWISE_LOOPS_H

#include "core/dispatch.h"
#include "linalg/pairwise.h"

#include <stdbool.h>

/* A panel holds rows of b transposed, so that vector lanes run across pairs. */
enum {
    NLDS_PANEL_DEPTH = 64,                       /* the most entries of each row at a time */
    NLDS_PANEL_GROUP = 2 * NLDS_MAX_DOUBLE_LANES /* the rows are padded to a multiple of this */
};

/* A block of the result, with the rows that make it. */
typedef struct nlds_pair_tile {
    nlds_pair_measure measure;
    size_t dimension;
    const double *a;
    size_t a_count;
    const double *b;
    size_t b_count;
    bool lower_only; /* a is b, and what lies above the diagonal is left unspecified */
    double *out;
    size_t out_stride;
    double *panel; /* aligned scratch */
} nlds_pair_tile;

struct nlds_pairwise_loops {
    /* False if a result is not finite. */
    bool (*fill)(const nlds_pair_tile *tile);
    /* out[j * stride + i] = in[i * stride + j], where j < i if `lower_only`. */
    void (*mirror)(const double *in, size_t rows, size_t columns, size_t stride, bool lower_only,
                   double *out);
};
NLDS_DECLARE_LOOPS(nlds_pairwise_loops);

#endif
