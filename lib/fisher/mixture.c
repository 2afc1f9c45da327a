#include "fisher/mixture.h"

#include "core/memory.h"
#include "core/parallel.h"
#include "core/validate.h"
#include "fisher/blocks.h"

#include <math.h>
#include <string.h>

#define CHUNK "gaussians"

void nlds_mixture_destroy(nlds_mixture *mixture)
{
    if (mixture != NULL) {
        nlds_units_release(&mixture->units);
        nlds_gaussians_release(&mixture->gaussians);
        nlds_free(mixture);
    }
}

static nlds_status keep_if_ok(nlds_status status, nlds_mixture **mixture)
{
    if (status != NLDS_OK) {
        nlds_mixture_destroy(*mixture);
        *mixture = NULL;
    }
    return status;
}

static nlds_status allocate(size_t count, size_t dimension, nlds_mixture **out)
{
    NLDS_TRY(NLDS_NEW_ZEROED(*out, 1));
    NLDS_TRY(keep_if_ok(nlds_units_allocate(&(*out)->units, dimension), out));
    return keep_if_ok(nlds_gaussians_allocate(&(*out)->gaussians, count, dimension), out);
}

nlds_status nlds_mixture_of(const nlds_gaussians *gaussians, nlds_mixture **out)
{
    NLDS_TRY(allocate(gaussians->count, gaussians->dimension, out));
    nlds_gaussians *copy = &(*out)->gaussians;
    memcpy(copy->weights, gaussians->weights, copy->count * sizeof(float));
    memcpy(copy->means, gaussians->means, copy->count * copy->dimension * sizeof(float));
    memcpy(copy->variances, gaussians->variances, copy->count * copy->dimension * sizeof(float));
    nlds_gaussians_prepare(copy);
    return NLDS_OK;
}

static nlds_status set_weights(nlds_gaussians *gaussians, const double *weights)
{
    double total = 0;
    for (size_t k = 0; k < gaussians->count; k++) {
        total += fabs(weights[k]);
    }
    for (size_t k = 0; k < gaussians->count; k++) {
        if (weights[k] <= 0 || weights[k] / total < NLDS_GAUSSIANS_LEAST_WEIGHT) {
            return NLDS_FAIL(NLDS_ERROR_DATA,
                             "weights[%zu] is %g, but must be above 0 and at least %g of their sum",
                             k, weights[k], NLDS_GAUSSIANS_LEAST_WEIGHT);
        }
        gaussians->weights[k] = (float)(weights[k] / total);
    }
    return NLDS_OK;
}

/* Coordinate j's unit comes from the mean and variance of the whole mixture. */
static nlds_status set_coordinate(nlds_mixture *self, size_t j, const double *means,
                                  const double *variances)
{
    const nlds_gaussians *gaussians = &self->gaussians;
    const size_t dimension = gaussians->dimension;
    double offset = 0;
    for (size_t k = 0; k < gaussians->count; k++) {
        offset += gaussians->weights[k] * (means[k * dimension + j] - means[j]);
    }
    const double origin = self->units.origins[j] = means[j] + offset;
    double spread = 0;
    for (size_t k = 0, i = j; k < gaussians->count; k++, i += dimension) {
        const double distance = means[i] - origin;
        spread += gaussians->weights[k] * (fabs(variances[i]) + distance * distance);
    }
    const double scale = self->units.scales[j] = nlds_units_scale_for(spread);
    for (size_t k = 0, i = j; k < gaussians->count; k++, i += dimension) {
        if (variances[i] * scale * scale < NLDS_GAUSSIANS_LEAST_VARIANCE) {
            return NLDS_FAIL(NLDS_ERROR_DATA,
                             "variances has %g in row %zu, column %zu, but the least that this "
                             "mixture can hold there is %g",
                             variances[i], k, j, NLDS_GAUSSIANS_LEAST_VARIANCE / scale / scale);
        }
        gaussians->means[i] = nlds_float_within((means[i] - origin) * scale,
                                                -NLDS_LARGEST_COORDINATE, NLDS_LARGEST_COORDINATE);
        gaussians->variances[i] = (float)(variances[i] * scale * scale);
    }
    return NLDS_OK;
}

