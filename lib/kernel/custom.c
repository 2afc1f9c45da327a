#include "kernel/custom.h"

#include "core/memory.h"
#include "core/parallel.h"
#include "core/size.h"

#include <math.h>

enum {
    CALLS_IN_A_TASK = 1024
};

typedef struct custom_job {
    const nlds_kernel *kernel;
    size_t dimension;
    const double *a;
    size_t a_count;
    const double *b;
    size_t b_count;
    bool symmetric;
    double
        *own_values; /* for distances: each row of a with itself, then each of b unless it is a */
    size_t own_count;
    double *out;
} custom_job;

static nlds_status call_kernel(const custom_job *job, const double *a, size_t a_row,
                               const double *b, size_t b_row, double *value)
{
    *value = job->kernel->callback(job->kernel->user_data, job->dimension,
                                   a + a_row * job->dimension, b + b_row * job->dimension);
    if (!isfinite(*value)) {
        return NLDS_FAIL(NLDS_ERROR_DATA,
                         "the kernel callback returned %g for rows %zu and %zu, but must be finite",
                         *value, a_row, b_row);
    }
    return NLDS_OK;
}

static nlds_status fill_own_values(void *argument, size_t index, size_t worker)
{
    (void)worker;
    const custom_job *job = argument;
    const size_t end = nlds_min((index + 1) * CALLS_IN_A_TASK, job->own_count);
    for (size_t i = index * CALLS_IN_A_TASK; i < end; i++) {
        const double *set = i < job->a_count ? job->a : job->b;
        const size_t row = i < job->a_count ? i : i - job->a_count;
        NLDS_TRY(call_kernel(job, set, row, set, row, &job->own_values[i]));
    }
    return NLDS_OK;
}

/* Quarters keep the sum from overflowing. */
static double feature_distance(double own_a, double own_b, double value)
{
    return 2 * sqrt(fmax(0, (own_a / 4 + own_b / 4) - value / 2));
}

static nlds_status fill_pairs(void *argument, size_t index, size_t worker)
{
    (void)worker;
    const custom_job *job = argument;
    const size_t end = nlds_min((index + 1) * CALLS_IN_A_TASK, job->a_count * job->b_count);
    for (size_t pair = index * CALLS_IN_A_TASK; pair < end; pair++) {
        const size_t i = pair / job->b_count;
        const size_t j = pair % job->b_count;
        if (job->symmetric && j < i) {
            continue;
        }
        double value = 0;
        NLDS_TRY(call_kernel(job, job->a, i, job->b, j, &value));
        if (job->own_values != NULL) {
            const double *own_of_b = job->own_values + job->own_count - job->b_count;
            value = feature_distance(job->own_values[i], own_of_b[j], value);
        }
        job->out[pair] = value;
        if (job->symmetric) {
            job->out[j * job->b_count + i] = value;
        }
    }
    return NLDS_OK;
}

nlds_status nlds_custom_kernel_compare(const nlds_kernel *kernel, nlds_context *context,
                                       bool as_distances, size_t dimension, const double *a,
                                       size_t a_count, const double *b, size_t b_count, double *out)
{
    const bool symmetric = a == b && a_count == b_count;
    custom_job job = {kernel, dimension, a, a_count, b, b_count, symmetric, NULL, 0, out};
    nlds_status status = NLDS_OK;
    if (as_distances) {
        job.own_count = symmetric ? a_count : a_count + b_count;
        NLDS_TRY(NLDS_NEW(job.own_values, job.own_count));
        status = nlds_parallel_for(context, "measuring frames",
                                   nlds_divide_up(job.own_count, CALLS_IN_A_TASK), fill_own_values,
                                   &job);
    }
    if (status == NLDS_OK) {
        status =
            nlds_parallel_for(context, "comparing frames",
                              nlds_divide_up(a_count * b_count, CALLS_IN_A_TASK), fill_pairs, &job);
    }
    nlds_free(job.own_values);
    return status;
}
