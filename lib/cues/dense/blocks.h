/* The dense cue's observer, which picks the blocks that show motion and describes them. */
#ifndef NLDS_CUES_DENSE_BLOCKS_H
#define NLDS_CUES_DENSE_BLOCKS_H

#include "cues/dense/descriptors.h"

extern const nlds_observer nlds_block_observer;

#endif
