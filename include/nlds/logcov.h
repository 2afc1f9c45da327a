/** @file
 *  Log-Euclidean descriptors of covariance matrices of any dimension.
 *
 *  A descriptor is the upper triangle of a matrix's logarithm, row by row, with the entries off the
 *  diagonal times sqrt 2. The Euclidean distance of two descriptors is the Log-Euclidean distance
 *  of their matrices. Below, `d` is the dimension and `size` is d (d + 1) / 2.
 *
 *  A regular matrix gets its true logarithm, however unlike the scales of its features. A singular
 *  one first has its eigenvalues raised to 1e-12 of the largest. Singular means a variance of 0, or
 *  a correlation matrix with an eigenvalue that rounding can explain: under 1e-12, or under
 *  1.2e-7 sqrt(d) if the entries were rounded to single precision. A matrix of zeros is an error
 *  unless a floor is set.
 *
 *  The calls for the tangent space and the affine-invariant metric take covariances, and check them
 *  and apply the ridge and the floor as nlds_logcov_from_covariances() does. */
#ifndef NLDS_LOGCOV_H
#define NLDS_LOGCOV_H

#include <nlds/context.h>

NLDS_BEGIN_DECLARATIONS

/** The most rows in a covariance matrix. */
#define NLDS_LOGCOV_MAX_DIMENSION 4096

/** How a covariance is estimated from samples. Shrinkage moves it towards a multiple of the
 *  identity, the further the fewer the samples, so the features should have like units. */
typedef enum nlds_shrinkage {
    NLDS_SHRINKAGE_NONE = 0,        /**< The sample covariance, which divides by n - 1. */
    NLDS_SHRINKAGE_LEDOIT_WOLF = 1, /**< Ledoit and Wolf's estimate, which divides by n. */
    NLDS_SHRINKAGE_OAS = 2, /**< Oracle approximating shrinkage, for Gaussian samples; by n. */
    NLDS_SHRINKAGE_FORCE_32_BITS = 0x7fffffff /**< Fixes the enum's width; not a value. */
} nlds_shrinkage;

/** A dimension, and how matrices are kept regular: a ridge, a floor and shrinkage. */
typedef struct nlds_logcov nlds_logcov;

/** Creates the tools for d x d matrices, with no ridge, floor or shrinkage.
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

/** Sets the floor, to which lower eigenvalues are raised after the ridge. It is in the units of the
 *  variances, so unlike the ridge it gives constant samples a descriptor.
 *  @param least_eigenvalue From 0, which means no floor, to 1e300.
 *  @errors #NLDS_ERROR_ARGUMENT.
 *  @threads Needs the handle to itself. */
NLDS_API nlds_status nlds_logcov_set_floor(nlds_logcov *logcov, double least_eigenvalue);

/** The floor; 0 for NULL. Cannot fail.
 *  @threads May share the handle. */
NLDS_API double nlds_logcov_get_floor(const nlds_logcov *logcov);

/** Sets the shrinkage of the calls that take samples.
 *  @errors #NLDS_ERROR_ARGUMENT.
 *  @threads Needs the handle to itself. */
NLDS_API nlds_status nlds_logcov_set_shrinkage(nlds_logcov *logcov, nlds_shrinkage shrinkage);

/** The shrinkage; none for NULL. Cannot fail.
 *  @threads May share the handle. */
NLDS_API nlds_shrinkage nlds_logcov_get_shrinkage(const nlds_logcov *logcov);

/** Describes the covariance of a set of samples.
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

/** Describes the covariances of many windows of one table. They may overlap and differ in length.
 *  @param samples          sample_count x d, finite within the windows.
 *  @param starts           For each window, its first row.
 *  @param lengths          For each window, its number of rows: at least 2.
 *  @param[out] descriptors window_count x `size`.
 *  @errors Those of nlds_logcov_from_samples().
 *  @threads May share the handle. */
NLDS_API nlds_status nlds_logcov_from_windows(const nlds_logcov *logcov, nlds_context *context,
                                              const double *samples, size_t sample_count,
                                              const size_t *starts, const size_t *lengths,
                                              size_t window_count, double *descriptors,
                                              size_t capacity);

