/* Where and when in its action each block of a segment was taken.
 *
 * Blocks whose places touch form a cluster: one actor, or several together. A block's place is
 * measured from its own cluster's centre, so a passer-by does not move the main actor's. The centre
 * travels sideways with the cluster, so that x tells a walker's front from the back. */
#ifndef NLDS_CUES_DENSE_COORDINATES_H
#define NLDS_CUES_DENSE_COORDINATES_H

#include "cues/dense/place.h"

enum {
    NLDS_BLOCK_COORDINATES = 3
};

typedef struct nlds_located_block {
    const unsigned char *block; /* which starts with its numbers */
    size_t frame;
    float coordinates[NLDS_BLOCK_COORDINATES]; /* x, y and time, standardised */
} nlds_located_block;

typedef struct nlds_located_blocks {
    nlds_located_block *list; /* for the caller to free, after a failure too */
    size_t count;             /* at least 1 */
    size_t block_size;        /* in bytes */

    /* The main cluster, in the frame: its centre, its deviation, and the finest blocks' side. */
    float x, y;
    float spread;
    float side;
} nlds_located_blocks;

/* Lists an even sample of at most `most` of one or more blocks. With `locates` they have places and
 * get coordinates, and the lesser clusters are thinned out. */
nlds_status nlds_locate_blocks(const nlds_observations *blocks, size_t most, bool locates,
                               nlds_located_blocks *out);

#endif
