/* Sleeping threads that one caller at a time can set to work. */
#ifndef NLDS_CORE_POOL_H
#define NLDS_CORE_POOL_H

#include <nlds/status.h>

#include <stdbool.h>
#include <stddef.h>

typedef struct nlds_pool nlds_pool;

/* `worker` counts from 1; 0 stands for the caller. */
typedef void nlds_pool_work(void *argument, size_t worker);

/* Starts as many of `thread_count` threads as the system allows. */
nlds_status nlds_pool_create(size_t thread_count, nlds_pool **out);
void nlds_pool_destroy(nlds_pool *pool);

/* True in the child of a fork, where the pool's threads do not exist. */
bool nlds_pool_is_orphaned(const nlds_pool *pool);

/* Offers the work to every thread, once each, and returns at once. */
void nlds_pool_begin(nlds_pool *pool, nlds_pool_work *work, void *argument);

/* Withdraws the offer and waits for the threads that took it. */
void nlds_pool_end(nlds_pool *pool);

#endif
