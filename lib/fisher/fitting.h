/* Fitting Gaussians by expectation-maximisation. */
#ifndef NLDS_FISHER_FITTING_H
#define NLDS_FISHER_FITTING_H

#include "fisher/gaussians.h"

typedef struct nlds_fitting_settings {
    size_t gaussians;
    double least_variance;
    uint64_t seed;
    size_t passes;    /* the most, after the start by k-means */
    double tolerance; /* stop once the mean log density changes by less than this */
} nlds_fitting_settings;

/* Fits to one point or more. Gaussians that no point needs are left out. `self` starts as all
 * zeros, and needs releasing even after a failure. */
nlds_status nlds_gaussians_fit(nlds_gaussians *self, nlds_context *context,
                               const nlds_fitting_settings *settings, const nlds_points *points);

#endif
