/* The compiler vectorises these for each level. */
#include "core/vector.h"
#include "feed/pixels.h"

#include <stdlib.h>

NLDS_INLINE int32_t apply_ramp(float value, nlds_ramp ramp, int32_t most)
{
    const int32_t rounded = (int32_t)(ramp.gain * value + (ramp.offset + 0.5F));
    const int32_t raised = rounded > 0 ? rounded : 0;
    return raised < most ? raised : most;
}

static void bytes_to_words(const unsigned char *restrict bytes, size_t count, nlds_ramp ramp,
                           uint16_t *restrict out)
{
    for (size_t i = 0; i < count; i++) {
        out[i] = (uint16_t)apply_ramp(bytes[i], ramp, UINT16_MAX);
    }
}

static void floats_to_words(const float *restrict floats, size_t count, nlds_ramp ramp,
                            uint16_t *restrict out)
{
    for (size_t i = 0; i < count; i++) {
        out[i] = (uint16_t)apply_ramp(floats[i], ramp, UINT16_MAX);
    }
}

static void words_to_bytes(const uint16_t *restrict words, size_t count, nlds_ramp ramp,
                           unsigned char *restrict out)
{
    for (size_t i = 0; i < count; i++) {
        out[i] = (unsigned char)apply_ramp(words[i], ramp, UINT8_MAX);
    }
}

static void add_byte_differences(const unsigned char *a, const unsigned char *b, size_t count,
                                 int32_t *restrict sums)
{
    for (size_t i = 0; i < count; i++) {
        sums[i] += abs(a[i] - b[i]);
    }
}

static void add_word_differences(const uint16_t *a, const uint16_t *b, size_t count,
                                 int32_t *restrict sums)
{
    for (size_t i = 0; i < count; i++) {
        sums[i] += abs(a[i] - b[i]);
    }
}

static void add_weighted_bytes(const unsigned char *bytes, size_t count, float weight,
                               float *restrict sums)
{
    for (size_t i = 0; i < count; i++) {
        sums[i] += weight * (float)bytes[i];
    }
}

static void add_weighted_words(const uint16_t *words, size_t count, float weight,
                               float *restrict sums)
{
    for (size_t i = 0; i < count; i++) {
        sums[i] += weight * (float)words[i];
    }
}

static void add_weighted_floats(const float *floats, size_t count, float weight,
                                float *restrict sums)
{
    for (size_t i = 0; i < count; i++) {
        sums[i] += weight * floats[i];
    }
}

static void add_alike(const float *own, const float *other, size_t count, float weight, float reach,
                      float *restrict sums, float *restrict totals)
{
    const float square = reach * reach;
    for (size_t i = 0; i < count; i++) {
        const float difference = other[i] - own[i];
        const float share = weight * square / (square + difference * difference);
        sums[i] += share * other[i];
        totals[i] += share;
    }
}

static void find_extremes(const uint16_t *words, size_t count, size_t spacing, uint16_t *extremes)
{
    uint16_t least = UINT16_MAX;
    uint16_t most = 0;
    for (size_t i = 0; i < count - 2 * spacing; i++) {
        const uint16_t word =
            nlds_median_of_words(words[i], words[i + spacing], words[i + 2 * spacing]);
        least = word < least ? word : least;
        most = word > most ? word : most;
    }
    extremes[0] = least;
    extremes[1] = most;
}

NLDS_DEFINE_LOOPS(nlds_pixel_loops) = {
    bytes_to_words,       floats_to_words,      words_to_bytes,
    add_byte_differences, add_word_differences, add_weighted_bytes,
    add_weighted_words,   add_weighted_floats,  add_alike,
    find_extremes,
};
