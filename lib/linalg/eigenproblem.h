/* What the solvers in leading.h and tridiagonal.h are asked for. */
#ifndef NLDS_LINALG_EIGENPROBLEM_H
#define NLDS_LINALG_EIGENPROBLEM_H

#include <stddef.h>

#define NLDS_LEADING_STAGE "finding eigenvectors"

typedef struct nlds_leading_problem {
    const double *matrix; /* both triangles; entries below 1e40, and below 1e-40 negligible */
    size_t size, stride;
    size_t count;     /* from 1 to size */
    double tolerance; /* a residual this small is as good as 0 */

    /* count + 1 numbers, largest first. The extra one shows whether the last eigenvalue asked for
     * is tied with the next. It is accurate if they are close, and may be too low otherwise. If
     * `count` is `size`, it is 0. */
    double *values;
    double *vectors; /* a panel, size x count; the direct method takes NULL for none */
} nlds_leading_problem;

#endif
