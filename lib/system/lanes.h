/* Matrices that differ from lane to lane, for pairs_simd.c and its headers. */
#ifndef NLDS_SYSTEM_LANES_H
#define NLDS_SYSTEM_LANES_H

#include "core/vector.h"
#include "system/profile.h"

/* For short loops whose length is a constant once inlined. */
#define UNROLLED _Pragma("GCC unroll 2")

/* Number `index` of interleaved data, for the lanes that begin at `bundle`. */
NLDS_INLINE nlds_doubles bundle_at(const double *bundle, size_t index)
{
    return nlds_doubles_load(bundle + index * NLDS_BUNDLE_WIDTH);
}

NLDS_INLINE nlds_doubles sum_of_products(const nlds_doubles *a, const nlds_doubles *b, size_t count)
{
    nlds_doubles sum = {0};
    for (size_t i = 0; i < count; i++) {
        sum = nlds_doubles_fma(a[i], b[i], sum);
    }
    return sum;
}

#endif
