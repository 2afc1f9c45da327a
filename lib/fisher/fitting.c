#include "fisher/fitting.h"

#include "core/memory.h"
#include "core/parallel.h"
#include "fisher/blocks.h"
#include "fisher/seeding.h"

#include <math.h>
#include <string.h>

#define STAGE "fitting Gaussians"

/* A run of points is summed in floats, and the runs of a part in doubles. A part is one task. */
enum {
    MOST_PARTS = 64,
    PARTS_MEMORY = 1 << 27 /* the bytes, roughly, that the parts' sums may take */
};

enum {
    KMEANS_ROUNDS = 3
};

/* A Gaussian whose posteriors sum to less has lost its points. */
static const double LEAST_MASS = 0.01;

typedef struct fitting {
    nlds_gaussians *gaussians;
    nlds_context *context;
    const nlds_points *points;
    size_t run_count, part_count;
    size_t sum_count;
    double *part_sums; /* part_count x sum_count */
    double log_densities[MOST_PARTS];
    size_t work_size;
    float *work; /* for each worker, a run's sums and a block's posteriors */
} fitting;

/* Gives the sum of the run's log densities. */
static double sum_run(const fitting *self, size_t run, float *sums, float *posteriors)
{
    const struct nlds_block_loops *loops = nlds_block_loops_for(self->context);
    const size_t end = nlds_min((run + 1) * NLDS_RUN_ROWS, self->points->count);
    double total = 0;
    memset(sums, 0, self->sum_count * sizeof *sums);
    for (size_t first = run * NLDS_RUN_ROWS; first < end; first += NLDS_BLOCK_ROWS) {
        const size_t count = nlds_min(NLDS_BLOCK_ROWS, end - first);
        const float *block = nlds_points_row(self->points, first);
        float log_densities[NLDS_BLOCK_ROWS];
        loops->weigh(self->gaussians, block, count, posteriors, log_densities);
        loops->accumulate(self->gaussians, block, count, posteriors, sums);
        for (size_t i = 0; i < count; i++) {
            total += log_densities[i];
        }
    }
    return total;
}

static nlds_status sum_part(void *argument, size_t part, size_t worker)
{
    fitting *self = argument;
    float *sums = self->work + worker * self->work_size;
    double *totals = self->part_sums + part * self->sum_count;
    memset(totals, 0, self->sum_count * sizeof *totals);
    self->log_densities[part] = 0;
    for (size_t run = part; run < self->run_count; run += self->part_count) {
        if (run != part) {
            NLDS_TRY(nlds_parallel_report(self->context, STAGE, run, self->run_count));
        }
        self->log_densities[part] += sum_run(self, run, sums, sums + self->sum_count);
        for (size_t i = 0; i < self->sum_count; i++) {
            totals[i] += sums[i];
        }
    }
    return NLDS_OK;
}

/* Leaves the sums and the log density of all points in the first part's. */
static nlds_status expect(fitting *self)
{
    NLDS_TRY(nlds_parallel_for(self->context, STAGE, self->part_count, sum_part, self));
    for (size_t part = 1; part < self->part_count; part++) {
        self->log_densities[0] += self->log_densities[part];
        for (size_t i = 0; i < self->sum_count; i++) {
            self->part_sums[i] += self->part_sums[part * self->sum_count + i];
        }
    }
    return NLDS_OK;
}

static void maximise(nlds_gaussians *self, const double *sums, double least_variance)
{
    const size_t dimension = self->dimension;
    const double *masses = sums + nlds_gaussians_masses_at(self);
    double total = 0;
    for (size_t k = 0; k < self->count; k++) {
        total += masses[k] < LEAST_MASS ? 0 : masses[k];
    }
    size_t kept = 0;
    for (size_t k = 0; k < self->count; k++) {
        if (masses[k] < LEAST_MASS) {
            continue;
        }
        const double *first = sums + nlds_gaussians_moments_at(self, k);
        const double *second = first + nlds_padded(dimension);
        for (size_t j = 0; j < dimension; j++) {
            const double variance = self->variances[k * dimension + j];
            const double move = first[j] / masses[k];
            self->means[kept * dimension + j] =
                nlds_float_within(self->means[k * dimension + j] + move * sqrt(variance),
                                  -NLDS_LARGEST_COORDINATE, NLDS_LARGEST_COORDINATE);
            self->variances[kept * dimension + j] =
                nlds_float_within(variance * (second[j] / masses[k] - move * move), least_variance,
                                  NLDS_GAUSSIANS_LARGEST_VARIANCE);
        }
        self->weights[kept++] = (float)(masses[k] / total);
    }
    self->count = kept;
}

static nlds_status step(fitting *self, double least_variance)
{
    nlds_gaussians_prepare(self->gaussians);
    NLDS_TRY(expect(self));
    maximise(self->gaussians, self->part_sums, least_variance);
    return NLDS_OK;
}

/* Under equal and very narrow Gaussians, a step is a round of k-means. */
static void make_narrow(nlds_gaussians *self)
{
    for (size_t k = 0; k < self->count; k++) {
        self->weights[k] = 1 / (float)self->count;
    }
    for (size_t i = 0; i < self->count * self->dimension; i++) {
        self->variances[i] = (float)NLDS_GAUSSIANS_LEAST_VARIANCE;
    }
}

static nlds_status iterate(fitting *self, const nlds_fitting_settings *settings)
{
    for (size_t round = 0; round < KMEANS_ROUNDS; round++) {
        make_narrow(self->gaussians);
        NLDS_TRY(step(self, settings->least_variance));
    }
    double previous = -INFINITY;
    for (size_t pass = 0; pass < settings->passes; pass++) {
        NLDS_TRY(step(self, settings->least_variance));
        const double log_density = self->log_densities[0] / (double)self->points->count;
        if (fabs(log_density - previous) < settings->tolerance) {
            break;
        }
        previous = log_density;
    }
    nlds_gaussians_prepare(self->gaussians);
    return NLDS_OK;
}

nlds_status nlds_gaussians_fit(nlds_gaussians *self, nlds_context *context,
                               const nlds_fitting_settings *settings, const nlds_points *points)
{
    NLDS_TRY(nlds_gaussians_allocate(self, nlds_min(settings->gaussians, points->count),
                                     points->dimension));
    NLDS_TRY(nlds_gaussians_seed(self, context, points, settings->seed));
    fitting job = {.gaussians = self,
                   .context = context,
                   .points = points,
                   .run_count = nlds_divide_up(points->count, NLDS_RUN_ROWS),
                   .sum_count = nlds_gaussians_sum_count(self)};
    const size_t affordable = nlds_divide_up(PARTS_MEMORY, job.sum_count * sizeof *job.part_sums);
    job.part_count = nlds_min(job.run_count, nlds_min(affordable, MOST_PARTS));
    job.work_size = job.sum_count + nlds_points_size(1, self->count);
    nlds_status status = NLDS_OK;
    NLDS_TRY_OR_CLEAN_UP(NLDS_NEW(job.part_sums, job.part_count * job.sum_count));
    NLDS_TRY_OR_CLEAN_UP(
        NLDS_NEW(job.work, nlds_parallel_workers(context, job.part_count) * job.work_size));
    status = iterate(&job, settings);
clean_up:
    nlds_free(job.work);
    nlds_free(job.part_sums);
    return status;
}
