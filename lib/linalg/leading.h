/* The largest eigenvalues of a symmetric matrix, and their eigenvectors. Tasks may use these, and
 * the bits do not depend on the thread count. Repeated eigenvalues are found as often as they
 * occur, with orthogonal vectors. */
#ifndef NLDS_LINALG_LEADING_H
#define NLDS_LINALG_LEADING_H

#include "linalg/tridiagonal.h"

/* By block Lanczos iteration where the matrix is large beside `count` and not yet reduced, and
 * directly otherwise. */
nlds_status nlds_leading_eigen(nlds_context *context, const nlds_leading_problem *problem,
                               nlds_reduction *reduction);

#endif
