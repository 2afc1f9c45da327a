#include "linalg/dense.h"

#include "core/memory.h"
#include "core/validate.h"

#include <cblas.h>
#include <lapacke.h>
#include <string.h>

/* dsyevd's workspace of 2 n^2 + 6 n + 1 must fit a 32-bit lapack_int. */
enum {
    MAX_EIGEN_SIZE = 32000
};

void nlds_dense_multiply(bool transpose_a, bool transpose_b, size_t rows, size_t columns,
                         size_t inner, const double *a, const double *b, double *out)
{
    if (rows == 0 || columns == 0) {
        return;
    }
    if (inner == 0) {
        memset(out, 0, rows * columns * sizeof *out);
        return;
    }
    nlds_blas_enter();
    cblas_dgemm(CblasRowMajor, transpose_a ? CblasTrans : CblasNoTrans,
                transpose_b ? CblasTrans : CblasNoTrans, (int)rows, (int)columns, (int)inner, 1.0,
                a, (int)(transpose_a ? rows : inner), b, (int)(transpose_b ? inner : columns), 0.0,
                out, (int)columns);
    nlds_blas_leave();
}

nlds_status nlds_dense_symmetric_eigen(size_t size, double *matrix, double *eigenvalues)
{
    if (size == 0) {
        return NLDS_OK;
    }
    NLDS_TRY(nlds_validate_size("the side of the matrix", size, 1, MAX_EIGEN_SIZE));
    NLDS_TRY(nlds_validate_matrix("the matrix to decompose", matrix, size, size));
    NLDS_TRY(nlds_blas_reserve());

    /* dsyevd's documented least sizes, and room for a blocked reduction. */
    const size_t work_size = 2 * size * size + 70 * size + 1;
    const size_t index_size = 5 * size + 3;
    nlds_status status = NLDS_OK;
    double *work = NULL;
    lapack_int *indices = NULL;
    NLDS_TRY_OR_CLEAN_UP(NLDS_NEW(work, work_size));
    NLDS_TRY_OR_CLEAN_UP(NLDS_NEW(indices, index_size));

    nlds_blas_enter();
    const lapack_int info = LAPACKE_dsyevd_work(
        LAPACK_COL_MAJOR, 'V', 'L', (lapack_int)size, matrix, (lapack_int)size, eigenvalues, work,
        (lapack_int)work_size, indices, (lapack_int)index_size);
    nlds_blas_leave();
    if (info != 0) {
        status = NLDS_FAIL(NLDS_ERROR_NUMERIC,
                           "the eigenvalues of a %zu x %zu matrix did not converge", size, size);
    }
clean_up:
    nlds_free(indices);
    nlds_free(work);
    return status;
}
