/* The calls that start from samples. */
#include "core/memory.h"
#include "core/parallel.h"
#include "core/validate.h"
#include "logcov/logcov.h"
#include "logcov/samples.h"
#include "logcov/shrinkage.h"

/* The products in one task, for windows of the mean length. */
static const double TASK_WORK = 1e6;

typedef struct windows {
    const nlds_logcov *logcov;
    nlds_context *context;
    const double *samples;
    const size_t *starts;
    const size_t *lengths;
    size_t count;
    size_t task_size;
    double *covariances;
} windows;

static nlds_status estimate_one(const nlds_logcov *logcov, nlds_context *context,
                                const double *samples, size_t count, double *covariance)
{
    const size_t dimension = logcov->dimension;
    NLDS_TRY(nlds_validate_array("samples", samples, count, dimension));
    const nlds_status status =
        nlds_sample_covariance(context, dimension, samples, count, covariance);
    if (status == NLDS_ERROR_NUMERIC) {
        /* Looking for a sample that is not finite only now spares a pass. */
        NLDS_TRY(nlds_validate_matrix("samples", samples, count, dimension));
    }
    NLDS_TRY(status);
    return nlds_shrink_covariance(logcov->shrinkage, dimension, samples, count, covariance);
}

static nlds_status estimate_some(void *argument, size_t task, size_t worker)
{
    (void)worker;
    const windows *self = argument;
    const size_t dimension = self->logcov->dimension;
    const size_t end = nlds_min((task + 1) * self->task_size, self->count);
    for (size_t i = task * self->task_size; i < end; i++) {
        const nlds_status status =
            estimate_one(self->logcov, self->context, self->samples + self->starts[i] * dimension,
                         self->lengths[i], self->covariances + i * dimension * dimension);
        if (status != NLDS_OK) {
            nlds_error_prefix("window %zu, counting rows from its start at %zu", i,
                              self->starts[i]);
            return status;
        }
    }
    return NLDS_OK;
}

nlds_status nlds_logcov_estimate_covariances(const nlds_logcov *logcov, nlds_context *context,
                                             const double *samples, size_t sample_count,
                                             const size_t *starts, const size_t *lengths,
                                             size_t window_count, double *covariances,
                                             size_t capacity)
{
    NLDS_DEFAULT_FLOATING_POINT;
    NLDS_TRY(NLDS_NOT_NULL(logcov));
    const size_t square = logcov->dimension * logcov->dimension;
    NLDS_TRY(nlds_validate_output("covariances", covariances, capacity, window_count, square));
    NLDS_TRY(nlds_validate_array("samples", samples, sample_count, logcov->dimension));
    NLDS_TRY(nlds_validate_array("starts", starts, window_count, 1));
    NLDS_TRY(nlds_validate_array("lengths", lengths, window_count, 1));
    double work = 1;
    for (size_t i = 0; i < window_count; i++) {
        if (lengths[i] < 2 || lengths[i] > sample_count || starts[i] > sample_count - lengths[i]) {
            return NLDS_FAIL(NLDS_ERROR_ARGUMENT,
                             "window %zu has %zu rows from row %zu, but must have at least 2 and "
                             "lie within the %zu samples",
                             i, lengths[i], starts[i], sample_count);
        }
        work += (double)lengths[i] * (double)nlds_max(square, 64);
    }
    const size_t task_size = 1 + (size_t)(TASK_WORK * (double)window_count / work);
    windows self = {logcov,  context,      samples,   starts,
                    lengths, window_count, task_size, covariances};
    return nlds_parallel_for(context, "summing covariances",
                             nlds_divide_up(window_count, task_size), estimate_some, &self);
}

static nlds_status describe_estimates(const nlds_logcov *logcov, nlds_context *context,
                                      const double *covariances, size_t count, double *descriptors)
{
    nlds_mapping mapping = nlds_logcov_logarithms(logcov, covariances, count, descriptors);
    mapping.is_exact = true;
    return nlds_mapping_run(&mapping, context);
}

nlds_status nlds_logcov_from_windows(const nlds_logcov *logcov, nlds_context *context,
                                     const double *samples, size_t sample_count,
                                     const size_t *starts, const size_t *lengths,
                                     size_t window_count, double *descriptors, size_t capacity)
{
    NLDS_DEFAULT_FLOATING_POINT;
    NLDS_TRY(NLDS_NOT_NULL(logcov));
    NLDS_TRY(
        nlds_validate_output("descriptors", descriptors, capacity, window_count, logcov->size));
    const size_t room = window_count * logcov->dimension * logcov->dimension;
    double *covariances = NULL;
    NLDS_TRY(NLDS_NEW(covariances, room));
    nlds_status status = nlds_logcov_estimate_covariances(
        logcov, context, samples, sample_count, starts, lengths, window_count, covariances, room);
    if (status == NLDS_OK) {
        status = describe_estimates(logcov, context, covariances, window_count, descriptors);
    }
    nlds_free(covariances);
    return status;
}

nlds_status nlds_logcov_from_samples(const nlds_logcov *logcov, nlds_context *context,
                                     const double *samples, size_t sample_count, double *descriptor,
                                     size_t capacity)
{
    NLDS_DEFAULT_FLOATING_POINT;
    NLDS_TRY(NLDS_NOT_NULL(logcov));
    NLDS_TRY(nlds_validate_size("sample_count", sample_count, 2, NLDS_MAX_COUNT));
    NLDS_TRY(nlds_validate_output("descriptor", descriptor, capacity, 1, logcov->size));
    double *covariance = NULL;
    NLDS_TRY(NLDS_NEW(covariance, logcov->dimension * logcov->dimension));
    nlds_status status = estimate_one(logcov, context, samples, sample_count, covariance);
    if (status == NLDS_OK) {
        status = describe_estimates(logcov, context, covariance, 1, descriptor);
    }
    nlds_free(covariance);
    return status;
}
