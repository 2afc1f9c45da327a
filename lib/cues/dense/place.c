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

nlds_block_place nlds_place_square(nlds_pixel_square square, nlds_box view, size_t width,
                                   size_t height)
{
    const float side = (float)square.side;
    const float pixel_width = nlds_box_width(view) / (float)width;
    const float pixel_height = nlds_box_height(view) / (float)height;
    return (nlds_block_place){.x = view.left + ((float)square.left + side / 2) * pixel_width,
                              .y = view.top + ((float)square.top + side / 2) * pixel_height,
                              .side = side * pixel_height};
}

void nlds_write_block_place(nlds_block_place place, unsigned char *bytes)
{
    pack(place.x, bytes);
    pack(place.y, bytes + 2);
    pack(place.side, bytes + 4);
    bytes[6] = (unsigned char)place.scale;
}

nlds_block_place nlds_block_get_place(const unsigned char *block, size_t size)
{
    const unsigned char *bytes = block + size - NLDS_BLOCK_PLACE_BYTES;
    return (nlds_block_place){unpack(bytes), unpack(bytes + 2), unpack(bytes + 4), bytes[6]};
}
