/* A feasible flow for a problem: making the first one, and reading the work and flow of any.
 *
 * Every row supplies one more unit of the guard bits, and the last column takes them all (Orden's
 * perturbation). Then no arc of a feasible tree is ever empty, so every pivot lowers the work. */
#ifndef NLDS_EMD_BASIS_H
#define NLDS_EMD_BASIS_H

#include "emd/problem.h"
#include "emd/tree.h"

typedef struct nlds_basis {
    nlds_tree tree;
    nlds_wide_format mass_format;
    int guard_bits;
    nlds_limb lighter_total[NLDS_WIDE_MAX_LIMBS];
    nlds_limb heavier_total[NLDS_WIDE_MAX_LIMBS];
    double least_cost; /* of those above 0 */
    double largest_cost;
} nlds_basis;

/* Sets the problem's dummy and builds a greedy flow. The basis starts zeroed; after a failure,
 * too, its tree needs nlds_tree_release(). */
nlds_status nlds_basis_start(nlds_basis *basis, nlds_problem *problem);

/* The work divided by `mass`, which is one of the two totals. */
double nlds_basis_work_over(const nlds_basis *basis, const nlds_limb *mass);

/* Writes the flows between words into a zeroed table of the ground distance's shape. */
void nlds_basis_write_flow(const nlds_basis *basis, const nlds_problem *problem, double *flow);

#endif
