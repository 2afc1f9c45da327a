/* Our upper triangle is LAPACK's lower one, L. Once it is factored, no call here can fail. */
#include "linalg/cholesky.h"

#include <lapacke.h>

bool nlds_cholesky_factor(size_t size, double *matrix)
{
    const lapack_int side = (lapack_int)size;
    nlds_blas_enter();
    const lapack_int info = LAPACKE_dpotrf_work(LAPACK_COL_MAJOR, 'L', side, matrix, side);
    nlds_blas_leave();
    return info == 0;
}

void nlds_cholesky_solve(size_t size, const double *factor, size_t count, double *rows)
{
    const lapack_int side = (lapack_int)size;
    nlds_blas_enter();
    LAPACKE_dpotrs_work(LAPACK_COL_MAJOR, 'L', side, (lapack_int)count, factor, side, rows, side);
    nlds_blas_leave();
}

/* The inverse is inv(L)' inv(L), so its diagonal holds the squared column lengths of inv(L). */
void nlds_cholesky_inverse_diagonal(size_t size, double *factor, double *diagonal)
{
    const lapack_int side = (lapack_int)size;
    nlds_blas_enter();
    LAPACKE_dtrtri_work(LAPACK_COL_MAJOR, 'L', 'N', side, factor, side);
    nlds_blas_leave();
    for (size_t i = 0; i < size; i++) {
        double sum = 0;
        for (size_t j = i; j < size; j++) {
            sum += factor[i * size + j] * factor[i * size + j];
        }
        diagonal[i] = sum;
    }
}
