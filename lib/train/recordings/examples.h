/* The hops that training looks at, and even samples of them. */
#ifndef NLDS_TRAIN_RECORDINGS_EXAMPLES_H
#define NLDS_TRAIN_RECORDINGS_EXAMPLES_H

#include "model/hops.h"
#include "train/recordings/recording_set.h"

enum {
    NLDS_HOP_FOLDS = 4
};

typedef struct nlds_hop_example {
    const nlds_excerpt *excerpt;
    size_t first_frame;
    size_t class_index; /* the background comes last */
    size_t fold;
    /* The examples that are unbroken in time with it. */
    size_t run_start;
    size_t run_end;
    bool is_usable; /* for the sample that is to be drawn next */
} nlds_hop_example;

typedef struct nlds_hop_examples {
    const nlds_recording_set *set;
    size_t class_count; /* with the background */
    size_t count;
    nlds_hop_example *list; /* in the order of recordings and time */
    double *rows;           /* one for each, once they are described */
} nlds_hop_examples;

/* Lists a bounded number of hops. After a failure too, they are to be released. */
nlds_status nlds_hop_examples_list(nlds_hop_examples *examples, const nlds_recording_set *set,
                                   size_t hop_length);
void nlds_hop_examples_release(nlds_hop_examples *examples);

nlds_timeline nlds_hop_example_view(const nlds_hop_example *example, const nlds_hops *hops);

/* How much a class counts in training: as the root of its frames in all recordings, so that a rare
 * one is neither drowned nor raised to equal the background. */
double nlds_hop_examples_weigh_class(const nlds_hop_examples *examples, size_t class_index);

/* Picks `most` usable examples, or all there are, and gives their numbers in rising order.
 * Classes get shares by their weights, and each share is spread evenly over time. The caller frees
 * `*picks`. */
nlds_status nlds_hop_examples_sample(const nlds_hop_examples *examples, size_t most, size_t **picks,
                                     size_t *count);

#endif
