#include "linalg/gate.h"

#include "core/memory.h"
#include "core/os.h"

#include <cblas.h>
#include <pthread.h>
#include <stdatomic.h>

enum {
    /* The smallest table that OpenBLAS is built with has 50 buffers, and its own threads take some.
     */
    MOST_INSIDE = 16,
    /* A buffer is 128 MiB on x86-64 and less elsewhere. The rest covers its alignment. */
    BUFFER_MIB = 129,
    /* A product of this side is past OpenBLAS's path for small matrices, and starts its threads. */
    FIRST_PRODUCT_SIDE = 128
};

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static size_t inside;
static size_t forks_waiting;
static atomic_bool is_reserved;
static bool is_child;
static _Thread_local int openmp_threads_outside;

static void close_for_fork(void)
{
    pthread_mutex_lock(&mutex);
    forks_waiting++;
    while (inside > 0) {
        pthread_cond_wait(&changed, &mutex);
    }
}

static void open_in_parent(void)
{
    forks_waiting--;
    pthread_cond_broadcast(&changed);
    pthread_mutex_unlock(&mutex);
}

/* The threads that were waiting do not exist in a child. */
static void open_in_child(void)
{
    is_child = true;
    forks_waiting = 0;
    pthread_cond_init(&changed, NULL);
    pthread_mutex_unlock(&mutex);
}

/* Handlers run in the reverse of this order before a fork, and OpenBLAS was loaded first. */
__attribute__((constructor)) static void register_fork_handlers(void)
{
    nlds_os_on_fork(close_for_fork, open_in_parent, open_in_child);
}

static bool has_room_for_buffers(size_t count)
{
    return nlds_os_can_map(count * BUFFER_MIB << 20);
}

/* Only the first caller is known to have a buffer. Any other inside may be about to map one. */
static bool has_vacancy(void)
{
    return forks_waiting == 0 &&
           (inside == 0 || (is_reserved && inside < MOST_INSIDE && has_room_for_buffers(inside)));
}

void nlds_blas_enter(void)
{
    pthread_mutex_lock(&mutex);
    while (!has_vacancy()) {
        pthread_cond_wait(&changed, &mutex);
    }
    inside++;
    pthread_mutex_unlock(&mutex);
    if (is_child) {
        openmp_threads_outside = nlds_os_swap_openmp_threads(1);
    }
}

void nlds_blas_leave(void)
{
    if (is_child) {
        nlds_os_swap_openmp_threads(openmp_threads_outside);
    }
    pthread_mutex_lock(&mutex);
    inside--;
    pthread_cond_broadcast(&changed);
    pthread_mutex_unlock(&mutex);
}

static nlds_status run_first_product(void)
{
    const int side = FIRST_PRODUCT_SIDE;
    const size_t size = (size_t)side * FIRST_PRODUCT_SIDE;
    double *zeros = NULL;
    NLDS_TRY(NLDS_NEW_ZEROED(zeros, 2 * size));
    if (has_room_for_buffers(1)) {
        cblas_dgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, side, side, side, 1, zeros, side,
                    zeros, side, 0, zeros + size, side);
        is_reserved = true;
    }
    nlds_free(zeros);
    return is_reserved ? NLDS_OK
                       : NLDS_FAIL(NLDS_ERROR_MEMORY,
                                   "there is no memory for the BLAS's work buffer, which needs %d "
                                   "MiB of address space (see ulimit -v)",
                                   BUFFER_MIB);
}

nlds_status nlds_blas_reserve(void)
{
    if (is_reserved) {
        return NLDS_OK;
    }
    nlds_blas_enter();
    const nlds_status status = is_reserved ? NLDS_OK : run_first_product();
    nlds_blas_leave();
    return status;
}
