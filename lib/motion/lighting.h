/* Flicker and rolling bands: a gain for each row that brings it back to its recent brightness. */
#ifndef NLDS_MOTION_LIGHTING_H
#define NLDS_MOTION_LIGHTING_H

#include <nlds/status.h>
#include <nlds/view.h>

#include <stdbool.h>

typedef struct nlds_lighting {
    size_t width;
    size_t height;
    size_t columns; /* that are sampled */
    float memory;   /* in frames */
    float darkest;  /* of the samples that count */
    float brightest;
    float *samples; /* of the last frame measured; negative where masked */
    float *means;   /* running means of earlier samples; negative before the first */
    float *gains;   /* for each row */
} nlds_lighting;

/* Fills a zeroed struct. After a failure too, it is to be released. */
nlds_status nlds_lighting_init(nlds_lighting *lighting, size_t width, size_t height,
                               const double *options);
void nlds_lighting_release(nlds_lighting *lighting);

/* Sets the gains for a valid frame, and tells whether any differs from 1. `masked` is NULL, or a
 * packed plane that is above 0 where pixels do not count. */
bool nlds_lighting_measure(nlds_lighting *lighting, const nlds_image *frame, const float *masked,
                           const double *options);

/* Makes the frame last measured part of the past. */
void nlds_lighting_advance(nlds_lighting *lighting);

#endif
