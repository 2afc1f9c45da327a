#include "core/pool.h"

#include "core/floating.h"
#include "core/memory.h"
#include "core/os.h"

#include <pthread.h>
#include <stdint.h>

/* Callbacks and LAPACK run on these threads, and some C libraries default to 128 KiB. */
static const size_t STACK_BYTES = (size_t)8 << 20;

typedef struct pool_thread {
    nlds_pool *pool;
    size_t worker;
    pthread_t handle;
} pool_thread;

struct nlds_pool {
    int64_t process;
    pthread_mutex_t mutex;
    pthread_cond_t offered;
    pthread_cond_t idle;
    nlds_pool_work *work; /* NULL while nothing is on offer */
    void *argument;
    uint64_t offer_number;
    size_t working;
    bool stopping;
    size_t thread_count;
    pool_thread threads[];
};

static void *serve(void *argument)
{
    const pool_thread *self = argument;
    nlds_pool *pool = self->pool;
    uint64_t last_taken = 0;
    NLDS_DEFAULT_FLOATING_POINT;
    pthread_mutex_lock(&pool->mutex);
    while (!pool->stopping) {
        if (pool->work == NULL || pool->offer_number == last_taken) {
            pthread_cond_wait(&pool->offered, &pool->mutex);
            continue;
        }
        nlds_pool_work *work = pool->work;
        void *work_argument = pool->argument;
        last_taken = pool->offer_number;
        pool->working++;
        pthread_mutex_unlock(&pool->mutex);
        work(work_argument, self->worker);
        pthread_mutex_lock(&pool->mutex);
        if (--pool->working == 0) {
            pthread_cond_signal(&pool->idle);
        }
    }
    pthread_mutex_unlock(&pool->mutex);
    return NULL;
}

static void start_threads(nlds_pool *pool, size_t wanted)
{
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0) {
        return;
    }
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    while (pool->thread_count < wanted) {
        pool_thread *thread = &pool->threads[pool->thread_count];
        thread->pool = pool;
        thread->worker = pool->thread_count + 1;
        if (!nlds_os_start_thread(&thread->handle, &attributes, serve, thread)) {
            break;
        }
        pool->thread_count++;
    }
    pthread_attr_destroy(&attributes);
}

nlds_status nlds_pool_create(size_t thread_count, nlds_pool **out)
{
    nlds_pool *pool = nlds_allocate(1, sizeof *pool + thread_count * sizeof *pool->threads);
    NLDS_TRY(NLDS_ALLOCATED(pool));
    *pool = (nlds_pool){
        .process = nlds_os_process_id(),
        .mutex = PTHREAD_MUTEX_INITIALIZER,
        .offered = PTHREAD_COND_INITIALIZER,
        .idle = PTHREAD_COND_INITIALIZER,
    };
    start_threads(pool, thread_count);
    *out = pool;
    return NLDS_OK;
}

bool nlds_pool_is_orphaned(const nlds_pool *pool)
{
    return pool->process != nlds_os_process_id();
}

void nlds_pool_destroy(nlds_pool *pool)
{
    /* An orphan's locks may be held by threads that are gone, so they are left untouched. */
    if (pool != NULL && !nlds_pool_is_orphaned(pool)) {
        pthread_mutex_lock(&pool->mutex);
        pool->stopping = true;
        pthread_cond_broadcast(&pool->offered);
        pthread_mutex_unlock(&pool->mutex);
        for (size_t i = 0; i < pool->thread_count; i++) {
            pthread_join(pool->threads[i].handle, NULL);
        }
        pthread_cond_destroy(&pool->idle);
        pthread_cond_destroy(&pool->offered);
        pthread_mutex_destroy(&pool->mutex);
    }
    nlds_free(pool);
}

void nlds_pool_begin(nlds_pool *pool, nlds_pool_work *work, void *argument)
{
    pthread_mutex_lock(&pool->mutex);
    pool->work = work;
    pool->argument = argument;
    pool->offer_number++;
    pthread_mutex_unlock(&pool->mutex);
    pthread_cond_broadcast(&pool->offered);
}

void nlds_pool_end(nlds_pool *pool)
{
    pthread_mutex_lock(&pool->mutex);
    pool->work = NULL;
    while (pool->working > 0) {
        pthread_cond_wait(&pool->idle, &pool->mutex);
    }
    pthread_mutex_unlock(&pool->mutex);
}
