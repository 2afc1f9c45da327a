#include "cuboid/filters.h"

#include <math.h>

/* An even filter has each tap on both sides, but for the centre. */
static double multiplicity(size_t offset)
{
    return offset == 0 ? 1 : 2;
}

static void scale_to_absolute_sum_one(const double *taps, size_t radius, float *scaled)
{
    double sum = 0;
    for (size_t k = 0; k <= radius; k++) {
        sum += multiplicity(k) * fabs(taps[k]);
    }
    for (size_t k = 0; k <= radius; k++) {
        scaled[k] = (float)(taps[k] / sum);
    }
}

static void design_gaussian(nlds_filters *filters, double sigma)
{
    const size_t radius = (size_t)ceil(2.25 * sigma);
    double taps[NLDS_MAX_SPATIAL_RADIUS + 1];
    for (size_t k = 0; k <= radius; k++) {
        const double deviations = (double)k / sigma;
        taps[k] = exp(-0.5 * deviations * deviations);
    }
    filters->spatial_radius = radius;
    scale_to_absolute_sum_one(taps, radius, filters->gaussian);
}

static void design_quadrature_pair(nlds_filters *filters, double tau)
{
    const size_t radius = (size_t)ceil(2 * tau);
    double even[NLDS_MAX_TEMPORAL_RADIUS + 1];
    double odd[NLDS_MAX_TEMPORAL_RADIUS + 1];
    double even_sum = 0;
    for (size_t k = 0; k <= radius; k++) {
        const double periods = (double)k / (2 * tau);
        const double envelope = exp(-periods * periods);
        even[k] = cos(2 * M_PI * periods) * envelope;
        odd[k] = sin(2 * M_PI * periods) * envelope;
        even_sum += multiplicity(k) * even[k];
    }
    for (size_t k = 0; k <= radius; k++) {
        even[k] -= even_sum / (double)(2 * radius + 1);
    }
    filters->temporal_radius = radius;
    scale_to_absolute_sum_one(even, radius, filters->even);
    scale_to_absolute_sum_one(odd, radius, filters->odd);
}

void nlds_filters_design(nlds_filters *filters, double sigma, double tau)
{
    design_gaussian(filters, sigma);
    design_quadrature_pair(filters, tau);
}
