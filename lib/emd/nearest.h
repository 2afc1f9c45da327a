/* The nearest candidates to each query, without solving the pairs that a lower bound rules out. */
#ifndef NLDS_EMD_NEAREST_H
#define NLDS_EMD_NEAREST_H

#include "emd/emd.h"

/* The arguments of nlds_emd_k_nearest(), but for the signatures. */
typedef struct nlds_emd_search {
    size_t k;
    size_t query_count;
    size_t candidate_count;
    size_t *indices;
    double *distances;
    size_t capacity;
} nlds_emd_search;

nlds_status nlds_emd_search_validate(const nlds_emd_search *search);

nlds_status nlds_emd_search_run(const nlds_emd_search *search, const nlds_emd *emd,
                                nlds_context *context, const nlds_signature *queries,
                                const nlds_signature *candidates);

#endif
