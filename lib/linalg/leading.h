/* The largest eigenvalues of a symmetric matrix, and their eigenvectors. Tasks may use these, and
 * the bits do not depend on the thread count. Repeated eigenvalues are found as often as they
 * occur, with orthogonal vectors. */
#ifndef NLDS_LINALG_LEADING_H
#define NLDS_LINALG_LEADING_H

#include "linalg/panel.h"

#define NLDS_LEADING_STAGE "finding eigenvectors"

typedef struct nlds_leading_problem {
    const double *matrix; /* both triangles, scaled so that 1e-40 is nothing and 1e40 is not met */
    size_t size, stride;
    size_t count;     /* from 1 to size */
    double tolerance; /* a residual this small is as good as 0 */

    /* count + 1 numbers, largest first. The last, which tells whether `count` parts a tie, is
     * accurate if it is near the one before and may be too low otherwise; past `size` it is 0. */
    double *values;
    double *vectors; /* a panel, size x count; the direct method takes NULL for none */
} nlds_leading_problem;

/* A matrix's tridiagonal form, kept so that asking for more eigenvalues need not find it again. It
 * starts as all zeros, serves one matrix, and its memory is the caller's to nlds_free(). */
typedef struct nlds_reduction {
    double *memory; /* NULL until the matrix has been reduced */
    double scale;
} nlds_reduction;

/* By block Lanczos iteration where the matrix is large beside `count` and not yet reduced, and
 * directly otherwise. */
nlds_status nlds_leading_eigen(nlds_context *context, const nlds_leading_problem *problem,
                               nlds_reduction *reduction);

/* Through the tridiagonal form, which takes time cubic in the size to find. */
nlds_status nlds_leading_eigen_directly(nlds_context *context, const nlds_leading_problem *problem,
                                        nlds_reduction *reduction);

#endif
