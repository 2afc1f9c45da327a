/** @file
 *  Binet-Cauchy kernels between dynamical systems.
 *
 *  For two systems, F holds the inner products of their principal components, and P solves
 *  `P = decay A1' P A2 + F`. Each kernel is a function of P. The systems' orders may differ; their
 *  frame kernels, with their settings, and their dimensions may not.
 *
 *  Passing the same set twice costs half, and gives an exactly symmetric matrix. To compare many
 *  queries with one set, see nlds_collection_create(). */
#ifndef NLDS_BINET_CAUCHY_H
#define NLDS_BINET_CAUCHY_H

#include <nlds/context.h>
#include <nlds/system.h>

#include <stddef.h>

NLDS_BEGIN_DECLARATIONS

/** A kernel between systems, with its decay. */
typedef struct nlds_binet_cauchy nlds_binet_cauchy;

/** The kernels. All but the first are positive semidefinite. */
typedef enum nlds_binet_cauchy_type {
    NLDS_BINET_CAUCHY_MAX_SINGULAR_VALUE = 0, /**< The largest singular value of P. */
    NLDS_BINET_CAUCHY_TRACE = 1,     /**< Compares whole trajectories, first states included. */
    NLDS_BINET_CAUCHY_NOISE = 2,     /**< Compares the responses to one shared noise. */
    NLDS_BINET_CAUCHY_FROBENIUS = 3, /**< The sum of the squares of P. */
    NLDS_BINET_CAUCHY_FORCE_32_BITS = 0x7fffffff /**< Fixes the enum's width; not a value. */
} nlds_binet_cauchy_type;

/** Creates a kernel with a decay of 0.9.
 *  @param[out] out The kernel, for nlds_binet_cauchy_destroy(); NULL on failure.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_MEMORY.
 *  @threads Any. */
NLDS_API nlds_status nlds_binet_cauchy_create(nlds_binet_cauchy_type type, nlds_binet_cauchy **out);

/** Frees a kernel. NULL is harmless. Cannot fail.
 *  @threads Needs the kernel to itself. */
NLDS_API void nlds_binet_cauchy_destroy(nlds_binet_cauchy *kernel);

/** The kernel's type; 0 for NULL. Cannot fail.
 *  @threads May share the kernel. */
NLDS_API nlds_binet_cauchy_type nlds_binet_cauchy_get_type(const nlds_binet_cauchy *kernel);

/** Sets the weight of each time step relative to the one before.
 *  @param decay Above 0 and below 1.
 *  @errors #NLDS_ERROR_ARGUMENT.
 *  @threads Needs the kernel to itself. */
NLDS_API nlds_status nlds_binet_cauchy_set_decay(nlds_binet_cauchy *kernel, double decay);

/** The decay; 0 for NULL. Cannot fail.
 *  @threads May share the kernel. */
NLDS_API double nlds_binet_cauchy_get_decay(const nlds_binet_cauchy *kernel);

/** The kernel's value for every system of one set with every system of another.
 *  @param a        `a_count` systems, which are only read.
 *  @param b        `b_count` systems, which are only read.
 *  @param[out] out `out[i * b_count + j]` is for `a[i]` and `b[j]`.
 *  @param capacity The length of `out`: at least `a_count * b_count`.
 *  @errors #NLDS_ERROR_MISMATCH if two systems differ in frame kernel or dimension;
 *          #NLDS_ERROR_NUMERIC if a value overflows; #NLDS_ERROR_DATA if a custom frame kernel
 *          gives a value that is not finite; #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_CAPACITY,
 *          #NLDS_ERROR_LIMIT, #NLDS_ERROR_MEMORY, #NLDS_ERROR_CANCELLED.
 *  @threads May share the kernel and the systems. */
NLDS_API nlds_status nlds_binet_cauchy_values(const nlds_binet_cauchy *kernel,
                                              nlds_context *context,
                                              NLDS_CXX_CONST nlds_system *const *a, size_t a_count,
                                              NLDS_CXX_CONST nlds_system *const *b, size_t b_count,
                                              double *out, size_t capacity);

/** The similarities `k12 / sqrt(k11 k22)`, from -1 to 1. A system of order 0 has similarity 1 with
 *  another such, and 0 with any other. Shapes are as for nlds_binet_cauchy_values().
 *  @errors As nlds_binet_cauchy_values().
 *  @threads May share the kernel and the systems. */
NLDS_API nlds_status nlds_binet_cauchy_similarities(const nlds_binet_cauchy *kernel,
                                                    nlds_context *context,
                                                    NLDS_CXX_CONST nlds_system *const *a,
                                                    size_t a_count,
                                                    NLDS_CXX_CONST nlds_system *const *b,
                                                    size_t b_count, double *out, size_t capacity);

/** The distances `2 (1 - similarity)`: never negative, and exactly 0 from a system to itself.
 *  Shapes are as for nlds_binet_cauchy_values().
 *  @errors As nlds_binet_cauchy_values().
 *  @threads May share the kernel and the systems. */
NLDS_API nlds_status nlds_binet_cauchy_distances(const nlds_binet_cauchy *kernel,
                                                 nlds_context *context,
                                                 NLDS_CXX_CONST nlds_system *const *a,
                                                 size_t a_count,
                                                 NLDS_CXX_CONST nlds_system *const *b,
                                                 size_t b_count, double *out, size_t capacity);

NLDS_END_DECLARATIONS

#endif
