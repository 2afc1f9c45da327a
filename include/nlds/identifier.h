/** @file
 *  Identifying dynamical systems from series of frames, by kernel PCA. */
#ifndef NLDS_IDENTIFIER_H
#define NLDS_IDENTIFIER_H

#include <nlds/context.h>
#include <nlds/kernel.h>
#include <nlds/system.h>

NLDS_BEGIN_DECLARATIONS

/** The longest side of the Gram matrix that identification forms. That side is the frame count;
 *  with the geodesic and linear kernels, it is the lesser of the frame count and the dimension. */
#define NLDS_IDENTIFIER_MAX_GRAM_SIDE 32768

/** The most frames in a stack; see nlds_identifier_set_delays(). */
#define NLDS_IDENTIFIER_MAX_DELAYS 32768

/** The longest step between the frames of a stack. */
#define NLDS_IDENTIFIER_MAX_DELAY_STEP 65536

/** A frame kernel, the order to ask for, and the delays. */
typedef struct nlds_identifier nlds_identifier;

/** Creates an identifier.
 *  @param kernel   Copied. A custom kernel's user data must outlive the systems made with it.
 *  @param order    From 1 to #NLDS_SYSTEM_MAX_ORDER.
 *  @param[out] out The identifier, for nlds_identifier_destroy(); NULL on failure.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_LIMIT, #NLDS_ERROR_MEMORY.
 *  @threads May share the kernel. */
NLDS_API nlds_status nlds_identifier_create(const nlds_kernel *kernel, size_t order,
                                            nlds_identifier **out);

/** Frees an identifier; its systems live on. NULL is harmless. Cannot fail.
 *  @threads Needs the identifier to itself. */
NLDS_API void nlds_identifier_destroy(nlds_identifier *identifier);

/** Sets the order to ask for, from 1 to #NLDS_SYSTEM_MAX_ORDER.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_LIMIT.
 *  @threads Needs the identifier to itself. */
NLDS_API nlds_status nlds_identifier_set_order(nlds_identifier *identifier, size_t order);

/** The order asked for; 0 for NULL. Cannot fail.
 *  @threads May share the identifier. */
NLDS_API size_t nlds_identifier_get_order(const nlds_identifier *identifier);

/** Sets the delay embedding: the system describes stacks of so many frames, the oldest first, so
 *  that a series of few channels can have a high order. Each stack then counts as one frame in the
 *  order and the limits of nlds_identifier_fit(), and a custom kernel is given whole stacks.
 *  @param delays From 1, the default, to #NLDS_IDENTIFIER_MAX_DELAYS. A series needs at least
 *                `(delays - 1) * step + 1` frames.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_LIMIT.
 *  @threads Needs the identifier to itself. */
NLDS_API nlds_status nlds_identifier_set_delays(nlds_identifier *identifier, size_t delays);

/** The frames in a stack; 0 for NULL. Cannot fail.
 *  @threads May share the identifier. */
NLDS_API size_t nlds_identifier_get_delays(const nlds_identifier *identifier);

/** Sets how far apart the frames of a stack are. A stack still starts at every frame.
 *  @param step From 1, the default, to #NLDS_IDENTIFIER_MAX_DELAY_STEP.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_LIMIT.
 *  @threads Needs the identifier to itself. */
NLDS_API nlds_status nlds_identifier_set_delay_step(nlds_identifier *identifier, size_t step);

/** The step between the frames of a stack; 0 for NULL. Cannot fail.
 *  @threads May share the identifier. */
NLDS_API size_t nlds_identifier_get_delay_step(const nlds_identifier *identifier);

/** Identifies the system of one series.
 *
 *  The system's order is the least of the order asked for, `frame_count - 2` and the rank of the
 *  centred series. It never parts eigenvalues that are within 1e-6 of each other, relatively: it
 *  is lowered, or raised past the tie if lowering would give 0. A tie that reaches past
 *  #NLDS_SYSTEM_MAX_ORDER is #NLDS_ERROR_LIMIT. Kept eigenvalues outside 1e-290 to 1e290, as the
 *  linear kernel gives on extreme values, are #NLDS_ERROR_NUMERIC.
 *  @param frames      frame_count x dimension, in order of time. The array is not kept.
 *  @param frame_count At least 1; see #NLDS_IDENTIFIER_MAX_GRAM_SIDE.
 *  @param[out] out    The system, for nlds_system_destroy(); NULL on failure.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_DATA, #NLDS_ERROR_MISMATCH, #NLDS_ERROR_LIMIT,
 *          #NLDS_ERROR_MEMORY, #NLDS_ERROR_NUMERIC, #NLDS_ERROR_CANCELLED.
 *  @threads May share the identifier. */
NLDS_API nlds_status nlds_identifier_fit(const nlds_identifier *identifier, nlds_context *context,
                                         size_t dimension, const double *frames, size_t frame_count,
                                         nlds_system **out);

/** Identifies many series in parallel. Each system has the bits that nlds_identifier_fit() gives.
 *  @param series       `count` pointers; series i is `frame_counts[i]` x dimension.
 *  @param frame_counts `count` lengths.
 *  @param[out] out     `count` systems, each for nlds_system_destroy(); all NULL on failure.
 *  @errors Those of nlds_identifier_fit(), with the series' index in the sentence, and
 *          #NLDS_ERROR_CAPACITY.
 *  @threads May share the identifier. */
NLDS_API nlds_status nlds_identifier_fit_many(const nlds_identifier *identifier,
                                              nlds_context *context, size_t dimension,
                                              NLDS_CXX_CONST double *const *series,
                                              const size_t *frame_counts, size_t count,
                                              nlds_system **out, size_t capacity);

NLDS_END_DECLARATIONS

#endif
