/* A quicker network simplex for problems of up to 128 words in all, on 64-bit integers.
 *
 * It rounds costs and masses, bounds what that can change, and declines a problem where the bound
 * is not negligible. The general solver in simplex.h takes what this one declines. */
#ifndef NLDS_EMD_SMALL_H
#define NLDS_EMD_SMALL_H

#include "emd/problem.h"

enum {
    /* The lowest bits of a number carry an index, so that a minimum also says where it was. */
    NLDS_SMALL_INDEX_BITS = 7,
    NLDS_SMALL_MAX_NODES = 1 << NLDS_SMALL_INDEX_BITS,
    NLDS_SMALL_PADDED_NODES = NLDS_SMALL_MAX_NODES + 2 * NLDS_MAX_DOUBLE_LANES,
    NLDS_SMALL_MAX_COSTS = NLDS_SMALL_PADDED_NODES * NLDS_SMALL_PADDED_NODES / 4,
    NLDS_SMALL_COST_BITS = 47,
    NLDS_SMALL_MASS_BITS = 54
};

/* Added to every key and flow. */
#define NLDS_SMALL_BIAS (INT64_C(5) << 59)

/* Nodes are the columns, padded to the stride, and then the rows. The tree's arcs sit in numbered
 * slots, and each node knows its path from the root as a set of slots. */
typedef struct nlds_small {
    int64_t keys[NLDS_SMALL_MAX_COSTS]; /* rounded costs, with the row as their index */
    int64_t masses[NLDS_SMALL_PADDED_NODES];
    int64_t potentials[NLDS_SMALL_PADDED_NODES]; /* a column's has the column as its index */
    int64_t column_least[NLDS_SMALL_PADDED_NODES];
    uint64_t paths[2][NLDS_SMALL_PADDED_NODES];
    int64_t flows[NLDS_SMALL_MAX_NODES]; /* with the slot as their index */
    uint8_t arc_row_nodes[NLDS_SMALL_MAX_NODES];
    uint8_t arc_columns[NLDS_SMALL_MAX_NODES];
    uint8_t row_order[NLDS_SMALL_MAX_NODES]; /* of the greedy start */
    uint64_t row_is_child[2];                /* a set of slots */
    size_t row_count;
    size_t column_count;
    size_t stride;
} nlds_small;

/* Every level finds the same trees. */
struct nlds_small_start_loops {
    /* Given the shape and balanced masses, rounds the costs to whole multiples of 1 / scale and
     * builds a feasible tree. */
    void (*start)(nlds_small *small, const double *costs, double scale);
};

struct nlds_small_loops {
    /* Pivots to the optimum. False if it gave up. */
    bool (*optimise)(nlds_small *small);
};

NLDS_DECLARE_LOOPS(nlds_small_start_loops);
NLDS_DECLARE_LOOPS(nlds_small_loops);

/* Both sides have at least one word. `distance` means nothing unless `is_solved` comes out true. */
nlds_status nlds_small_solve(nlds_problem *problem, double *distance, bool *is_solved);

#endif
