/** @file
 *  A codebook: the words to which points are assigned, turning a set of points into a signature. */
#ifndef NLDS_CODEBOOK_H
#define NLDS_CODEBOOK_H

#include <nlds/context.h>

NLDS_BEGIN_DECLARATIONS

/** The most words in a codebook. */
#define NLDS_CODEBOOK_MAX_WORDS 1048576

/** The largest size of a point's or a word's coordinate, so that sums of squares stay finite. */
#define NLDS_CODEBOOK_MAX_COORDINATE 1e140

/** Words of one dimension. It never changes once made. */
typedef struct nlds_codebook nlds_codebook;

/** Creates a codebook from the caller's words. nlds_kmeans_fit() learns one instead.
 *  @param dimension  From 1 to #NLDS_MAX_DIMENSION.
 *  @param words      `word_count` x `dimension`, within #NLDS_CODEBOOK_MAX_COORDINATE; copied.
 *  @param word_count From 1 to #NLDS_CODEBOOK_MAX_WORDS.
 *  @param[out] out   The codebook, for nlds_codebook_destroy(); NULL on failure.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_DATA, #NLDS_ERROR_LIMIT, #NLDS_ERROR_MEMORY.
 *  @threads Any. */
NLDS_API nlds_status nlds_codebook_create(size_t dimension, const double *words, size_t word_count,
                                          nlds_codebook **out);

/** Frees the codebook. NULL is harmless. Cannot fail.
 *  @threads Needs the codebook to itself. */
NLDS_API void nlds_codebook_destroy(nlds_codebook *codebook);

/** The numbers in one word; 0 for NULL. Cannot fail.
 *  @threads May share the codebook. */
NLDS_API size_t nlds_codebook_get_dimension(const nlds_codebook *codebook);

/** The number of words, which is a signature's length; 0 for NULL. Cannot fail.
 *  @threads May share the codebook. */
NLDS_API size_t nlds_codebook_get_word_count(const nlds_codebook *codebook);

/** Copies the words.
 *  @param[out] out Word count x dimension.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_CAPACITY.
 *  @threads May share the codebook. */
NLDS_API nlds_status nlds_codebook_get_words(const nlds_codebook *codebook, double *out,
                                             size_t capacity);

/** Finds each point's nearest word by Euclidean distance; of equally near words, the first. An
 *  offset that points and words share costs no accuracy, and every SIMD level gives one answer.
 *  @param points     `count` x dimension, within #NLDS_CODEBOOK_MAX_COORDINATE.
 *  @param[out] words One word index a point.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_CAPACITY, #NLDS_ERROR_DATA, #NLDS_ERROR_LIMIT,
 *          #NLDS_ERROR_MEMORY, #NLDS_ERROR_CANCELLED.
 *  @threads May share the codebook. */
NLDS_API nlds_status nlds_codebook_assign(const nlds_codebook *codebook, nlds_context *context,
                                          const double *points, size_t count, size_t *words,
                                          size_t capacity);

/** The share of the points that falls on each word.
 *  @param points         `count` x dimension, within #NLDS_CODEBOOK_MAX_COORDINATE.
 *  @param[out] signature One share a word. They sum to 1; with no points they are all 0.
 *  @errors As nlds_codebook_assign().
 *  @threads May share the codebook. */
NLDS_API nlds_status nlds_codebook_signature(const nlds_codebook *codebook, nlds_context *context,
                                             const double *points, size_t count, double *signature,
                                             size_t capacity);

/** The bytes that nlds_codebook_save() writes; 0 for NULL. Cannot fail.
 *  @threads May share the codebook. */
NLDS_API size_t nlds_codebook_get_saved_size(const nlds_codebook *codebook);

/** Writes the codebook to the caller's buffer, in the library's stored format.
 *  @param capacity In bytes; at least nlds_codebook_get_saved_size().
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_CAPACITY.
 *  @threads May share the codebook. */
NLDS_API nlds_status nlds_codebook_save(const nlds_codebook *codebook, void *buffer,
                                        size_t capacity);

/** Reads what nlds_codebook_save() wrote. The words have the same bits.
 *  @param buffer   `size` bytes; not kept.
 *  @param[out] out The codebook, for nlds_codebook_destroy(); NULL on failure.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_FORMAT, #NLDS_ERROR_MEMORY.
 *  @threads Any. */
NLDS_API nlds_status nlds_codebook_load(const void *buffer, size_t size, nlds_codebook **out);

NLDS_END_DECLARATIONS

#endif
