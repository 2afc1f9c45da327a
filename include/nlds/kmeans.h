/** @file
 *  Learning a codebook by k-means, from a seeded k-means++ start. */
#ifndef NLDS_KMEANS_H
#define NLDS_KMEANS_H

#include <nlds/codebook.h>

#include <stdint.h>

NLDS_BEGIN_DECLARATIONS

/** The highest cap on passes. */
#define NLDS_KMEANS_MAX_PASSES 100000

/** The settings of k-means. */
typedef struct nlds_kmeans nlds_kmeans;

/** Creates settings of 300 words, seed 0 and at most 100 passes.
 *  @param[out] out The handle, for nlds_kmeans_destroy(); NULL on failure.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_MEMORY.
 *  @threads Any. */
NLDS_API nlds_status nlds_kmeans_create(nlds_kmeans **out);

/** Frees the handle. NULL is harmless. Cannot fail.
 *  @threads Needs the handle to itself. */
NLDS_API void nlds_kmeans_destroy(nlds_kmeans *kmeans);

/** Sets the number of words to learn. Fewer distinct points than that give fewer words.
 *  @param word_count From 1 to #NLDS_CODEBOOK_MAX_WORDS.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_LIMIT.
 *  @threads Needs the handle to itself. */
NLDS_API nlds_status nlds_kmeans_set_word_count(nlds_kmeans *kmeans, size_t word_count);

/** The number of words to learn; 0 for NULL. Cannot fail.
 *  @threads May share the handle. */
NLDS_API size_t nlds_kmeans_get_word_count(const nlds_kmeans *kmeans);

/** Sets the seed from which the starting words are drawn. Any value will do.
 *  @errors #NLDS_ERROR_ARGUMENT.
 *  @threads Needs the handle to itself. */
NLDS_API nlds_status nlds_kmeans_set_seed(nlds_kmeans *kmeans, uint64_t seed);

/** The seed; 0 for NULL. Cannot fail.
 *  @threads May share the handle. */
NLDS_API uint64_t nlds_kmeans_get_seed(const nlds_kmeans *kmeans);

/** Caps the passes, each of which moves the words to their means and assigns the points anew.
 *  Fitting ends sooner if no point changes its word.
 *  @param max_passes Up to #NLDS_KMEANS_MAX_PASSES; 0 gives the starting words.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_LIMIT.
 *  @threads Needs the handle to itself. */
NLDS_API nlds_status nlds_kmeans_set_max_passes(nlds_kmeans *kmeans, size_t max_passes);

/** The cap on passes; 0 for NULL. Cannot fail.
 *  @threads May share the handle. */
NLDS_API size_t nlds_kmeans_get_max_passes(const nlds_kmeans *kmeans);

/** Learns a codebook in which every word is the nearest of at least one point. The same points and
 *  settings give the same bits on any number of threads and at every SIMD level.
 *  @param dimension From 1 to #NLDS_MAX_DIMENSION.
 *  @param points    `count` x `dimension`, within #NLDS_CODEBOOK_MAX_COORDINATE; not kept.
 *  @param count     From 1 to #NLDS_MAX_COUNT.
 *  @param[out] out  The codebook, for nlds_codebook_destroy(); NULL on failure.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_DATA, #NLDS_ERROR_LIMIT, #NLDS_ERROR_MEMORY,
 *          #NLDS_ERROR_CANCELLED.
 *  @threads May share the handle. */
NLDS_API nlds_status nlds_kmeans_fit(const nlds_kmeans *kmeans, nlds_context *context,
                                     size_t dimension, const double *points, size_t count,
                                     nlds_codebook **out);

NLDS_END_DECLARATIONS

#endif
