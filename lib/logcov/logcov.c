#include "logcov/logcov.h"

#include "core/memory.h"
#include "core/parallel.h"
#include "core/validate.h"
#include "linalg/pairwise.h"

#include <math.h>
#include <string.h>

nlds_status nlds_logcov_create(size_t dimension, nlds_logcov **out)
{
    NLDS_TRY(NLDS_CLEAR_OUT(out));
    NLDS_TRY(nlds_validate_size("dimension", dimension, 1, NLDS_LOGCOV_MAX_DIMENSION));
    const nlds_logcov logcov = {.dimension = dimension, .size = nlds_descriptor_size(dimension)};
    return NLDS_NEW_COPY(*out, &logcov, 1);
}

void nlds_logcov_destroy(nlds_logcov *logcov)
{
    nlds_free(logcov);
}

size_t nlds_logcov_get_dimension(const nlds_logcov *logcov)
{
    return logcov != NULL ? logcov->dimension : 0;
}

size_t nlds_logcov_get_size(const nlds_logcov *logcov)
{
    return logcov != NULL ? logcov->size : 0;
}

nlds_status nlds_logcov_set_ridge(nlds_logcov *logcov, double ridge)
{
    NLDS_TRY(NLDS_NOT_NULL(logcov));
    NLDS_TRY(nlds_validate_range("ridge", ridge, 0, NLDS_MAX_RIDGE));
    logcov->ridge = ridge;
    return NLDS_OK;
}

double nlds_logcov_get_ridge(const nlds_logcov *logcov)
{
    return logcov != NULL ? logcov->ridge : 0;
}

nlds_status nlds_logcov_set_floor(nlds_logcov *logcov, double least_eigenvalue)
{
    NLDS_DEFAULT_FLOATING_POINT;
    NLDS_TRY(NLDS_NOT_NULL(logcov));
    NLDS_TRY(nlds_validate_range("least_eigenvalue", least_eigenvalue, 0, 1e300));
    logcov->floor = least_eigenvalue;
    return NLDS_OK;
}

double nlds_logcov_get_floor(const nlds_logcov *logcov)
{
    return logcov != NULL ? logcov->floor : 0;
}

nlds_status nlds_logcov_set_shrinkage(nlds_logcov *logcov, nlds_shrinkage shrinkage)
{
    NLDS_TRY(NLDS_NOT_NULL(logcov));
    if ((unsigned)shrinkage > NLDS_SHRINKAGE_OAS) {
        return NLDS_FAIL(NLDS_ERROR_ARGUMENT, "shrinkage is %d, which is no nlds_shrinkage",
                         (int)shrinkage);
    }
    logcov->shrinkage = shrinkage;
    return NLDS_OK;
}

nlds_shrinkage nlds_logcov_get_shrinkage(const nlds_logcov *logcov)
{
    return logcov != NULL ? logcov->shrinkage : NLDS_SHRINKAGE_NONE;
}

nlds_mapping nlds_logcov_logarithms(const nlds_logcov *logcov, const double *covariances,
                                    size_t count, double *out)
{
    nlds_mapping mapping =
        nlds_logarithms_of(logcov->dimension, logcov->ridge, covariances, count, out);
    mapping.floor = logcov->floor;
    mapping.is_exact = false;
    return mapping;
}

nlds_status nlds_logcov_from_covariances(const nlds_logcov *logcov, nlds_context *context,
                                         const double *covariances, size_t count,
                                         double *descriptors, size_t capacity)
{
    NLDS_DEFAULT_FLOATING_POINT;
    NLDS_TRY(NLDS_NOT_NULL(logcov));
    const size_t dimension = logcov->dimension;
    NLDS_TRY(nlds_validate_output("descriptors", descriptors, capacity, count, logcov->size));
    NLDS_TRY(nlds_validate_array("covariances", covariances, count, dimension * dimension));
    const nlds_mapping mapping = nlds_logcov_logarithms(logcov, covariances, count, descriptors);
    return nlds_mapping_run(&mapping, context);
}

