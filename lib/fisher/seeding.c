#include "fisher/seeding.h"

#include "core/memory.h"
#include "core/parallel.h"
#include "core/random.h"
#include "fisher/blocks.h"

#include <float.h>
#include <string.h>

enum {
    CANDIDATES = NLDS_MAX_FLOAT_LANES, /* measured side by side */
    LEAST_SAMPLE = 2048,
    SAMPLE_PER_GAUSSIAN = 32
};

/* Points that are nearer than the root of this differ by rounding alone. */
static const float LEAST_GAP = 1e-12F;

typedef struct seeding {
    const nlds_points *points;
    const struct nlds_block_loops *loops;
    nlds_random *random;
    float *gaps;      /* each point's squared distance to the nearest mean so far */
    double *reaches;  /* the running sum of the gaps */
    float *distances; /* points x CANDIDATES */
    float *scales, *shifts;
} seeding;

/* A point with a gap, drawn in proportion to it. */
static size_t draw(const seeding *self, double total)
{
    const double target = nlds_random_uniform(self->random) * total;
    size_t low = 0;
    size_t high = self->points->count - 1;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (self->reaches[middle] > target) {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    return low;
}

/* Measures the candidates, and gives the one that would leave the least sum of gaps. */
static size_t find_best(const seeding *self)
{
    const nlds_points *points = self->points;
    const nlds_centres centres = {points->dimension, CANDIDATES, self->scales, self->shifts};
    for (size_t first = 0; first < points->count; first += NLDS_BLOCK_ROWS) {
        self->loops->measure(&centres, 0, centres.dimension, nlds_points_row(points, first),
                             NLDS_BLOCK_ROWS, self->distances + first * CANDIDATES);
    }
    double totals[CANDIDATES] = {0};
    for (size_t i = 0; i < points->count; i++) {
        const float gap = self->gaps[i];
        /* Unrolled first, the loop would not become vector code. */
#pragma GCC unroll 1
        for (size_t c = 0; c < CANDIDATES; c++) {
            const float distance = self->distances[i * CANDIDATES + c];
            const float nearer = distance < gap ? distance : gap;
            totals[c] += nearer;
        }
    }
    size_t best = 0;
    for (size_t c = 1; c < CANDIDATES; c++) {
        best = totals[c] < totals[best] ? c : best;
    }
    return best;
}

/* Takes and gives the sum of the gaps. */
static double add_mean(const seeding *self, double total, float *mean)
{
    const nlds_points *points = self->points;
    for (size_t c = 0; c < CANDIDATES; c++) {
        const float *candidate = nlds_points_row(points, draw(self, total));
        for (size_t j = 0; j < points->dimension; j++) {
            self->scales[j * CANDIDATES + c] = 1;
            self->shifts[j * CANDIDATES + c] = -candidate[j];
        }
    }
    const size_t best = find_best(self);
    for (size_t j = 0; j < points->dimension; j++) {
        mean[j] = -self->shifts[j * CANDIDATES + best];
    }
    double remaining = 0;
    for (size_t i = 0; i < points->count; i++) {
        const float distance = self->distances[i * CANDIDATES + best];
        const float gap = distance < self->gaps[i] ? distance : self->gaps[i];
        self->gaps[i] = gap < LEAST_GAP ? 0 : gap;
        remaining += self->gaps[i];
        self->reaches[i] = remaining;
    }
    return remaining;
}

static nlds_status place_means(const nlds_gaussians *gaussians, nlds_context *context,
                               const nlds_points *points, nlds_random *random, size_t *placed)
{
    nlds_status status = NLDS_OK;
    seeding self = {.points = points, .loops = nlds_block_loops_for(context), .random = random};
    NLDS_TRY_OR_CLEAN_UP(NLDS_NEW(self.gaps, points->count));
    NLDS_TRY_OR_CLEAN_UP(NLDS_NEW(self.reaches, points->count));
    NLDS_TRY_OR_CLEAN_UP(NLDS_NEW(self.distances, nlds_points_size(points->count, CANDIDATES)));
    NLDS_TRY_OR_CLEAN_UP(NLDS_NEW(self.scales, points->dimension * CANDIDATES));
    NLDS_TRY_OR_CLEAN_UP(NLDS_NEW(self.shifts, points->dimension * CANDIDATES));
    for (size_t i = 0; i < points->count; i++) {
        self.gaps[i] = FLT_MAX;
        self.reaches[i] = (double)(i + 1) * FLT_MAX;
    }
    double total = (double)points->count * FLT_MAX;
    for (*placed = 0; *placed < gaussians->count && total > 0; ++*placed) {
        NLDS_TRY_OR_CLEAN_UP(
            nlds_parallel_report(context, "placing Gaussians", *placed, gaussians->count));
        total = add_mean(&self, total, gaussians->means + *placed * points->dimension);
    }
clean_up:
    nlds_free(self.shifts);
    nlds_free(self.scales);
    nlds_free(self.distances);
    nlds_free(self.reaches);
    nlds_free(self.gaps);
    return status;
}

/* The same among one point from each of `size` equal runs. */
static nlds_status place_means_in_sample(const nlds_gaussians *gaussians, nlds_context *context,
                                         const nlds_points *points, size_t size,
                                         nlds_random *random, size_t *placed)
{
    nlds_points sample = {size, points->dimension, NULL};
    NLDS_TRY(NLDS_NEW_ZEROED(sample.values, nlds_points_size(size, points->dimension)));
    for (size_t i = 0; i < size; i++) {
        const size_t first = (size_t)((uint64_t)i * points->count / size);
        const size_t end = (size_t)((uint64_t)(i + 1) * points->count / size);
        memcpy(nlds_points_row(&sample, i),
               nlds_points_row(points, first + nlds_random_index(random, end - first)),
               points->dimension * sizeof(float));
    }
    const nlds_status status = place_means(gaussians, context, &sample, random, placed);
    nlds_free(sample.values);
    return status;
}

nlds_status nlds_gaussians_seed(nlds_gaussians *self, nlds_context *context,
                                const nlds_points *points, uint64_t seed)
{
    nlds_random random = {seed};
    const size_t sample_size = nlds_max(LEAST_SAMPLE, SAMPLE_PER_GAUSSIAN * self->count);
    size_t placed = 0;
    if (sample_size < points->count) {
        NLDS_TRY(place_means_in_sample(self, context, points, sample_size, &random, &placed));
    }
    /* A sample that runs out of distinct points may have missed some. */
    if (placed < self->count) {
        NLDS_TRY(place_means(self, context, points, &random, &placed));
    }
    self->count = placed;
    return NLDS_OK;
}
