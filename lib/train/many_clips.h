/* Training on more clips than there are landmarks, in time that grows as the clips do. */
#ifndef NLDS_TRAIN_MANY_CLIPS_H
#define NLDS_TRAIN_MANY_CLIPS_H

#include "model/model.h"
#include "train/pairs.h"

/* Takes a model that was fitted to its landmarks. Fits its classifier for clips again, to all of
 * them, and makes the index of nearest clips. */
nlds_status nlds_learn_from_all_clips(nlds_model *model, nlds_context *context,
                                      const nlds_training_set *set, const nlds_landmarks *landmarks,
                                      const nlds_landmark_pairs *pairs);

#endif
