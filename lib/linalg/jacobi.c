/* The solver's memory, and its path for large matrices. LAPACK reads a row-major upper triangle as
 * a column-major lower one. */
#include "linalg/jacobi.h"

#include "core/memory.h"
#include "linalg/dense.h"
#include "linalg/gate.h"
#include "linalg/tridiagonal.h"

#include <lapacke.h>
#include <math.h>
#include <string.h>

enum {
    MOST_OWN_ROWS = 256 /* LAPACK's blocked methods are faster beyond */
};

/* The tridiagonal method is several times faster than Jacobi rotations, but its error in every
 * eigenvalue is relative to the largest. It is used where largest / least eigenvalue is within the
 * first bound, so that the error is harmless. It is also used where the diagonal's ratio is within
 * the second, since rotations gain only on rows of unlike scales. */
static const double EVEN_DIAGONAL_SPAN = 100;

nlds_status nlds_jacobi_fail_to_converge(const nlds_jacobi *jacobi)
{
    return NLDS_FAIL(NLDS_ERROR_NUMERIC, "the rotations of a %zu x %zu matrix did not converge",
                     jacobi->size, jacobi->size);
}

static void copy_upper_triangle(nlds_jacobi *jacobi)
{
    const size_t size = jacobi->size;
    for (size_t i = 0; i < size; i++) {
        double *row = jacobi->vectors + i * size;
        memset(row, 0, i * sizeof *row);
        memcpy(row + i, jacobi->matrix + i * size + i, (size - i) * sizeof *row);
        row[i] = jacobi->diagonal[i];
    }
}

static unsigned factor_large(nlds_jacobi *jacobi)
{
    const lapack_int size = (lapack_int)jacobi->size;
    copy_upper_triangle(jacobi);
    nlds_blas_enter();
    const lapack_int info = LAPACKE_dpotrf_work(LAPACK_COL_MAJOR, 'L', size, jacobi->vectors, size);
    nlds_blas_leave();
    /* OpenBLAS passes a pivot that has overflowed to NaN, which then reaches the last one. */
    return info == 0 && jacobi->vectors[jacobi->size * jacobi->size - 1] > 0;
}

static bool spans_at_most(const double *values, size_t count, double span)
{
    double least = values[0];
    double most = values[0];
    for (size_t i = 1; i < count; i++) {
        least = fmin(least, values[i]);
        most = fmax(most, values[i]);
    }
    return most <= span * least;
}

/* The shape is 'L' for a Cholesky factor and 'G' for any other. */
static nlds_status rotate_large(nlds_jacobi *jacobi, char shape)
{
    const lapack_int size = (lapack_int)jacobi->size;
    double *work = jacobi->work;
    double no_right_vectors = 0;
    work[0] = (double)size; /* the cosine between columns to stop at, in units of rounding */
    nlds_blas_enter();
    const lapack_int info =
        LAPACKE_dgesvj_work(LAPACK_COL_MAJOR, shape, 'C', 'N', size, size, jacobi->vectors, size,
                            jacobi->values, 0, &no_right_vectors, 1, work, 2 * size);
    nlds_blas_leave();
    for (size_t i = 0; i < jacobi->size; i++) {
        const double singular_value = work[0] * jacobi->values[i];
        jacobi->values[i] = singular_value * singular_value;
    }
    return info == 0 ? NLDS_OK : nlds_jacobi_fail_to_converge(jacobi);
}

static nlds_status solve_by_tridiagonal(nlds_jacobi *jacobi, double *matrix)
{
    return jacobi->size <= MOST_OWN_ROWS
               ? nlds_eigen_directly(jacobi->context, jacobi->size, matrix, jacobi->values)
               : nlds_dense_symmetric_eigen(jacobi->size, matrix, jacobi->values);
}

static nlds_status decompose_large(nlds_jacobi *jacobi)
{
    const size_t size = jacobi->size;
    if (spans_at_most(jacobi->diagonal, size, NLDS_HARMLESS_SPECTRUM_SPAN)) {
        copy_upper_triangle(jacobi);
        NLDS_TRY(solve_by_tridiagonal(jacobi, jacobi->vectors));
        if (spans_at_most(jacobi->values, size, NLDS_HARMLESS_SPECTRUM_SPAN) ||
            (jacobi->values[0] > 0 && spans_at_most(jacobi->diagonal, size, EVEN_DIAGONAL_SPAN))) {
            return NLDS_OK;
        }
        factor_large(jacobi);
    }
    return rotate_large(jacobi, 'L');
}

static nlds_status decompose_large_product(nlds_jacobi *jacobi)
{
    const size_t size = jacobi->size;
    nlds_dense_multiply(true, false, size, size, size, jacobi->vectors, jacobi->vectors,
                        jacobi->matrix);
    NLDS_TRY(solve_by_tridiagonal(jacobi, jacobi->matrix));
    if (!spans_at_most(jacobi->values, size, NLDS_HARMLESS_SPECTRUM_SPAN)) {
        return rotate_large(jacobi, 'G');
    }
    memcpy(jacobi->vectors, jacobi->matrix, size * size * sizeof *jacobi->vectors);
    return NLDS_OK;
}

static void compose_large(nlds_jacobi *jacobi)
{
    const size_t size = jacobi->size;
    for (size_t k = 0; k < size; k++) {
        for (size_t i = 0; i < size; i++) {
            jacobi->work[k * size + i] = jacobi->values[k] * jacobi->vectors[k * size + i];
        }
    }
    if (size > MOST_OWN_ROWS) {
        nlds_dense_multiply(true, false, size, size, size, jacobi->vectors, jacobi->work,
                            jacobi->matrix);
        return;
    }
    nlds_panel_product product = nlds_panel_transposed_times(size, size, size, jacobi->vectors,
                                                             size, jacobi->work, jacobi->matrix);
    product.symmetric = true;
    nlds_panel_multiply_alone(jacobi->context, product);
}

nlds_status nlds_jacobi_allocate(nlds_jacobi *jacobi, const nlds_context *context, size_t size)
{
    static const struct nlds_jacobi_loops lapack = {1, factor_large, decompose_large,
                                                    decompose_large_product, compose_large};
    const bool is_large = nlds_jacobi_uses_lapack(size);
    const struct nlds_jacobi_loops *loops = is_large ? &lapack : nlds_jacobi_loops_for(context);
    *jacobi =
        (nlds_jacobi){.context = context, .loops = loops, .size = size, .lanes = loops->lanes};
    if (is_large) {
        NLDS_TRY(nlds_blas_reserve());
    }
    const size_t row = size * loops->lanes;
    const size_t square = size * row;
    NLDS_TRY(NLDS_NEW(jacobi->matrix, 2 * (square + row) + (is_large ? square : 0)));
    jacobi->vectors = jacobi->matrix + square;
    jacobi->diagonal = jacobi->vectors + square;
    jacobi->values = jacobi->diagonal + row;
    jacobi->work = jacobi->values + row;
    return NLDS_OK;
}

void nlds_jacobi_free(nlds_jacobi *jacobi)
{
    nlds_free(jacobi->matrix);
}
