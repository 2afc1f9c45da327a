/** @file
 *  A dynamical system, identified from a series of frames or given as matrices.
 *
 *  With f the kernel's feature map, the model is `x[t + 1] = A x[t] + B v[t]` and
 *  `f(frame[t]) = mean + C x[t] + w[t]`, where v and w are white noise. The state x has `order`
 *  coordinates. A system never changes once it is made. */
#ifndef NLDS_SYSTEM_H
#define NLDS_SYSTEM_H

#include <nlds/context.h>
#include <nlds/kernel.h>
#include <nlds/status.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

NLDS_BEGIN_DECLARATIONS

/** The highest order of a system. */
#define NLDS_SYSTEM_MAX_ORDER 256

/** The largest size of a number that nlds_system_create() takes. */
#define NLDS_SYSTEM_MAX_ENTRY 1e70

/** The result of nlds_identifier_fit() or nlds_system_create(). It holds its own copy of the
 *  frame kernel. */
typedef struct nlds_system nlds_system;

/** Creates a system from the caller's matrices, which are not kept. If the columns of C are not
 *  orthonormal, the state is changed to `sqrt(C'C) x`, which makes them so and gives the same
 *  frames. The getters then give the changed matrices.
 *  @param kernel       The linear one; or the geodesic one, whose features are roots of histograms.
 *  @param order        From 1 to the lesser of the dimension and #NLDS_SYSTEM_MAX_ORDER.
 *  @param transition   A, order x order, with a spectral radius of at most 0.9999.
 *  @param observation  C, dimension x order, with independent columns.
 *  @param state_noise  Q, order x order, symmetric and positive semidefinite.
 *  @param output_noise r, at least 0: the variance of w, summed over the features.
 *  @param mean         `dimension` numbers, or NULL for zeros.
 *  @param first_state  `order` numbers, or NULL for zeros.
 *  @param[out] out     The system, for nlds_system_destroy(); NULL on failure.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_DATA, #NLDS_ERROR_LIMIT, #NLDS_ERROR_MEMORY,
 *          #NLDS_ERROR_NUMERIC.
 *  @threads May share the kernel. */
NLDS_API nlds_status nlds_system_create(const nlds_kernel *kernel, size_t dimension, size_t order,
                                        const double *transition, const double *observation,
                                        const double *state_noise, double output_noise,
                                        const double *mean, const double *first_state,
                                        nlds_system **out);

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

/** The frames in a stack: 1, unless nlds_identifier_set_delays() said otherwise; 0 for NULL.
 *  Cannot fail.
 *  @threads May share the system. */
NLDS_API size_t nlds_system_get_delays(const nlds_system *system);

/** The step between the frames of a stack, which is 1 without delays; 0 for NULL. Cannot fail.
 *  @threads May share the system. */
NLDS_API size_t nlds_system_get_delay_step(const nlds_system *system);

/** The frames in the series, or with delays the stacks; 0 for a system given as matrices, and for
 *  NULL. Cannot fail.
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
 *  @param[out] out (delays x dimension) x order.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_CAPACITY, #NLDS_ERROR_STATE.
 *  @threads May share the system. */
NLDS_API nlds_status nlds_system_get_observation(const nlds_system *system, double *out,
                                                 size_t capacity);

/** Whether the system has a mean, and so forecasts and synthesis: it has a C, and was not stored by
 *  libnlds 1.0. False for NULL. Cannot fail.
 *  @threads May share the system. */
NLDS_API bool nlds_system_has_mean(const nlds_system *system);

/** Copies out the mean of the features: of the frames for the linear kernel, and of the roots of
 *  the scaled histograms for the geodesic one. Without nlds_system_has_mean() this is
 *  #NLDS_ERROR_STATE.
 *  @param[out] out delays x dimension.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_CAPACITY, #NLDS_ERROR_STATE.
 *  @threads May share the system. */
NLDS_API nlds_status nlds_system_get_mean(const nlds_system *system, double *out, size_t capacity);

/** Copies out the states, one a row. The sign of each coordinate is arbitrary.
 *  @param[out] out frame_count x order; for a system given as matrices, its first state alone.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_CAPACITY.
 *  @threads May share the system. */
NLDS_API nlds_status nlds_system_get_states(const nlds_system *system, double *out,
                                            size_t capacity);

/** Copies out the kept eigenvalues of the centred Gram matrix, largest first. Each is the sum of
 *  squares of one coordinate of the states. A system given as matrices has none.
 *  @param[out] out order numbers.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_CAPACITY, #NLDS_ERROR_STATE.
 *  @threads May share the system. */
NLDS_API nlds_status nlds_system_get_eigenvalues(const nlds_system *system, double *out,
                                                 size_t capacity);

/** The output noise r: the sum of the eigenvalues left over, divided by the frame count. It stands
 *  for the trace of the covariance of w; 0 for NULL. Cannot fail.
 *  @threads May share the system. */
NLDS_API double nlds_system_get_output_noise(const nlds_system *system);

/** The frames that the system expects next, without noise. With the geodesic kernel they are
 *  histograms that sum to 1. Without nlds_system_has_mean() this is #NLDS_ERROR_STATE.
 *  @param recent       `recent_count` x dimension: the frames to continue. Only the last one is
 *                      read, or with delays the last stack.
 *  @param recent_count 0 continues the system's own series, or goes on from a given first state.
 *  @param[out] out     `frame_count` x dimension.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_CAPACITY, #NLDS_ERROR_DATA, #NLDS_ERROR_LIMIT,
 *          #NLDS_ERROR_STATE, #NLDS_ERROR_MEMORY, #NLDS_ERROR_NUMERIC, #NLDS_ERROR_CANCELLED.
 *  @threads May share the system. */
NLDS_API nlds_status nlds_system_forecast(const nlds_system *system, nlds_context *context,
                                          const double *recent, size_t recent_count,
                                          size_t frame_count, double *out, size_t capacity);

/** A random series from the model, with Gaussian noise. Its first frame is that of the first state.
 *  Frames and errors are as for nlds_system_forecast().
 *  @param seed              Any value. One seed gives one series, whose start does not depend on
 *                           its length.
 *  @param with_output_noise Whether to add w, spread evenly over the features. The states are the
 *                           same either way.
 *  @param[out] out          `frame_count` x dimension.
 *  @errors As nlds_system_forecast().
 *  @threads May share the system. */
NLDS_API nlds_status nlds_system_synthesize(const nlds_system *system, nlds_context *context,
                                            uint64_t seed, bool with_output_noise,
                                            size_t frame_count, double *out, size_t capacity);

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
