/* The real Schur form of a small matrix. Matrices are row-major and packed. Nothing here allocates
 * or calls OpenBLAS, so tasks may use it. */
#ifndef NLDS_LINALG_SCHUR_H
#define NLDS_LINALG_SCHUR_H

#include <nlds/status.h>

#include <stddef.h>

/* Replaces a finite matrix A by T, and fills `vectors` with an orthogonal U, where A = U T U'.
 * T is upper triangular but for one 2 x 2 diagonal block for each complex pair of eigenvalues.
 * Every entry below the diagonal and outside those blocks is exactly 0.
 * `vectors` may be NULL, which changes no bit of T. Fails only with NLDS_ERROR_NUMERIC. */
nlds_status nlds_real_schur(size_t size, double *matrix, double *vectors);

/* The largest modulus among the eigenvalues of a T from nlds_real_schur(). */
double nlds_schur_radius(size_t size, const double *schur);

#endif
