/* The taps of the detector's filters. Each is even or odd, so only offsets from 0 are kept. */
#ifndef NLDS_CUBOID_FILTERS_H
#define NLDS_CUBOID_FILTERS_H

#include <nlds/detector.h>

enum {
    NLDS_MAX_SPATIAL_RADIUS = NLDS_DETECTOR_MAX_SCALE * 9 / 4,
    NLDS_MAX_TEMPORAL_RADIUS = NLDS_DETECTOR_MAX_SCALE * 2
};

typedef struct nlds_filters {
    size_t spatial_radius;
    size_t temporal_radius;
    float gaussian[NLDS_MAX_SPATIAL_RADIUS + 1];
    float even[NLDS_MAX_TEMPORAL_RADIUS + 1];
    float odd[NLDS_MAX_TEMPORAL_RADIUS + 1];
} nlds_filters;

void nlds_filters_design(nlds_filters *filters, double sigma, double tau);

#endif
