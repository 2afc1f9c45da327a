/* From a recognizer's clips to a model. */
#ifndef NLDS_RECOGNIZER_TRAIN_H
#define NLDS_RECOGNIZER_TRAIN_H

#include "recognizer/recognizer.h"

/* The recognizer has two classes or more, and a weight above 0. */
nlds_status nlds_train_model(const nlds_recognizer *recognizer, nlds_context *context,
                             nlds_model **out);

#endif
