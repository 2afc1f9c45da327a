#include "logcov/whitening.h"

#include "core/memory.h"
#include "core/validate.h"
#include "linalg/dense.h"
#include "linalg/gate.h"
#include "linalg/product.h"
#include "linalg/scale.h"

#include <float.h>
#include <math.h>

/* Within the solver's range, with room for its tolerance. */
static const double LEAST_EIGENVALUE = 1e-121;

void nlds_multiply_squares(const nlds_context *context, size_t size, bool transpose_a,
                           const double *a, const double *b, double *out)
{
    if (nlds_jacobi_uses_lapack(size)) {
        nlds_dense_multiply(transpose_a, false, size, size, size, a, b, out);
    } else {
        (transpose_a ? nlds_multiply_transposed : nlds_multiply)(context, size, size, size, a, b,
                                                                 out);
    }
}

nlds_status nlds_factor_covariances(const nlds_logcov *logcov, nlds_context *context,
                                    nlds_logarithm_output kind, const char *name,
                                    const double *covariances, size_t count, double **factors)
{
    const size_t dimension = logcov->dimension;
    NLDS_TRY(nlds_validate_array(name, covariances, count, dimension * dimension));
    if (nlds_jacobi_uses_lapack(dimension)) {
        NLDS_TRY(nlds_blas_reserve());
    }
    NLDS_TRY(NLDS_NEW(*factors, count * nlds_factor_size(dimension)));
    nlds_mapping mapping = nlds_logcov_logarithms(logcov, covariances, count, *factors);
    mapping.stage = "factoring covariances";
    mapping.gives = kind;
    const nlds_status status = nlds_mapping_run(&mapping, context);
    if (status == NLDS_ERROR_DATA || status == NLDS_ERROR_NUMERIC) {
        nlds_error_prefix("in %s", name);
    }
    return status;
}

static void swap_strided(double *a, double *b, size_t count, size_t step)
{
    for (size_t i = 0; i < count * step; i += step) {
        const double kept = a[i];
        a[i] = b[i];
        b[i] = kept;
    }
}

/* Gauss-Jordan elimination, with the pivot taken from within its column. */
void nlds_invert_factor(size_t size, double *factor)
{
    unsigned short pivots[NLDS_LOGCOV_MAX_DIMENSION];
    for (size_t k = 0; k < size; k++) {
        size_t best = k;
        for (size_t i = k + 1; i < size; i++) {
            best = fabs(factor[i * size + k]) > fabs(factor[best * size + k]) ? i : best;
        }
        pivots[k] = (unsigned short)best;
        double *row = factor + k * size;
        swap_strided(row, factor + best * size, size, 1);
        const double inverse = 1 / row[k];
        row[k] = 1;
        nlds_scale_all(row, size, inverse);
        for (double *other = factor; other < factor + size * size; other += size) {
            if (other != row) {
                const double multiple = other[k];
                other[k] = 0;
                for (size_t j = 0; j < size; j++) {
                    other[j] -= multiple * row[j];
                }
            }
        }
    }
    for (size_t k = size; k-- > 0;) {
        swap_strided(factor + k, factor + pivots[k], size, size);
    }
    factor[size * size] = -factor[size * size];
}

double nlds_whiten_into_lane(const nlds_context *context, nlds_jacobi *jacobi, size_t lane,
                             const double *factor, const double *whitener)
{
    const size_t square = jacobi->size * jacobi->size;
    double *product = jacobi->matrix;
    nlds_multiply_squares(context, jacobi->size, false, factor, whitener, product);
    const double scale = nlds_unit_scale(nlds_largest_magnitude(product, square));
    for (size_t i = 0; i < square; i++) {
        jacobi->vectors[i * jacobi->lanes + lane] = scale * product[i];
    }
    return factor[square] + whitener[square] - 2 * log(scale);
}

