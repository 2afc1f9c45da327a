/** @file
 *  A Fisher encoder, which turns a set of points of any size into one vector of unit length. */
#ifndef NLDS_FISHER_ENCODER_H
#define NLDS_FISHER_ENCODER_H

#include <nlds/mixture.h>

NLDS_BEGIN_DECLARATIONS

/** Whitened principal components, and a Gaussian mixture on them. It is the result of
 *  nlds_fisher_fitter_fit(), and never changes. */
typedef struct nlds_fisher_encoder nlds_fisher_encoder;

/** Frees the encoder. NULL is harmless. Cannot fail.
 *  @threads Needs the encoder to itself. */
NLDS_API void nlds_fisher_encoder_destroy(nlds_fisher_encoder *encoder);

/** The numbers in one point; 0 for NULL. Cannot fail.
 *  @threads May share the encoder. */
NLDS_API size_t nlds_fisher_encoder_get_dimension(const nlds_fisher_encoder *encoder);

/** The number of principal components; 0 for NULL. Cannot fail.
 *  @threads May share the encoder. */
NLDS_API size_t nlds_fisher_encoder_get_component_count(const nlds_fisher_encoder *encoder);

/** The numbers in a Fisher vector, 2 x Gaussians x components; 0 for NULL. Cannot fail.
 *  @threads May share the encoder. */
NLDS_API size_t nlds_fisher_encoder_get_size(const nlds_fisher_encoder *encoder);

/** Copies the mean of the training points.
 *  @param[out] out Dimension numbers.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_CAPACITY.
 *  @threads May share the encoder. */
NLDS_API nlds_status nlds_fisher_encoder_get_mean(const nlds_fisher_encoder *encoder, double *out,
                                                  size_t capacity);

/** Copies the matrix W by which a point x is whitened to (x - mean) W.
 *  @param[out] out Dimension x component count.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_CAPACITY.
 *  @threads May share the encoder. */
NLDS_API nlds_status nlds_fisher_encoder_get_whitening(const nlds_fisher_encoder *encoder,
                                                       double *out, size_t capacity);

/** Copies the mixture, whose points are the whitened ones.
 *  @param[out] out The mixture, for nlds_mixture_destroy(); NULL on failure.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_MEMORY.
 *  @threads May share the encoder. */
NLDS_API nlds_status nlds_fisher_encoder_copy_mixture(const nlds_fisher_encoder *encoder,
                                                      nlds_mixture **out);

/** The Fisher vector of a set of points, with the signed root of each number, scaled to length 1.
 *  It is made on the calling thread, and is good to single precision.
 *  @param points   `count` x dimension, within #NLDS_MIXTURE_MAX_COORDINATE.
 *  @param[out] out The gradients in the means, Gaussians x components, and then those in the
 *                  deviations. With no points they are all 0.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_CAPACITY, #NLDS_ERROR_DATA, #NLDS_ERROR_LIMIT,
 *          #NLDS_ERROR_MEMORY, #NLDS_ERROR_CANCELLED.
 *  @threads May share the encoder. */
NLDS_API nlds_status nlds_fisher_encoder_encode(const nlds_fisher_encoder *encoder,
                                                nlds_context *context, const double *points,
                                                size_t count, double *out, size_t capacity);

/** The bytes that nlds_fisher_encoder_save() writes; 0 for NULL. Cannot fail.
 *  @threads May share the encoder. */
NLDS_API size_t nlds_fisher_encoder_get_saved_size(const nlds_fisher_encoder *encoder);

/** Writes the encoder to the caller's buffer, in the library's stored format.
 *  @param capacity In bytes; at least nlds_fisher_encoder_get_saved_size().
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_CAPACITY.
 *  @threads May share the encoder. */
NLDS_API nlds_status nlds_fisher_encoder_save(const nlds_fisher_encoder *encoder, void *buffer,
                                              size_t capacity);

/** Reads what nlds_fisher_encoder_save() wrote. The result computes the same bits.
 *  @param buffer   `size` bytes; not kept.
 *  @param[out] out The encoder, for nlds_fisher_encoder_destroy(); NULL on failure.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_FORMAT, #NLDS_ERROR_LIMIT, #NLDS_ERROR_MEMORY.
 *  @threads Any. */
NLDS_API nlds_status nlds_fisher_encoder_load(const void *buffer, size_t size,
                                              nlds_fisher_encoder **out);

NLDS_END_DECLARATIONS

#endif
