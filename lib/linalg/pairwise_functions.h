/* Elementary functions and a transpose on vectors of the level being compiled. */
#ifndef NLDS_LINALG_PAIRWISE_FUNCTIONS_H
#define NLDS_LINALG_PAIRWISE_FUNCTIONS_H

#include "core/vector.h"

/* Coefficients come highest power first. */
NLDS_INLINE nlds_doubles polynomial(const double *coefficients, size_t count, nlds_doubles x)
{
    nlds_doubles sum = nlds_doubles_splat(coefficients[0]);
#pragma GCC unroll 32
    for (size_t i = 1; i < count; i++) {
        sum = nlds_doubles_fma(sum, x, nlds_doubles_splat(coefficients[i]));
    }
    return sum;
}

/* exp(x) for x up to 0, and 0 where that would be about the least normal number or less. */
NLDS_INLINE nlds_doubles exponential(nlds_doubles x)
{
    static const double taylor[] = {1 / 6227020800.0,
                                    1 / 479001600.0,
                                    1 / 39916800.0,
                                    1 / 3628800.0,
                                    1 / 362880.0,
                                    1 / 40320.0,
                                    1 / 5040.0,
                                    1 / 720.0,
                                    1 / 120.0,
                                    1 / 24.0,
                                    1 / 6.0,
                                    1 / 2.0,
                                    1.0,
                                    1.0};
    /* ln 2 in two parts, the first so short that its multiples are exact. */
    const double ln2_head = 0x1.62e42feep-1;
    const double ln2_tail = 0x1.a39ef35793c76p-33;
    /* Adding this rounds to a whole number, and leaves its biased exponent in the low bits. */
    const nlds_doubles rounder = nlds_doubles_splat(0x1.8p52 + 1023);

    /* At the lower bound the biased exponent is 0, which makes the power of two 0. */
    x = nlds_doubles_min(nlds_doubles_max(x, nlds_doubles_splat(-709)), nlds_doubles_splat(0));
    const nlds_doubles rounded = nlds_doubles_fma(x, nlds_doubles_splat(M_LOG2E), rounder);
    const nlds_doubles halvings = rounder - rounded;
    x = nlds_doubles_fma(halvings, nlds_doubles_splat(ln2_head), x);
    x = nlds_doubles_fma(halvings, nlds_doubles_splat(ln2_tail), x);
    const nlds_doubles power_of_two = (nlds_doubles)(((nlds_longs)rounded & 0x7ff) << 52);
    return polynomial(taylor, sizeof taylor / sizeof *taylor, x) * power_of_two;
}

/* The angle between two unit vectors whose squared distance is `square`, up to a right angle. */
NLDS_INLINE nlds_doubles angle_of_chord(nlds_doubles square)
{
    /* The series of 2 asin(sqrt(s) / 2) / sqrt(s), economised by Chebyshev's method on [0, 2]. */
    static const double series[] = {1.3275158542061695e-11,
                                    -1.9684938614532495e-10,
                                    1.3898142509239668e-09,
                                    -6.046711229485875e-09,
                                    1.8122066352021833e-08,
                                    -3.9127505425952655e-08,
                                    6.370212730364353e-08,
                                    -7.565493936805816e-08,
                                    8.006369451920895e-08,
                                    -1.3801014915797261e-08,
                                    2.0354265351829758e-07,
                                    8.415157179182807e-07,
                                    4.239633354973989e-06,
                                    2.1847183680586792e-05,
                                    0.0001186795542177081,
                                    0.0006975446360634185,
                                    0.004687500000290603,
                                    0.041666666666661745,
                                    1.0};
    const nlds_doubles ratio = polynomial(series, sizeof series / sizeof *series, square);
    return nlds_doubles_min(nlds_doubles_sqrt(square) * ratio, nlds_doubles_splat(M_PI_2));
}

#if NLDS_VECTOR_BYTES == 64
#define EVEN_LANES 0, 2, 4, 6, 8, 10, 12, 14
#define ODD_LANES 1, 3, 5, 7, 9, 11, 13, 15
#elif NLDS_VECTOR_BYTES == 32
#define EVEN_LANES 0, 2, 4, 6
#define ODD_LANES 1, 3, 5, 7
#elif NLDS_VECTOR_BYTES == 16
#define EVEN_LANES 0, 2
#define ODD_LANES 1, 3
#else
#define EVEN_LANES 0
#define ODD_LANES 1
#endif

#ifdef __clang__
#define PICK_LANES(a, b, lanes) __builtin_shufflevector(a, b, lanes)
#else
#define PICK_LANES(a, b, lanes) __builtin_shuffle(a, b, (nlds_longs){lanes})
#endif

/* Transposes a square of NLDS_DOUBLE_LANES a side, by unshuffling it once for each index bit. */
NLDS_INLINE void transpose_square(const double *in, size_t in_stride, double *out,
                                  size_t out_stride)
{
    nlds_doubles rows[NLDS_DOUBLE_LANES];
#pragma GCC unroll 8
    for (size_t i = 0; i < NLDS_DOUBLE_LANES; i++) {
        rows[i] = nlds_doubles_load(in + i * in_stride);
    }
#pragma GCC unroll 3
    for (size_t bit = 1; bit < NLDS_DOUBLE_LANES; bit *= 2) {
        nlds_doubles next[NLDS_DOUBLE_LANES];
#pragma GCC unroll 4
        for (size_t i = 0; 2 * i + 1 < NLDS_DOUBLE_LANES; i++) {
            next[i] = PICK_LANES(rows[2 * i], rows[2 * i + 1], EVEN_LANES);
            next[i + NLDS_DOUBLE_LANES / 2] = PICK_LANES(rows[2 * i], rows[2 * i + 1], ODD_LANES);
        }
#pragma GCC unroll 8
        for (size_t i = 0; i < NLDS_DOUBLE_LANES; i++) {
            rows[i] = next[i];
        }
    }
#pragma GCC unroll 8
    for (size_t i = 0; i < NLDS_DOUBLE_LANES; i++) {
        nlds_doubles_store(out + i * out_stride, rows[i]);
    }
}

#endif
