/* The covariance of a table of samples. */
#ifndef NLDS_LOGCOV_SAMPLES_H
#define NLDS_LOGCOV_SAMPLES_H

#include "core/dispatch.h"

struct nlds_samples_loops {
    /* Adds each column's sum of differences from `origin` to `sums`. */
    void (*add_differences)(size_t dimension, const double *samples, size_t count,
                            const double *origin, double *sums);

    /* Writes (sample - origin) - mean to rows of `stride` numbers, a multiple of the lanes. */
    void (*centre)(size_t dimension, const double *samples, size_t count, const double *origin,
                   const double *mean, size_t stride, double *centred);
};
NLDS_DECLARE_LOOPS(nlds_samples_loops);

/* From at least two samples. Fails if a variance is NaN or out of the range of a double. */
nlds_status nlds_sample_covariance(nlds_context *context, size_t dimension, const double *samples,
                                   size_t count, double *covariance);

#endif
