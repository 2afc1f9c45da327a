/* A mixture of Gaussians with diagonal covariances, on points. */
#ifndef NLDS_FISHER_GAUSSIANS_H
#define NLDS_FISHER_GAUSSIANS_H

#include "core/record.h"
#include "fisher/points.h"

/* With NLDS_LARGEST_COORDINATE, these keep every sum within the range of a float. */
#define NLDS_GAUSSIANS_LEAST_VARIANCE 1e-12
#define NLDS_GAUSSIANS_LARGEST_VARIANCE 1e13
#define NLDS_GAUSSIANS_LEAST_WEIGHT 1e-12

typedef struct nlds_gaussians {
    size_t count, dimension;
    float *weights;
    float *means, *variances; /* count x dimension */

    /* From nlds_gaussians_prepare(). A point's residual, in deviations, is x scale + shift. */
    float *scales, *shifts;               /* count x padded dimension */
    float *column_scales, *column_shifts; /* dimension x padded count */
    float *log_peaks;                     /* of weight x density at the mean; padded */
} nlds_gaussians;

/* `self` starts as all zeros, and needs releasing even after a failure. Its count may be lowered.
 */
nlds_status nlds_gaussians_allocate(nlds_gaussians *self, size_t count, size_t dimension);
void nlds_gaussians_release(nlds_gaussians *self);

/* Follows every change to the count, weights, means or variances. */
void nlds_gaussians_prepare(nlds_gaussians *self);

/* Makes the posteriors of prepared Gaussians softer: the weights, and the densities of the first
 * `dimensions` coordinates, are raised to a power from 0 to 1. Residuals stay as they are. */
void nlds_gaussians_temper(nlds_gaussians *self, size_t dimensions, float power);

/* The sums over points hold, for each Gaussian, a padded row of posterior x residual and one of
 * posterior x residual^2. Each Gaussian's sum of posteriors, its mass, follows them all. */
static inline size_t nlds_gaussians_moments_at(const nlds_gaussians *self, size_t gaussian)
{
    return 2 * gaussian * nlds_padded(self->dimension);
}

static inline size_t nlds_gaussians_masses_at(const nlds_gaussians *self)
{
    return nlds_gaussians_moments_at(self, self->count);
}

static inline size_t nlds_gaussians_sum_count(const nlds_gaussians *self)
{
    return nlds_gaussians_masses_at(self) + nlds_padded(self->count);
}

void nlds_gaussians_write(nlds_writer *writer, const nlds_gaussians *self);
nlds_status nlds_gaussians_read(nlds_reader *reader, size_t dimension, nlds_gaussians *self);

#endif
