/** @file
 *  Log-Euclidean descriptors of covariance matrices of any dimension.
 *
 *  A descriptor is the upper triangle of a matrix's logarithm, row by row, with the entries off the
 *  diagonal times sqrt 2. The Euclidean distance of two descriptors is the Log-Euclidean distance
 *  of their matrices. Below, `d` is the dimension and `size` is d (d + 1) / 2.
 *
 *  A regular matrix gets its true logarithm, however unlike the scales of its features. A singular
 *  one (a variance of 0, or a correlation matrix with an eigenvalue under 1e-12) first has its
 *  eigenvalues raised to 1e-12 of the largest, and to at least 1e-300. */
#ifndef NLDS_LOGCOV_H
#define NLDS_LOGCOV_H

#include <nlds/context.h>

NLDS_BEGIN_DECLARATIONS

/** The most rows in a covariance matrix. */
#define NLDS_LOGCOV_MAX_DIMENSION 4096

/** A dimension and a ridge. */
typedef struct nlds_logcov nlds_logcov;

/** Creates the tools for d x d matrices, with no ridge.
 *  @param dimension 1 to #NLDS_LOGCOV_MAX_DIMENSION.
 *  @param[out] out  The handle, for nlds_logcov_destroy(); NULL on failure.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_LIMIT, #NLDS_ERROR_MEMORY.
 *  @threads Any. */
NLDS_API nlds_status nlds_logcov_create(size_t dimension, nlds_logcov **out);

/** Frees the handle. NULL is harmless. Cannot fail.
 *  @threads Needs the handle to itself. */
NLDS_API void nlds_logcov_destroy(nlds_logcov *logcov);

/** The dimension d; 0 for NULL. Cannot fail.
 *  @threads May share the handle. */
NLDS_API size_t nlds_logcov_get_dimension(const nlds_logcov *logcov);

/** The numbers in one descriptor; 0 for NULL. Cannot fail.
 *  @threads May share the handle. */
NLDS_API size_t nlds_logcov_get_size(const nlds_logcov *logcov);

/** Sets the ridge: `ridge x trace / d` is added to each eigenvalue before the logarithm.
 *  @param ridge From 0 to 1e6. One under 1e-240 counts as 0.
 *  @errors #NLDS_ERROR_ARGUMENT.
 *  @threads Needs the handle to itself. */
NLDS_API nlds_status nlds_logcov_set_ridge(nlds_logcov *logcov, double ridge);

/** The ridge; 0 for NULL. Cannot fail.
 *  @threads May share the handle. */
NLDS_API double nlds_logcov_get_ridge(const nlds_logcov *logcov);

/** Describes the covariance of a set of samples, which divides by sample_count - 1.
 *  @param samples         sample_count x d, finite.
 *  @param sample_count    At least 2.
 *  @param[out] descriptor `size` numbers.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_DATA, #NLDS_ERROR_CAPACITY, #NLDS_ERROR_LIMIT,
 *          #NLDS_ERROR_MEMORY, #NLDS_ERROR_CANCELLED; #NLDS_ERROR_NUMERIC if a variance overflows
 *          or underflows, or two are more than 1e250 apart.
 *  @threads May share the handle. */
NLDS_API nlds_status nlds_logcov_from_samples(const nlds_logcov *logcov, nlds_context *context,
                                              const double *samples, size_t sample_count,
                                              double *descriptor, size_t capacity);

/** Describes covariance matrices. Flaws as small as single precision leaves are forgiven.
 *  @param covariances      count x d x d, each symmetric and positive semidefinite.
 *  @param[out] descriptors count x `size`.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_CAPACITY, #NLDS_ERROR_LIMIT, #NLDS_ERROR_MEMORY,
 *          #NLDS_ERROR_CANCELLED; #NLDS_ERROR_DATA for a matrix that is not finite, or is clearly
 *          asymmetric or indefinite; #NLDS_ERROR_NUMERIC if its variances are all above 0
 *          and two are more than 1e250 apart.
 *  @threads May share the handle. */
NLDS_API nlds_status nlds_logcov_from_covariances(const nlds_logcov *logcov, nlds_context *context,
                                                  const double *covariances, size_t count,
                                                  double *descriptors, size_t capacity);

/** Turns descriptors back into matrices, by the matrix exponential. A ridge is not taken off.
 *  @param descriptors      count x `size`, finite.
 *  @param[out] covariances count x d x d.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_DATA, #NLDS_ERROR_CAPACITY, #NLDS_ERROR_LIMIT,
 *          #NLDS_ERROR_MEMORY, #NLDS_ERROR_CANCELLED; #NLDS_ERROR_NUMERIC if an eigenvalue
 *          overflows or underflows.
 *  @threads May share the handle. */
NLDS_API nlds_status nlds_logcov_to_covariances(const nlds_logcov *logcov, nlds_context *context,
                                                const double *descriptors, size_t count,
                                                double *covariances, size_t capacity);

/** Computes the Log-Euclidean distance between every descriptor of `a` and every one of `b`.
 *  @param a        a_count x `size`, finite.
 *  @param b        b_count x `size`, finite.
 *  @param[out] out a_count x b_count.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_DATA, #NLDS_ERROR_CAPACITY, #NLDS_ERROR_LIMIT,
 *          #NLDS_ERROR_MEMORY, #NLDS_ERROR_CANCELLED; #NLDS_ERROR_NUMERIC on overflow.
 *  @threads May share the handle. */
NLDS_API nlds_status nlds_logcov_distances(const nlds_logcov *logcov, nlds_context *context,
                                           const double *a, size_t a_count, const double *b,
                                           size_t b_count, double *out, size_t capacity);

/** Computes the descriptor of the weighted Log-Euclidean mean.
 *  @param descriptors count x `size`, finite.
 *  @param count       At least 1.
 *  @param weights     `count` numbers of any scale, none negative and not all 0; NULL for equal.
 *  @param[out] mean   `size` numbers, apart from the input.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_DATA, #NLDS_ERROR_CAPACITY, #NLDS_ERROR_LIMIT,
 *          #NLDS_ERROR_CANCELLED; #NLDS_ERROR_NUMERIC on overflow.
 *  @threads May share the handle. */
NLDS_API nlds_status nlds_logcov_mean(const nlds_logcov *logcov, nlds_context *context,
                                      const double *descriptors, size_t count,
                                      const double *weights, double *mean, size_t capacity);

NLDS_END_DECLARATIONS

#endif
