/* One measure between every row of one matrix and every row of another. */
#ifndef NLDS_LINALG_PAIRWISE_H
#define NLDS_LINALG_PAIRWISE_H

#include <nlds/context.h>

/* Fills out[i * b_count + j] with Euclidean distances, summed from differences so that a shared
 * offset costs no accuracy. The same set twice takes the symmetric path. The caller has checked
 * that the inputs are finite; a distance that overflows is NLDS_ERROR_NUMERIC. */
nlds_status nlds_euclidean_distances(nlds_context *context, size_t dimension, const double *a,
                                     size_t a_count, const double *b, size_t b_count, double *out);

#endif
