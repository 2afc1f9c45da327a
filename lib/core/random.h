/* Seeded random numbers (SplitMix64): the same stream on every platform. */
#ifndef NLDS_CORE_RANDOM_H
#define NLDS_CORE_RANDOM_H

#include <math.h>
#include <stddef.h>
#include <stdint.h>

typedef struct nlds_random {
    uint64_t state; /* starts as the seed */
} nlds_random;

static inline uint64_t nlds_random_bits(nlds_random *random)
{
    random->state += UINT64_C(0x9e3779b97f4a7c15);
    uint64_t bits = random->state;
    bits = (bits ^ (bits >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ (bits >> 27)) * UINT64_C(0x94d049bb133111eb);
    return bits ^ (bits >> 31);
}

/* In [0, 1). */
static inline double nlds_random_uniform(nlds_random *random)
{
    return (double)(nlds_random_bits(random) >> 11) * 0x1p-53;
}

/* Of mean 0 and variance 1, by Box and Muller. Its last bits are those of the platform's libm. */
static inline double nlds_random_normal(nlds_random *random)
{
    const double radius = sqrt(-2 * log(1 - nlds_random_uniform(random)));
    return radius * cos(2 * M_PI * nlds_random_uniform(random));
}

/* In [0, count), for a count above 0. */
static inline size_t nlds_random_index(nlds_random *random, size_t count)
{
    return (size_t)(nlds_random_bits(random) % count);
}

#endif
