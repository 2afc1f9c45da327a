/* The observers that pick blocks which show motion, and describe them. */
#ifndef NLDS_CUES_DENSE_BLOCKS_H
#define NLDS_CUES_DENSE_BLOCKS_H

#include "cues/dense/descriptors.h"

extern const nlds_observer nlds_block_observer;
extern const nlds_observer nlds_edge_observer;

/* It lends its blocks to the cues of side and place. */
extern const nlds_cue_methods nlds_dense_cue;

#endif
