/* The nearest members of a prepared set. */
#ifndef NLDS_SYSTEM_SEARCH_H
#define NLDS_SYSTEM_SEARCH_H

#include "system/bundles.h"

/* nlds_collection_k_nearest(), with its checks. */
nlds_status nlds_bundles_search(const nlds_bundles *set, nlds_context *context,
                                const nlds_system_list *queries, size_t k, size_t *indices,
                                double *distances, size_t capacity);

#endif
