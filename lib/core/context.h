/* The inside of a context, for core alone. Other folders use core/parallel.h. */
#ifndef NLDS_CORE_CONTEXT_H
#define NLDS_CORE_CONTEXT_H

#include "core/pool.h"

#include <nlds/context.h>

#include <stdint.h>

struct nlds_context {
    size_t threads;
    nlds_simd simd;
    nlds_progress_callback *progress;
    void *progress_data;
    /* The process that has claimed the pool, or 0. A claim inherited through fork is void. */
    _Atomic int64_t claimant;
    nlds_pool *pool;
};

/* Lends the pool, started if need be, or leaves NULL in `out` if another call has it. */
nlds_status nlds_context_claim_pool(nlds_context *context, nlds_pool **out);
void nlds_context_release_pool(nlds_context *context);

#endif
