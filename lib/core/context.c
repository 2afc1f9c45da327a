#include "core/context.h"

#include "core/memory.h"
#include "core/os.h"
#include "core/processor.h"
#include "core/validate.h"

#include <stdatomic.h>

static size_t default_threads(void)
{
    return nlds_min(nlds_os_usable_cores(), NLDS_MAX_THREADS);
}

nlds_status nlds_context_create(nlds_context **out)
{
    NLDS_TRY(NLDS_CLEAR_OUT(out));
    nlds_context *context = NULL;
    NLDS_TRY(NLDS_NEW_ZEROED(context, 1));
    context->threads = default_threads();
    context->simd = nlds_processor_simd();
    atomic_init(&context->claimant, 0);
    *out = context;
    return NLDS_OK;
}

void nlds_context_destroy(nlds_context *context)
{
    if (context != NULL) {
        nlds_pool_destroy(context->pool);
    }
    nlds_free(context);
}

static void drop_pool(nlds_context *context)
{
    nlds_pool *pool = context->pool;
    context->pool = NULL;
    nlds_pool_destroy(pool);
}

nlds_status nlds_context_set_threads(nlds_context *context, size_t count)
{
    NLDS_TRY(NLDS_NOT_NULL(context));
    NLDS_TRY(nlds_validate_size("the thread count", count, 0, NLDS_MAX_THREADS));
    drop_pool(context);
    context->threads = count > 0 ? count : default_threads();
    return NLDS_OK;
}

size_t nlds_context_get_threads(const nlds_context *context)
{
    return context != NULL ? context->threads : 1;
}

nlds_status nlds_context_set_simd(nlds_context *context, nlds_simd cap)
{
    NLDS_TRY(NLDS_NOT_NULL(context));
    if ((unsigned)cap > NLDS_SIMD_AVX512) {
        return NLDS_FAIL(NLDS_ERROR_ARGUMENT, "cap is %d, which is no nlds_simd", (int)cap);
    }
    const nlds_simd best = nlds_processor_simd();
    context->simd = cap < best ? cap : best;
    return NLDS_OK;
}

nlds_simd nlds_context_get_simd(const nlds_context *context)
{
    return context != NULL ? context->simd : nlds_processor_simd();
}

nlds_status nlds_context_set_progress(nlds_context *context, nlds_progress_callback *callback,
                                      void *user_data)
{
    NLDS_TRY(NLDS_NOT_NULL(context));
    context->progress = callback;
    context->progress_data = user_data;
    return NLDS_OK;
}

nlds_status nlds_context_claim_pool(nlds_context *context, nlds_pool **out)
{
    *out = NULL;
    const int64_t process = nlds_os_process_id();
    if (atomic_exchange(&context->claimant, process) == process) {
        return NLDS_OK;
    }
    if (context->pool != NULL && nlds_pool_is_orphaned(context->pool)) {
        drop_pool(context);
    }
    if (context->pool == NULL) {
        const nlds_status status = nlds_pool_create(context->threads - 1, &context->pool);
        if (status != NLDS_OK) {
            nlds_context_release_pool(context);
            return status;
        }
    }
    *out = context->pool;
    return NLDS_OK;
}

void nlds_context_release_pool(nlds_context *context)
{
    atomic_store(&context->claimant, 0);
}
