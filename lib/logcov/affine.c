/* The tangent space at a reference. */
#include "core/memory.h"
#include "core/parallel.h"
#include "core/validate.h"
#include "linalg/scale.h"
#include "logcov/whitening.h"

#include <math.h>

/* Allocates the reference's symmetric root or its inverse, in the form of a factor. With F = DV for
 * a diagonal D and orthogonal V, they are V'F and F^-1 V. Free it even if this fails. */
static nlds_status find_root(const nlds_logcov *logcov, nlds_context *context,
                             const double *reference, bool inverse, double **root)
{
    const size_t size = logcov->dimension;
    nlds_logcov without_ridge = *logcov;
    without_ridge.ridge = 0;
    nlds_status status = NLDS_OK;
    double *factor = NULL;
    double *vectors = NULL;
    NLDS_TRY_OR_CLEAN_UP(nlds_factor_covariances(&without_ridge, context, NLDS_GIVES_EIGENFACTORS,
                                                 "reference", reference, 1, &factor));
    NLDS_TRY_OR_CLEAN_UP(NLDS_NEW_COPY(vectors, factor, size * size));
    NLDS_TRY_OR_CLEAN_UP(NLDS_NEW(*root, nlds_factor_size(size)));
    for (double *row = vectors; row < vectors + size * size; row += size) {
        double square = 0;
        for (size_t i = 0; i < size; i++) {
            square += row[i] * row[i];
        }
        nlds_scale_all(row, size, 1 / sqrt(square));
    }
    if (inverse) {
        nlds_invert_factor(size, factor);
        nlds_multiply_squares(context, size, false, factor, vectors, *root);
    } else {
        nlds_multiply_squares(context, size, true, vectors, factor, *root);
    }
    (*root)[size * size] = factor[size * size];
clean_up:
    nlds_free(vectors);
    nlds_free(factor);
    return status;
}

nlds_status nlds_logcov_to_tangent(const nlds_logcov *logcov, nlds_context *context,
                                   const double *reference, const double *covariances, size_t count,
                                   double *descriptors, size_t capacity)
{
    NLDS_DEFAULT_FLOATING_POINT;
    NLDS_TRY(NLDS_NOT_NULL(logcov));
    NLDS_TRY(nlds_validate_output("descriptors", descriptors, capacity, count, logcov->size));
    nlds_status status = NLDS_OK;
    double *whitener = NULL;
    double *factors = NULL;
    NLDS_TRY_OR_CLEAN_UP(find_root(logcov, context, reference, true, &whitener));
    NLDS_TRY_OR_CLEAN_UP(nlds_factor_covariances(logcov, context, NLDS_GIVES_EIGENFACTORS,
                                                 "covariances", covariances, count, &factors));
    status = nlds_whiten_all(context, logcov->dimension, whitener, factors, count, descriptors);
clean_up:
    nlds_free(factors);
    nlds_free(whitener);
    return status;
}

nlds_status nlds_logcov_from_tangent(const nlds_logcov *logcov, nlds_context *context,
                                     const double *reference, const double *descriptors,
                                     size_t count, double *covariances, size_t capacity)
{
    NLDS_DEFAULT_FLOATING_POINT;
    NLDS_TRY(NLDS_NOT_NULL(logcov));
    const size_t size = logcov->dimension;
    nlds_status status = NLDS_OK;
    double *root = NULL;
    double *product = NULL;
    NLDS_TRY_OR_CLEAN_UP(find_root(logcov, context, reference, false, &root));
    NLDS_TRY_OR_CLEAN_UP(NLDS_NEW(product, size * size));
    NLDS_TRY_OR_CLEAN_UP(
        nlds_logcov_to_covariances(logcov, context, descriptors, count, covariances, capacity));
    for (size_t i = 0; i < count; i++) {
        double *matrix = covariances + i * size * size;
        NLDS_TRY_OR_CLEAN_UP(nlds_parallel_report(context, "leaving the tangent space", i, count));
        nlds_multiply_squares(context, size, false, matrix, root, product);
        status = nlds_symmetric_product(context, size, root, product, root[size * size], matrix);
        if (status != NLDS_OK) {
            nlds_error_prefix("descriptor %zu", i);
            break;
        }
    }
clean_up:
    nlds_free(product);
    nlds_free(root);
    return status;
}
