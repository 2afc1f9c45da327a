/* Bringing pictures to 8 bits without losing what they show: dark ones, and deep ones that use a
 * sliver of their range. Levels stand still and change in rare leaps, since a gain that crept would
 * make every frame differ from the last. */
#ifndef NLDS_FEED_LEVELS_H
#define NLDS_FEED_LEVELS_H

#include "feed/picture.h"

#include <nlds/context.h>

enum {
    NLDS_CURVE_SIZE = 4096
};

/* Black and white are shares of the whole range. */
typedef struct nlds_tone {
    float black;
    float white;
    float power;
} nlds_tone;

/* All zeros is before the first picture. */
typedef struct nlds_levels {
    nlds_tone tone;
    double
        urgency; /* frames in a row that the tone has not suited; one that loses much counts more */
    unsigned char curve[NLDS_CURVE_SIZE]; /* of the power */
} nlds_levels;

/* The least step between grey values in a sample of a valid frame, on the scale 0 to 1. */
float nlds_measure_quantum(const nlds_image *frame);

/* Sets the rest of the picture's brightness, once its quantum is set. */
void nlds_measure_brightness(nlds_picture *picture, const nlds_context *context,
                             const double *options);

/* From the bulk's low end to its high one, and at least a few steps of the source. */
float nlds_bulk_range(const nlds_brightness *brightness, const double *options);

/* `noisiness` is from 0 to 1. */
nlds_tone nlds_choose_tone(const nlds_brightness *brightness, float noisiness,
                           const double *options);

/* The share of the whole range that the tone spans, and at least that of 255 steps of the source:
 * stretching makes no step more telling than it was. */
float nlds_range_in_use(nlds_tone tone, float quantum);

/* Goes on to a picture that would best have this tone. */
void nlds_levels_follow(nlds_levels *levels, nlds_tone wanted, float quantum,
                        const double *options);

void nlds_levels_apply(const nlds_levels *levels, const nlds_context *context,
                       const nlds_picture *picture, nlds_byte_picture *out);

#endif
