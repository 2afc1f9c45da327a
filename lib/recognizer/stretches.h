/* Choosing what to train on: every clip whole, and short windows of some. */
#ifndef NLDS_RECOGNIZER_STRETCHES_H
#define NLDS_RECOGNIZER_STRETCHES_H

#include "recognizer/recognizer.h"

typedef struct nlds_stretch {
    size_t clip;
    nlds_track track; /* a view of the clip's */
} nlds_stretch;

/* Writes the clips in order, then at most NLDS_MOST_WINDOWS windows. */
nlds_status nlds_choose_stretches(const nlds_recognizer *recognizer, nlds_stretch *stretches,
                                  size_t *count);

#endif
