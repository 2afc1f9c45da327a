/* Functions of positive definite matrices, accurate however unlike the scales of their rows.
 *
 * Jacobi rotations make the columns of a Cholesky factor orthogonal. The columns are then the
 * eigenvectors, and their squared lengths the eigenvalues. A rotation mixes only numbers of one
 * row, so small eigenvalues keep their relative accuracy.
 *
 * Small matrices are solved side by side, one in each vector lane, and no lane's result depends on
 * the others. Large ones are solved one at a time, partly by LAPACK. */
#ifndef NLDS_LINALG_JACOBI_H
#define NLDS_LINALG_JACOBI_H

#include "core/dispatch.h"

#include <stdbool.h>

enum {
    NLDS_MAX_LANE_MATRIX_SIZE = 32
};

/* Within this ratio of eigenvalues, an error of rounding times the largest harms none. */
#define NLDS_HARMLESS_SPECTRUM_SPAN 1e5

/* Entry i of lane k's array is at [i * lanes + k]. Rotations square the entries, so eigenvalues
 * must lie within 1e-135 and 1e150. */
typedef struct nlds_jacobi {
    const nlds_context *context;
    const struct nlds_jacobi_loops *loops;
    size_t size;
    size_t lanes;
    double *matrix;   /* size x size, of which the upper triangle counts */
    double *diagonal; /* stands in for the matrix's own, so that shifts are cheap to try */
    double *vectors;  /* size x size */
    double *values;
    double *work; /* for LAPACK */
} nlds_jacobi;

struct nlds_jacobi_loops {
    size_t lanes;

    /* Leaves the transposed Cholesky factor in `vectors`. Bit k tells that lane k has one. */
    unsigned (*factor)(nlds_jacobi *jacobi);

    /* Once all lanes are factored, leaves an eigenvector in each row of `vectors`. */
    nlds_status (*decompose)(nlds_jacobi *jacobi);

    /* The same for the matrix G'G, where `vectors` holds any square G. It is the faster, the nearer
     * G's rows are to orthogonal. */
    nlds_status (*decompose_product)(nlds_jacobi *jacobi);

    /* Leaves in `matrix` the one with these eigenvectors and what `values` now holds. */
    void (*compose)(nlds_jacobi *jacobi);
};
NLDS_DECLARE_LOOPS(nlds_jacobi_loops);

/* Such matrices must be solved on the calling thread, not in tasks. */
static inline bool nlds_jacobi_uses_lapack(size_t size)
{
    return size > NLDS_MAX_LANE_MATRIX_SIZE;
}

/* Free the solver even if this fails. */
nlds_status nlds_jacobi_allocate(nlds_jacobi *jacobi, const nlds_context *context, size_t size);
void nlds_jacobi_free(nlds_jacobi *jacobi);

nlds_status nlds_jacobi_fail_to_converge(const nlds_jacobi *jacobi);

#endif
