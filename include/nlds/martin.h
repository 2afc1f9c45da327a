/** @file
 *  The Martin distance between dynamical systems.
 *
 *  It rests on the principal angles between the spaces of all outputs that two systems can give
 *  without noise, and has no settings. Passing the same set twice costs half, and gives an exactly
 *  symmetric matrix. For many queries against one set, see nlds_collection_create_martin(). */
#ifndef NLDS_MARTIN_H
#define NLDS_MARTIN_H

#include <nlds/context.h>
#include <nlds/system.h>

#include <stddef.h>

NLDS_BEGIN_DECLARATIONS

/** The distance `sqrt(-sum log cos^2)` from every system of one set to every system of another.
 *  It is exactly 0 from a system to itself and between systems of order 0. Unequal orders, or a
 *  cosine below 1e-12, give +infinity.
 *  @param a        `a_count` systems, which are only read.
 *  @param b        `b_count` systems, which are only read.
 *  @param[out] out `out[i * b_count + j]` is for `a[i]` and `b[j]`.
 *  @param capacity The length of `out`: at least `a_count * b_count`.
 *  @errors #NLDS_ERROR_MISMATCH if two systems differ in frame kernel or dimension;
 *          #NLDS_ERROR_NUMERIC if a system's outputs overflow; #NLDS_ERROR_DATA if a custom frame
 *          kernel gives a value that is not finite; #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_CAPACITY,
 *          #NLDS_ERROR_LIMIT, #NLDS_ERROR_MEMORY, #NLDS_ERROR_CANCELLED.
 *  @threads May share the systems. */
NLDS_API nlds_status nlds_martin_distances(nlds_context *context,
                                           NLDS_CXX_CONST nlds_system *const *a, size_t a_count,
                                           NLDS_CXX_CONST nlds_system *const *b, size_t b_count,
                                           double *out, size_t capacity);

/** The Martin kernel: the product of the squared cosines, which is `exp(-distance^2)`. It is
 *  positive semidefinite and 1 for a system with itself, so its values are its similarities.
 *  Shapes are as for nlds_martin_distances().
 *  @errors As nlds_martin_distances().
 *  @threads May share the systems. */
NLDS_API nlds_status nlds_martin_similarities(nlds_context *context,
                                              NLDS_CXX_CONST nlds_system *const *a, size_t a_count,
                                              NLDS_CXX_CONST nlds_system *const *b, size_t b_count,
                                              double *out, size_t capacity);

NLDS_END_DECLARATIONS

#endif
