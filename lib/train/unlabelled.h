/* Training on clips that have no labels: an embedding, or a model of what is normal. */
#ifndef NLDS_TRAIN_UNLABELLED_H
#define NLDS_TRAIN_UNLABELLED_H

#include "model/model.h"
#include "train/normal_sample.h"

/* The set has at least one clip, and one class. Normal clips are learnt from the sample. */
nlds_status nlds_train_unlabelled(const nlds_training_set *set, const nlds_normal_sample *sample,
                                  const nlds_options *options, nlds_purpose purpose,
                                  nlds_context *context, nlds_model **out);

#endif
