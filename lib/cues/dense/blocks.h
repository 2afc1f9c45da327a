/* The dense cue's observer, which picks the blocks that show motion and describes them. */
#ifndef NLDS_CUES_DENSE_BLOCKS_H
#define NLDS_CUES_DENSE_BLOCKS_H

#include "cues/dense/descriptors.h"

extern const nlds_observer nlds_block_observer;

/* It lends its blocks to the cues of side and place. */
extern const nlds_cue_methods nlds_dense_cue;

#endif
