/* Reading a recognizer of format version 1, as the options and the model that it implies. */
#ifndef NLDS_MODEL_VERSION_1_H
#define NLDS_MODEL_VERSION_1_H

#include "model/model.h"

/* Fills an empty model, options included. It is still to be prepared. */
nlds_status nlds_model_read_version_1(nlds_reader *reader, nlds_model *model);

#endif
