/* Scaling a clip's covariances so that its contrast, and the strength of its flow, do not show. */
#ifndef NLDS_CUBOID_CONTRAST_H
#define NLDS_CUBOID_CONTRAST_H

#include <stddef.h>

/* Sums over the cuboids of a clip. It starts zeroed. */
typedef struct nlds_contrast {
    size_t count;
    double gradient_variance;
    double flow_variance;
} nlds_contrast;

void nlds_contrast_add(nlds_contrast *contrast, const double *covariance);

/* Scales one of the covariances that were added. */
void nlds_contrast_even_out(const nlds_contrast *contrast, double *covariance);

#endif
