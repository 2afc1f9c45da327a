/* Fisher vectors of sets of float rows: whitening, a mixture of Gaussians, the first and second
 * orders, the signed root and unit length. Nothing here calls BLAS, so tasks may use all of it. */
#ifndef NLDS_FISHER_FLOAT_ENCODER_H
#define NLDS_FISHER_FLOAT_ENCODER_H

#include "fisher/gaussians.h"
#include "fisher/whitening.h"

typedef struct nlds_fisher {
    nlds_whitening whitening;
    nlds_gaussians gaussians;
} nlds_fisher;

typedef struct nlds_fisher_settings {
    size_t components, gaussians; /* the most of each, from 1 to 4096 */
    double least_variance;        /* of a whitened component, from 1e-12 to 1 */
    uint64_t seed;
    size_t passed; /* numbers at a row's end that join the components unwhitened */
} nlds_fisher_settings;

/* Fits to one or more packed, finite rows of up to 4096 numbers. Rows of low rank, or few distinct
 * ones, give fewer components or Gaussians, but at least one of each. */
nlds_status nlds_fisher_fit_floats(nlds_context *context, const nlds_fisher_settings *settings,
                                   size_t dimension, const float *rows, size_t count,
                                   nlds_fisher **out);
void nlds_fisher_destroy(nlds_fisher *fisher);

/* The numbers in a row, in a Fisher vector, and in the sums that lead to one. */
size_t nlds_fisher_get_dimension(const nlds_fisher *fisher);
size_t nlds_fisher_get_size(const nlds_fisher *fisher);
size_t nlds_fisher_get_sum_count(const nlds_fisher *fisher);

/* Adds `count` rows that are `stride` floats apart, on the calling thread alone; only memory can
 * fail. Sums start as zeros, whose vector is zeros, and those of two sets add up to their union's.
 */
nlds_status nlds_fisher_accumulate_floats(const nlds_fisher *fisher, const nlds_context *context,
                                          const float *rows, size_t stride, size_t count,
                                          float *sums);
void nlds_fisher_finish_floats(const nlds_fisher *fisher, const float *sums, float *out);

/* Scales each Gaussian's part of a vector to length 1 (intra-normalisation), so that a burst of
 * like rows counts no more than a few. */
void nlds_fisher_even_out(const nlds_fisher *fisher, float *vector);

/* In place of the two above: the same lengths but no roots, and the second order at this weight. */
void nlds_fisher_finish_linearly(const nlds_fisher *fisher, const float *sums,
                                 float second_order_weight, float *out);

void nlds_fisher_write(nlds_writer *writer, const nlds_fisher *fisher);
nlds_status nlds_fisher_read(nlds_reader *reader, nlds_fisher **out);

#endif
