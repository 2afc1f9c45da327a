/* Labelled clips, as they were added to a recognizer. */
#ifndef NLDS_TRAIN_TRAINING_SET_H
#define NLDS_TRAIN_TRAINING_SET_H

#include "clip/removals.h"
#include "clip/timeline.h"
#include "model/labels.h"

typedef struct nlds_training_clip {
    nlds_timeline timeline; /* empty for a clip without motion */
    float removals[NLDS_SIGNAL_COUNT][NLDS_SIGNAL_MEASURES];
    size_t class_index;
    bool has_group;
    uint64_t group;
} nlds_training_clip;

typedef struct nlds_training_set {
    nlds_labels labels;
    nlds_training_clip *clips;
    size_t count;
    size_t capacity;
    size_t sample_bytes; /* of all clips' observations that are samples */
    size_t sample_limit; /* on those of one clip and cue; 0 for none */
} nlds_training_set;

void nlds_training_set_release(nlds_training_set *set);

/* Adds a copy of the timeline, in the group that `clip` gives. When samples outgrow the memory that
 * the options allow, those of all clips are thinned alike. A failure changes nothing. */
nlds_status nlds_training_set_add(nlds_training_set *set, const nlds_options *options,
                                  const nlds_timeline *timeline, const char *label,
                                  nlds_training_clip clip);

#endif
