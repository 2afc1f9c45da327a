/* Cutting a run of steps into spans of one label each. A change of label counts only once the
 * evidence for it has added up, and is then dated back to where that began, as in a CUSUM test. */
#ifndef NLDS_SCAN_SMOOTHER_H
#define NLDS_SCAN_SMOOTHER_H

#include <nlds/status.h>

#include <stdbool.h>
#include <stddef.h>

/* A vote is a row of numbers: a score for each class and one for none of them, the same for
 * probabilities, and the familiarity. Votes are added and averaged number by number. */
static inline size_t nlds_vote_probabilities(size_t class_count)
{
    return class_count + 1;
}

static inline size_t nlds_vote_familiarity(size_t class_count)
{
    return 2 * (class_count + 1);
}

static inline size_t nlds_vote_size(size_t class_count)
{
    return nlds_vote_familiarity(class_count) + 1;
}

/* Consecutive steps, and the sum of their votes. */
typedef struct nlds_tally {
    size_t start; /* in frames */
    size_t end;
    size_t step_count;
    double *sums;
} nlds_tally;

/* A span of its own has `least_steps`, and either leads by `least_lead` in score, summed over its
 * steps, or has `ample_steps`. */
typedef struct nlds_change_rule {
    double least_steps;
    double least_lead;
    double ample_steps;
} nlds_change_rule;

typedef struct nlds_smoother {
    size_t class_count;
    nlds_change_rule rule;
    nlds_tally ended;
    nlds_tally open;
    nlds_tally rival; /* the steps since the open span's label last led */
} nlds_smoother;

/* After a failure too, the smoother is to be released. */
nlds_status nlds_smoother_init(nlds_smoother *smoother, size_t class_count, nlds_change_rule rule);
void nlds_smoother_release(nlds_smoother *smoother);

/* Takes a step over frames `start` to `end - 1`, with the sum of `voters` votes. It also gets any
 * frames since the last step of its run. Both calls return the span that has ended, if any; it
 * lasts until the next. */
const nlds_tally *nlds_smoother_add(nlds_smoother *smoother, size_t start, size_t end,
                                    const double *votes, double voters);
const nlds_tally *nlds_smoother_end_run(nlds_smoother *smoother);

/* The open span's class; the count of classes if it is none of them. */
size_t nlds_smoother_get_held(const nlds_smoother *smoother);

#endif
