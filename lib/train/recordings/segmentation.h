/* From labelled recordings to a model that segments others. */
#ifndef NLDS_TRAIN_RECORDINGS_SEGMENTATION_H
#define NLDS_TRAIN_RECORDINGS_SEGMENTATION_H

#include "model/model.h"
#include "train/recordings/recording_set.h"

/* The set has a recording, and the options suit recordings. */
nlds_status nlds_train_on_recordings(const nlds_recording_set *set, const nlds_options *options,
                                     nlds_context *context, nlds_model **out);

#endif
