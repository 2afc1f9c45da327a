/* An actor's boxes over time, in bounded memory: the longer the time, the fewer frames are kept. */
#ifndef NLDS_SCAN_TRAIL_H
#define NLDS_SCAN_TRAIL_H

#include "motion/box.h"

enum {
    NLDS_TRAIL_BOXES = 256
};

typedef struct nlds_trail_point {
    size_t frame;
    nlds_box box;
} nlds_trail_point;

/* All zeros is empty. */
typedef struct nlds_trail {
    size_t count;
    nlds_trail_point points[NLDS_TRAIL_BOXES];
} nlds_trail;

/* Frames only rise, but the last may be given again. */
void nlds_trail_add(nlds_trail *trail, size_t frame, nlds_box box);

/* Forgets what no frame from this one on needs. */
void nlds_trail_drop_before(nlds_trail *trail, size_t frame);

/* Forgets the boxes of this frame and all before it. */
void nlds_trail_drop_through(nlds_trail *trail, size_t frame);

/* The trail has a box. Beyond its ends, the nearest is given. */
nlds_box nlds_trail_get(const nlds_trail *trail, size_t frame);

#endif
