/* Choosing the landmarks: whole clips with motion, up to a limit, and short windows of those. */
#ifndef NLDS_RECOGNIZER_EXAMPLES_H
#define NLDS_RECOGNIZER_EXAMPLES_H

#include "recognizer/training_set.h"

enum {
    /* Windows add to the square of the training time, and matter less the more clips there are. */
    NLDS_MOST_WINDOWS = 512
};

typedef struct nlds_examples {
    size_t count;
    size_t whole_count;       /* these come first, in the order of the clips */
    size_t *clips;            /* the clip of each */
    nlds_timeline *timelines; /* views of the clips' */
    size_t moving_count;      /* of all clips with motion, landmarks or not */
    size_t *class_sizes;      /* among those */
} nlds_examples;

/* Fills a zeroed list. After a failure too, it is to be released. */
nlds_status nlds_examples_choose(nlds_examples *examples, const nlds_training_set *set,
                                 const nlds_options *options);
void nlds_examples_release(nlds_examples *examples);

#endif
