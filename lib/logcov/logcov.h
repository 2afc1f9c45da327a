/* The handle, and what the files of its calls share. */
#ifndef NLDS_LOGCOV_LOGCOV_H
#define NLDS_LOGCOV_LOGCOV_H

#include "logcov/mapping.h"

#include <nlds/logcov.h>

struct nlds_logcov {
    size_t dimension;
    size_t size;
    double ridge;
    double floor;
    nlds_shrinkage shrinkage;
};

/* The logarithms of a caller's matrices, under the handle's ridge and floor. */
nlds_mapping nlds_logcov_logarithms(const nlds_logcov *logcov, const double *covariances,
                                    size_t count, double *out);

/* Checks a caller's weights, which may be NULL, and allocates their shares of 1. */
nlds_status nlds_shares_of_weights(const double *weights, size_t count, double **shares);

void nlds_average_rows(const double *rows, size_t count, size_t size, const double *shares,
                       double *mean);

#endif
