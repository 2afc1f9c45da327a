/* Vectors of the level being compiled. Only *_simd.c files and their headers include this.
 *
 * nlds_doubles and nlds_floats take C's arithmetic operators, lane by lane. A comparison gives a
 * mask of all ones or all zeros in each lane. The scalar level has one lane of either type. */
#ifndef NLDS_CORE_VECTOR_H
#define NLDS_CORE_VECTOR_H

#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#if NLDS_VECTOR_BYTES == 64
#define NLDS_DEFINE_LOOPS(name) const struct name name##_avx512
#define NLDS_X86(operation) _mm512_##operation
#elif NLDS_VECTOR_BYTES == 32
#define NLDS_DEFINE_LOOPS(name) const struct name name##_avx2
#define NLDS_X86(operation) _mm256_##operation
#elif NLDS_VECTOR_BYTES == 16
#define NLDS_DEFINE_LOOPS(name) const struct name name##_portable
#else
#define NLDS_DEFINE_LOOPS(name) const struct name name##_scalar
#endif

#ifdef NLDS_X86
#include <immintrin.h>
#endif

#if NLDS_VECTOR_BYTES > 0
#define NLDS_DOUBLE_LANES ((size_t)NLDS_VECTOR_BYTES / 8)
#define NLDS_FLOAT_LANES ((size_t)NLDS_VECTOR_BYTES / 4)
#else
#define NLDS_DOUBLE_LANES ((size_t)1)
#define NLDS_FLOAT_LANES ((size_t)1)
#endif

/* For loop bodies that must be specialised by their constant arguments. */
#define NLDS_INLINE static inline __attribute__((always_inline))

/* The same for bodies that are copied many times, which would take ASan minutes to compile. */
#ifdef __SANITIZE_ADDRESS__
#define NLDS_INLINE_LARGE static inline
#else
#define NLDS_INLINE_LARGE NLDS_INLINE
#endif

/* may_alias lets aligned arrays of plain numbers be read as vectors. */
#define NLDS_VECTOR_OF(bytes) __attribute__((vector_size(bytes), may_alias))
typedef double nlds_doubles NLDS_VECTOR_OF(NLDS_DOUBLE_LANES * 8);
typedef float nlds_floats NLDS_VECTOR_OF(NLDS_FLOAT_LANES * 4);
typedef int64_t nlds_longs NLDS_VECTOR_OF(NLDS_DOUBLE_LANES * 8); /* the masks of doubles */
typedef int32_t nlds_ints NLDS_VECTOR_OF(NLDS_FLOAT_LANES * 4);   /* the masks of floats */

#ifdef NLDS_X86
typedef long long nlds_integer_register NLDS_VECTOR_OF(NLDS_VECTOR_BYTES); /* for intrinsics */
#endif