nlds_status nlds_logcov_to_covariances(const nlds_logcov *logcov, nlds_context *context,
                                       const double *descriptors, size_t count, double *covariances,
                                       size_t capacity)
{
    NLDS_DEFAULT_FLOATING_POINT;
    NLDS_TRY(NLDS_NOT_NULL(logcov));
    const size_t dimension = logcov->dimension;
    NLDS_TRY(
        nlds_validate_output("covariances", covariances, capacity, count, dimension * dimension));
    NLDS_TRY(nlds_validate_matrix("descriptors", descriptors, count, logcov->size));
    const nlds_mapping mapping = nlds_exponentials_of(dimension, descriptors, count, covariances);
    return nlds_mapping_run(&mapping, context);
}

nlds_status nlds_logcov_distances(const nlds_logcov *logcov, nlds_context *context, const double *a,
                                  size_t a_count, const double *b, size_t b_count, double *out,
                                  size_t capacity)
{
    NLDS_DEFAULT_FLOATING_POINT;
    NLDS_TRY(NLDS_NOT_NULL(logcov));
    NLDS_TRY(nlds_validate_output("out", out, capacity, a_count, b_count));
    NLDS_TRY(nlds_validate_matrix("a", a, a_count, logcov->size));
    NLDS_TRY(nlds_validate_matrix("b", b, b_count, logcov->size));
    return nlds_euclidean_distances(context, logcov->size, a, a_count, b, b_count, out);
}

static nlds_status find_largest_weight(const double *weights, size_t count, double *largest)
{
    *largest = 0;
    for (size_t i = 0; i < count; i++) {
        *largest = weights[i] > *largest ? weights[i] : *largest;
    }
    for (size_t i = 0; i < count; i++) {
        if (!(weights[i] >= -nlds_rounding_below_zero(*largest) && isfinite(weights[i]))) {
            return NLDS_FAIL(NLDS_ERROR_DATA,
                             "weights holds %g at index %zu, but must be finite and not negative",
                             weights[i], i);
        }
    }
    return *largest > 0 ? NLDS_OK : NLDS_FAIL(NLDS_ERROR_DATA, "all %zu weights are 0", count);
}

/* Each weight is divided by the largest and then by the total, so that neither sum overflows. */
nlds_status nlds_shares_of_weights(const double *weights, size_t count, double **shares)
{
    double largest = 1;
    if (weights != NULL) {
        NLDS_TRY(find_largest_weight(weights, count, &largest));
    }
    NLDS_TRY(NLDS_NEW(*shares, count));
    double total = 0;
    for (size_t i = 0; i < count; i++) {
        (*shares)[i] = weights != NULL ? fmax(weights[i], 0) / largest : 1;
        total += (*shares)[i];
    }
    for (size_t i = 0; i < count; i++) {
        (*shares)[i] /= total;
    }
    return NLDS_OK;
}

void nlds_average_rows(const double *rows, size_t count, size_t size, const double *shares,
                       double *mean)
{
    memset(mean, 0, size * sizeof *mean);
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; j < size; j++) {
            mean[j] += shares[i] * rows[i * size + j];
        }
    }
}

nlds_status nlds_logcov_mean(const nlds_logcov *logcov, nlds_context *context,
                             const double *descriptors, size_t count, const double *weights,
                             double *mean, size_t capacity)
{
    NLDS_DEFAULT_FLOATING_POINT;
    NLDS_TRY(NLDS_NOT_NULL(logcov));
    NLDS_TRY(nlds_validate_size("count", count, 1, NLDS_MAX_COUNT));
    NLDS_TRY(nlds_validate_output("mean", mean, capacity, 1, logcov->size));
    NLDS_TRY(nlds_validate_matrix("descriptors", descriptors, count, logcov->size));
    NLDS_TRY(nlds_parallel_report(context, "averaging descriptors", 0, 1));
    double *shares = NULL;
    NLDS_TRY(nlds_shares_of_weights(weights, count, &shares));
    nlds_average_rows(descriptors, count, logcov->size, shares, mean);
    nlds_free(shares);
    for (size_t j = 0; j < logcov->size; j++) {
        if (!isfinite(mean[j])) {
            return NLDS_FAIL(NLDS_ERROR_NUMERIC, "entry %zu of the mean overflows", j);
        }
    }
    return NLDS_OK;
}
