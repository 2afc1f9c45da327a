/* How near to a landmark a clip of a known class can be expected to lie. */
#ifndef NLDS_TRAIN_FAMILIARITY_H
#define NLDS_TRAIN_FAMILIARITY_H

#include "model/model.h"
#include "train/pairs.h"

/* Sets both classifiers' familiar distances from the landmarks alone. */
nlds_status nlds_learn_familiarity(nlds_model *model, const nlds_landmark_pairs *pairs);

/* How far a training clip that is no landmark lies from them, by its scaled distances to the whole
 * ones. As for a new clip, those of its own group do not count, unless its class has no others. */
float nlds_find_clip_novelty(const nlds_model *model, const nlds_landmark_pairs *pairs,
                             const nlds_training_set *set, size_t clip,
                             const nlds_distances *distances);

/* Sets them again from such clips' `novelties`, which have room for the whole landmarks' too. Where
 * a class has one landmark or none, only these clips can tell how far it reaches. */
void nlds_relearn_familiarity(nlds_model *model, const nlds_landmark_pairs *pairs, float *novelties,
                              size_t count);

#endif
