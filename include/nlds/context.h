/** @file
 *  Threads, SIMD level, progress and cancelling.
 *
 *  Most calls that can take long or have vector loops take a context; nearest-neighbour votes,
 *  folds and making a ground distance do not. NULL means the calling thread alone and the best SIMD
 *  level. Results do not depend on the number of threads. Several threads may compute with one
 *  context at once: while its pool is busy, a caller does its own work. So wherever a call takes a
 *  context, it may share it.
 *
 *  Calls and their callbacks run in the default floating-point environment, without traps. The
 *  caller's modes and flags are restored on return. */
#ifndef NLDS_CONTEXT_H
#define NLDS_CONTEXT_H

#include <nlds/limits.h>
#include <nlds/status.h>

#include <stddef.h>

NLDS_BEGIN_DECLARATIONS

/** A thread pool with the settings that govern how calls run. */
typedef struct nlds_context nlds_context;

/** Instruction sets, slowest first. Results of different levels agree to rounding. */
typedef enum nlds_simd {
    NLDS_SIMD_SCALAR = 0,   /**< One number at a time: the reference. */
    NLDS_SIMD_PORTABLE = 1, /**< 128-bit vectors: SSE2 on x86-64, NEON on 64-bit Arm. */
    NLDS_SIMD_AVX2 = 2,     /**< AVX2 with FMA. */
    NLDS_SIMD_AVX512 = 3,   /**< AVX-512 F, DQ, BW and VL. */
    NLDS_SIMD_FORCE_32_BITS = 0x7fffffff /**< Fixes the enum's width; not a value. */
} nlds_simd;

/** Hears of progress, on the thread that made the call.
 *  @param user_data As given to nlds_context_set_progress().
 *  @param stage     A few static words that name the work. One call may pass through several.
 *  @param done      Steps of this stage that are finished.
 *  @param total     Steps in this stage.
 *  @return 0 to go on; anything else makes the call fail with #NLDS_ERROR_CANCELLED. */
typedef int nlds_progress_callback(void *user_data, const char *stage, size_t done, size_t total);

/** Creates a context that uses the cores this process may use, within its container's CPU quota.
 *  Threads start on first need, and afresh after a fork. If one cannot start, the others do
 *  its share.
 *  @param[out] out The context, for nlds_context_destroy(); NULL on failure.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_MEMORY.
 *  @threads Any. */
NLDS_API nlds_status nlds_context_create(nlds_context **out);

/** Stops the context's threads and frees it. NULL is harmless. Cannot fail.
 *  @threads Needs the context to itself. */
NLDS_API void nlds_context_destroy(nlds_context *context);

/** Sets the number of threads, the calling one included.
 *  @param count Up to #NLDS_MAX_THREADS; 0 means the cores this process may use.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_LIMIT.
 *  @threads Needs the context to itself. */
NLDS_API nlds_status nlds_context_set_threads(nlds_context *context, size_t count);

/** The number of threads, the calling one included; 1 for NULL. Cannot fail.
 *  @threads May share the context. */
NLDS_API size_t nlds_context_get_threads(const nlds_context *context);

/** Caps the SIMD level. The level used is the best that the cap and the processor both allow.
 *  @errors #NLDS_ERROR_ARGUMENT.
 *  @threads Needs the context to itself. */
NLDS_API nlds_status nlds_context_set_simd(nlds_context *context, nlds_simd cap);

/** The SIMD level in use; for NULL, the processor's best. Cannot fail.
 *  @threads May share the context. */
NLDS_API nlds_simd nlds_context_get_simd(const nlds_context *context);

/** Sets the progress callback, or removes it with NULL.
 *  @param user_data Passed to the callback; the caller keeps it alive.
 *  @errors #NLDS_ERROR_ARGUMENT.
 *  @threads Needs the context to itself. */
NLDS_API nlds_status nlds_context_set_progress(nlds_context *context,
                                               nlds_progress_callback *callback, void *user_data);

/** Tells the progress callback, if there is one, of the caller's own work. So a library that is
 *  built on this one can be watched and cancelled in the same way.
 *  @param context May be NULL.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_CANCELLED.
 *  @threads May share the context. */
NLDS_API nlds_status nlds_context_report_progress(nlds_context *context, const char *stage,
                                                  size_t done, size_t total);

NLDS_END_DECLARATIONS

#endif
