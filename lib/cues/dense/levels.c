#include "cues/dense/levels.h"

#include "core/error.h"
#include "cues/dense/strips.h"

#include <math.h>

enum {
    CODE_BITS = 4,
    SIGN_BIT = 8
};

/* By code. They lie closer together near 0, where most numbers are. */
static const int8_t COARSE_LEVELS[1 << CODE_BITS] = {0, 9,  19,  31,  45,  63,  88,  127,
                                                     0, -9, -19, -31, -45, -63, -88, -127};
/* The root mean square for which those levels lose least. */
static const float COARSE_SIZE = 30;

static unsigned find_code(float value)
{
    unsigned code = 0;
    for (size_t i = 1; i < SIGN_BIT; i++) {
        code += 2 * fabsf(value) > (float)(COARSE_LEVELS[i - 1] + COARSE_LEVELS[i]);
    }
    return value < 0 ? code | SIGN_BIT : code;
}

static void round_finely(const float *vector, size_t size, int8_t *out)
{
    float largest = 1e-20F;
    for (size_t i = 0; i < size; i++) {
        largest = fabsf(vector[i]) > largest ? fabsf(vector[i]) : largest;
    }
    const float gain = INT8_MAX / largest;
    for (size_t i = 0; i < size; i++) {
        const float value = gain * vector[i];
        out[i] = (int8_t)(fabsf(value) <= INT8_MAX + 0.25F ? value + copysignf(0.5F, value) : 0);
    }
}

static void round_coarsely(const float *vector, size_t size, int8_t *out)
{
    enum {
        REACH = 128
    };
    int8_t nearest[2 * REACH + 1];
    for (int i = -REACH; i <= REACH; i++) {
        nearest[REACH + i] = COARSE_LEVELS[find_code((float)i)];
    }
    double squares = 1e-30;
    for (size_t i = 0; i < size; i++) {
        squares += (double)vector[i] * vector[i];
    }
    const float gain = COARSE_SIZE * (float)sqrt((double)size / squares);
    for (size_t i = 0; i < size; i++) {
        const float value = gain * vector[i];
        const float magnitude = fabsf(value) < REACH ? fabsf(value) + 0.5F : REACH;
        out[i] = nearest[REACH + (int)copysignf(magnitude, value)];
    }
}

void nlds_levels_round(const float *vector, size_t size, bool is_coarse, int8_t *out)
{
    (is_coarse ? round_coarsely : round_finely)(vector, size, out);
}

void nlds_levels_write(nlds_writer *writer, const int8_t *levels, size_t size, bool is_coarse)
{
    if (!is_coarse) {
        nlds_write_bytes(writer, levels, size);
        return;
    }
    uint8_t codes[UINT8_MAX + 1] = {0};
    for (size_t code = sizeof COARSE_LEVELS; code-- > 0;) {
        codes[(uint8_t)COARSE_LEVELS[code]] = (uint8_t)code;
    }
    for (const int8_t *run = levels; run < levels + size; run += NLDS_DOT_STEP) {
        uint8_t pairs[NLDS_DOT_STEP / 2];
        for (size_t i = 0; i < sizeof pairs; i++) {
            pairs[i] =
                (uint8_t)(codes[(uint8_t)run[2 * i]] | codes[(uint8_t)run[2 * i + 1]] << CODE_BITS);
        }
        nlds_write_bytes(writer, pairs, sizeof pairs);
    }
}

nlds_status nlds_levels_read(nlds_reader *reader, size_t size, bool is_coarse, int8_t *out)
{
    NLDS_TRY(nlds_read_bytes(reader, "a Fisher vector", out, is_coarse ? size / 2 : size));
    /* From the end, so that no pair is overwritten before it is unpacked. */
    for (size_t i = is_coarse ? size / 2 : 0; i-- > 0;) {
        const uint8_t pair = (uint8_t)out[i];
        out[2 * i] = COARSE_LEVELS[pair % (1 << CODE_BITS)];
        out[2 * i + 1] = COARSE_LEVELS[pair >> CODE_BITS];
    }
    return NLDS_OK;
}
