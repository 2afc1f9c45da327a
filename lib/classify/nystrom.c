#include "classify/nystrom.h"

#include "core/memory.h"
#include "linalg/cholesky.h"
#include "linalg/dense.h"

#include <math.h>

/* Of the largest eigenvalue. Weaker directions would magnify the rounding in the sums. */
static const double LEAST_EIGENVALUE_SHARE = 1e-7;

nlds_status nlds_nystrom_basis_fit(nlds_nystrom_basis *basis, const double *kernel, size_t count)
{
    nlds_status status = NLDS_OK;
    double *vectors = NULL;
    double *eigenvalues = NULL;
    *basis = (nlds_nystrom_basis){.landmark_count = count};
    NLDS_TRY(nlds_blas_reserve());
    NLDS_TRY_OR_CLEAN_UP(NLDS_NEW_COPY(vectors, kernel, count * count));
    NLDS_TRY_OR_CLEAN_UP(NLDS_NEW(eigenvalues, count));
    NLDS_TRY_OR_CLEAN_UP(NLDS_NEW(basis->rows, count * count));
    NLDS_TRY_OR_CLEAN_UP(nlds_dense_symmetric_eigen(count, vectors, eigenvalues));
    /* A negative eigenvalue shows how large the kernel's flaws are. */
    const double least = fmax(LEAST_EIGENVALUE_SHARE * eigenvalues[count - 1],
                              fmin(-eigenvalues[0], 0.5 * eigenvalues[count - 1]));
    for (size_t k = count; k-- > 0 && eigenvalues[k] > least; basis->rank++) {
        for (size_t i = 0; i < count; i++) {
            basis->rows[basis->rank * count + i] = vectors[k * count + i] / sqrt(eigenvalues[k]);
        }
    }
clean_up:
    nlds_free(vectors);
    nlds_free(eigenvalues);
    return status;
}

nlds_status nlds_normal_equations_init(nlds_normal_equations *equations, size_t landmark_count,
                                       size_t class_count)
{
    equations->landmark_count = landmark_count;
    equations->class_count = class_count;
    NLDS_TRY(NLDS_NEW_ZEROED(equations->products, landmark_count * landmark_count));
    return NLDS_NEW_ZEROED(equations->targets, class_count * landmark_count);
}

void nlds_normal_equations_release(nlds_normal_equations *equations)
{
    nlds_free(equations->products);
    nlds_free(equations->targets);
}

nlds_status nlds_normal_equations_add(nlds_normal_equations *equations, const double *rows,
                                      const size_t *labels, size_t count)
{
    const size_t side = equations->landmark_count;
    double *products = NULL;
    NLDS_TRY(NLDS_NEW(products, side * side));
    nlds_dense_multiply(true, false, side, side, count, rows, rows, products);
    for (size_t i = 0; i < side * side; i++) {
        equations->products[i] += products[i];
    }
    for (size_t item = 0; item < count; item++) {
        for (size_t i = 0; i < side; i++) {
            equations->targets[labels[item] * side + i] += rows[item * side + i];
        }
    }
    nlds_free(products);
    return NLDS_OK;
}

nlds_status nlds_normal_equations_solve(const nlds_normal_equations *equations,
                                        const nlds_nystrom_basis *basis, double penalty,
                                        double *weights)
{
    nlds_status status = NLDS_OK;
    const size_t side = equations->landmark_count;
    const size_t rank = basis->rank;
    const size_t class_count = equations->class_count;
    double *half = NULL;
    double *matrix = NULL;
    double *solved = NULL;
    NLDS_TRY_OR_CLEAN_UP(NLDS_NEW(half, rank * side));
    NLDS_TRY_OR_CLEAN_UP(NLDS_NEW(matrix, rank * rank));
    NLDS_TRY_OR_CLEAN_UP(NLDS_NEW(solved, class_count * rank));
    nlds_dense_multiply(false, false, rank, side, side, basis->rows, equations->products, half);
    nlds_dense_multiply(false, true, rank, rank, side, half, basis->rows, matrix);
    nlds_dense_multiply(false, true, class_count, rank, side, equations->targets, basis->rows,
                        solved);
    /* The first entry is the largest, and rounding is in proportion to it. */
    const double shift = fmax(penalty, LEAST_EIGENVALUE_SHARE * matrix[0]);
    for (size_t i = 0; i < rank; i++) {
        matrix[i * rank + i] += shift;
    }
    if (!nlds_cholesky_factor(rank, matrix)) {
        status = NLDS_FAIL(NLDS_ERROR_NUMERIC, "the classifier's equations are singular");
        goto clean_up;
    }
    nlds_cholesky_solve(rank, matrix, class_count, solved);
    nlds_dense_multiply(false, false, class_count, side, rank, solved, basis->rows, weights);
clean_up:
    nlds_free(half);
    nlds_free(matrix);
    nlds_free(solved);
    return status;
}
