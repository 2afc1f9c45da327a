/* Training clips without motion, or in which only the whole scene slides. Either is what a class
 * looks like only where it is typical of that class: a camera that froze once teaches nothing. */
#ifndef NLDS_TRAIN_STILLNESS_H
#define NLDS_TRAIN_STILLNESS_H

#include "model/model.h"
#include "train/training_set.h"

/* Marks and notes the model's stray still clips, and tells it whether it knows drift. */
nlds_status nlds_learn_stillness(nlds_model *model, const nlds_training_set *set);

#endif
