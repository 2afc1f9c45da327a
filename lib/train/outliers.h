/* Training clips that are unlike all others, such as those of a dead sensor or in other units. They
 * set no scale and make nothing familiar, and a note names each. */
#ifndef NLDS_TRAIN_OUTLIERS_H
#define NLDS_TRAIN_OUTLIERS_H

#include "model/model.h"
#include "train/landmarks.h"

/* Marks the landmarks of clips that lie far from the rest by some cue, in zeroed flags. Takes their
 * classes, and their distances below the diagonal, row by row, as measured. */
nlds_status nlds_find_far_landmarks(const nlds_landmarks *landmarks, const nlds_distances *pairs,
                                    const size_t *classes, size_t class_count, bool *is_far);

/* Notes the clips of far landmarks, those with no other nearby by the scaled distances, and those
 * in which a cue finds unusually many flaws. A class's only clip is never one of them.
 * The flags come with the far landmarks marked, and leave with those of all noted clips too. */
nlds_status nlds_note_outliers(nlds_model *model, const nlds_training_set *set,
                               const nlds_landmarks *landmarks, const nlds_distances *pairs,
                               bool *is_outlier);

#endif