nlds_status nlds_mixture_create(size_t dimension, const double *weights, const double *means,
                                const double *variances, size_t gaussian_count, nlds_mixture **out)
{
    NLDS_DEFAULT_FLOATING_POINT;
    NLDS_TRY(NLDS_CLEAR_OUT(out));
    NLDS_TRY(nlds_validate_size("dimension", dimension, 1, NLDS_MIXTURE_MAX_DIMENSION));
    NLDS_TRY(nlds_validate_size("gaussian_count", gaussian_count, 1, NLDS_MIXTURE_MAX_GAUSSIANS));
    NLDS_TRY(nlds_validate_coordinates("weights", weights, gaussian_count, 1));
    NLDS_TRY(nlds_validate_coordinates("means", means, gaussian_count, dimension));
    NLDS_TRY(nlds_validate_coordinates("variances", variances, gaussian_count, dimension));
    NLDS_TRY(allocate(gaussian_count, dimension, out));
    NLDS_TRY(keep_if_ok(set_weights(&(*out)->gaussians, weights), out));
    for (size_t j = 0; j < dimension; j++) {
        NLDS_TRY(keep_if_ok(set_coordinate(*out, j, means, variances), out));
    }
    nlds_gaussians_prepare(&(*out)->gaussians);
    return NLDS_OK;
}

size_t nlds_mixture_get_dimension(const nlds_mixture *mixture)
{
    return mixture != NULL ? mixture->gaussians.dimension : 0;
}

size_t nlds_mixture_get_gaussian_count(const nlds_mixture *mixture)
{
    return mixture != NULL ? mixture->gaussians.count : 0;
}

/* Scaled again in doubles, for callers who check the sum. */
static void copy_shares(const float *shares, size_t count, double *out)
{
    double total = 0;
    for (size_t k = 0; k < count; k++) {
        total += shares[k];
    }
    const double factor = 1 / total;
    for (size_t k = 0; k < count; k++) {
        out[k] = shares[k] * factor;
    }
}

nlds_status nlds_mixture_get_weights(const nlds_mixture *mixture, double *out, size_t capacity)
{
    NLDS_TRY(NLDS_NOT_NULL(mixture));
    NLDS_TRY(nlds_validate_output("out", out, capacity, mixture->gaussians.count, 1));
    copy_shares(mixture->gaussians.weights, mixture->gaussians.count, out);
    return NLDS_OK;
}

nlds_status nlds_mixture_get_means(const nlds_mixture *mixture, double *out, size_t capacity)
{
    NLDS_TRY(NLDS_NOT_NULL(mixture));
    const nlds_units *units = &mixture->units;
    NLDS_TRY(
        nlds_validate_output("out", out, capacity, mixture->gaussians.count, units->dimension));
    for (size_t i = 0; i < mixture->gaussians.count * units->dimension; i++) {
        const size_t j = i % units->dimension;
        out[i] = units->origins[j] + mixture->gaussians.means[i] / units->scales[j];
    }
    return NLDS_OK;
}

nlds_status nlds_mixture_get_variances(const nlds_mixture *mixture, double *out, size_t capacity)
{
    NLDS_TRY(NLDS_NOT_NULL(mixture));
    const nlds_units *units = &mixture->units;
    NLDS_TRY(
        nlds_validate_output("out", out, capacity, mixture->gaussians.count, units->dimension));
    for (size_t i = 0; i < mixture->gaussians.count * units->dimension; i++) {
        const double scale = units->scales[i % units->dimension];
        out[i] = mixture->gaussians.variances[i] / (scale * scale);
    }
    return NLDS_OK;
}

typedef struct weighing {
    const nlds_mixture *mixture;
    const struct nlds_block_loops *loops;
    const double *points;
    size_t count;
    double *posteriors, *log_densities; /* one of the two is NULL */
    double log_scale;                   /* what the change of units adds to a log density */
    size_t work_size;
    float *work; /* for each worker, a block of points and one of posteriors */
} weighing;

