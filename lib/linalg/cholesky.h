/* Large positive definite matrices, through LAPACK. The notes in dense.h apply. */
#ifndef NLDS_LINALG_CHOLESKY_H
#define NLDS_LINALG_CHOLESKY_H

#include "linalg/gate.h"

#include <stdbool.h>
#include <stddef.h>

/* Reads the upper triangle of a finite matrix, of a side from 1 to 46340, and leaves its factor
 * there. False if the matrix is not positive definite. */
bool nlds_cholesky_factor(size_t size, double *matrix);

/* Replaces each of `count` rows b by the x that solves matrix x = b. */
void nlds_cholesky_solve(size_t size, const double *factor, size_t count, double *rows);

/* Gives the diagonal of the matrix's inverse, and destroys the factor. */
void nlds_cholesky_inverse_diagonal(size_t size, double *factor, double *diagonal);

#endif
