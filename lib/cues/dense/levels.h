/* Fisher vectors in few bits: a signed byte for each number, or if coarse, half a byte. Over
 * thousands of numbers, that rounding hardly moves a cosine. */
#ifndef NLDS_CUES_DENSE_LEVELS_H
#define NLDS_CUES_DENSE_LEVELS_H

#include "core/dispatch.h"

#include <stdbool.h>
#include <stdint.h>

enum {
    /* Vectors are padded with zeros to a multiple of so many numbers. */
    NLDS_DOT_STEP = 64,
    /* A coarse number's code is a sign bit and a magnitude. A byte has its first in the low bits.
     */
    NLDS_CODE_BITS = 4,
    NLDS_CODE_SIGN = 8
};

/* By code. They lie closer together near 0, where most numbers are. */
extern const int8_t nlds_coarse_levels[1 << NLDS_CODE_BITS];

static inline size_t nlds_levels_count_bytes(size_t size, bool is_coarse)
{
    return is_coarse ? size / 2 : size;
}

/* Keeps the direction of a vector of an even size, not its length. */
void nlds_levels_round(const float *vector, size_t size, bool is_coarse, uint8_t *out);

/* Dot products of padded vectors of so many bytes. Exact, for up to 2^17 numbers. */
struct nlds_level_loops {
    int32_t (*dot_fine)(const uint8_t *a, const uint8_t *b, size_t byte_count);
    int32_t (*dot_coarse)(const uint8_t *a, const uint8_t *b, size_t byte_count);
};

NLDS_DECLARE_LOOPS(nlds_level_loops);

#endif
