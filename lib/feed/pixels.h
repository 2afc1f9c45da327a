/* The feed's loops over all pixels. Each takes `count` of them, without gaps. */
#ifndef NLDS_FEED_PIXELS_H
#define NLDS_FEED_PIXELS_H

#include "core/dispatch.h"

#include <stdint.h>

/* The map from x to gain * x + offset. */
typedef struct nlds_ramp {
    float gain;
    float offset;
} nlds_ramp;

struct nlds_pixel_loops {
    /* These three round, and stop at the ends of the output's range. */
    void (*bytes_to_words)(const unsigned char *bytes, size_t count, nlds_ramp ramp, uint16_t *out);
    void (*floats_to_words)(const float *floats, size_t count, nlds_ramp ramp, uint16_t *out);
    void (*words_to_bytes)(const uint16_t *words, size_t count, nlds_ramp ramp, unsigned char *out);

    /* These add the absolute differences to the sums. */
    void (*add_byte_differences)(const unsigned char *a, const unsigned char *b, size_t count,
                                 int32_t *sums);
    void (*add_word_differences)(const uint16_t *a, const uint16_t *b, size_t count, int32_t *sums);

    void (*add_weighted_bytes)(const unsigned char *bytes, size_t count, float weight, float *sums);
    void (*add_weighted_words)(const uint16_t *words, size_t count, float weight, float *sums);
    void (*add_weighted_floats)(const float *floats, size_t count, float weight, float *sums);

    /* Adds `other` to the sums, and its weight to the totals: `weight`, over 1 plus the square of
     * how many times `reach` it is from `own`. */
    void (*add_alike)(const float *own, const float *other, size_t count, float weight, float reach,
                      float *sums, float *totals);

    /* Gives the least and the greatest of the medians of three words that are `spacing` apart. */
    void (*find_extremes)(const uint16_t *words, size_t count, size_t spacing, uint16_t *extremes);
};

static inline uint16_t nlds_median_of_words(uint16_t a, uint16_t b, uint16_t c)
{
    const uint16_t low = a < b ? a : b;
    const uint16_t high = a < b ? b : a;
    const uint16_t capped = c < high ? c : high;
    return capped > low ? capped : low;
}

NLDS_DECLARE_LOOPS(nlds_pixel_loops);

#endif
