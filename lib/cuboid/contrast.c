#include "cuboid/contrast.h"

#include "cuboid/covariance.h"

#include <math.h>

/* In grey levels and in pixels a frame. */
static const double GRADIENT_DEVIATION = 15;
static const double FLOW_DEVIATION = 0.5;
/* Features that hardly vary are rounding, and are not blown up any further. */
static const double LARGEST_FACTOR = 100;

static double mean_variance(const double *covariance, size_t first, size_t last)
{
    double sum = 0;
    for (size_t feature = first; feature <= last; feature++) {
        sum += covariance[feature * (NLDS_CUBOID_FEATURES + 1)];
    }
    return sum / (double)(last - first + 1);
}

void nlds_contrast_add(nlds_contrast *contrast, const double *covariance)
{
    contrast->count++;
    contrast->gradient_variance += mean_variance(covariance, NLDS_FEATURE_FX, NLDS_FEATURE_FT);
    contrast->flow_variance += mean_variance(covariance, NLDS_FEATURE_U, NLDS_FEATURE_V);
}

void nlds_contrast_even_out(const nlds_contrast *contrast, double *covariance)
{
    const double count = (double)contrast->count;
    const double gradient =
        fmin(GRADIENT_DEVIATION / sqrt(contrast->gradient_variance / count), LARGEST_FACTOR);
    const double flow =
        fmin(FLOW_DEVIATION / sqrt(contrast->flow_variance / count), LARGEST_FACTOR);
    const double factors[NLDS_CUBOID_FEATURES] = {1,        1,        1,    gradient,
                                                  gradient, gradient, flow, flow};
    for (size_t row = 0; row < NLDS_CUBOID_FEATURES; row++) {
        for (size_t column = 0; column < NLDS_CUBOID_FEATURES; column++) {
            *covariance++ *= factors[row] * factors[column];
        }
    }
}
