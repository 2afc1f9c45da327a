/* Normal clips in bounded memory: an even sample of stretches of a few minutes. */
#ifndef NLDS_TRAIN_NORMAL_SAMPLE_H
#define NLDS_TRAIN_NORMAL_SAMPLE_H

#include "train/training_set.h"

/* Each stretch draws a key from 0 to 1, and is kept if that is at least the share that is dropped.
 * All zeros is empty. */
typedef struct nlds_normal_sample {
    nlds_training_set stretches; /* each counts its frames from 0; a dropped one is empty */
    size_t bytes;
    double dropped_share;
} nlds_normal_sample;

/* Adds a clip to the set without its observations, which go to the sample. That keeps to the memory
 * that the options allow, or else to one stretch. A failure changes nothing. */
nlds_status nlds_normal_sample_add(nlds_normal_sample *sample, nlds_training_set *set,
                                   const nlds_options *options, const nlds_timeline *timeline,
                                   nlds_training_clip clip);

#endif
