/** @file
 *  A mixture of Gaussians with diagonal covariances.
 *
 *  It centres each coordinate and divides it by its deviation in doubles, and computes the rest in
 *  floats. So offsets and units cost no accuracy, and means are good to about 1e-7 deviations. */
#ifndef NLDS_MIXTURE_H
#define NLDS_MIXTURE_H

#include <nlds/context.h>

NLDS_BEGIN_DECLARATIONS

/** The most Gaussians in a mixture. */
#define NLDS_MIXTURE_MAX_GAUSSIANS 4096

/** The most numbers in a point, for a mixture or a Fisher encoder. */
#define NLDS_MIXTURE_MAX_DIMENSION 4096

/** The largest size of a coordinate, so that sums of squares stay finite. */
#define NLDS_MIXTURE_MAX_COORDINATE 1e140

/** Weights, means and variances. It never changes once made. */
typedef struct nlds_mixture nlds_mixture;

/** Creates a mixture from the caller's numbers. nlds_mixture_fitter_fit() learns one instead.
 *  @param dimension      From 1 to #NLDS_MIXTURE_MAX_DIMENSION.
 *  @param weights        `gaussian_count` numbers, each at least 1e-12 of their sum. They are
 *                        scaled to sum 1.
 *  @param means          `gaussian_count` x `dimension`.
 *  @param variances      `gaussian_count` x `dimension`, each at least 1e-12 of the whole mixture's
 *                        variance in its coordinate. No array is kept, and all their numbers are
 *                        within #NLDS_MIXTURE_MAX_COORDINATE.
 *  @param gaussian_count From 1 to #NLDS_MIXTURE_MAX_GAUSSIANS.
 *  @param[out] out       The mixture, for nlds_mixture_destroy(); NULL on failure.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_DATA, #NLDS_ERROR_LIMIT, #NLDS_ERROR_MEMORY.
 *  @threads Any. */
NLDS_API nlds_status nlds_mixture_create(size_t dimension, const double *weights,
                                         const double *means, const double *variances,
                                         size_t gaussian_count, nlds_mixture **out);

/** Frees the mixture. NULL is harmless. Cannot fail.
 *  @threads Needs the mixture to itself. */
NLDS_API void nlds_mixture_destroy(nlds_mixture *mixture);

/** The numbers in one point; 0 for NULL. Cannot fail.
 *  @threads May share the mixture. */
NLDS_API size_t nlds_mixture_get_dimension(const nlds_mixture *mixture);

/** The number of Gaussians; 0 for NULL. Cannot fail.
 *  @threads May share the mixture. */
NLDS_API size_t nlds_mixture_get_gaussian_count(const nlds_mixture *mixture);

/** Copies the weights, which sum to 1.
 *  @param[out] out One for each Gaussian.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_CAPACITY.
 *  @threads May share the mixture. */
NLDS_API nlds_status nlds_mixture_get_weights(const nlds_mixture *mixture, double *out,
                                              size_t capacity);

/** Copies the means.
 *  @param[out] out Gaussian count x dimension.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_CAPACITY.
 *  @threads May share the mixture. */
NLDS_API nlds_status nlds_mixture_get_means(const nlds_mixture *mixture, double *out,
                                            size_t capacity);

/** Copies the variances.
 *  @param[out] out Gaussian count x dimension.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_CAPACITY.
 *  @threads May share the mixture. */
NLDS_API nlds_status nlds_mixture_get_variances(const nlds_mixture *mixture, double *out,
                                                size_t capacity);

/** The probability that each point comes from each Gaussian.
 *  @param points   `count` x dimension, within #NLDS_MIXTURE_MAX_COORDINATE. A coordinate over a
 *                  million of the mixture's deviations from its mean counts as that far.
 *  @param[out] out `count` x Gaussian count; each row sums to 1.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_CAPACITY, #NLDS_ERROR_DATA, #NLDS_ERROR_LIMIT,
 *          #NLDS_ERROR_MEMORY, #NLDS_ERROR_CANCELLED.
 *  @threads May share the mixture. */
NLDS_API nlds_status nlds_mixture_posteriors(const nlds_mixture *mixture, nlds_context *context,
                                             const double *points, size_t count, double *out,
                                             size_t capacity);

/** The natural logarithm of the mixture's density at each point.
 *  @param points   As for nlds_mixture_posteriors().
 *  @param[out] out `count` numbers.
 *  @errors As nlds_mixture_posteriors().
 *  @threads May share the mixture. */
NLDS_API nlds_status nlds_mixture_log_densities(const nlds_mixture *mixture, nlds_context *context,
                                                const double *points, size_t count, double *out,
                                                size_t capacity);

/** The bytes that nlds_mixture_save() writes; 0 for NULL. Cannot fail.
 *  @threads May share the mixture. */
NLDS_API size_t nlds_mixture_get_saved_size(const nlds_mixture *mixture);

/** Writes the mixture to the caller's buffer, in the library's stored format.
 *  @param capacity In bytes; at least nlds_mixture_get_saved_size().
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_CAPACITY.
 *  @threads May share the mixture. */
NLDS_API nlds_status nlds_mixture_save(const nlds_mixture *mixture, void *buffer, size_t capacity);

/** Reads what nlds_mixture_save() wrote. The result computes the same bits.
 *  @param buffer   `size` bytes; not kept.
 *  @param[out] out The mixture, for nlds_mixture_destroy(); NULL on failure.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_FORMAT, #NLDS_ERROR_LIMIT, #NLDS_ERROR_MEMORY.
 *  @threads Any. */
NLDS_API nlds_status nlds_mixture_load(const void *buffer, size_t size, nlds_mixture **out);

NLDS_END_DECLARATIONS

#endif
