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

/* Lengths are kept to 1/2048, and within 16. */
void nlds_block_set_place(nlds_block *block, nlds_block_place place);

/* Of a block that was made under NLDS_DENSE_KEEPS_PLACES. */
nlds_block_place nlds_block_get_place(const nlds_block *block);

#endif
