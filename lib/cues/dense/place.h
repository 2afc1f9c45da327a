/* Where a dense block lies in the whole frame, whatever viewport it was seen through. */
#ifndef NLDS_CUES_DENSE_PLACE_H
#define NLDS_CUES_DENSE_PLACE_H

#include "cues/dense/descriptors.h"

/* Lengths are in heights of the frame. */
typedef struct nlds_block_place {
    float x, y; /* of its centre, from the frame's: rightwards and downwards */
    float side;
    unsigned scale; /* 0 for the finest; each doubles the side and the duration */
} nlds_block_place;

/* Lengths are kept as multiples of this, and within 16. */
#define NLDS_PLACE_UNIT (1.0F / 2048)

typedef struct nlds_pixel_square {
    size_t left, top, side;
} nlds_pixel_square;

/* Of a square in a picture of this size, which shows `view`. */
nlds_block_place nlds_place_square(nlds_pixel_square square, nlds_box view, size_t width,
                                   size_t height);

void nlds_write_block_place(nlds_block_place place, unsigned char *bytes);

/* Whether observations of this size are blocks with places. */
static inline bool nlds_blocks_have_places(size_t size)
{
    return size != offsetof(nlds_block, place);
}

/* Of a block of `size` bytes that has a place, with which it ends. */
nlds_block_place nlds_block_get_place(const unsigned char *block, size_t size);

#endif
