/* The scaled distances between all landmarks, and which of them must be held out together. */
#ifndef NLDS_TRAIN_PAIRS_H
#define NLDS_TRAIN_PAIRS_H

#include "model/fusion.h"
#include "train/landmarks.h"

typedef struct nlds_landmark_pairs {
    size_t count;
    size_t whole_count;
    nlds_distances *distances; /* below the diagonal, row by row */
    size_t *classes;
    /* A clip's windows, its copies and the caller's group share a number below `whole_count`. */
    size_t *groups;
    /* Whether another group has the landmark's class. Only then does holding it out tell much. */
    bool *class_in_other_group;
    bool *is_outlier; /* then it counts in no held-out figure; see outliers.h */
} nlds_landmark_pairs;

/* Fills zeroed pairs from a prepared fusion, which learns its scales from them. After a failure
 * too, they are to be released. */
nlds_status nlds_landmark_pairs_measure(nlds_landmark_pairs *pairs, nlds_context *context,
                                        nlds_fusion *fusion, const nlds_landmarks *landmarks,
                                        const nlds_training_set *set);

/* Finds the groups, once the outliers are known. */
nlds_status nlds_landmark_pairs_group(nlds_landmark_pairs *pairs, const nlds_fusion *fusion,
                                      const nlds_landmarks *landmarks,
                                      const nlds_training_set *set);
void nlds_landmark_pairs_release(nlds_landmark_pairs *pairs);

/* Of two different landmarks. */
static inline const nlds_distances *nlds_pair(const nlds_landmark_pairs *pairs, size_t a, size_t b)
{
    return nlds_pair_at(pairs->distances, a, b);
}

/* The kernel between the first `count` landmarks, under the fusion's weights. */
void nlds_landmark_pairs_fill_kernel(const nlds_landmark_pairs *pairs, const nlds_fusion *fusion,
                                     size_t count, double *kernel);

#endif
