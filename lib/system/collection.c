#include "system/collection.h"

#include "core/memory.h"
#include "core/validate.h"
#include "system/comparison.h"
#include "system/preparation.h"
#include "system/search.h"

struct nlds_collection {
    nlds_bundles set;
};

static nlds_status create(nlds_measure measure, nlds_context *context, nlds_system *const *systems,
                          size_t count, nlds_collection **out)
{
    const nlds_system_list list = {"systems", systems, count};
    NLDS_TRY(nlds_system_list_validate(&list));
    nlds_status status = NLDS_OK;
    nlds_collection *collection = NULL;
    NLDS_TRY(NLDS_NEW_ZEROED(collection, 1));
    NLDS_TRY_OR_CLEAN_UP(nlds_bundles_prepare(&collection->set, measure, NLDS_FORM_DISTANCES,
                                              NLDS_SIDE_COLUMNS, context, &list));
    NLDS_TRY_OR_CLEAN_UP(nlds_bundles_detach(&collection->set));
    collection->set.name = "the collection's systems";
    *out = collection;
    collection = NULL;
clean_up:
    nlds_collection_destroy(collection);
    return status;
}

nlds_status nlds_collection_create(const nlds_binet_cauchy *kernel, nlds_context *context,
                                   nlds_system *const *systems, size_t count, nlds_collection **out)
{
    NLDS_DEFAULT_FLOATING_POINT;
    NLDS_TRY(NLDS_CLEAR_OUT(out));
    NLDS_TRY(NLDS_NOT_NULL(kernel));
    return create(kernel->measure, context, systems, count, out);
}

nlds_status nlds_collection_create_martin(nlds_context *context, nlds_system *const *systems,
                                          size_t count, nlds_collection **out)
{
    NLDS_DEFAULT_FLOATING_POINT;
    NLDS_TRY(NLDS_CLEAR_OUT(out));
    return create(NLDS_MARTIN_MEASURE, context, systems, count, out);
}

void nlds_collection_destroy(nlds_collection *collection)
{
    if (collection != NULL) {
        nlds_bundles_release(&collection->set);
        nlds_free(collection);
    }
}

size_t nlds_collection_get_count(const nlds_collection *collection)
{
    return collection != NULL ? collection->set.count : 0;
}

nlds_status nlds_collection_values(const nlds_collection *collection, nlds_context *context,
                                   nlds_system *const *queries, size_t query_count, double *out,
                                   size_t capacity)
{
    NLDS_DEFAULT_FLOATING_POINT;
    NLDS_TRY(NLDS_NOT_NULL(collection));
    return nlds_compare_queries(&collection->set, NLDS_FORM_VALUES, context, queries, query_count,
                                out, capacity);
}

nlds_status nlds_collection_similarities(const nlds_collection *collection, nlds_context *context,
                                         nlds_system *const *queries, size_t query_count,
                                         double *out, size_t capacity)
{
    NLDS_DEFAULT_FLOATING_POINT;
    NLDS_TRY(NLDS_NOT_NULL(collection));
    return nlds_compare_queries(&collection->set, NLDS_FORM_SIMILARITIES, context, queries,
                                query_count, out, capacity);
}

nlds_status nlds_collection_distances(const nlds_collection *collection, nlds_context *context,
                                      nlds_system *const *queries, size_t query_count, double *out,
                                      size_t capacity)
{
    NLDS_DEFAULT_FLOATING_POINT;
    NLDS_TRY(NLDS_NOT_NULL(collection));
    return nlds_compare_queries(&collection->set, NLDS_FORM_DISTANCES, context, queries,
                                query_count, out, capacity);
}

nlds_status nlds_collection_distances_to_first(const nlds_collection *collection,
                                               nlds_context *context, nlds_system *query,
                                               size_t count, double *out)
{
    nlds_bundles first = collection->set;
    first.count = count;
    return nlds_compare_queries(&first, NLDS_FORM_DISTANCES, context, &query, 1, out, count);
}

nlds_status nlds_collection_k_nearest(const nlds_collection *collection, nlds_context *context,
                                      size_t k, nlds_system *const *queries, size_t query_count,
                                      size_t *indices, double *distances, size_t capacity)
{
    NLDS_DEFAULT_FLOATING_POINT;
    NLDS_TRY(NLDS_NOT_NULL(collection));
    const nlds_system_list list = {"queries", queries, query_count};
    return nlds_bundles_search(&collection->set, context, &list, k, indices, distances, capacity);
}
