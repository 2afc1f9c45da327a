/* What training on recordings leaves: a classifier of hops, and how labels follow one another.
 * Its classes are the model's, and then the background. */
#ifndef NLDS_MODEL_SEGMENTER_H
#define NLDS_MODEL_SEGMENTER_H

#include "classify/hmm.h"
#include "model/hops.h"

enum {
    NLDS_SEGMENTER_MOST_LANDMARKS = 4096
};

/* Kernel ridge on contexts, through a few of those that it was trained on. */
typedef struct nlds_hop_classifier {
    size_t size; /* of a context */
    size_t class_count;
    size_t landmark_count;
    double *scales;      /* for each column; the kernel is exp(-squared distance) after them */
    double *landmarks;   /* scaled contexts */
    double *weights;     /* classes x landmarks */
    double *priors;      /* the scores far from every landmark; 0 for a class without examples */
    double event_offset; /* added to all scores but the background's, for decoding */
    double inverse_temperature;
    double familiar_distance;
} nlds_hop_classifier;

typedef struct nlds_segmenter {
    size_t recording_count;
    nlds_hops hops;
    nlds_hop_classifier classifier;
    nlds_hmm hmm;
} nlds_segmenter;

/* Zeroed room for a classifier whose three sizes are set. After a failure too, it is to be
 * released.
 */
nlds_status nlds_hop_classifier_allocate(nlds_hop_classifier *classifier);
void nlds_hop_classifier_release(nlds_hop_classifier *classifier);

/* The kernel values of `count` scaled contexts with the landmarks, a row each. */
nlds_status nlds_hop_classifier_compare(const nlds_hop_classifier *classifier,
                                        nlds_context *context, const double *contexts, size_t count,
                                        double *kernel_rows);

/* From a row of kernel values to a score for each class. They sum to 1. */
void nlds_hop_classifier_score(const nlds_hop_classifier *classifier, const double *kernel_row,
                               double *scores);

/* The squared distance that a kernel value stands for. */
double nlds_hop_kernel_distance(double kernel_value);

/* NULL is harmless. */
void nlds_segmenter_destroy(nlds_segmenter *segmenter);

nlds_payload_writer nlds_segmenter_write;

/* Fills a zeroed segmenter, to the end of the reader. The fusion has been read, and outlives it. */
nlds_status nlds_segmenter_read(nlds_reader *reader, const nlds_fusion *fusion, size_t class_count,
                                nlds_segmenter *segmenter);

#endif
