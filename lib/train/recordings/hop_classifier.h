/* Fitting the classifier of hops to their contexts. */
#ifndef NLDS_TRAIN_RECORDINGS_HOP_CLASSIFIER_H
#define NLDS_TRAIN_RECORDINGS_HOP_CLASSIFIER_H

#include "model/segmenter.h"
#include "train/recordings/examples.h"

/* Fills a zeroed classifier from described examples. Held-out folds decide how much of the
 * context counts, and calibrate the probabilities and the familiarity. */
nlds_status nlds_fit_hop_classifier(const nlds_hops *hops, nlds_context *context,
                                    const nlds_hop_examples *examples, double penalty,
                                    nlds_hop_classifier *out);

#endif
