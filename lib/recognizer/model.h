/* A trained model. Once made it never changes, so its holders share it. */
#ifndef NLDS_RECOGNIZER_MODEL_H
#define NLDS_RECOGNIZER_MODEL_H

#include "recognizer/labels.h"
#include "recognizer/summary.h"

#include <nlds/collection.h>
#include <nlds/ridge.h>

#include <stdatomic.h>

/* Copies among the training clips must not make all else unfamiliar. */
#define NLDS_LEAST_FAMILIAR_DISTANCE 0.05

enum {
    /* Windows add to the square of the training time, and matter less the more clips there are. */
    NLDS_MOST_WINDOWS = 512
};

/* A training clip, or a window of one. */
typedef struct nlds_example {
    size_t clip;
    size_t class_index;
    nlds_word_counts words;
} nlds_example;

typedef struct nlds_model {
    atomic_size_t holders;
    nlds_options options;
    nlds_labels labels;
    bool knows_drift; /* some training clip shows nothing else */
    size_t clip_count;
    size_t example_count; /* the whole clips in order, then the windows */
    nlds_example *examples;
    nlds_system **systems;
    double *profiles; /* example_count x NLDS_PROFILE_SIZE */
    nlds_codebook *codebook;
    double cue_means[NLDS_CUE_COUNT];
    double familiar_distance;
    nlds_ridge *ridge;

    /* Made from the above by nlds_model_prepare(). */
    nlds_collection *collection;
    nlds_emd *emd;
} nlds_model;

/* An empty model with one holder. */
nlds_status nlds_model_create(nlds_model **out);
nlds_status nlds_model_allocate_examples(nlds_model *model, size_t count);
nlds_status nlds_model_prepare(nlds_model *model);

nlds_model *nlds_model_hold(nlds_model *model);

/* The last holder frees it. NULL is harmless. */
void nlds_model_release(nlds_model *model);

/* All of a stored recognizer but its options, which the model has before it is read. */
void nlds_model_write(nlds_writer *writer, const nlds_model *model);
nlds_status nlds_model_read(nlds_reader *reader, nlds_model *model);

#endif
