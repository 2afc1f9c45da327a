/* Fixed-point numbers wide enough to add and subtract a given range of doubles without rounding.
 * One is an array of limbs in two's complement, least significant first. */
#ifndef NLDS_EMD_WIDE_H
#define NLDS_EMD_WIDE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef uint64_t nlds_limb;

enum {
    NLDS_WIDE_SUM_BITS = 20, /* room for sums of up to 2^20 terms */
    NLDS_WIDE_MAX_LIMBS = 36 /* every double, those bits and up to 64 guard bits */
};

typedef struct nlds_wide_format {
    size_t limbs; /* at least 2 */
    int exponent; /* the lowest bit is worth 2^exponent */
} nlds_wide_format;

/* Holds 0 and every double from `least` (above 0) to `largest`, with `guard_bits` zeros below. */
nlds_wide_format nlds_wide_format_for(double least, double largest, int guard_bits);

void nlds_wide_set(nlds_wide_format format, nlds_limb *out, double value);

/* Like frexp(), for numbers that may be beyond the range of a double. */
double nlds_wide_split(nlds_wide_format format, const nlds_limb *value, int *exponent);

double nlds_wide_round(nlds_wide_format format, const nlds_limb *value);

static inline void nlds_wide_copy(size_t limbs, nlds_limb *out, const nlds_limb *value)
{
    for (size_t i = 0; i < limbs; i++) {
        out[i] = value[i];
    }
}

/* out = a + b, or a - b if `subtract`. The output may be either input. */
static inline void nlds_wide_combine(size_t limbs, nlds_limb *out, const nlds_limb *a,
                                     const nlds_limb *b, bool subtract)
{
    const nlds_limb flip = 0 - (nlds_limb)subtract;
    nlds_limb carry = subtract;
    for (size_t i = 0; i < limbs; i++) {
        const nlds_limb partial = a[i] + carry;
        const nlds_limb sum = partial + (b[i] ^ flip);
        carry = (partial < carry) | (sum < partial);
        out[i] = sum;
    }
}

static inline void nlds_wide_add(size_t limbs, nlds_limb *total, const nlds_limb *term)
{
    nlds_wide_combine(limbs, total, total, term, false);
}

static inline void nlds_wide_subtract(size_t limbs, nlds_limb *total, const nlds_limb *term)
{
    nlds_wide_combine(limbs, total, total, term, true);
}

/* For numbers that are not negative. */
static inline bool nlds_wide_is_less(size_t limbs, const nlds_limb *a, const nlds_limb *b)
{
    bool less = false;
    for (size_t i = 0; i < limbs; i++) {
        less = (a[i] < b[i]) | ((a[i] == b[i]) & less);
    }
    return less;
}

#endif
