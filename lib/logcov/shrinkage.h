/* Shrinking a sample covariance towards a multiple of the identity, by an automatic amount. */
#ifndef NLDS_LOGCOV_SHRINKAGE_H
#define NLDS_LOGCOV_SHRINKAGE_H

#include <nlds/logcov.h>

/* Replaces what nlds_sample_covariance() made of these samples by the estimate. */
nlds_status nlds_shrink_covariance(nlds_shrinkage shrinkage, size_t dimension,
                                   const double *samples, size_t count, double *covariance);

#endif
