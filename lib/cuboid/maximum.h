/* A local maximum of the detector's response in one frame. */
#ifndef NLDS_CUBOID_MAXIMUM_H
#define NLDS_CUBOID_MAXIMUM_H

#include <stddef.h>

typedef struct nlds_cuboid_maximum {
    size_t x;
    size_t y;
    double strength;
} nlds_cuboid_maximum;

#endif