nlds_status nlds_solve_whitened(nlds_jacobi *jacobi)
{
    const nlds_status status = jacobi->loops->decompose_product(jacobi);
    if (status == NLDS_ERROR_MEMORY) {
        return status;
    }
    for (size_t i = 0; i < jacobi->size * jacobi->lanes; i++) {
        if (!(jacobi->values[i] >= LEAST_EIGENVALUE)) {
            return NLDS_FAIL(NLDS_ERROR_NUMERIC, "the eigenvalues of one matrix relative to "
                                                 "another are more than 1e120 apart");
        }
        jacobi->values[i] = log(jacobi->values[i]);
    }
    return status;
}

typedef struct whitening {
    nlds_mapping mapping; /* first, so that a batch finds the rest */
    const nlds_context *context;
    const double *whitener;
    double *factors;
} whitening;

static void store_factor(const nlds_jacobi *jacobi, size_t lane, double log_scale, double *factor)
{
    const size_t size = jacobi->size;
    for (size_t k = 0; k < size; k++) {
        const double length = exp(jacobi->values[k * jacobi->lanes + lane] / 2);
        for (size_t i = 0; i < size; i++) {
            *factor++ = length * jacobi->vectors[(k * size + i) * jacobi->lanes + lane];
        }
    }
    *factor = log_scale;
}

static void store_descriptor(const nlds_jacobi *jacobi, size_t lane, double log_scale, double *out)
{
    const size_t size = jacobi->size;
    for (size_t i = 0; i < size; i++) {
        const double *row = jacobi->matrix + i * size * jacobi->lanes + lane;
        *out++ = row[i * jacobi->lanes] + log_scale;
        for (size_t j = i + 1; j < size; j++) {
            *out++ = row[j * jacobi->lanes] * M_SQRT2;
        }
    }
}

static nlds_status whiten_batch(const nlds_mapping *mapping, nlds_mapper *mapper, size_t first,
                                size_t count)
{
    const whitening *self = (const whitening *)mapping;
    nlds_jacobi *jacobi = &mapper->jacobi;
    const size_t stride = nlds_factor_size(jacobi->size);
    double *factors = self->factors + first * stride;
    double log_scales[NLDS_MAX_DOUBLE_LANES] = {0};
    for (size_t lane = 0; lane < jacobi->lanes; lane++) {
        log_scales[lane] =
            nlds_whiten_into_lane(self->context, jacobi, lane,
                                  factors + nlds_min(lane, count - 1) * stride, self->whitener);
    }
    NLDS_TRY(nlds_solve_whitened(jacobi));
    jacobi->loops->compose(jacobi);
    for (size_t lane = 0; lane < count; lane++) {
        store_factor(jacobi, lane, log_scales[lane], factors + lane * stride);
        store_descriptor(jacobi, lane, log_scales[lane],
                         mapping->output + (first + lane) * nlds_descriptor_size(jacobi->size));
    }
    return NLDS_OK;
}

nlds_status nlds_whiten_all(nlds_context *context, size_t dimension, const double *whitener,
                            double *factors, size_t count, double *descriptors)
{
    const whitening self = {{.map_batch = whiten_batch,
                             .stage = "whitening covariances",
                             .dimension = dimension,
                             .count = count,
                             .output = descriptors},
                            context,
                            whitener,
                            factors};
    return nlds_mapping_run(&self.mapping, context);
}

nlds_status nlds_symmetric_product(const nlds_context *context, size_t size, const double *a,
                                   const double *b, double log_scale, double *out)
{
    nlds_multiply_squares(context, size, true, a, b, out);
    const double half = exp(log_scale / 2); /* the whole need not be a double */
    for (size_t i = 0; i < size; i++) {
        for (size_t j = i; j < size; j++) {
            const double entry = out[i * size + j] * half * half;
            if (!(fabs(entry) <= DBL_MAX) || (i == j && entry == 0)) {
                return NLDS_FAIL(NLDS_ERROR_NUMERIC,
                                 "row %zu of the result is out of the range of a double", i);
            }
            out[i * size + j] = out[j * size + i] = entry;
        }
    }
    return NLDS_OK;
}
