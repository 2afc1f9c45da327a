/** @file
 *  The exact Earth Mover's Distance between weighted point sets that share no vocabulary.
 *
 *  It is the distance of emd.h, with each set's points as its words and its weights as their
 *  masses: the least work that moves the lighter set onto the other, divided by its weight. */
#ifndef NLDS_POINT_SET_H
#define NLDS_POINT_SET_H

#include <nlds/emd.h>

NLDS_BEGIN_DECLARATIONS

/** The largest size of a coordinate, so that no cost overflows. */
#define NLDS_POINT_SET_MAX_COORDINATE 1e100

/** Points with a weight each. It never changes. */
typedef struct nlds_point_set nlds_point_set;

/** The cost of moving a unit of weight between two points. */
typedef enum nlds_point_cost {
    NLDS_POINT_COST_EUCLIDEAN = 0, /**< The straight distance (L2). */
    NLDS_POINT_COST_MANHATTAN = 1, /**< The sum of the coordinates' distances (L1). */
    NLDS_POINT_COST_CHEBYSHEV = 2, /**< The largest of the coordinates' distances. */
    NLDS_POINT_COST_SQUARED = 3, /**< L2 squared, which gives the 2-Wasserstein distance squared. */
    NLDS_POINT_COST_FORCE_32_BITS = 0x7fffffff /**< Fixes the enum's width; not a value. */
} nlds_point_cost;

/** Creates a point set.
 *  @param dimension From 1 to #NLDS_MAX_DIMENSION.
 *  @param points    `count` x `dimension`, within #NLDS_POINT_SET_MAX_COORDINATE of 0; copied.
 *  @param count     From 1 to #NLDS_EMD_MAX_SUPPORT.
 *  @param weights   `count` weights: finite, not negative, and not all 0; copied. NULL gives each
 *                   point 1 / `count`.
 *  @param[out] out  The set, for nlds_point_set_destroy(); NULL on failure.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_DATA, #NLDS_ERROR_LIMIT, #NLDS_ERROR_MEMORY.
 *  @threads Any. */
NLDS_API nlds_status nlds_point_set_create(size_t dimension, const double *points, size_t count,
                                           const double *weights, nlds_point_set **out);

/** Frees the set. NULL is harmless. Cannot fail.
 *  @threads Needs the handle to itself. */
NLDS_API void nlds_point_set_destroy(nlds_point_set *set);

/** The number of coordinates of a point; 0 for NULL. Cannot fail.
 *  @threads May share the set. */
NLDS_API size_t nlds_point_set_get_dimension(const nlds_point_set *set);

/** The number of points, with those of weight 0; 0 for NULL. Cannot fail.
 *  @threads May share the set. */
NLDS_API size_t nlds_point_set_get_count(const nlds_point_set *set);

/** The distance between two sets and, on request, an optimal flow.
 *  @param[out] distance The distance.
 *  @param[out] flow     The weight moved from each point of `a` (a row) to each of `b` (a column).
 *                       May be NULL.
 *  @errors #NLDS_ERROR_MISMATCH if the dimensions differ; #NLDS_ERROR_ARGUMENT,
 *          #NLDS_ERROR_CAPACITY, #NLDS_ERROR_MEMORY, #NLDS_ERROR_NUMERIC, #NLDS_ERROR_CANCELLED.
 *  @threads May share the sets. */
NLDS_API nlds_status nlds_point_set_solve(nlds_context *context, nlds_point_cost cost,
                                          const nlds_point_set *a, const nlds_point_set *b,
                                          double *distance, double *flow, size_t capacity);

/** The distance from every set of one list to every set of another. The same list twice costs half,
 *  and gives an exactly symmetric matrix. A list holds at most #NLDS_MAX_COUNT points in all.
 *  @param a        `a_count` sets, which are only read.
 *  @param b        `b_count` sets, which are only read.
 *  @param[out] out `a_count` x `b_count` distances.
 *  @errors As nlds_point_set_solve(), and #NLDS_ERROR_LIMIT.
 *  @threads May share the sets. */
NLDS_API nlds_status nlds_point_set_distances(nlds_context *context, nlds_point_cost cost,
                                              NLDS_CXX_CONST nlds_point_set *const *a,
                                              size_t a_count,
                                              NLDS_CXX_CONST nlds_point_set *const *b,
                                              size_t b_count, double *out, size_t capacity);

/** The k nearest candidates to each query, as nlds_emd_k_nearest() finds them.
 *  @param k              From 1 to `candidate_count`.
 *  @param[out] indices   `query_count` x k, nearest first.
 *  @param[out] distances `query_count` x k. May be NULL.
 *  @param capacity       Of each of the two outputs.
 *  @errors As nlds_point_set_distances().
 *  @threads May share the sets. */
NLDS_API nlds_status nlds_point_set_k_nearest(nlds_context *context, nlds_point_cost cost, size_t k,
                                              NLDS_CXX_CONST nlds_point_set *const *queries,
                                              size_t query_count,
                                              NLDS_CXX_CONST nlds_point_set *const *candidates,
                                              size_t candidate_count, size_t *indices,
                                              double *distances, size_t capacity);

NLDS_END_DECLARATIONS

#endif
