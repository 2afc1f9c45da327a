/* The inside of a ridge classifier, and its stored form. */
#ifndef NLDS_CLASSIFY_RIDGE_H
#define NLDS_CLASSIFY_RIDGE_H

#include "core/record.h"

#include <nlds/ridge.h>

struct nlds_ridge {
    size_t count;
    size_t class_count;
    bool indefinite;
    double *weights;         /* class_count x count */
    double *held_out_scores; /* count x class_count */
};

/* A classifier whose arrays are still to be filled. */
nlds_status nlds_ridge_allocate(size_t count, size_t class_count, nlds_ridge **out);

/* nlds_ridge_fit(), whose held-out scores leave out all items of a group at once. Groups are
 * numbered below `count`; NULL makes each item one. */
nlds_status nlds_ridge_fit_groups(nlds_context *context, const double *kernel_matrix, size_t count,
                                  const size_t *labels, const size_t *groups, size_t class_count,
                                  double penalty, nlds_ridge **out);

/* The fields alone, as a model of format version 1 holds them. */
nlds_status nlds_ridge_read(nlds_reader *reader, nlds_ridge **out);

#endif
