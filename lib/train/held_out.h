/* Kernel ridge on the landmarks, judged by the scores that each gets while its group is held out.
 */
#ifndef NLDS_TRAIN_HELD_OUT_H
#define NLDS_TRAIN_HELD_OUT_H

#include "train/pairs.h"

/* What all fits to one set of landmarks share. */
typedef struct nlds_fitter {
    nlds_context *context;
    const nlds_landmark_pairs *pairs;
    size_t class_count;
    double *kernel; /* for the caller to fill before each fit */
    double *gains;
    double *sample_weights; /* 1 for the landmarks whose held-out scores count, else 0 */
    double *probabilities;  /* of one landmark */
} nlds_fitter;

typedef struct nlds_fit {
    double *weights; /* classes x landmarks */
    double inverse_temperature;
    size_t scored_count;
    /* Negative logarithms of held-out likelihoods: of all, with some doubt of the labels, and of
     * each landmark. */
    double loss;
    double *losses;
} nlds_fit;

/* Each fills a zeroed struct, which is to be released after a failure too. */
nlds_status nlds_fitter_init(nlds_fitter *fitter, nlds_context *context,
                             const nlds_landmark_pairs *pairs, size_t class_count);
nlds_status nlds_fit_init(nlds_fit *fit, const nlds_fitter *fitter);
void nlds_fitter_release(nlds_fitter *fitter);
void nlds_fit_release(nlds_fit *fit);

/* Fits the first `count` landmarks, and scores those from `first_scored` on. */
nlds_status nlds_fitter_fit(nlds_fitter *fitter, double penalty, size_t first_scored, size_t count,
                            nlds_fit *out);

/* How much lower the first `count` landmarks' losses are in `after`; 0 if chance could explain it.
 */
double nlds_find_clear_gain(const nlds_fit *before, const nlds_fit *after, size_t count);

/* What each class's scores are multiplied by. A regression's scores for a class grow with its
 * examples, about as their square root, so a rare class would otherwise be drowned. */
void nlds_find_class_gains(const size_t *class_sizes, size_t class_count, double *gains);

#endif
