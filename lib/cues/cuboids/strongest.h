/* The strongest cuboids of each step, in a scene that the camera may move across. */
#ifndef NLDS_CUES_CUBOIDS_STRONGEST_H
#define NLDS_CUES_CUBOIDS_STRONGEST_H

#include "cues/cue.h"

#include <nlds/cuboids.h>

/* The cuboid cue's own options. */
enum {
    NLDS_CUBOIDS_SIGMA = NLDS_CUE_OWN_OPTIONS,
    NLDS_CUBOIDS_TAU,
    NLDS_CUBOIDS_RIDGE,
    NLDS_CUBOIDS_LEAST_STRENGTH_SHARE,
    NLDS_CUBOIDS_EVENS_CONTRAST,
    NLDS_CUBOIDS_WORD_COUNT
};

typedef struct nlds_observed_cuboid {
    float strength;
    float covariance[NLDS_CUBOID_DESCRIPTOR_SIZE]; /* the upper triangle, row by row */
} nlds_observed_cuboid;

extern const nlds_observer nlds_cuboid_observer;

#endif
