/* The options of the cues that are made of dense blocks. */
#ifndef NLDS_CUES_DENSE_OPTIONS_H
#define NLDS_CUES_DENSE_OPTIONS_H

#include "cues/cue.h"

enum {
    NLDS_DENSE_KINDS = 4 /* of descriptor */
};

enum {
    /* These shape the Fisher vectors. The side cue has them too. */
    NLDS_DENSE_COMPONENTS = NLDS_CUE_OWN_OPTIONS,
    NLDS_DENSE_GAUSSIANS,
    NLDS_DENSE_LEAST_VARIANCE,
    NLDS_DENSE_COORDINATE_GAIN,
    NLDS_DENSE_POSTERIOR_POWER,
    NLDS_DENSE_TAKES_ROOTS,
    NLDS_DENSE_IS_COARSE,
    NLDS_DENSE_KIND_WEIGHTS,

    /* These shape the blocks. */
    NLDS_DENSE_SLAB_STEPS = NLDS_DENSE_KIND_WEIGHTS + NLDS_DENSE_KINDS,
    NLDS_DENSE_RESTING_SPEED,
    NLDS_DENSE_LEAST_FOREGROUND,
    NLDS_DENSE_SLAB_BLOCKS,
    NLDS_DENSE_CLIP_BLOCKS,
    NLDS_DENSE_GRADIENT_SIZE,
    NLDS_DENSE_BOUNDARY_GAIN,
    NLDS_DENSE_RIDGE,
    NLDS_DENSE_KEEPS_PLACES
};

/* The edge cue has one kind, so these follow its options for the Fisher vector. */
enum {
    NLDS_EDGE_SLAB_STEPS = NLDS_DENSE_KIND_WEIGHTS,
    NLDS_EDGE_SLAB_BLOCKS,
    NLDS_EDGE_CLIP_BLOCKS,
    NLDS_EDGE_FAINT_SHARE,
    NLDS_EDGE_GREATEST_SPEED
};

#endif
