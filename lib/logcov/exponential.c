/* From descriptors to covariances. A shift makes each matrix positive definite for the solver, and
 * is taken off the eigenvalues again. */
#include "logcov/mapping.h"

#include "core/error.h"
#include "core/size.h"

#include <math.h>

/* The powers of e that are doubles above 0. */
static const double LEAST_EXPONENT = -745;
static const double MOST_EXPONENT = 709.78;

static nlds_status fail_out_of_range(size_t index, double exponent)
{
    return NLDS_FAIL(
        NLDS_ERROR_NUMERIC,
        "descriptor %zu has an eigenvalue of %g or beyond, whose exponential is out of "
        "the range of a double",
        index, exponent);
}

static nlds_status load_lane(const nlds_mapping *mapping, nlds_jacobi *jacobi, size_t lane,
                             size_t index, double *shift)
{
    const size_t size = jacobi->size;
    const size_t lanes = jacobi->lanes;
    const double *descriptor = mapping->input + index * nlds_descriptor_size(size);
    double *matrix = jacobi->matrix + lane;
    for (size_t i = 0; i < size; i++) {
        for (size_t j = i; j < size; j++) {
            const double entry = *descriptor++ * (i == j ? 1 : M_SQRT1_2);
            if (fabs(entry) > -LEAST_EXPONENT) {
                return fail_out_of_range(index, entry);
            }
            matrix[(i * size + j) * lanes] = entry;
            matrix[(j * size + i) * lanes] = entry;
        }
    }
    /* No eigenvalue lies below Gershgorin's discs. */
    double bound = INFINITY;
    for (size_t i = 0; i < size; i++) {
        double lowest = matrix[(i * size + i) * lanes];
        for (size_t j = 0; j < size; j++) {
            lowest -= i == j ? 0 : fabs(matrix[(i * size + j) * lanes]);
        }
        bound = fmin(bound, lowest);
    }
    *shift = 1 - bound;
    for (size_t i = 0; i < size; i++) {
        jacobi->diagonal[i * lanes + lane] = matrix[(i * size + i) * lanes] + *shift;
    }
    return NLDS_OK;
}

static nlds_status take_exponentials(nlds_jacobi *jacobi, size_t lane, size_t index, double shift)
{
    for (size_t i = 0; i < jacobi->size; i++) {
        double *value = &jacobi->values[i * jacobi->lanes + lane];
        const double exponent = *value - shift;
        if (exponent < LEAST_EXPONENT || exponent > MOST_EXPONENT) {
            return fail_out_of_range(index, exponent);
        }
        *value = exp(exponent);
    }
    return NLDS_OK;
}

static void store_lane(const nlds_jacobi *jacobi, size_t lane, double *covariance)
{
    const size_t size = jacobi->size;
    for (size_t i = 0; i < size; i++) {
        for (size_t j = i; j < size; j++) {
            const double entry = jacobi->matrix[(i * size + j) * jacobi->lanes + lane];
            covariance[i * size + j] = entry;
            covariance[j * size + i] = entry;
        }
    }
}

static nlds_status map_batch(const nlds_mapping *mapping, nlds_mapper *mapper, size_t first,
                             size_t count)
{
    nlds_jacobi *jacobi = &mapper->jacobi;
    double shifts[NLDS_MAX_DOUBLE_LANES] = {0};
    for (size_t lane = 0; lane < jacobi->lanes; lane++) {
        NLDS_TRY(
            load_lane(mapping, jacobi, lane, first + nlds_min(lane, count - 1), &shifts[lane]));
    }
    jacobi->loops->factor(jacobi);
    NLDS_TRY(jacobi->loops->decompose(jacobi));
    for (size_t lane = 0; lane < count; lane++) {
        NLDS_TRY(take_exponentials(jacobi, lane, first + lane, shifts[lane]));
    }
    jacobi->loops->compose(jacobi);
    for (size_t lane = 0; lane < count; lane++) {
        store_lane(jacobi, lane, mapping->output + (first + lane) * jacobi->size * jacobi->size);
    }
    return NLDS_OK;
}

nlds_mapping nlds_exponentials_of(size_t dimension, const double *descriptors, size_t count,
                                  double *covariances)
{
    return (nlds_mapping){.map_batch = map_batch,
                          .stage = "taking exponentials",
                          .dimension = dimension,
                          .count = count,
                          .input = descriptors,
                          .output = covariances};
}
