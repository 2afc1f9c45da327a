#include "cues/dense/levels.h"

#include "core/vector.h"

#if defined(__aarch64__) && NLDS_VECTOR_BYTES > 0
#define USES_NEON
#include <arm_neon.h>
#endif

enum {
    CODE_MASK = (1 << NLDS_CODE_BITS) - 1,
    /* A model's vectors are too many to stay in a cache. */
    FETCHED_BYTES = 2048
};

#ifdef NLDS_X86
typedef nlds_integer_register bytes;

NLDS_INLINE int32_t add_lanes(nlds_ints sums)
{
    int32_t sum = 0;
    for (size_t lane = 0; lane < NLDS_FLOAT_LANES; lane++) {
        sum += sums[lane];
    }
    return sum;
}

/* Fills up with zeros. */
NLDS_INLINE bytes load_bytes(const uint8_t *from, size_t count)
{
    bytes loaded = {0};
    if (count >= sizeof loaded) {
        memcpy(&loaded, from, sizeof loaded);
    } else {
        memcpy(&loaded, from, count);
    }
    return loaded;
}

/* Of the codes in the low halves of the bytes. The first have no signs. */
NLDS_INLINE nlds_ints multiply_codes(bytes levels, bytes a, bytes b)
{
    const bytes low = NLDS_X86(set1_epi8)(CODE_MASK);
    const bytes pairs = NLDS_X86(maddubs_epi16)(NLDS_X86(shuffle_epi8)(levels, a & low),
                                                NLDS_X86(shuffle_epi8)(levels, b & low));
    return (nlds_ints)NLDS_X86(madd_epi16)(pairs, NLDS_X86(set1_epi16)(1));
}
#endif

static int32_t dot_fine(const uint8_t *a, const uint8_t *b, size_t byte_count)
{
#ifdef NLDS_X86
#if NLDS_VECTOR_BYTES == 64
#define WIDEN(from) _mm512_cvtepi8_epi16(_mm256_loadu_si256((const void *)(from)))
#else
#define WIDEN(from) _mm256_cvtepi8_epi16(_mm_loadu_si128((const void *)(from)))
#endif
    nlds_ints sums = {0};
    for (size_t i = 0; i < byte_count; i += 2 * NLDS_FLOAT_LANES) {
        __builtin_prefetch(b + i + FETCHED_BYTES);
        sums += (nlds_ints)NLDS_X86(madd_epi16)(WIDEN(a + i), WIDEN(b + i));
    }
    return add_lanes(sums);
#else
    int32_t sum = 0;
    for (size_t i = 0; i < byte_count; i++) {
        sum += (int8_t)a[i] * (int8_t)b[i];
    }
    return sum;
#endif
}

static int32_t dot_coarse(const uint8_t *a, const uint8_t *b, size_t byte_count)
{
#ifdef NLDS_X86
    const bytes signs =
        NLDS_X86(set1_epi8)((char)(NLDS_CODE_SIGN << NLDS_CODE_BITS | NLDS_CODE_SIGN));
    bytes levels;
    for (size_t i = 0; i < sizeof levels; i += sizeof nlds_coarse_levels) {
        memcpy((char *)&levels + i, nlds_coarse_levels, sizeof nlds_coarse_levels);
    }
    nlds_ints sums = {0};
    for (size_t i = 0; i < byte_count; i += sizeof levels) {
        __builtin_prefetch(b + i + FETCHED_BYTES);
        /* The processor multiplies unsigned bytes by signed ones, so b takes both signs. */
        const bytes first = load_bytes(a + i, byte_count - i);
        const bytes magnitudes = first & ~signs;
        const bytes second = load_bytes(b + i, byte_count - i) ^ (first & signs);
        sums += multiply_codes(levels, magnitudes, second) +
                multiply_codes(levels, NLDS_X86(srli_epi16)(magnitudes, NLDS_CODE_BITS),
                               NLDS_X86(srli_epi16)(second, NLDS_CODE_BITS));
    }
    return add_lanes(sums);
#elif defined(USES_NEON)
    const int8x16_t levels = vld1q_s8(nlds_coarse_levels);
    const uint8x16_t low = vdupq_n_u8(CODE_MASK);
    int32x4_t sums = vdupq_n_s32(0);
    for (size_t i = 0; i < byte_count; i += sizeof levels) {
        const uint8x16_t x = vld1q_u8(a + i);
        const uint8x16_t y = vld1q_u8(b + i);
        const uint8x16_t halves[2][2] = {
            {vandq_u8(x, low), vandq_u8(y, low)},
            {vshrq_n_u8(x, NLDS_CODE_BITS), vshrq_n_u8(y, NLDS_CODE_BITS)}};
        for (size_t half = 0; half < 2; half++) {
            const int8x16_t first = vqtbl1q_s8(levels, halves[half][0]);
            const int8x16_t second = vqtbl1q_s8(levels, halves[half][1]);
            sums =
                vpadalq_s16(sums, vmlal_high_s8(vmull_s8(vget_low_s8(first), vget_low_s8(second)),
                                                first, second));
        }
    }
    return vaddvq_s32(sums);
#else
    const int8_t *levels = nlds_coarse_levels;
    int32_t sum = 0;
    for (size_t i = 0; i < byte_count; i++) {
        sum += levels[a[i] & CODE_MASK] * levels[b[i] & CODE_MASK] +
               levels[a[i] >> NLDS_CODE_BITS] * levels[b[i] >> NLDS_CODE_BITS];
    }
    return sum;
#endif
}

NLDS_DEFINE_LOOPS(nlds_level_loops) = {dot_fine, dot_coarse};
