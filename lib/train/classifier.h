/* Fitting a model's classifiers to its landmarks, and choosing their settings from held-out scores.
 */
#ifndef NLDS_TRAIN_CLASSIFIER_H
#define NLDS_TRAIN_CLASSIFIER_H

#include "model/model.h"
#include "train/pairs.h"

/* Sets the cues' weights and the penalty, leaves out the cues that add nothing, and fits both
 * classifiers. Notes the remedies that stand in the way. */
nlds_status nlds_fit_classifiers(nlds_model *model, nlds_context *context,
                                 const nlds_training_set *set, const nlds_landmark_pairs *pairs);

#endif
