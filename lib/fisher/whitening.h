/* Principal components, each scaled to variance 1. */
#ifndef NLDS_FISHER_WHITENING_H
#define NLDS_FISHER_WHITENING_H

#include "core/record.h"
#include "fisher/points.h"

/* A row x becomes the point (x - mean) basis. */
typedef struct nlds_whitening {
    size_t dimension, components;
    float *mean;  /* padded */
    float *basis; /* dimension x padded components */
} nlds_whitening;

/* Keeps up to `components` directions in which the finite, packed rows vary by more than rounding.
 * If there is none, it has one component, which is always 0. A row's last `passed` numbers take no
 * part, and follow the components as they are. `self` starts as all zeros, and needs releasing even
 * after a failure. */
nlds_status nlds_whitening_fit(nlds_whitening *self, nlds_context *context, size_t components,
                               size_t passed, size_t dimension, const float *rows, size_t count);
void nlds_whitening_release(nlds_whitening *self);

/* Gives one that has only its dimension a mean and a basis of zeros. */
nlds_status nlds_whitening_allocate(nlds_whitening *self, size_t components);

void nlds_whitening_write(nlds_writer *writer, const nlds_whitening *self);
nlds_status nlds_whitening_read(nlds_reader *reader, nlds_whitening *self);

#endif
