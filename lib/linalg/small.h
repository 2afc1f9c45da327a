/* Small symmetric matrices. Matrices are finite and row-major. Nothing here
 * allocates, fails or calls OpenBLAS, so tasks may use it. */
#ifndef NLDS_LINALG_SMALL_H
#define NLDS_LINALG_SMALL_H

#include <stddef.h>

/* The numbers that `work` must hold, for the root. */
static inline size_t nlds_small_work_size(size_t size)
{
    return 2 * size * size + size;
}

/* The eigenvalues of a symmetric matrix, largest first, and its eigenvectors, one a row.
 * `matrix` is overwritten. */
void nlds_small_eigen(size_t size, double *matrix, double *eigenvalues, double *vectors);

/* The symmetric square root of a positive semidefinite matrix. Eigenvalues that are negative, or
 * mere rounding beside the largest, count as 0. `out` may be `matrix`. */
void nlds_small_root(size_t size, const double *matrix, double *out, double *work);

/* Replaces a positive definite matrix, of which the upper triangle is read, by the upper triangular
 * U with U'U = `matrix`. A `least_pivot` above 0 is a known bound on the eigenvalues, to which
 * pivots are raised. With 0, a pivot lost to rounding becomes infinite, which drops its row. */
void nlds_small_cholesky(size_t size, double *matrix, double least_pivot);

/* Replaces `right` by the X with `matrix` X = `right`, and `matrix` by its Cholesky factor. Both
 * are size x size. An unknown that depends on earlier ones to rounding is set to 0. */
void nlds_solve_definite(size_t size, double *matrix, double *right);

#endif
