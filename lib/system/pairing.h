/* Evaluating members of one prepared set against bundles of another, on several threads. */
#ifndef NLDS_SYSTEM_PAIRING_H
#define NLDS_SYSTEM_PAIRING_H

#include "system/bundles.h"

typedef struct nlds_pairing {
    nlds_context *context;
    const struct nlds_pair_loops *loops;
    const nlds_bundles *right;
    double *memory;
    size_t overlap_size, worker_size; /* each worker has room for F, and then its work */
} nlds_pairing;

/* The lanes from `first` to before `end`. */
typedef struct nlds_lane_range {
    size_t first, end;
} nlds_lane_range;

/* Takes the memory for nlds_parallel_for() over so many tasks; after a failure, it holds none. */
nlds_status nlds_pairing_begin(nlds_pairing *pairing, nlds_context *context,
                               const nlds_bundles *left, const nlds_bundles *right,
                               size_t task_count);
void nlds_pairing_end(nlds_pairing *pairing);

/* A worker's scratch memory, which is also enough for nlds_profile_fill(). */
static inline double *nlds_pairing_work(const nlds_pairing *pairing, size_t worker)
{
    return pairing->memory + worker * pairing->worker_size + pairing->overlap_size;
}

/* Describes the pairs, and gives a raw value for each lane; only the wanted ones have meaning.
 * After a failure, `wanted` starts at the lane that failed. */
nlds_status nlds_pairing_evaluate(const nlds_pairing *pairing, const nlds_member *left,
                                  const nlds_bundle *bundle, nlds_lane_range *wanted, size_t worker,
                                  nlds_pairs *pairs, double *values);

#endif
