/* Fitting a model's classifiers to its landmarks, and choosing their settings from held-out scores.
 */
#ifndef NLDS_TRAIN_CLASSIFIER_H
#define NLDS_TRAIN_CLASSIFIER_H

#include "model/model.h"
#include "train/pairs.h"

/* Sets the cues' weights and the penalty, and fits both classifiers. */
nlds_status nlds_fit_classifiers(nlds_model *model, nlds_context *context,
                                 const nlds_landmark_pairs *pairs);

/* What each class's scores are multiplied by. A regression's scores for a class grow with its
 * examples, about as their square root, so a rare class would otherwise be drowned. */
void nlds_find_class_gains(const size_t *class_sizes, size_t class_count, double *gains);

#endif
