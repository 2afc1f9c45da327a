/* A model's chunks, which follow that of its options; see docs/model-format.md. */
#ifndef NLDS_MODEL_FORMAT_H
#define NLDS_MODEL_FORMAT_H

#include "model/model.h"

/* Far above any distance or weight of real clips, and far below overflow. */
#define NLDS_LARGEST_STORED_NUMBER 1e30

void nlds_model_write(nlds_writer *writer, const nlds_model *model);

/* The model has its options. It is still to be prepared. */
nlds_status nlds_model_read(nlds_reader *reader, nlds_model *model);

#endif
