/* From labelled clips to a model. */
#ifndef NLDS_TRAIN_TRAIN_H
#define NLDS_TRAIN_TRAIN_H

#include "model/model.h"
#include "train/training_set.h"

/* The set has two classes or more. */
nlds_status nlds_train_model(const nlds_training_set *set, const nlds_options *options,
                             nlds_context *context, nlds_model **out);

#endif
