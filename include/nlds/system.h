/** @file
 *  A dynamical system identified from a series of frames.
 *
 *  With f the kernel's feature map, the model is `x[t + 1] = A x[t] + B v[t]` and
 *  `f(frame[t]) = mean + C x[t] + w[t]`, where v and w are white noise. The state x has `order`
 *  coordinates. A system never changes once it is made. */
#ifndef NLDS_SYSTEM_H
#define NLDS_SYSTEM_H

#include <nlds/status.h>

#include <stdbool.h>
#include <stddef.h>

NLDS_BEGIN_DECLARATIONS

/** The highest order of a system. */
#define NLDS_SYSTEM_MAX_ORDER 256

/** The result of nlds_identifier_fit(). It holds its own copy of the frame kernel. */
typedef struct nlds_system nlds_system;

/** Copies a system.
 *  @param[out] out The copy, for nlds_system_destroy(); NULL on failure.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_MEMORY.
 *  @threads May share the system. */
NLDS_API nlds_status nlds_system_copy(const nlds_system *system, nlds_system **out);

/** Frees a system. NULL is harmless. Cannot fail.
 *  @threads Needs the system to itself. */
NLDS_API void nlds_system_destroy(nlds_system *system);

/** The order that identification found, which may differ from the one asked for. It is 0 for a
 *  constant series, for one of under three frames, and for NULL. Cannot fail.
 *  @threads May share the system. */
NLDS_API size_t nlds_system_get_order(const nlds_system *system);

/** The numbers in each frame of the series; 0 for NULL. Cannot fail.
 *  @threads May share the system. */
NLDS_API size_t nlds_system_get_dimension(const nlds_system *system);

/** The frames in the series; 0 for NULL. Cannot fail.
 *  @threads May share the system. */
NLDS_API size_t nlds_system_get_frame_count(const nlds_system *system);

/** Copies out the transition matrix A, whose spectral radius is at most 0.9999.
 *  @param[out] out order x order.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_CAPACITY.
 *  @threads May share the system. */
NLDS_API nlds_status nlds_system_get_transition(const nlds_system *system, double *out,
                                                size_t capacity);

/** Whether A was scaled down to spectral radius 0.9999; false for NULL. Cannot fail.
 *  @threads May share the system. */
NLDS_API bool nlds_system_was_scaled(const nlds_system *system);

/** Copies out Q, the covariance of `x[t + 1] - A x[t]`.
 *  @param[out] out order x order.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_CAPACITY.
 *  @threads May share the system. */
NLDS_API nlds_status nlds_system_get_state_noise(const nlds_system *system, double *out,
                                                 size_t capacity);

/** Computes B, the symmetric square root of Q.
 *  @param[out] out order x order.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_CAPACITY, #NLDS_ERROR_MEMORY.
 *  @threads May share the system. */
NLDS_API nlds_status nlds_system_get_noise_gain(const nlds_system *system, double *out,
                                                size_t capacity);

/** Copies out C, whose columns are orthonormal. Only the geodesic and linear kernels have a finite
 *  feature map, and so a C; for the others this is #NLDS_ERROR_STATE.
 *  @param[out] out dimension x order.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_CAPACITY, #NLDS_ERROR_STATE.
 *  @threads May share the system. */
NLDS_API nlds_status nlds_system_get_observation(const nlds_system *system, double *out,
                                                 size_t capacity);

/** Copies out the states, one a row. The sign of each coordinate is arbitrary.
 *  @param[out] out frame_count x order.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_CAPACITY.
 *  @threads May share the system. */
NLDS_API nlds_status nlds_system_get_states(const nlds_system *system, double *out,
                                            size_t capacity);

/** Copies out the kept eigenvalues of the centred Gram matrix, largest first. Each is the sum of
 *  squares of one coordinate of the states.
 *  @param[out] out order numbers.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_CAPACITY.
 *  @threads May share the system. */
NLDS_API nlds_status nlds_system_get_eigenvalues(const nlds_system *system, double *out,
                                                 size_t capacity);

/** The output noise r: the sum of the eigenvalues left over, divided by the frame count. It stands
 *  for the trace of the covariance of w; 0 for NULL. Cannot fail.
 *  @threads May share the system. */
NLDS_API double nlds_system_get_output_noise(const nlds_system *system);

/** The bytes that nlds_system_save() writes; 0 for NULL. Cannot fail.
 *  @threads May share the system. */
NLDS_API size_t nlds_system_get_saved_size(const nlds_system *system);

/** Writes a system to memory. One made with a custom kernel cannot be saved: #NLDS_ERROR_STATE.
 *  @param capacity The bytes in `buffer`, at least nlds_system_get_saved_size().
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_CAPACITY, #NLDS_ERROR_STATE.
 *  @threads May share the system. */
NLDS_API nlds_status nlds_system_save(const nlds_system *system, void *buffer, size_t capacity);

/** Reads what nlds_system_save() wrote. The result equals the saved system bit for bit.
 *  @param size     Exactly the saved size. The buffer is not kept.
 *  @param[out] out The system, for nlds_system_destroy(); NULL on failure.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_FORMAT, #NLDS_ERROR_LIMIT, #NLDS_ERROR_MEMORY.
 *  @threads Any. */
NLDS_API nlds_status nlds_system_load(const void *buffer, size_t size, nlds_system **out);

NLDS_END_DECLARATIONS

#endif