/* The operations that read the same for doubles and floats. Loads and stores need no alignment. */
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types.
#define NLDS_DEFINE_VECTOR_OPERATIONS(vector, number, mask, lanes)                                 \
    NLDS_INLINE vector vector##_splat(number value)                                                \
    {                                                                                              \
        return value - (vector){0};                                                                \
    }                                                                                              \
    NLDS_INLINE vector vector##_load(const number *source)                                         \
    {                                                                                              \
        vector result;                                                                             \
        memcpy(&result, source, sizeof result);                                                    \
        return result;                                                                             \
    }                                                                                              \
    NLDS_INLINE void vector##_store(number *target, vector value)                                  \
    {                                                                                              \
        memcpy(target, &value, sizeof value);                                                      \
    }                                                                                              \
    NLDS_INLINE vector vector##_select(mask where, vector yes, vector no)                          \
    {                                                                                              \
        return (vector)(((mask)yes & where) | ((mask)no & ~where));                                \
    }                                                                                              \
    NLDS_INLINE vector vector##_abs(vector value)                                                  \
    {                                                                                              \
        return (vector)((mask)value & ~(mask)vector##_splat((number)-0.0));                        \
    }                                                                                              \
    NLDS_INLINE mask vector##_both_within(vector a, vector b, number limit)                        \
    {                                                                                              \
        return (mask)(vector##_abs(a) <= limit) & (mask)(vector##_abs(b) <= limit);                \
    }                                                                                              \
    NLDS_INLINE number vector##_sum(vector value)                                                  \
    {                                                                                              \
        number sum = 0;                                                                            \
        for (size_t lane = 0; lane < (lanes); lane++) {                                            \
            sum += value[lane];                                                                    \
        }                                                                                          \
        return sum;                                                                                \
    }
// NOLINTEND(bugprone-macro-parentheses)

NLDS_DEFINE_VECTOR_OPERATIONS(nlds_doubles, double, nlds_longs, NLDS_DOUBLE_LANES)
NLDS_DEFINE_VECTOR_OPERATIONS(nlds_floats, float, nlds_ints, NLDS_FLOAT_LANES)

/* Loads NLDS_DOUBLE_LANES floats as doubles. */
NLDS_INLINE nlds_doubles nlds_doubles_load_floats(const float *source)
{
#if NLDS_VECTOR_BYTES == 64
    return _mm512_cvtps_pd(_mm256_loadu_ps(source));
#elif NLDS_VECTOR_BYTES == 32
    return _mm256_cvtps_pd(_mm_loadu_ps(source));
#else
    nlds_doubles result = {0};
    for (size_t lane = 0; lane < NLDS_DOUBLE_LANES; lane++) {
        result[lane] = source[lane];
    }
    return result;
#endif
}

/* Loads `count` lanes, fewer than all, and 0 into the rest. */
NLDS_INLINE nlds_doubles nlds_doubles_load_first(const double *source, size_t count)
{
#if NLDS_VECTOR_BYTES == 64
    return _mm512_maskz_loadu_pd((__mmask8)((1U << count) - 1), source);
#elif NLDS_VECTOR_BYTES == 32
    return _mm256_maskload_pd(source, (__m256i)((nlds_longs){0, 1, 2, 3} < (int64_t)count));
#else
    nlds_doubles result = {0};
    for (size_t lane = 0; lane < count; lane++) {
        result[lane] = source[lane];
    }
    return result;
#endif
}

NLDS_INLINE void nlds_doubles_store_first(double *target, nlds_doubles value, size_t count)
{
#if NLDS_VECTOR_BYTES == 64
    _mm512_mask_storeu_pd(target, (__mmask8)((1U << count) - 1), value);
#elif NLDS_VECTOR_BYTES == 32
    _mm256_maskstore_pd(target, (__m256i)((nlds_longs){0, 1, 2, 3} < (int64_t)count), value);
#else
    for (size_t lane = 0; lane < count; lane++) {
        target[lane] = value[lane];
    }
#endif
}

/* For a loop whose last vector may be partial: `count` is what remains. */
NLDS_INLINE nlds_doubles nlds_doubles_load_up_to(const double *source, size_t count)
{
    return count >= NLDS_DOUBLE_LANES ? nlds_doubles_load(source)
                                      : nlds_doubles_load_first(source, count);
}

NLDS_INLINE void nlds_doubles_store_up_to(double *target, nlds_doubles value, size_t count)
{
    if (count >= NLDS_DOUBLE_LANES) {
        nlds_doubles_store(target, value);
    } else {
        nlds_doubles_store_first(target, value, count);
    }
}

/* a * b + c, fused where the level has the instruction. */
NLDS_INLINE nlds_doubles nlds_doubles_fma(nlds_doubles a, nlds_doubles b, nlds_doubles c)
{
#ifdef NLDS_X86
    return NLDS_X86(fmadd_pd)(a, b, c);
#else
    return a * b + c;
#endif
}

/* min and max give b where either is NaN. */
NLDS_INLINE nlds_doubles nlds_doubles_min(nlds_doubles a, nlds_doubles b)
{
#ifdef NLDS_X86
    return NLDS_X86(min_pd)(a, b);
#else
    return nlds_doubles_select((nlds_longs)(a < b), a, b);
#endif
}

NLDS_INLINE nlds_doubles nlds_doubles_max(nlds_doubles a, nlds_doubles b)
{
#ifdef NLDS_X86
    return NLDS_X86(max_pd)(a, b);
#else
    return nlds_doubles_select((nlds_longs)(a > b), a, b);
#endif
}

NLDS_INLINE nlds_doubles nlds_doubles_sqrt(nlds_doubles value)
{
#ifdef NLDS_X86
    return NLDS_X86(sqrt_pd)(value);
#else
    for (size_t lane = 0; lane < NLDS_DOUBLE_LANES; lane++) {
        value[lane] = sqrt(value[lane]);
    }
    return value;
#endif
}

/* Bit i is set where lane i of the mask is. Testing a lane with != would be miscompiled by gcc 12,
 * whose range analysis takes the mask of a one-lane vector for 0 or 1. */
NLDS_INLINE unsigned nlds_longs_bits(nlds_longs mask)
{
#if NLDS_VECTOR_BYTES == 64
    return _mm512_movepi64_mask((__m512i)mask);
#elif NLDS_VECTOR_BYTES == 32
    return (unsigned)_mm256_movemask_pd((nlds_doubles)mask);
#else
    unsigned bits = 0;
    for (size_t lane = 0; lane < NLDS_DOUBLE_LANES; lane++) {
        bits |= ((unsigned)mask[lane] & 1) << lane;
    }
    return bits;
#endif
}

/* The same for floats. */

NLDS_INLINE nlds_floats nlds_floats_load_first(const float *source, size_t count)
{
#if NLDS_VECTOR_BYTES == 64
    return _mm512_maskz_loadu_ps((__mmask16)((1U << count) - 1), source);
#elif NLDS_VECTOR_BYTES == 32
    return _mm256_maskload_ps(source, (__m256i)((nlds_ints){0, 1, 2, 3, 4, 5, 6, 7} < (int)count));
#else
    nlds_floats result = {0};
    for (size_t lane = 0; lane < count; lane++) {
        result[lane] = source[lane];
    }
    return result;
#endif
}

NLDS_INLINE void nlds_floats_store_first(float *target, nlds_floats value, size_t count)
{
#if NLDS_VECTOR_BYTES == 64
    _mm512_mask_storeu_ps(target, (__mmask16)((1U << count) - 1), value);
#elif NLDS_VECTOR_BYTES == 32
    _mm256_maskstore_ps(target, (__m256i)((nlds_ints){0, 1, 2, 3, 4, 5, 6, 7} < (int)count), value);
#else
    for (size_t lane = 0; lane < count; lane++) {
        target[lane] = value[lane];
    }
#endif
}

NLDS_INLINE nlds_floats nlds_floats_load_up_to(const float *source, size_t count)
{
    return count >= NLDS_FLOAT_LANES ? nlds_floats_load(source)
                                     : nlds_floats_load_first(source, count);
}

NLDS_INLINE void nlds_floats_store_up_to(float *target, nlds_floats value, size_t count)
{
    if (count >= NLDS_FLOAT_LANES) {
        nlds_floats_store(target, value);
    } else {
        nlds_floats_store_first(target, value, count);
    }
}

NLDS_INLINE nlds_floats nlds_floats_fma(nlds_floats a, nlds_floats b, nlds_floats c)
{
#ifdef NLDS_X86
    return NLDS_X86(fmadd_ps)(a, b, c);
#else
    return a * b + c;
#endif
}

NLDS_INLINE nlds_floats nlds_floats_min(nlds_floats a, nlds_floats b)
{
#ifdef NLDS_X86
    return NLDS_X86(min_ps)(a, b);
#else
    return nlds_floats_select((nlds_ints)(a < b), a, b);
#endif
}

NLDS_INLINE nlds_floats nlds_floats_max(nlds_floats a, nlds_floats b)
{
#ifdef NLDS_X86
    return NLDS_X86(max_ps)(a, b);
#else
    return nlds_floats_select((nlds_ints)(a > b), a, b);
#endif
}

NLDS_INLINE nlds_floats nlds_floats_sqrt(nlds_floats value)
{
#ifdef NLDS_X86
    return NLDS_X86(sqrt_ps)(value);
#else
    for (size_t lane = 0; lane < NLDS_FLOAT_LANES; lane++) {
        value[lane] = sqrtf(value[lane]);
    }
    return value;
#endif
}

NLDS_INLINE unsigned nlds_ints_bits(nlds_ints mask)
{
#if NLDS_VECTOR_BYTES == 64
    return _mm512_movepi32_mask((__m512i)mask);
#elif NLDS_VECTOR_BYTES == 32
    return (unsigned)_mm256_movemask_ps((nlds_floats)mask);
#else
    unsigned bits = 0;
    for (size_t lane = 0; lane < NLDS_FLOAT_LANES; lane++) {
        bits |= ((unsigned)mask[lane] & 1) << lane;
    }
    return bits;
#endif
}

NLDS_INLINE nlds_floats nlds_floats_lane_numbers(void)
{
    static const float numbers[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return nlds_floats_load(numbers);
}

/* Of up to `lanes` pixels: the neighbour `step` floats on, less that as far back. */
NLDS_INLINE nlds_floats nlds_floats_difference(const float *pixel, size_t step, size_t lanes)
{
    return nlds_floats_load_up_to(pixel + step, lanes) -
           nlds_floats_load_up_to(pixel - step, lanes);
}

/* Likewise, the gradient of two frames' mean. */
NLDS_INLINE nlds_floats nlds_floats_mean_gradient(const float *before, const float *after,
                                                  size_t step, size_t lanes)
{
    return 0.25F * (nlds_floats_difference(before, step, lanes) +
                    nlds_floats_difference(after, step, lanes));
}

/* For filling a plane that has left the caches. 3 KiB on is as far as a loop gets while main memory
 * answers. */
NLDS_INLINE void nlds_fetch_for_writing(const float *pixel)
{
    __builtin_prefetch(pixel + 3072 / sizeof *pixel, 1);
}

#endif
