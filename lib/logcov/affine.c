/* The tangent space at a reference, and affine-invariant distances. */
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
    NLDS_TRY_OR_CLEAN_UP(
        nlds_factor_covariances(&without_ridge, context, "reference", reference, 1, &factor));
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
    NLDS_TRY_OR_CLEAN_UP(
        nlds_factor_covariances(logcov, context, "covariances", covariances, count, &factors));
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

/* The members of this mapping are pairs. */
typedef struct pairing {
    nlds_mapping mapping; /* first, so that a batch finds the rest */
    const nlds_context *context;
    const double *whiteners;
    size_t columns;
    bool is_symmetric; /* only the pairs below the diagonal are then members */
} pairing;

static void locate_pair(const pairing *self, size_t pair, size_t *row, size_t *column)
{
    if (self->is_symmetric) {
        *row = (size_t)((1 + sqrt(1 + 8 * (double)pair)) / 2);
        *column = pair - *row * (*row - 1) / 2;
    } else {
        *row = pair / self->columns;
        *column = pair % self->columns;
    }
}

static nlds_status measure_batch(const nlds_mapping *mapping, nlds_mapper *mapper, size_t first,
                                 size_t count)
{
    const pairing *self = (const pairing *)mapping;
    nlds_jacobi *jacobi = &mapper->jacobi;
    const size_t stride = nlds_factor_size(jacobi->size);
    double log_scales[NLDS_MAX_DOUBLE_LANES] = {0};
    size_t rows[NLDS_MAX_DOUBLE_LANES] = {0};
    size_t columns[NLDS_MAX_DOUBLE_LANES] = {0};
    for (size_t lane = 0; lane < jacobi->lanes; lane++) {
        locate_pair(self, first + nlds_min(lane, count - 1), &rows[lane], &columns[lane]);
        log_scales[lane] =
            nlds_whiten_into_lane(self->context, jacobi, lane, mapping->input + rows[lane] * stride,
                                  self->whiteners + columns[lane] * stride);
    }
    NLDS_TRY(nlds_solve_whitened(jacobi));
    for (size_t lane = 0; lane < count; lane++) {
        double square = 0;
        for (size_t k = 0; k < jacobi->size; k++) {
            const double logarithm = jacobi->values[k * jacobi->lanes + lane] + log_scales[lane];
            square += logarithm * logarithm;
        }
        mapping->output[rows[lane] * self->columns + columns[lane]] = sqrt(square);
        if (self->is_symmetric) {
            mapping->output[columns[lane] * self->columns + rows[lane]] = sqrt(square);
        }
    }
    return NLDS_OK;
}

nlds_status nlds_logcov_affine_distances(const nlds_logcov *logcov, nlds_context *context,
                                         const double *a, size_t a_count, const double *b,
                                         size_t b_count, double *out, size_t capacity)
{
    NLDS_DEFAULT_FLOATING_POINT;
    NLDS_TRY(NLDS_NOT_NULL(logcov));
    NLDS_TRY(nlds_validate_output("out", out, capacity, a_count, b_count));
    const size_t size = logcov->dimension;
    const size_t stride = nlds_factor_size(size);
    const bool is_symmetric = a == b && a_count == b_count;
    nlds_status status = NLDS_OK;
    double *factors = NULL;
    double *whiteners = NULL;
    NLDS_TRY_OR_CLEAN_UP(nlds_factor_covariances(logcov, context, "a", a, a_count, &factors));
    NLDS_TRY_OR_CLEAN_UP(
        is_symmetric ? NLDS_NEW_COPY(whiteners, factors, a_count * stride)
                     : nlds_factor_covariances(logcov, context, "b", b, b_count, &whiteners));
    for (size_t i = 0; i < b_count; i++) {
        NLDS_TRY_OR_CLEAN_UP(nlds_parallel_report(context, "inverting covariances", i, b_count));
        nlds_invert_factor(size, whiteners + i * stride);
        if (is_symmetric) {
            out[i * b_count + i] = 0;
        }
    }
    const pairing self = {{.map_batch = measure_batch,
                           .stage = "comparing covariances",
                           .dimension = size,
                           .count = is_symmetric ? a_count * (a_count - 1) / 2 : a_count * b_count,
                           .input = factors,
                           .output = out},
                          context,
                          whiteners,
                          b_count,
                          is_symmetric};
    status = nlds_mapping_run(&self.mapping, context);
clean_up:
    nlds_free(whiteners);
    nlds_free(factors);
    return status;
}
