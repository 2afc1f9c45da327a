/* Times the Log-Euclidean tools at each level, for small and large matrices. */
#include "bench/timing.h"
#include "logcov/samples.h"
#include "support/generate.h"

#include <nlds/logcov.h>

enum {
    TABLE_SAMPLES = 2000
};

typedef struct workload {
    nlds_context *context;
    nlds_logcov *logcov;
    size_t count;
    double *samples;
    double *covariances;
    double *descriptors;
    double *out;
    size_t capacity;
} workload;

static void take_logarithms(void *argument)
{
    const workload *work = argument;
    require_ok(nlds_logcov_from_covariances(work->logcov, work->context, work->covariances,
                                            work->count, work->descriptors, work->capacity));
}

static void take_exponentials(void *argument)
{
    const workload *work = argument;
    require_ok(nlds_logcov_to_covariances(work->logcov, work->context, work->descriptors,
                                          work->count, work->out, work->capacity));
}

static void describe_samples(void *argument)
{
    const workload *work = argument;
    require_ok(nlds_logcov_from_samples(work->logcov, work->context, work->samples, TABLE_SAMPLES,
                                        work->out, work->capacity));
}

/* The features' scales run from 1 to `span`. */
static void fill(workload *work, size_t dimension, double span)
{
    nlds_random random = {dimension};
    const size_t sample_count = 3 * dimension;
    fill_normal(&random, work->samples, TABLE_SAMPLES * dimension);
    for (size_t i = 0; i < TABLE_SAMPLES * dimension; i++) {
        work->samples[i] *= pow(span, (double)(i % dimension) / (double)(dimension - 1));
    }
    for (size_t i = 0; i < work->count; i++) {
        const double *first =
            work->samples + nlds_random_index(&random, TABLE_SAMPLES - sample_count) * dimension;
        require_ok(nlds_sample_covariance(NULL, dimension, first, sample_count,
                                          work->covariances + i * dimension * dimension));
    }
}

static void time_dimension(nlds_context *context, size_t dimension, double span, size_t count)
{
    workload work = {.context = context, .count = count, .capacity = count * dimension * dimension};
    require_ok(nlds_logcov_create(dimension, &work.logcov));
    work.samples = require_memory(TABLE_SAMPLES * dimension, sizeof(double));
    work.covariances = require_memory(3 * work.capacity, sizeof(double));
    work.descriptors = work.covariances + work.capacity;
    work.out = work.descriptors + work.capacity;
    fill(&work, dimension, span);

    const int best = (int)nlds_context_get_simd(NULL);
    for (int level = dimension == 8 ? 0 : best; level <= best; level++) {
        require_ok(nlds_context_set_simd(context, (nlds_simd)level));
        const double logarithm = best_seconds(take_logarithms, &work) / (double)count;
        const double exponential = best_seconds(take_exponentials, &work) / (double)count;
        printf("%9zu %7.0e %-9s %12.3f %12.3f %14.1f\n", dimension, span, simd_name(level),
               1e6 * logarithm, 1e6 * exponential, 1e6 * best_seconds(describe_samples, &work));
    }
    free(work.covariances);
    free(work.samples);
    nlds_logcov_destroy(work.logcov);
}

int main(void)
{
    nlds_context *context = NULL;
    require_ok(nlds_context_create(&context));
    require_ok(nlds_context_set_threads(context, 1));
    printf("microseconds a matrix, one thread\n");
    printf("dimension  scales level        logarithm  exponential  2,000 samples\n");
    time_dimension(context, 8, 10, 1024);
    time_dimension(context, 3, 10, 1024);
    time_dimension(context, 32, 10, 16);
    time_dimension(context, 33, 10, 4);
    time_dimension(context, 200, 10, 1);
    time_dimension(context, 200, 1e7, 1);
    nlds_context_destroy(context);
    return EXIT_SUCCESS;
}
