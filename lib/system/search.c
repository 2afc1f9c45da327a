#include "system/search.h"

#include "core/heap.h"
#include "core/memory.h"
#include "core/validate.h"
#include "system/comparison.h"
#include "system/preparation.h"

/* Queries are compared in batches of about so many distances, but enough to share each bundle. */
enum {
    BATCH_DISTANCES = 1 << 18,
    LEAST_BATCH = 8
};

typedef struct neighbour {
    double distance;
    size_t index;
} neighbour;

static bool is_nearer(const void *earlier, const void *later)
{
    const neighbour *a = earlier;
    const neighbour *b = later;
    return a->distance < b->distance || (a->distance == b->distance && a->index < b->index);
}

static void select_nearest(const double *row, size_t count, size_t k, neighbour *nearest)
{
    const nlds_heap heap = {nearest, sizeof *nearest, k, is_nearer};
    neighbour spare;
    for (size_t i = 0; i < k; i++) {
        nearest[i] = (neighbour){row[i], i};
    }
    nlds_heap_build(heap, &spare);
    for (size_t i = k; i < count; i++) {
        if (row[i] < nearest[0].distance) {
            nlds_heap_replace(heap, 0, &(neighbour){row[i], i});
        }
    }
    nlds_heap_sort(heap, &spare);
}

nlds_status nlds_bundles_search(const nlds_bundles *set, nlds_context *context,
                                const nlds_system_list *queries, size_t k, size_t *indices,
                                double *distances, size_t capacity)
{
    if (k == 0 || k > set->count) {
        return NLDS_FAIL(NLDS_ERROR_ARGUMENT,
                         "k is %zu, but must be from 1 to the collection's %zu systems", k,
                         set->count);
    }
    NLDS_TRY(nlds_validate_output("indices", indices, capacity, queries->count, k));
    NLDS_TRY(nlds_system_list_validate(queries));
    NLDS_TRY(nlds_bundles_validate_match(set, queries));
    const size_t batch =
        nlds_min(nlds_max(BATCH_DISTANCES / set->count, LEAST_BATCH), queries->count);
    nlds_status status = NLDS_OK;
    nlds_bundles prepared = {0};
    double *rows = NULL;
    neighbour *nearest = NULL;
    NLDS_TRY_OR_CLEAN_UP(NLDS_NEW(rows, batch * set->count));
    NLDS_TRY_OR_CLEAN_UP(NLDS_NEW(nearest, k));
    NLDS_TRY_OR_CLEAN_UP(nlds_bundles_prepare(&prepared, set->measure, NLDS_FORM_DISTANCES,
                                              NLDS_SIDE_ROWS, context, queries));
    for (size_t query = 0; query < queries->count; query++) {
        if (query % batch == 0) {
            NLDS_TRY_OR_CLEAN_UP(nlds_compare_rows(&prepared, query,
                                                   nlds_min(batch, queries->count - query), set,
                                                   NLDS_FORM_DISTANCES, context, rows));
        }
        select_nearest(rows + query % batch * set->count, set->count, k, nearest);
        for (size_t i = 0; i < k; i++) {
            indices[query * k + i] = nearest[i].index;
            if (distances != NULL) {
                distances[query * k + i] = nearest[i].distance;
            }
        }
    }
clean_up:
    nlds_bundles_release(&prepared);
    nlds_free(nearest);
    nlds_free(rows);
    return status;
}
