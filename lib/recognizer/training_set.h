/* Labelled clips, as they were added to a recognizer. */
#ifndef NLDS_RECOGNIZER_TRAINING_SET_H
#define NLDS_RECOGNIZER_TRAINING_SET_H

#include "recognizer/labels.h"
#include "recognizer/timeline.h"

typedef struct nlds_training_clip {
    nlds_timeline timeline; /* empty for a clip without motion */
    size_t class_index;
    bool has_group;
    uint64_t group;
} nlds_training_clip;

typedef struct nlds_training_set {
    nlds_labels labels;
    nlds_training_clip *clips;
    size_t count;
    size_t capacity;
} nlds_training_set;

#endif