/** Estimates the covariances of windows, which are given as to nlds_logcov_from_windows().
 *  They have the shrinkage, but neither ridge nor floor.
 *  @param[out] covariances window_count x d x d.
 *  @errors Those of nlds_logcov_from_samples().
 *  @threads May share the handle. */
NLDS_API nlds_status nlds_logcov_estimate_covariances(const nlds_logcov *logcov,
                                                      nlds_context *context, const double *samples,
                                                      size_t sample_count, const size_t *starts,
                                                      const size_t *lengths, size_t window_count,
                                                      double *covariances, size_t capacity);

/** Describes covariance matrices. Flaws as small as single precision leaves are forgiven, and so
 *  are those that the ridge or the floor covers.
 *  @param covariances      count x d x d, each symmetric and positive semidefinite.
 *  @param[out] descriptors count x `size`.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_CAPACITY, #NLDS_ERROR_LIMIT, #NLDS_ERROR_MEMORY,
 *          #NLDS_ERROR_CANCELLED; #NLDS_ERROR_DATA for a matrix that is not finite, is 0, or is
 *          clearly asymmetric or indefinite; #NLDS_ERROR_NUMERIC if its variances are all above 0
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
 *          #NLDS_ERROR_MEMORY, #NLDS_ERROR_CANCELLED; #NLDS_ERROR_NUMERIC on overflow.
 *  @threads May share the handle. */
NLDS_API nlds_status nlds_logcov_mean(const nlds_logcov *logcov, nlds_context *context,
                                      const double *descriptors, size_t count,
                                      const double *weights, double *mean, size_t capacity);

/** Describes matrices in the tangent space at a reference P: C gets the descriptor of
 *  P^-1/2 C P^-1/2, whose length is the affine-invariant distance from P to C.
 *  @param reference        d x d, usually from nlds_logcov_affine_mean(). It gets no ridge.
 *  @param covariances      count x d x d.
 *  @param[out] descriptors count x `size`.
 *  @errors Those of nlds_logcov_affine_distances().
 *  @threads May share the handle. */
NLDS_API nlds_status nlds_logcov_to_tangent(const nlds_logcov *logcov, nlds_context *context,
                                            const double *reference, const double *covariances,
                                            size_t count, double *descriptors, size_t capacity);

/** Turns descriptors at a reference back into matrices. A ridge is not taken off.
 *  @param reference        d x d, as given to nlds_logcov_to_tangent().
 *  @param descriptors      count x `size`, finite.
 *  @param[out] covariances count x d x d.
 *  @errors Those of nlds_logcov_to_covariances().
 *  @threads May share the handle. */
NLDS_API nlds_status nlds_logcov_from_tangent(const nlds_logcov *logcov, nlds_context *context,
                                              const double *reference, const double *descriptors,
                                              size_t count, double *covariances, size_t capacity);

/** Computes the affine-invariant distance between every matrix A of `a` and every B of `b`: the
 *  Frobenius norm of log(B^-1/2 A B^-1/2).
 *  @param a        a_count x d x d.
 *  @param b        b_count x d x d.
 *  @param[out] out a_count x b_count.
 *  @errors Those of nlds_logcov_from_covariances(); #NLDS_ERROR_NUMERIC if the eigenvalues of one
 *          matrix relative to another are more than 1e120 apart.
 *  @threads May share the handle. */
NLDS_API nlds_status nlds_logcov_affine_distances(const nlds_logcov *logcov, nlds_context *context,
                                                  const double *a, size_t a_count, const double *b,
                                                  size_t b_count, double *out, size_t capacity);

/** Computes the weighted affine-invariant (Riemannian, Karcher) mean, to a distance of 1e-9.
 *  @param covariances count x d x d.
 *  @param count       At least 1.
 *  @param weights     `count` numbers of any scale, none negative and not all 0; NULL for equal.
 *  @param[out] mean   d x d.
 *  @errors Those of nlds_logcov_affine_distances(); #NLDS_ERROR_NUMERIC if it does not converge.
 *  @threads May share the handle. */
NLDS_API nlds_status nlds_logcov_affine_mean(const nlds_logcov *logcov, nlds_context *context,
                                             const double *covariances, size_t count,
                                             const double *weights, double *mean, size_t capacity);

NLDS_END_DECLARATIONS

#endif
