/* The network simplex for a problem of any size and any scales. It always ends at the optimum. */
#ifndef NLDS_EMD_SIMPLEX_H
#define NLDS_EMD_SIMPLEX_H

#include "emd/problem.h"

/* The caller points at the arrays it wants filled. Only words of the problem are written. */
typedef struct nlds_solution {
    double distance;
    double *flow;
    double *row_duals; /* both or neither, for a problem posed whole */
    double *column_duals;
} nlds_solution;

/* Both sides have at least one word. */
nlds_status nlds_simplex_solve(nlds_problem *problem, nlds_solution *solution);

#endif
