/* The integer vectors of the small solver. Only its *_simd.c files include this. */
#ifndef NLDS_EMD_SMALL_VECTOR_H
#define NLDS_EMD_SMALL_VECTOR_H

#include "core/vector.h"
#include "emd/small.h"

#define LANES NLDS_DOUBLE_LANES

enum {
    INDEX_BITS = NLDS_SMALL_INDEX_BITS,
    INDEX_MASK = NLDS_SMALL_MAX_NODES - 1
};

/* Costs are below 2^54 and flows below 2^61; a potential, an alternating sum of costs, is below
 * 2^60. The bias keeps every sum a positive normal double when read as one, and doubles have a
 * minimum instruction at every level. */
static const int64_t BIAS = NLDS_SMALL_BIAS;
static const int64_t CLOSED = INT64_C(3) << 60; /* added to what must not win a minimum */
static const int64_t ABOVE_ALL = INT64_C(0x7fe) << 52;

NLDS_INLINE nlds_longs splat(int64_t value)
{
    return value + (nlds_longs){0};
}

NLDS_INLINE nlds_longs *vector_at(void *numbers)
{
    return numbers;
}

NLDS_INLINE nlds_longs lesser(nlds_longs a, nlds_longs b)
{
#if NLDS_VECTOR_BYTES == 64
    return (nlds_longs)_mm512_min_epi64((__m512i)a, (__m512i)b);
#elif NLDS_VECTOR_BYTES == 0
    return (nlds_longs){a[0] < b[0] ? a[0] : b[0]};
#else
    return (nlds_longs)nlds_doubles_min((nlds_doubles)a, (nlds_doubles)b);
#endif
}

NLDS_INLINE int64_t least_lane(nlds_longs values)
{
#if NLDS_VECTOR_BYTES == 64
    return _mm512_reduce_min_epi64((__m512i)values);
#else
    int64_t least = values[0];
    for (size_t lane = 1; lane < LANES; lane++) {
        least = values[lane] < least ? values[lane] : least;
    }
    return least;
#endif
}

NLDS_INLINE nlds_longs lane_numbers(void)
{
    nlds_longs numbers = {0};
    for (size_t lane = 0; lane < LANES; lane++) {
        numbers[lane] = (int64_t)lane;
    }
    return numbers;
}

#endif
