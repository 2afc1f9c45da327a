/** @file
 *  A set of systems, prepared once for many queries.
 *
 *  A collection holds all the work that belongs to one system, such as its Schur form and its
 *  kernel value with itself. A query pays only for itself and for the pairs. */
#ifndef NLDS_COLLECTION_H
#define NLDS_COLLECTION_H

#include <nlds/binet_cauchy.h>
#include <nlds/context.h>
#include <nlds/system.h>

#include <stddef.h>

NLDS_BEGIN_DECLARATIONS

/** Systems prepared for one Binet-Cauchy kernel, or for the Martin distance. */
typedef struct nlds_collection nlds_collection;

/** Prepares systems for a Binet-Cauchy kernel. It copies what it needs, so the kernel and the
 *  systems may be destroyed afterwards; a custom frame kernel's `user_data` must stay alive.
 *  @param systems  `count` systems of one frame kernel and dimension, of any orders.
 *  @param[out] out The collection, for nlds_collection_destroy(); NULL on failure.
 *  @errors As nlds_binet_cauchy_values(), but for #NLDS_ERROR_CAPACITY.
 *  @threads May share the kernel and the systems. */
NLDS_API nlds_status nlds_collection_create(const nlds_binet_cauchy *kernel, nlds_context *context,
                                            NLDS_CXX_CONST nlds_system *const *systems,
                                            size_t count, nlds_collection **out);

/** Prepares systems for the Martin distance, as nlds_collection_create() does for a kernel. Its
 *  values and its similarities are both those of nlds_martin_similarities().
 *  @param[out] out The collection, for nlds_collection_destroy(); NULL on failure.
 *  @errors As nlds_martin_distances(), but for #NLDS_ERROR_CAPACITY.
 *  @threads May share the systems. */
NLDS_API nlds_status nlds_collection_create_martin(nlds_context *context,
                                                   NLDS_CXX_CONST nlds_system *const *systems,
                                                   size_t count, nlds_collection **out);

/** Frees a collection. NULL is harmless. Cannot fail.
 *  @threads Needs the collection to itself. */
NLDS_API void nlds_collection_destroy(nlds_collection *collection);

/** The number of systems; 0 for NULL. Cannot fail.
 *  @threads May share the collection. */
NLDS_API size_t nlds_collection_get_count(const nlds_collection *collection);

/** The kernel's value for every query with every system of the collection.
 *  @param queries  `query_count` systems, which are only read.
 *  @param[out] out `out[i * count + j]` is for `queries[i]` and the collection's system `j`.
 *  @param capacity The length of `out`: at least `query_count * count`.
 *  @errors As nlds_binet_cauchy_values().
 *  @threads May share the collection and the queries. */
NLDS_API nlds_status nlds_collection_values(const nlds_collection *collection,
                                            nlds_context *context,
                                            NLDS_CXX_CONST nlds_system *const *queries,
                                            size_t query_count, double *out, size_t capacity);

/** The similarities of nlds_binet_cauchy_similarities() or nlds_martin_similarities(). Shapes are
 *  as for nlds_collection_values().
 *  @errors As nlds_binet_cauchy_values().
 *  @threads May share the collection and the queries. */
NLDS_API nlds_status nlds_collection_similarities(const nlds_collection *collection,
                                                  nlds_context *context,
                                                  NLDS_CXX_CONST nlds_system *const *queries,
                                                  size_t query_count, double *out, size_t capacity);

/** The distances of nlds_binet_cauchy_distances() or nlds_martin_distances(). Shapes are as for
 *  nlds_collection_values().
 *  @errors As nlds_binet_cauchy_values().
 *  @threads May share the collection and the queries. */
NLDS_API nlds_status nlds_collection_distances(const nlds_collection *collection,
                                               nlds_context *context,
                                               NLDS_CXX_CONST nlds_system *const *queries,
                                               size_t query_count, double *out, size_t capacity);

/** The k systems of the collection that are nearest to each query by nlds_collection_distances(),
 *  nearest first; of equally near ones, the earlier. It never holds all the distances at once.
 *  @param k              From 1 to the collection's count.
 *  @param[out] indices   `query_count` x `k` places in the collection.
 *  @param[out] distances `query_count` x `k`. May be NULL.
 *  @param capacity       Of each of the two outputs.
 *  @errors As nlds_binet_cauchy_values().
 *  @threads May share the collection and the queries. */
NLDS_API nlds_status nlds_collection_k_nearest(const nlds_collection *collection,
                                               nlds_context *context, size_t k,
                                               NLDS_CXX_CONST nlds_system *const *queries,
                                               size_t query_count, size_t *indices,
                                               double *distances, size_t capacity);

NLDS_END_DECLARATIONS

#endif
