/* Learning what usually happens from normal clips, and how strange held-out ones then seem. */
#ifndef NLDS_TRAIN_NORMAL_H
#define NLDS_TRAIN_NORMAL_H

#include "model/model.h"
#include "train/training_set.h"

/* Fills a model that has only its options. */
nlds_status nlds_learn_normal(nlds_model *model, nlds_context *context,
                              const nlds_training_set *set);

#endif
