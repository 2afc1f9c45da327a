/* A profile: one system, in the basis and scale in which pairs are cheapest.
 *
 * The basis makes the transition block upper triangular. Its diagonal blocks are 2 x 2, but for the
 * first of an odd order. So all systems of one order have one shape, and can share a vector. */
#ifndef NLDS_SYSTEM_PROFILE_H
#define NLDS_SYSTEM_PROFILE_H

#include "core/dispatch.h"

/* A bundle interleaves the profiles of so many systems of one order: number i of member m stands at
 * [i * NLDS_BUNDLE_WIDTH + m]. */
enum {
    NLDS_BUNDLE_WIDTH = NLDS_MAX_DOUBLE_LANES
};

/* A profile is an array of numbers. These are the places of its parts; matrices are row-major. */
enum {
    NLDS_PROFILE_SELF,         /* the raw value with itself; 0 marks a system without dynamics */
    NLDS_PROFILE_SCALE,        /* the power of 2 divided out of the next two parts and the root */
    NLDS_PROFILE_OUTPUT_NOISE, /* sqrt(r / (1 - decay)) */
    NLDS_PROFILE_START         /* the first state */
};

/* sqrt(decay) A. */
static inline size_t nlds_profile_transition(size_t order)
{
    return NLDS_PROFILE_START + order;
}

/* The symmetric root of the state noise, with the weight that the kernel gives it. */
static inline size_t nlds_profile_root(size_t order)
{
    return nlds_profile_transition(order) + order * order;
}

/* C if the frame kernel has a feature map, and alpha otherwise. */
static inline size_t nlds_profile_components(size_t order)
{
    return nlds_profile_root(order) + order * order;
}

#endif
