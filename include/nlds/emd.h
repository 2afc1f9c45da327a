/** @file
 *  The exact Earth Mover's Distance (EMD) between signatures.
 *
 *  A signature gives each word a mass: finite, not negative, and above 0 for at least one word. The
 *  distance is the least work (flow times cost) that moves the smaller total mass onto the other
 *  signature, divided by that mass. Only words that have mass enter a problem. A distance is within
 *  2e-11 of the optimum, relatively, whatever the scales of costs and masses. A cost or mass
 *  that only rounding has left below 0 is taken as 0. */
#ifndef NLDS_EMD_H
#define NLDS_EMD_H

#include <nlds/context.h>

NLDS_BEGIN_DECLARATIONS

/** The most words with mass in one signature. */
#define NLDS_EMD_MAX_SUPPORT 65536

/** A ground distance: the cost of moving a unit of mass from each row word to each column word. */
typedef struct nlds_emd nlds_emd;

/** Creates a ground distance from a matrix, which need not be square, symmetric or a metric.
 *  @param ground   `rows` x `columns` costs, finite and not negative; copied.
 *  @param rows     From 1 to #NLDS_MAX_DIMENSION, as is `columns`.
 *  @param[out] out The handle, for nlds_emd_destroy(); NULL on failure.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_DATA, #NLDS_ERROR_LIMIT, #NLDS_ERROR_MEMORY.
 *  @threads Any. */
NLDS_API nlds_status nlds_emd_create(const double *ground, size_t rows, size_t columns,
                                     nlds_emd **out);

/** Creates the Euclidean ground distance between two sets of points. Large sets get no table: a
 *  problem computes the costs it needs. Equal sets give smaller, faster problems.
 *  @param dimension From 1 to #NLDS_MAX_DIMENSION.
 *  @param a         The row words, `a_count` x `dimension`, finite; copied.
 *  @param b         The column words, `b_count` x `dimension`, finite; copied.
 *  @param a_count   From 1 to #NLDS_MAX_DIMENSION, as is `b_count`.
 *  @param[out] out  The handle, for nlds_emd_destroy(); NULL on failure.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_DATA, #NLDS_ERROR_LIMIT, #NLDS_ERROR_MEMORY;
 *          #NLDS_ERROR_NUMERIC, here or from the call that needs it, if a cost overflows.
 *  @threads Any. */
NLDS_API nlds_status nlds_emd_create_from_points(size_t dimension, const double *a, size_t a_count,
                                                 const double *b, size_t b_count, nlds_emd **out);

/** Frees the handle. NULL is harmless. Cannot fail.
 *  @threads Needs the handle to itself. */
NLDS_API void nlds_emd_destroy(nlds_emd *emd);

/** The length of a first signature (`a`, a query); 0 for NULL. Cannot fail.
 *  @threads May share the handle. */
NLDS_API size_t nlds_emd_get_rows(const nlds_emd *emd);

/** The length of a second signature (`b`, a candidate); 0 for NULL. Cannot fail.
 *  @threads May share the handle. */
NLDS_API size_t nlds_emd_get_columns(const nlds_emd *emd);

/** The distance from every signature of one set to every signature of another. The same set twice
 *  costs half if the ground distance is symmetric.
 *  @param a        `a_count` x rows masses.
 *  @param b        `b_count` x columns masses.
 *  @param[out] out `a_count` x `b_count` distances.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_CAPACITY, #NLDS_ERROR_DATA (a negative or non-finite
 *          mass, a signature of zeros), #NLDS_ERROR_LIMIT, #NLDS_ERROR_MEMORY, #NLDS_ERROR_NUMERIC,
 *          #NLDS_ERROR_CANCELLED.
 *  @threads May share the handle. */
NLDS_API nlds_status nlds_emd_distances(const nlds_emd *emd, nlds_context *context, const double *a,
                                        size_t a_count, const double *b, size_t b_count,
                                        double *out, size_t capacity);

/** The distance between two signatures and, on request, an optimal flow.
 *  @param a             One mass a row.
 *  @param b             One mass a column.
 *  @param[out] distance The same bits as nlds_emd_distances() gives.
 *  @param[out] flow     Rows x columns: the mass moved from each row to each column. May be NULL.
 *  @errors As nlds_emd_distances().
 *  @threads May share the handle. */
NLDS_API nlds_status nlds_emd_solve(const nlds_emd *emd, nlds_context *context, const double *a,
                                    const double *b, double *distance, double *flow,
                                    size_t capacity);

/** Optimal dual variables u and v, which prove a distance and are a subgradient of the work.
 *  To rounding, u[i] + v[j] is at most the cost from i to j, for words without mass too; the
 *  heavier signature's duals are at most 0; and a.u + b.v is the least work.
 *  @param a                 One mass a row.
 *  @param b                 One mass a column.
 *  @param[out] row_duals    u: one number a row.
 *  @param[out] column_duals v: one number a column.
 *  @errors As nlds_emd_distances().
 *  @threads May share the handle. */
NLDS_API nlds_status nlds_emd_duals(const nlds_emd *emd, nlds_context *context, const double *a,
                                    const double *b, double *row_duals, size_t row_capacity,
                                    double *column_duals, size_t column_capacity);

/** The nearest candidate to each query: the first least entry in its row of nlds_emd_distances(),
 *  found without solving for candidates that a lower bound rules out.
 *  @param queries        `query_count` x rows masses.
 *  @param candidates     `candidate_count` x columns masses; at least one if there is a query.
 *  @param[out] indices   One candidate index a query.
 *  @param[out] distances One distance a query. May be NULL.
 *  @param capacity       Of each of the two outputs.
 *  @errors As nlds_emd_distances().
 *  @threads May share the handle. */
NLDS_API nlds_status nlds_emd_nearest(const nlds_emd *emd, nlds_context *context,
                                      const double *queries, size_t query_count,
                                      const double *candidates, size_t candidate_count,
                                      size_t *indices, double *distances, size_t capacity);

/** The k nearest candidates to each query: the k least entries in its row of nlds_emd_distances(),
 *  found as nlds_emd_nearest() finds one. Of equally near candidates the earlier comes first.
 *  @param k              From 1 to `candidate_count`.
 *  @param queries        `query_count` x rows masses.
 *  @param candidates     `candidate_count` x columns masses.
 *  @param[out] indices   `query_count` x k, nearest first.
 *  @param[out] distances `query_count` x k. May be NULL.
 *  @param capacity       Of each of the two outputs.
 *  @errors As nlds_emd_distances().
 *  @threads May share the handle. */
NLDS_API nlds_status nlds_emd_k_nearest(const nlds_emd *emd, nlds_context *context, size_t k,
                                        const double *queries, size_t query_count,
                                        const double *candidates, size_t candidate_count,
                                        size_t *indices, double *distances, size_t capacity);

NLDS_END_DECLARATIONS

#endif
