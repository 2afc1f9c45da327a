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

void nlds_block_set_place(nlds_block *block, nlds_block_place place);

/* Whether observations of this size are blocks with places. */
static inline bool nlds_blocks_have_places(size_t size)
{
    return size == sizeof(nlds_block);
}

/* Of a block that was made under NLDS_DENSE_KEEPS_PLACES. */
nlds_block_place nlds_block_get_place(const nlds_block *block);

#endif
