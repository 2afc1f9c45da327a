/** @file
 *  Kernels and distances between frames: histograms, or any real vectors.
 *
 *  The four histogram kernels scale each row to sum 1, so raw counts work. They read a row of
 *  zeros as the uniform histogram, and refuse an entry that is negative by more than rounding. All
 *  six built-in kernels are positive semidefinite. */
#ifndef NLDS_KERNEL_H
#define NLDS_KERNEL_H

#include <nlds/context.h>

NLDS_BEGIN_DECLARATIONS

/** A kernel on frames, with its settings. */
typedef struct nlds_kernel nlds_kernel;

/** Each kernel k, with its distance d. */
typedef enum nlds_kernel_type {
    NLDS_KERNEL_GEODESIC = 0, /**< Histograms: k = sum sqrt(a b), d = arccos k. */
    NLDS_KERNEL_CHI2 = 1,   /**< Histograms: d = sum (a - b)^2 / (2 (a + b)), k = exp(-gamma d). */
    NLDS_KERNEL_MDPA = 2,   /**< Histograms: d = sum |cumsum (a - b)|, k = exp(-gamma d). */
    NLDS_KERNEL_HIST = 3,   /**< Histograms: k = sum min(a, b), d = 1 - k. */
    NLDS_KERNEL_LINEAR = 4, /**< Real vectors: k = sum a b, d is Euclidean. */
    NLDS_KERNEL_RBF = 5,    /**< Real vectors: d is Euclidean, k = exp(-gamma d^2). */
    NLDS_KERNEL_CUSTOM = 6, /**< Real vectors: k is a callback, d^2 = kaa + kbb - 2 kab. */
    NLDS_KERNEL_FORCE_32_BITS = 0x7fffffff /**< Fixes the enum's width; not a value. */
} nlds_kernel_type;

/** The caller's own kernel, which should be symmetric and positive semidefinite. Several of the
 *  context's threads may call it at once.
 *  @param user_data As given to nlds_kernel_create_custom().
 *  @param dimension The numbers in each frame.
 *  @param a         One frame, finite and unscaled; valid during this call only.
 *  @param b         The other frame.
 *  @return The kernel's value. One that is not finite fails the call with #NLDS_ERROR_DATA. */
typedef double nlds_kernel_callback(void *user_data, size_t dimension, const double *a,
                                    const double *b);

/** Creates a built-in kernel, with gamma 1 and one band.
 *  @param type     Any but #NLDS_KERNEL_CUSTOM.
 *  @param[out] out The kernel, for nlds_kernel_destroy(); NULL on failure.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_MEMORY.
 *  @threads Any. */
NLDS_API nlds_status nlds_kernel_create(nlds_kernel_type type, nlds_kernel **out);

/** Creates a kernel of type #NLDS_KERNEL_CUSTOM. Systems identified with it cannot be saved.
 *  @param user_data Passed to the callback. The caller keeps it alive while this kernel, or
 *                   anything made from it, is in use.
 *  @param[out] out  The kernel, for nlds_kernel_destroy(); NULL on failure.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_MEMORY.
 *  @threads Any. */
NLDS_API nlds_status nlds_kernel_create_custom(nlds_kernel_callback *callback, void *user_data,
                                               nlds_kernel **out);

/** Frees the kernel. NULL is harmless. Cannot fail.
 *  @threads Needs the handle to itself. */
NLDS_API void nlds_kernel_destroy(nlds_kernel *kernel);

/** The kernel's type; 0 for NULL. Cannot fail.
 *  @threads May share the handle. */
NLDS_API nlds_kernel_type nlds_kernel_get_type(const nlds_kernel *kernel);

/** Sets gamma, which the chi2, MDPA and RBF kernels use and the others ignore.
 *  @param gamma From 1e-300 to 1e300; 1 by default.
 *  @errors #NLDS_ERROR_ARGUMENT.
 *  @threads Needs the handle to itself. */
NLDS_API nlds_status nlds_kernel_set_gamma(nlds_kernel *kernel, double gamma);

/** Gamma; 0 for NULL. Cannot fail.
 *  @threads May share the handle. */
NLDS_API double nlds_kernel_get_gamma(const nlds_kernel *kernel);

/** Says how many bands a histogram has (see nlds_hoof_set_bands()). MDPA starts its cumulative sums
 *  afresh in each band, and needs a dimension that they divide. The other kernels ignore it.
 *  @param bands 1 (the default) to #NLDS_MAX_DIMENSION.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_LIMIT.
 *  @threads Needs the handle to itself. */
NLDS_API nlds_status nlds_kernel_set_bands(nlds_kernel *kernel, size_t bands);

/** The number of bands; 0 for NULL. Cannot fail.
 *  @threads May share the handle. */
NLDS_API size_t nlds_kernel_get_bands(const nlds_kernel *kernel);

/** Computes the kernel between every frame of one set and every frame of another. Passing the same
 *  set twice halves the work.
 *  @param dimension The numbers in a frame, 1 to #NLDS_MAX_DIMENSION.
 *  @param a         a_count x dimension.
 *  @param b         b_count x dimension.
 *  @param[out] out  a_count x b_count; must not overlap the input.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_DATA (an entry that is not finite, or negative in a
 *          histogram), #NLDS_ERROR_MISMATCH (bands that do not divide the dimension),
 *          #NLDS_ERROR_CAPACITY, #NLDS_ERROR_LIMIT, #NLDS_ERROR_MEMORY, #NLDS_ERROR_NUMERIC (a
 *          result overflows), #NLDS_ERROR_CANCELLED.
 *  @threads May share the handle. */
NLDS_API nlds_status nlds_kernel_values(const nlds_kernel *kernel, nlds_context *context,
                                        size_t dimension, const double *a, size_t a_count,
                                        const double *b, size_t b_count, double *out,
                                        size_t capacity);

/** Computes the kernel's distance: never negative, and exactly 0 between equal frames. The
 *  arguments are those of nlds_kernel_values().
 *  @errors As nlds_kernel_values().
 *  @threads May share the handle. */
NLDS_API nlds_status nlds_kernel_distances(const nlds_kernel *kernel, nlds_context *context,
                                           size_t dimension, const double *a, size_t a_count,
                                           const double *b, size_t b_count, double *out,
                                           size_t capacity);

/** Averages a series over time; a histogram kernel scales each frame to sum 1 first. Distances
 *  between such means are the baseline that ignores dynamics.
 *  @param frames      frame_count x dimension.
 *  @param frame_count At least 1.
 *  @param[out] mean   `dimension` numbers.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_DATA, #NLDS_ERROR_MISMATCH, #NLDS_ERROR_CAPACITY,
 *          #NLDS_ERROR_LIMIT, #NLDS_ERROR_MEMORY, #NLDS_ERROR_CANCELLED.
 *  @threads May share the handle. */
NLDS_API nlds_status nlds_kernel_mean(const nlds_kernel *kernel, nlds_context *context,
                                      size_t dimension, const double *frames, size_t frame_count,
                                      double *mean, size_t capacity);

NLDS_END_DECLARATIONS

#endif
