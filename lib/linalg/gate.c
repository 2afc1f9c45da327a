#include "linalg/gate.h"

#include <pthread.h>

/* The smallest table that OpenBLAS is built with has 50 buffers, and its own threads take some. */
enum {
    MOST_INSIDE = 16
};

static pthread_once_t fork_handler_once = PTHREAD_ONCE_INIT;
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t vacancy = PTHREAD_COND_INITIALIZER;
static int inside;

/* The threads that were inside, or held the mutex, do not exist in a child. */
static void reset_after_fork(void)
{
    pthread_mutex_init(&mutex, NULL);
    pthread_cond_init(&vacancy, NULL);
    inside = 0;
}

static void register_fork_handler(void)
{
    pthread_atfork(NULL, NULL, reset_after_fork);
}

void nlds_blas_enter(void)
{
    pthread_once(&fork_handler_once, register_fork_handler);
    pthread_mutex_lock(&mutex);
    while (inside == MOST_INSIDE) {
        pthread_cond_wait(&vacancy, &mutex);
    }
    inside++;
    pthread_mutex_unlock(&mutex);
}

void nlds_blas_leave(void)
{
    pthread_mutex_lock(&mutex);
    inside--;
    pthread_cond_signal(&vacancy);
    pthread_mutex_unlock(&mutex);
}
