/** @file
 *  Clips as vectors, to cluster, plot and search.
 *
 *  A vector has a length of 1. With labels, two clips at the model's joint distance D are about
 *  sqrt(2 - 2 exp(-D)) apart; without, vectors are directions from the mean training clip. The
 *  coordinates are principal components, strongest first, and with few training clips the
 *  later ones are 0. The very last is 1 for a clip without motion, and otherwise 0. Only vectors
 *  of one model can be compared. */
#ifndef NLDS_EMBEDDER_H
#define NLDS_EMBEDDER_H

#include <nlds/purpose.h>
#include <nlds/scanner.h>

/** The numbers in a vector. */
#define NLDS_EMBEDDING_SIZE 256

NLDS_BEGIN_DECLARATIONS

/** Gives vectors by one model. It never changes, and outlives its recognizer. */
typedef struct nlds_embedder nlds_embedder;

/** Hears of a window's vector, on the thread that feeds the scanner. It must not call the scanner.
 *  @param window Its frames and seconds.
 *  @param vector `size` numbers, which last for the call. */
typedef void nlds_vector_listener(void *user_data, const nlds_span *window, const double *vector,
                                  size_t size);

/** Creates an embedder on a trained recognizer of any purpose but #NLDS_PURPOSE_FIND_UNUSUAL.
 *  With labels, this compares the model's landmarks as training did.
 *  @param[out] out The embedder, for nlds_embedder_destroy(); NULL on failure.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_STATE, #NLDS_ERROR_NUMERIC, #NLDS_ERROR_MEMORY,
 *          #NLDS_ERROR_CANCELLED.
 *  @threads May share the recognizer. */
NLDS_API nlds_status nlds_embedder_create(const nlds_recognizer *recognizer, nlds_context *context,
                                          nlds_embedder **out);

/** Frees an embedder. Its scanners live on. NULL is harmless. Cannot fail.
 *  @threads Needs the embedder to itself. */
NLDS_API void nlds_embedder_destroy(nlds_embedder *embedder);

/** Gives a finished clip's vector.
 *  @param[out] out #NLDS_EMBEDDING_SIZE numbers.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_CAPACITY, #NLDS_ERROR_STATE (unfinished),
 *          #NLDS_ERROR_DATA (too short), #NLDS_ERROR_MISMATCH, #NLDS_ERROR_NUMERIC,
 *          #NLDS_ERROR_MEMORY, #NLDS_ERROR_CANCELLED.
 *  @threads May share the embedder and the clip. */
NLDS_API nlds_status nlds_embedder_embed(const nlds_embedder *embedder, nlds_context *context,
                                         const nlds_clip *clip, double *out, size_t capacity);

/** Creates a scanner that gives vectors in place of spans: one for each window of the scene that
 *  has motion. A window is nlds_scanner_get_window() frames long, and overlaps the next by three
 *  quarters. The last ends with the video.
 *  @param user_data Passed to the listener; the caller keeps it alive.
 *  @param[out] out  The scanner, for nlds_scanner_destroy(); NULL on failure.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_MEMORY.
 *  @threads May share the embedder. */
NLDS_API nlds_status nlds_scanner_create_for_vectors(const nlds_embedder *embedder,
                                                     nlds_vector_listener *listener,
                                                     void *user_data, nlds_scanner **out);

NLDS_END_DECLARATIONS

#endif
