/* Learning to describe hops as short rows, and describing all examples. */
#ifndef NLDS_TRAIN_RECORDINGS_EMBEDDING_H
#define NLDS_TRAIN_RECORDINGS_EMBEDDING_H

#include "train/recordings/examples.h"

/* Fits the cues' vocabularies, the fusion's landmarks and the projections, and gives the examples
 * their rows. Those with data are left usable. The hops have their fusion, length and flag. */
nlds_status nlds_embed_hops(nlds_hops *hops, nlds_fusion *fusion, nlds_context *context,
                            nlds_hop_examples *examples);

#endif
