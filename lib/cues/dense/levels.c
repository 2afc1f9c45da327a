#include "cues/dense/levels.h"

#include <math.h>

const int8_t nlds_coarse_levels[1 << NLDS_CODE_BITS] = {0, 9,  19,  31,  45,  63,  88,  127,
                                                        0, -9, -19, -31, -45, -63, -88, -127};

/* The root mean square for which those levels lose least. */
static const float COARSE_SIZE = 30;

static void round_finely(const float *vector, size_t size, uint8_t *out)
{
    float largest = 1e-20F;
    for (size_t i = 0; i < size; i++) {
        largest = fabsf(vector[i]) > largest ? fabsf(vector[i]) : largest;
    }
    const float gain = INT8_MAX / largest;
    for (size_t i = 0; i < size; i++) {
        const float value = gain * vector[i];
        out[i] =
            (uint8_t)(int)(fabsf(value) <= INT8_MAX + 0.25F ? value + copysignf(0.5F, value) : 0);
    }
}

/* Of the level that is nearest to the value's nearest whole number. */
static inline int find_code(float value)
{
    const float raised = fabsf(value) + 0.5F;
    int magnitude = 0;
#pragma GCC unroll 7
    for (size_t i = 1; i < NLDS_CODE_SIGN; i++) {
        const int least = (nlds_coarse_levels[i - 1] + nlds_coarse_levels[i]) / 2 + 1;
        magnitude += raised >= (float)least;
    }
    return magnitude | (((value < 0) & (magnitude > 0)) * NLDS_CODE_SIGN);
}

static void round_coarsely(const float *vector, size_t size, uint8_t *restrict out)
{
    double squares = 1e-30;
    for (size_t i = 0; i < size; i++) {
        squares += (double)vector[i] * vector[i];
    }
    const float gain = COARSE_SIZE * (float)sqrt((double)size / squares);
    for (size_t i = 0; i < size / 2; i++) {
        out[i] = (uint8_t)(find_code(gain * vector[2 * i]) | find_code(gain * vector[2 * i + 1])
                                                                 << NLDS_CODE_BITS);
    }
}

void nlds_levels_round(const float *vector, size_t size, bool is_coarse, uint8_t *out)
{
    (is_coarse ? round_coarsely : round_finely)(vector, size, out);
}
