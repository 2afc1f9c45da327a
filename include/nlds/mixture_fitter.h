/** @file
 *  Fitting a Gaussian mixture by expectation-maximisation, from a seeded k-means start. */
#ifndef NLDS_MIXTURE_FITTER_H
#define NLDS_MIXTURE_FITTER_H

#include <nlds/mixture.h>

#include <stdint.h>

NLDS_BEGIN_DECLARATIONS

/** The highest cap on passes. */
#define NLDS_MIXTURE_FITTER_MAX_PASSES 100000

/** The settings with which a mixture is fitted. */
typedef struct nlds_mixture_fitter nlds_mixture_fitter;

/** Creates a fitter of 64 Gaussians, seed 0, a least variance of 1e-10, at most 100 passes and a
 *  tolerance of 1e-3.
 *  @param[out] out The fitter, for nlds_mixture_fitter_destroy(); NULL on failure.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_MEMORY.
 *  @threads Any. */
NLDS_API nlds_status nlds_mixture_fitter_create(nlds_mixture_fitter **out);

/** Frees the fitter; what it has fitted lives on. NULL is harmless. Cannot fail.
 *  @threads Needs the fitter to itself. */
NLDS_API void nlds_mixture_fitter_destroy(nlds_mixture_fitter *fitter);

/** Sets the number of Gaussians. The result has fewer if there are fewer distinct points, or if
 *  one loses all its points to the others.
 *  @param gaussian_count From 1 to #NLDS_MIXTURE_MAX_GAUSSIANS.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_LIMIT.
 *  @threads Needs the fitter to itself. */
NLDS_API nlds_status nlds_mixture_fitter_set_gaussian_count(nlds_mixture_fitter *fitter,
                                                            size_t gaussian_count);

/** The number of Gaussians to fit; 0 for NULL. Cannot fail.
 *  @threads May share the fitter. */
NLDS_API size_t nlds_mixture_fitter_get_gaussian_count(const nlds_mixture_fitter *fitter);

/** Sets the seed from which the starting means are drawn. Any value will do.
 *  @errors #NLDS_ERROR_ARGUMENT.
 *  @threads Needs the fitter to itself. */
NLDS_API nlds_status nlds_mixture_fitter_set_seed(nlds_mixture_fitter *fitter, uint64_t seed);

/** The seed; 0 for NULL. Cannot fail.
 *  @threads May share the fitter. */
NLDS_API uint64_t nlds_mixture_fitter_get_seed(const nlds_mixture_fitter *fitter);

/** Sets the floor under each variance, as a share of all the points' variance in that coordinate;
 *  of 1, if the coordinate is constant.
 *  @param least_variance From 1e-12 to 1.
 *  @errors #NLDS_ERROR_ARGUMENT.
 *  @threads Needs the fitter to itself. */
NLDS_API nlds_status nlds_mixture_fitter_set_least_variance(nlds_mixture_fitter *fitter,
                                                            double least_variance);

/** The least variance; 0 for NULL. Cannot fail.
 *  @threads May share the fitter. */
NLDS_API double nlds_mixture_fitter_get_least_variance(const nlds_mixture_fitter *fitter);

/** Caps the passes of expectation and maximisation.
 *  @param max_passes Up to #NLDS_MIXTURE_FITTER_MAX_PASSES; 0 gives the clusters of the start.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_LIMIT.
 *  @threads Needs the fitter to itself. */
NLDS_API nlds_status nlds_mixture_fitter_set_max_passes(nlds_mixture_fitter *fitter,
                                                        size_t max_passes);

/** The cap on passes; 0 for NULL. Cannot fail.
 *  @threads May share the fitter. */
NLDS_API size_t nlds_mixture_fitter_get_max_passes(const nlds_mixture_fitter *fitter);

/** Sets the change in the points' mean log density under which a pass is the last.
 *  @param tolerance From 0, which runs every pass, to 1000.
 *  @errors #NLDS_ERROR_ARGUMENT.
 *  @threads Needs the fitter to itself. */
NLDS_API nlds_status nlds_mixture_fitter_set_tolerance(nlds_mixture_fitter *fitter,
                                                       double tolerance);

/** The tolerance; 0 for NULL. Cannot fail.
 *  @threads May share the fitter. */
NLDS_API double nlds_mixture_fitter_get_tolerance(const nlds_mixture_fitter *fitter);

/** Fits a mixture. The same points and settings give the same bits on any number of threads.
 *  @param dimension From 1 to #NLDS_MIXTURE_MAX_DIMENSION.
 *  @param points    `count` x `dimension`, within #NLDS_MIXTURE_MAX_COORDINATE; not kept.
 *  @param count     From 1 to #NLDS_MAX_COUNT.
 *  @param[out] out  The result, for nlds_mixture_destroy(); NULL on failure.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_DATA, #NLDS_ERROR_LIMIT, #NLDS_ERROR_MEMORY,
 *          #NLDS_ERROR_CANCELLED.
 *  @threads May share the fitter. */
NLDS_API nlds_status nlds_mixture_fitter_fit(const nlds_mixture_fitter *fitter,
                                             nlds_context *context, size_t dimension,
                                             const double *points, size_t count,
                                             nlds_mixture **out);

NLDS_END_DECLARATIONS

#endif
