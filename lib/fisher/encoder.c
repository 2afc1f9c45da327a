#include "fisher/encoder.h"

#include "core/memory.h"
#include "core/parallel.h"
#include "core/validate.h"
#include "fisher/blocks.h"
#include "fisher/fitting.h"

#include <math.h>

/* A vocabulary gains nothing from the last digits of the likelihood. */
enum {
    PASSES = 25
};
static const double TOLERANCE_PER_COMPONENT = 5e-4;

void nlds_fisher_destroy(nlds_fisher *fisher)
{
    if (fisher != NULL) {
        nlds_whitening_release(&fisher->whitening);
        nlds_gaussians_release(&fisher->gaussians);
        nlds_free(fisher);
    }
}

static nlds_status validate_settings(const nlds_fisher_settings *settings)
{
    NLDS_TRY(nlds_validate_size("components", settings->components, 1, NLDS_MIXTURE_MAX_DIMENSION));
    NLDS_TRY(nlds_validate_size("gaussians", settings->gaussians, 1, NLDS_MIXTURE_MAX_GAUSSIANS));
    return nlds_validate_range("least_variance", settings->least_variance,
                               NLDS_GAUSSIANS_LEAST_VARIANCE, 1);
}

typedef struct whitening_job {
    const nlds_whitening *whitening;
    const struct nlds_block_loops *loops;
    const float *rows;
    const nlds_points *points;
    float *centred; /* a block for each worker */
} whitening_job;

static nlds_status whiten_run(void *argument, size_t index, size_t worker)
{
    const whitening_job *job = argument;
    const size_t dimension = job->whitening->dimension;
    const size_t end = nlds_min((index + 1) * NLDS_RUN_ROWS, job->points->count);
    for (size_t first = index * NLDS_RUN_ROWS; first < end; first += NLDS_BLOCK_ROWS) {
        job->loops->whiten(job->whitening, job->rows + first * dimension, dimension,
                           nlds_min(NLDS_BLOCK_ROWS, end - first),
                           job->centred + worker * nlds_points_size(1, dimension),
                           nlds_points_row(job->points, first));
    }
    return NLDS_OK;
}

/* Whitens packed rows into new points, whose values the caller frees even after a failure. */
static nlds_status whiten_rows(const nlds_whitening *self, nlds_context *context, const float *rows,
                               size_t count, nlds_points *out)
{
    *out = (nlds_points){count, self->components, NULL};
    const size_t runs = nlds_divide_up(count, NLDS_RUN_ROWS);
    whitening_job job = {self, nlds_block_loops_for(context), rows, out, NULL};
    NLDS_TRY(NLDS_NEW(out->values, nlds_points_size(count, self->components)));
    NLDS_TRY(NLDS_NEW(job.centred,
                      nlds_parallel_workers(context, runs) * nlds_points_size(1, self->dimension)));
    const nlds_status status = nlds_parallel_for(context, "whitening", runs, whiten_run, &job);
    nlds_free(job.centred);
    return status;
}

nlds_status nlds_fisher_fit_floats(nlds_context *context, const nlds_fisher_settings *settings,
                                   size_t dimension, const float *rows, size_t count,
                                   nlds_fisher **out)
{
    *out = NULL;
    NLDS_TRY(validate_settings(settings));
    NLDS_TRY(nlds_validate_size("dimension", dimension, 1, NLDS_MIXTURE_MAX_DIMENSION));
    NLDS_TRY(nlds_validate_size("count", count, 1, NLDS_MAX_COUNT));
    nlds_status status = NLDS_OK;
    nlds_points points = {0};
    nlds_fisher *fisher = NULL;
    NLDS_TRY(NLDS_NEW_ZEROED(fisher, 1));
    NLDS_TRY_OR_CLEAN_UP(nlds_whitening_fit(&fisher->whitening, context, settings->components,
                                            settings->passed, dimension, rows, count));
    NLDS_TRY_OR_CLEAN_UP(whiten_rows(&fisher->whitening, context, rows, count, &points));
    const nlds_fitting_settings fitting = {
        .gaussians = settings->gaussians,
        .least_variance = settings->least_variance,
        .seed = settings->seed,
        .passes = PASSES,
        .tolerance = TOLERANCE_PER_COMPONENT * (double)points.dimension,
    };
    NLDS_TRY_OR_CLEAN_UP(nlds_gaussians_fit(&fisher->gaussians, context, &fitting, &points));
    *out = fisher;
    fisher = NULL;
clean_up:
    nlds_free(points.values);
    nlds_fisher_destroy(fisher);
    return status;
}

size_t nlds_fisher_get_dimension(const nlds_fisher *fisher)
{
    return fisher->whitening.dimension;
}

size_t nlds_fisher_get_size(const nlds_fisher *fisher)
{
    return 2 * fisher->gaussians.count * fisher->gaussians.dimension;
}

size_t nlds_fisher_get_sum_count(const nlds_fisher *fisher)
{
    return nlds_gaussians_sum_count(&fisher->gaussians);
}

