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

void nlds_ridge_write(nlds_writer *writer, const void *object);
nlds_status nlds_ridge_read(nlds_reader *reader, nlds_ridge **out);

#endif
