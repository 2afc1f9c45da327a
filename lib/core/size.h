/* Arithmetic on sizes. */
#ifndef NLDS_CORE_SIZE_H
#define NLDS_CORE_SIZE_H

#include <stddef.h>
#include <stdint.h>

static inline size_t nlds_min(size_t a, size_t b)
{
    return a < b ? a : b;
}

static inline size_t nlds_max(size_t a, size_t b)
{
    return a > b ? a : b;
}

static inline size_t nlds_divide_up(size_t count, size_t step)
{
    return count / step + (count % step != 0);
}

static inline size_t nlds_round_up(size_t count, size_t step)
{
    return nlds_divide_up(count, step) * step;
}

/* index + offset, kept within 0 to count - 1. */
static inline size_t nlds_clamped(size_t index, ptrdiff_t offset, size_t count)
{
    const ptrdiff_t moved = (ptrdiff_t)index + offset;
    return moved < 0 ? 0 : (size_t)moved < count ? (size_t)moved : count - 1;
}

/* Saturates at SIZE_MAX, which no limit check or allocation lets pass. */
static inline size_t nlds_size_product(size_t a, size_t b)
{
    size_t product = 0;
    return __builtin_mul_overflow(a, b, &product) ? SIZE_MAX : product;
}

#endif
