/* A trained model. Once made it never changes, so its holders share it. */
#ifndef NLDS_RECOGNIZER_MODEL_H
#define NLDS_RECOGNIZER_MODEL_H

#include "recognizer/fusion.h"
#include "recognizer/labels.h"

#include <stdatomic.h>

/* Copies among the training clips must not make all else unfamiliar. */
#define NLDS_LEAST_FAMILIAR_DISTANCE 0.05

/* In place of the landmark of a clip without motion. */
#define NLDS_NO_LANDMARK SIZE_MAX

typedef struct nlds_known_clip {
    size_t class_index;
    size_t landmark; /* the whole clip's */
} nlds_known_clip;

typedef struct nlds_model {
    atomic_size_t holders;
    nlds_options options;
    nlds_labels labels;
    bool knows_drift; /* some training clip shows nothing else */
    size_t clip_count;
    nlds_known_clip *clips;
    nlds_fusion fusion;
    size_t *landmark_clips; /* the clip that each landmark is, or is a window of */
    double *weights;        /* classes x landmarks */
    double sharpness;
    double familiar_distance;
} nlds_model;

/* An empty model with one holder. */
nlds_status nlds_model_create(nlds_model **out);

/* Zeroed room for clips, landmarks and weights. The model has its labels. */
nlds_status nlds_model_allocate(nlds_model *model, size_t clip_count, size_t landmark_count);

nlds_model *nlds_model_hold(nlds_model *model);

/* The last holder frees it. NULL is harmless. */
void nlds_model_release(nlds_model *model);

#endif
