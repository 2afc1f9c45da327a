#include "emd/wide.h"

#include "core/size.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum {
    LIMB_BITS = 64
};

nlds_wide_format nlds_wide_format_for(double least, double largest, int guard_bits)
{
    const int exponent = ilogb(least) + 1 - DBL_MANT_DIG - guard_bits;
    const int sign_bits = 1;
    const int bits = ilogb(largest) + 1 + NLDS_WIDE_SUM_BITS + sign_bits - exponent;
    return (nlds_wide_format){nlds_max(2, nlds_divide_up((size_t)bits, LIMB_BITS)), exponent};
}

void nlds_wide_set(nlds_wide_format format, nlds_limb *out, double value)
{
    memset(out, 0, format.limbs * sizeof *out);
    if (value == 0) {
        return;
    }
    int exponent = 0;
    const nlds_limb digits = (nlds_limb)(frexp(value, &exponent) * 0x1p53);
    const size_t shift = (size_t)(exponent - DBL_MANT_DIG - format.exponent);
    const size_t limb = shift / LIMB_BITS;
    const size_t bit = shift % LIMB_BITS;
    out[limb] = digits << bit;
    if (bit + DBL_MANT_DIG > LIMB_BITS) {
        out[limb + 1] = digits >> (LIMB_BITS - bit);
    }
}

double nlds_wide_split(nlds_wide_format format, const nlds_limb *value, int *exponent)
{
    static const nlds_limb zero[NLDS_WIDE_MAX_LIMBS] = {0};
    const bool is_negative = value[format.limbs - 1] >> (LIMB_BITS - 1);
    nlds_limb size[NLDS_WIDE_MAX_LIMBS];
    size[0] = size[1] = 0;
    nlds_wide_combine(format.limbs, size, zero, value, is_negative);
    size_t top = 1;
    for (size_t i = 2; i < format.limbs; i++) {
        top = size[i] != 0 ? i : top;
    }
    const double fraction = frexp((double)size[top] * 0x1p64 + (double)size[top - 1], exponent);
    *exponent += format.exponent + (int)(top - 1) * LIMB_BITS;
    return is_negative ? -fraction : fraction;
}

double nlds_wide_round(nlds_wide_format format, const nlds_limb *value)
{
    int exponent = 0;
    const double fraction = nlds_wide_split(format, value, &exponent);
    return ldexp(fraction, exponent);
}
