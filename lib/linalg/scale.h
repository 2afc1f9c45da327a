/* Exact scaling by powers of two, which keeps squares and products clear of overflow. */
#ifndef NLDS_LINALG_SCALE_H
#define NLDS_LINALG_SCALE_H

#include <math.h>
#include <stddef.h>

/* The power of two that brings a finite magnitude near 1. Its reciprocal is finite too. */
static inline double nlds_unit_scale(double magnitude)
{
    int exponent = 0;
    frexp(magnitude, &exponent);
    return ldexp(1, exponent < -1000 ? 1000 : exponent > 1000 ? -1000 : -exponent);
}

static inline double nlds_largest_magnitude(const double *values, size_t count)
{
    double largest = 0;
    for (size_t i = 0; i < count; i++) {
        largest = fabs(values[i]) > largest ? fabs(values[i]) : largest;
    }
    return largest;
}

static inline void nlds_scale_all(double *values, size_t count, double factor)
{
    for (size_t i = 0; i < count; i++) {
        values[i] *= factor;
    }
}

#endif