static nlds_status weigh_run(void *argument, size_t run, size_t worker)
{
    const weighing *job = argument;
    const nlds_gaussians *gaussians = &job->mixture->gaussians;
    const size_t dimension = gaussians->dimension;
    float *block = job->work + worker * job->work_size;
    float *posteriors = block + nlds_points_size(1, dimension);
    const size_t end = nlds_min((run + 1) * NLDS_RUN_ROWS, job->count);
    for (size_t first = run * NLDS_RUN_ROWS; first < end; first += NLDS_BLOCK_ROWS) {
        const size_t count = nlds_min(NLDS_BLOCK_ROWS, end - first);
        float log_densities[NLDS_BLOCK_ROWS];
        nlds_units_apply(&job->mixture->units, job->points + first * dimension, count, block,
                         nlds_padded(dimension));
        job->loops->weigh(gaussians, block, count, posteriors, log_densities);
        for (size_t i = 0; i < count; i++) {
            if (job->posteriors != NULL) {
                copy_shares(posteriors + i * nlds_padded(gaussians->count), gaussians->count,
                            job->posteriors + (first + i) * gaussians->count);
            } else {
                job->log_densities[first + i] = log_densities[i] + job->log_scale;
            }
        }
    }
    return NLDS_OK;
}

static nlds_status weigh(nlds_context *context, weighing *job)
{
    const nlds_gaussians *gaussians = &job->mixture->gaussians;
    NLDS_TRY(nlds_validate_coordinates("points", job->points, job->count, gaussians->dimension));
    const size_t runs = nlds_divide_up(job->count, NLDS_RUN_ROWS);
    job->loops = nlds_block_loops_for(context);
    job->work_size =
        nlds_points_size(1, gaussians->dimension) + nlds_points_size(1, gaussians->count);
    NLDS_TRY(NLDS_NEW_ZEROED(job->work, nlds_parallel_workers(context, runs) * job->work_size));
    const nlds_status status = nlds_parallel_for(context, "weighing points", runs, weigh_run, job);
    nlds_free(job->work);
    return status;
}

nlds_status nlds_mixture_posteriors(const nlds_mixture *mixture, nlds_context *context,
                                    const double *points, size_t count, double *out,
                                    size_t capacity)
{
    NLDS_DEFAULT_FLOATING_POINT;
    NLDS_TRY(NLDS_NOT_NULL(mixture));
    NLDS_TRY(nlds_validate_output("out", out, capacity, count, mixture->gaussians.count));
    weighing job = {.mixture = mixture, .points = points, .count = count, .posteriors = out};
    return weigh(context, &job);
}

nlds_status nlds_mixture_log_densities(const nlds_mixture *mixture, nlds_context *context,
                                       const double *points, size_t count, double *out,
                                       size_t capacity)
{
    NLDS_DEFAULT_FLOATING_POINT;
    NLDS_TRY(NLDS_NOT_NULL(mixture));
    NLDS_TRY(nlds_validate_output("out", out, capacity, count, 1));
    weighing job = {.mixture = mixture, .points = points, .count = count, .log_densities = out};
    for (size_t j = 0; j < mixture->units.dimension; j++) {
        job.log_scale += log(mixture->units.scales[j]);
    }
    return weigh(context, &job);
}

static void write_gaussians(nlds_writer *writer, const void *gaussians)
{
    nlds_gaussians_write(writer, gaussians);
}

static void write_chunks(nlds_writer *writer, const void *object)
{
    const nlds_mixture *self = object;
    nlds_units_write_chunk(writer, &self->units);
    nlds_write_chunk(writer, CHUNK, 1, write_gaussians, &self->gaussians);
}

static nlds_status read_chunks(nlds_reader *reader, void *object)
{
    nlds_mixture *self = object;
    nlds_reader fields;
    NLDS_TRY(nlds_units_read_chunk(reader, &self->units));
    NLDS_TRY(nlds_read_chunk(reader, CHUNK, 1, &fields));
    NLDS_TRY(nlds_gaussians_read(&fields, self->units.dimension, &self->gaussians));
    return nlds_record_close(&fields);
}

size_t nlds_mixture_get_saved_size(const nlds_mixture *mixture)
{
    return mixture != NULL ? nlds_record_size(write_chunks, mixture) : 0;
}

nlds_status nlds_mixture_save(const nlds_mixture *mixture, void *buffer, size_t capacity)
{
    NLDS_TRY(NLDS_NOT_NULL(mixture));
    return nlds_record_write(NLDS_RECORD_MIXTURE, write_chunks, mixture, buffer, capacity);
}

nlds_status nlds_mixture_load(const void *buffer, size_t size, nlds_mixture **out)
{
    NLDS_DEFAULT_FLOATING_POINT;
    NLDS_TRY(NLDS_CLEAR_OUT(out));
    NLDS_TRY(NLDS_NEW_ZEROED(*out, 1));
    return keep_if_ok(nlds_record_read(NLDS_RECORD_MIXTURE, read_chunks, buffer, size, *out), out);
}
