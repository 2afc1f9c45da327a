/* A hidden Markov model of labels over time, decoded with a fixed lag in flat memory.
 *
 * Each class is a chain of states, so that its durations gather round their mean (they are negative
 * binomial) where a single state would favour the shortest. Regular classes get longer chains. */
#ifndef NLDS_CLASSIFY_HMM_H
#define NLDS_CLASSIFY_HMM_H

#include <nlds/status.h>

#include <stddef.h>

enum {
    NLDS_HMM_CHAIN = 12, /* the most states for one class */
    NLDS_HMM_LAG = 16    /* later steps that a step's posterior waits for */
};

typedef struct nlds_hmm {
    size_t class_count;
    double *durations;  /* each class's mean, in steps */
    double *deviations; /* of its durations */
    double *successors; /* classes x classes: how likely each is to be followed by each */
} nlds_hmm;

/* Zeroed room. After a failure too, the model is to be released. */
nlds_status nlds_hmm_init(nlds_hmm *hmm, size_t class_count);
void nlds_hmm_release(nlds_hmm *hmm);

/* Turns `successors` from counts into probabilities, none of them 0 for another class. */
void nlds_hmm_smooth_counts(nlds_hmm *hmm);

typedef struct nlds_hmm_decoder {
    const nlds_hmm *hmm;
    size_t *entries;  /* each class has NLDS_HMM_CHAIN states, and its chain starts at this one */
    double *advances; /* the probability that one of its states gives way to the next */
    size_t step_count;
    double *likelihoods; /* of the classes; like the next, a ring of the last NLDS_HMM_LAG + 1 */
    double *forward;     /* the states' probabilities, given the steps up to their own */
    double *scratch;
} nlds_hmm_decoder;

/* After a failure too, the decoder is to be released. */
nlds_status nlds_hmm_decoder_init(nlds_hmm_decoder *decoder, const nlds_hmm *hmm);
void nlds_hmm_decoder_release(nlds_hmm_decoder *decoder);

/* Takes the next step's log-likelihood for each class. At least one is finite. */
void nlds_hmm_decoder_add(nlds_hmm_decoder *decoder, const double *log_likelihoods);

/* Each class's probability at one of the last NLDS_HMM_LAG + 1 steps, given all steps so far. */
void nlds_hmm_decoder_get_posterior(nlds_hmm_decoder *decoder, size_t step, double *out);

#endif