nlds_status nlds_fisher_accumulate_floats(const nlds_fisher *fisher, const nlds_context *context,
                                          const float *rows, size_t stride, size_t count,
                                          float *sums)
{
    const struct nlds_block_loops *loops = nlds_block_loops_for(context);
    const nlds_gaussians *gaussians = &fisher->gaussians;
    const size_t centred_size = nlds_points_size(1, fisher->whitening.dimension);
    const size_t points_size = nlds_points_size(1, gaussians->dimension);
    float *centred = NULL;
    NLDS_TRY(NLDS_NEW(centred, centred_size + points_size + nlds_points_size(1, gaussians->count)));
    float *points = centred + centred_size;
    float *posteriors = points + points_size;
    for (size_t first = 0; first < count; first += NLDS_BLOCK_ROWS) {
        const size_t length = nlds_min(NLDS_BLOCK_ROWS, count - first);
        loops->whiten(&fisher->whitening, rows + first * stride, stride, length, centred, points);
        loops->weigh(gaussians, points, length, posteriors, NULL);
        loops->accumulate(gaussians, points, length, posteriors, sums);
    }
    nlds_free(centred);
    return NLDS_OK;
}

/* Writes the signed roots of (moment - offset) factor. */
static void take_roots(const float *moments, size_t count, float offset, float factor, float *out)
{
    const float root = sqrtf(factor);
    for (size_t j = 0; j < count; j++) {
        const float gradient = moments[j] - offset;
        out[j] = copysignf(sqrtf(fabsf(gradient)) * root, gradient);
    }
}

/* The usual division by the number of rows would cancel in the scaling to unit length. */
void nlds_fisher_finish_floats(const nlds_fisher *fisher, const float *sums, float *out)
{
    const nlds_gaussians *gaussians = &fisher->gaussians;
    const size_t dimension = gaussians->dimension;
    const size_t half = gaussians->count * dimension;
    const float *masses = sums + nlds_gaussians_masses_at(gaussians);
    for (size_t k = 0; k < gaussians->count; k++) {
        const float *first = sums + nlds_gaussians_moments_at(gaussians, k);
        const float weight = gaussians->weights[k];
        take_roots(first, dimension, 0, 1 / sqrtf(weight), out + k * dimension);
        take_roots(first + nlds_padded(dimension), dimension, masses[k], 1 / sqrtf(2 * weight),
                   out + half + k * dimension);
    }
    double square = 0;
    for (size_t i = 0; i < half; i++) {
        square += (double)out[i] * out[i] + (double)out[half + i] * out[half + i];
    }
    const float scale = square > 0 ? (float)(1 / sqrt(square)) : 0;
    for (size_t i = 0; i < 2 * half; i++) {
        out[i] *= scale;
    }
}

void nlds_fisher_even_out(const nlds_fisher *fisher, float *vector)
{
    const size_t dimension = fisher->gaussians.dimension;
    const size_t half = fisher->gaussians.count * dimension;
    for (float *part = vector; part < vector + half; part += dimension) {
        /* The start keeps a Gaussian that no row has reached near 0. */
        float square = 1e-9F;
        for (size_t i = 0; i < dimension; i++) {
            square += part[i] * part[i] + part[half + i] * part[half + i];
        }
        const float scale = 1 / sqrtf(square);
        for (size_t i = 0; i < dimension; i++) {
            part[i] *= scale;
            part[half + i] *= scale;
        }
    }
}

void nlds_fisher_finish_linearly(const nlds_fisher *fisher, const float *sums,
                                 float second_order_weight, float *out)
{
    const nlds_gaussians *gaussians = &fisher->gaussians;
    const size_t dimension = gaussians->dimension;
    const size_t half = gaussians->count * dimension;
    const float *masses = sums + nlds_gaussians_masses_at(gaussians);
    const float second_factor = second_order_weight * (float)M_SQRT1_2;
    for (size_t k = 0; k < gaussians->count; k++) {
        const float *first = sums + nlds_gaussians_moments_at(gaussians, k);
        const float *second = first + nlds_padded(dimension);
        for (size_t j = 0; j < dimension; j++) {
            out[k * dimension + j] = first[j];
            out[half + k * dimension + j] = second_factor * (second[j] - masses[k]);
        }
    }
    nlds_fisher_even_out(fisher, out);
}

void nlds_fisher_write(nlds_writer *writer, const nlds_fisher *fisher)
{
    nlds_whitening_write(writer, &fisher->whitening);
    nlds_gaussians_write(writer, &fisher->gaussians);
}

nlds_status nlds_fisher_read(nlds_reader *reader, nlds_fisher **out)
{
    *out = NULL;
    nlds_status status = NLDS_OK;
    nlds_fisher *fisher = NULL;
    NLDS_TRY(NLDS_NEW_ZEROED(fisher, 1));
    NLDS_TRY_OR_CLEAN_UP(nlds_whitening_read(reader, &fisher->whitening));
    NLDS_TRY_OR_CLEAN_UP(
        nlds_gaussians_read(reader, fisher->whitening.components, &fisher->gaussians));
    *out = fisher;
    fisher = NULL;
clean_up:
    nlds_fisher_destroy(fisher);
    return status;
}
