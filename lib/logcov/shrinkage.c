/* The amounts are worked out in units of the mean variance, where no fourth power overflows. */
#include "logcov/shrinkage.h"

#include "core/memory.h"

#include <math.h>

/* The mean of the fourth powers of the centred samples' lengths, once these are times `scale`. */
static nlds_status find_fourth_moment(size_t dimension, const double *samples, size_t count,
                                      double scale, double *moment)
{
    double *mean = NULL; /* less the first sample, so that an offset costs no accuracy */
    NLDS_TRY(NLDS_NEW_ZEROED(mean, dimension));
    const double share = 1 / (double)count;
    const double *end = samples + count * dimension;
    for (const double *row = samples; row < end; row += dimension) {
        for (size_t j = 0; j < dimension; j++) {
            mean[j] += share * (row[j] - samples[j]);
        }
    }
    *moment = 0;
    for (const double *row = samples; row < end; row += dimension) {
        double square = 0;
        for (size_t j = 0; j < dimension; j++) {
            const double centred = ((row[j] - samples[j]) - mean[j]) * scale;
            square += centred * centred;
        }
        *moment += share * square * square;
    }
    nlds_free(mean);
    return NLDS_OK;
}

nlds_status nlds_shrink_covariance(nlds_shrinkage shrinkage, size_t dimension,
                                   const double *samples, size_t count, double *covariance)
{
    if (shrinkage == NLDS_SHRINKAGE_NONE) {
        return NLDS_OK;
    }
    const double n = (double)count;
    const double d = (double)dimension;
    double variance = 0;
    for (size_t i = 0; i < dimension; i++) {
        variance += covariance[i * (dimension + 1)] / d;
    }
    if (variance == 0) {
        return NLDS_OK;
    }
    double spread = 0; /* the squared distance from the identity */
    for (size_t i = 0; i < dimension; i++) {
        for (size_t j = 0; j < dimension; j++) {
            const double deviation = covariance[i * dimension + j] / variance - (i == j);
            spread += deviation * deviation;
        }
    }
    const double biased = (n - 1) / n;
    double error = (spread + d + d * d) / (n + 1); /* how much of that is due to chance */
    if (shrinkage == NLDS_SHRINKAGE_LEDOIT_WOLF) {
        double moment = 0;
        NLDS_TRY(
            find_fourth_moment(dimension, samples, count, 1 / sqrt(biased * variance), &moment));
        error = fmax(moment - (spread + d), 0) / n;
    }
    const double amount = error < spread ? error / spread : 1;
    for (size_t i = 0; i < dimension * dimension; i++) {
        covariance[i] *= (1 - amount) * biased;
    }
    for (size_t i = 0; i < dimension; i++) {
        covariance[i * (dimension + 1)] += amount * biased * variance;
    }
    return NLDS_OK;
}
