/** @file
 *  Fitting a Fisher encoder: principal components, and then a Gaussian mixture. */
#ifndef NLDS_FISHER_FITTER_H
#define NLDS_FISHER_FITTER_H

#include <nlds/fisher_encoder.h>

#include <stdint.h>

NLDS_BEGIN_DECLARATIONS

/** The settings with which a Fisher encoder is fitted. */
typedef struct nlds_fisher_fitter nlds_fisher_fitter;

/** Creates a fitter of 48 components, 64 Gaussians, seed 0 and a least variance of 0.02.
 *  @param[out] out The fitter, for nlds_fisher_fitter_destroy(); NULL on failure.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_MEMORY.
 *  @threads Any. */
NLDS_API nlds_status nlds_fisher_fitter_create(nlds_fisher_fitter **out);

/** Frees the fitter; what it has fitted lives on. NULL is harmless. Cannot fail.
 *  @threads Needs the fitter to itself. */
NLDS_API void nlds_fisher_fitter_destroy(nlds_fisher_fitter *fitter);

/** Sets the number of principal components. Points of a lower rank give fewer, but at least one.
 *  @param component_count From 1 to #NLDS_MIXTURE_MAX_DIMENSION.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_LIMIT.
 *  @threads Needs the fitter to itself. */
NLDS_API nlds_status nlds_fisher_fitter_set_component_count(nlds_fisher_fitter *fitter,
                                                            size_t component_count);

/** The number of components to keep; 0 for NULL. Cannot fail.
 *  @threads May share the fitter. */
NLDS_API size_t nlds_fisher_fitter_get_component_count(const nlds_fisher_fitter *fitter);

/** Sets the number of Gaussians. The result has fewer if there are fewer distinct points, or if
 *  one loses all its points to the others.
 *  @param gaussian_count From 1 to #NLDS_MIXTURE_MAX_GAUSSIANS.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_LIMIT.
 *  @threads Needs the fitter to itself. */
NLDS_API nlds_status nlds_fisher_fitter_set_gaussian_count(nlds_fisher_fitter *fitter,
                                                           size_t gaussian_count);

/** The number of Gaussians to fit; 0 for NULL. Cannot fail.
 *  @threads May share the fitter. */
NLDS_API size_t nlds_fisher_fitter_get_gaussian_count(const nlds_fisher_fitter *fitter);

/** Sets the seed from which the starting means are drawn. Any value will do.
 *  @errors #NLDS_ERROR_ARGUMENT.
 *  @threads Needs the fitter to itself. */
NLDS_API nlds_status nlds_fisher_fitter_set_seed(nlds_fisher_fitter *fitter, uint64_t seed);

/** The seed; 0 for NULL. Cannot fail.
 *  @threads May share the fitter. */
NLDS_API uint64_t nlds_fisher_fitter_get_seed(const nlds_fisher_fitter *fitter);

/** Sets the floor under each Gaussian's variances. A whitened component has a variance of 1.
 *  @param least_variance From 1e-12 to 1.
 *  @errors #NLDS_ERROR_ARGUMENT.
 *  @threads Needs the fitter to itself. */
NLDS_API nlds_status nlds_fisher_fitter_set_least_variance(nlds_fisher_fitter *fitter,
                                                           double least_variance);

/** The least variance; 0 for NULL. Cannot fail.
 *  @threads May share the fitter. */
NLDS_API double nlds_fisher_fitter_get_least_variance(const nlds_fisher_fitter *fitter);

/** Fits an encoder. The same points and settings give the same bits on any number of threads.
 *  @param dimension From 1 to #NLDS_MIXTURE_MAX_DIMENSION.
 *  @param points    `count` x `dimension`, within #NLDS_MIXTURE_MAX_COORDINATE; not kept.
 *  @param count     From 1 to #NLDS_MAX_COUNT.
 *  @param[out] out  The result, for nlds_fisher_encoder_destroy(); NULL on failure.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_DATA, #NLDS_ERROR_LIMIT, #NLDS_ERROR_MEMORY,
 *          #NLDS_ERROR_CANCELLED.
 *  @threads May share the fitter. */
NLDS_API nlds_status nlds_fisher_fitter_fit(const nlds_fisher_fitter *fitter, nlds_context *context,
                                            size_t dimension, const double *points, size_t count,
                                            nlds_fisher_encoder **out);

NLDS_END_DECLARATIONS

#endif
