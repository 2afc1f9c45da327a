/* Training on more clips than there are landmarks, in time that grows as the clips do. */
#ifndef NLDS_RECOGNIZER_MANY_CLIPS_H
#define NLDS_RECOGNIZER_MANY_CLIPS_H

#include "recognizer/model.h"
#include "recognizer/pairs.h"

/* Takes a model that was fitted to its landmarks. Fits its classifier for clips again, to all of
 * them, and makes the index of nearest clips. */
nlds_status nlds_learn_from_all_clips(nlds_model *model, nlds_context *context,
                                      const nlds_training_set *set, const nlds_examples *examples,
                                      const nlds_pairs *pairs, double penalty);

#endif
