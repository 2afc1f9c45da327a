/* Choosing the landmarks: whole clips with motion, up to a limit, and short windows of those. */
#ifndef NLDS_TRAIN_LANDMARKS_H
#define NLDS_TRAIN_LANDMARKS_H

#include "train/training_set.h"

enum {
    /* Windows add to the square of the training time, and matter less the more clips there are. */
    NLDS_MOST_WINDOWS = 512
};

typedef struct nlds_landmarks {
    size_t count;
    size_t whole_count;       /* these come first, in the order of the clips */
    size_t *clips;            /* the clip of each */
    nlds_timeline *timelines; /* views of the clips' */
    size_t moving_count;      /* of all clips with motion, landmarks or not */
    size_t *class_sizes;      /* among those */
} nlds_landmarks;

/* Of whole clips. */
size_t nlds_count_most_landmarks(const nlds_options *options, size_t class_count);

/* Fills a zeroed list. After a failure too, it is to be released. */
nlds_status nlds_landmarks_choose(nlds_landmarks *landmarks, const nlds_training_set *set,
                                  const nlds_options *options);
void nlds_landmarks_release(nlds_landmarks *landmarks);

#endif
