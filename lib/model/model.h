/* A trained model. Once made it never changes, so its holders share it. */
#ifndef NLDS_MODEL_MODEL_H
#define NLDS_MODEL_MODEL_H

#include "model/embedding.h"
#include "model/fusion.h"
#include "model/labels.h"
#include "model/notes.h"
#include "model/novelty.h"
#include "model/segmenter.h"

#include <nlds/purpose.h>

#include <stdatomic.h>

/* Copies among the training clips must not make all else unfamiliar. */
#define NLDS_LEAST_FAMILIAR_DISTANCE 0.05

/* In place of the landmark of a clip without motion. */
#define NLDS_NO_LANDMARK SIZE_MAX

typedef struct nlds_known_clip {
    size_t class_index;
    size_t landmark; /* the whole clip's own, or the nearest to it */
    bool is_stray;   /* still, unlike its class; as its note says */
} nlds_known_clip;

typedef struct nlds_classifier {
    double *weights; /* classes x landmarks */
    double inverse_temperature;
    double familiar_distance;
} nlds_classifier;

enum {
    NLDS_SKETCH_SIZE = 64,
    NLDS_LARGEST_COORDINATE = 2 /* of a point on the unit sphere, and room to spare */
};

typedef struct nlds_model {
    atomic_size_t holders;
    nlds_options options;
    /* One that does not classify has no `clips`, no classifiers and no index, but one of these. */
    nlds_purpose purpose;
    nlds_embedding embedding;
    nlds_novelty novelty;

    nlds_labels labels;
    bool knows_drift; /* it is typical of some class to show nothing else */
    size_t clip_count;
    nlds_known_clip *clips;
    nlds_fusion fusion;
    size_t *landmark_clips; /* the clip that each landmark is, or is a window of */

    /* A window shows only part of an action, so windows would mislead the classifier of whole
     * clips. They have their own, and lengths between a window's and `clip_length` blend the two.
     * That length is 0 if the classifier of clips is the only one. */
    nlds_classifier for_clips;
    nlds_classifier for_windows;
    double clip_length;
    double penalty; /* of both; 0 if it is not known */
    nlds_notes notes;

    /* The index of nearest clips, where some are no landmarks: each clip's leading coordinates in
     * the kernel's space. */
    size_t sketched_landmarks; /* the whole ones; 0 if there is no index */
    double *sketching;         /* NLDS_SKETCH_SIZE x sketched_landmarks */
    float *sketches;           /* clips x NLDS_SKETCH_SIZE */

    /* NULL unless it was trained on recordings. It then has no clips, classifiers or index. */
    nlds_segmenter *segmenter;
} nlds_model;

/* An empty model with one holder. */
nlds_status nlds_model_create(nlds_model **out);

/* Zeroed room for clips, landmarks and weights. The model has its labels. */
nlds_status nlds_model_allocate(nlds_model *model, size_t clip_count, size_t landmark_count);

/* Zeroed room for the index. */
nlds_status nlds_model_allocate_index(nlds_model *model, size_t sketched_landmarks);

/* From the kernel values with the sketched landmarks. */
void nlds_model_sketch(const nlds_model *model, const double *kernel_row, float *sketch);

nlds_model *nlds_model_hold(nlds_model *model);

/* The last holder frees it. NULL is harmless. */
void nlds_model_release(nlds_model *model);

#endif
