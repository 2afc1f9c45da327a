/* Solving a problem: by the small solver if it accepts, and else by the general one. */
#ifndef NLDS_EMD_OPTIMUM_H
#define NLDS_EMD_OPTIMUM_H

#include "emd/problem.h"

/* The distance of a posed problem. A `flow` that is not NULL is zeroed, rows x columns, and gets
 * the mass that moves between words. */
nlds_status nlds_find_optimum(nlds_problem *problem, double *distance, double *flow);

#endif
