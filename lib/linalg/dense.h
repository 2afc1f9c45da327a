/* Large dense matrices, through LAPACK and BLAS. All are row-major and packed.
 *
 * OpenBLAS may use its own threads for these, so make them from the calling thread, not in tasks.
 * Those that return no status need nlds_blas_reserve() to have succeeded.
 */
#ifndef NLDS_LINALG_DENSE_H
#define NLDS_LINALG_DENSE_H

#include "linalg/gate.h"

#include <stdbool.h>
#include <stddef.h>

/* out (rows x columns) = op(a) op(b), summed over `inner`. Sides are at most NLDS_MAX_COUNT. */
void nlds_dense_multiply(bool transpose_a, bool transpose_b, size_t rows, size_t columns,
                         size_t inner, const double *a, const double *b, double *out);

/* Replaces a symmetric matrix by its eigenvectors, one a row, for eigenvalues in rising order.
 * Every entry must be finite, but only the upper triangle counts. */
nlds_status nlds_dense_symmetric_eigen(size_t size, double *matrix, double *eigenvalues);

#endif
