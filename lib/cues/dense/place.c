#include "cues/dense/place.h"

#include <math.h>

enum {
    ZERO = 1 << 15
};

static void pack(float length, unsigned char *bytes)
{
    const long units = ZERO + lrintf(fminf(fmaxf(length / NLDS_PLACE_UNIT, -ZERO), ZERO - 1));
    bytes[0] = (unsigned char)units;
    bytes[1] = (unsigned char)(units >> 8);
}

static float unpack(const unsigned char *bytes)
{
    return (float)((bytes[0] | bytes[1] << 8) - ZERO) * NLDS_PLACE_UNIT;
}

void nlds_block_set_place(nlds_block *block, nlds_block_place place)
{
    pack(place.x, block->place);
    pack(place.y, block->place + 2);
    pack(place.side, block->place + 4);
    block->place[6] = (unsigned char)place.scale;
}

nlds_block_place nlds_block_get_place(const nlds_block *block)
{
    return (nlds_block_place){unpack(block->place), unpack(block->place + 2),
                              unpack(block->place + 4), block->place[6]};
}
