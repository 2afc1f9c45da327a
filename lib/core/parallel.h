/* Running numbered tasks on a context, with progress and cancelling.
 *
 * Cut work by the problem's size, never by the thread count, and combine results in task order:
 * then no result depends on the threads. A task should take from some 50 us to some 50 ms. */
#ifndef NLDS_CORE_PARALLEL_H
#define NLDS_CORE_PARALLEL_H

#include <nlds/context.h>

/* `worker` is below nlds_parallel_workers(), and no two running tasks share one. */
typedef nlds_status nlds_task(void *argument, size_t index, size_t worker);

/* How many sets of scratch memory nlds_parallel_for() can use at once; at least 1. */
size_t nlds_parallel_workers(const nlds_context *context, size_t task_count);

/* Runs tasks 0 to task_count - 1. Of failing tasks, the lowest gives the status and sentence.
 * A task may make calls with the same context: they report no progress, heed the outer call's
 * cancelling, and run on the task's thread unless the pool is free. Work that is too short to
 * report has no `stage`. */
nlds_status nlds_parallel_for(nlds_context *context, const char *stage, size_t task_count,
                              nlds_task *task, void *argument);

/* For a long serial loop: reports progress, and fails if the call is cancelled. */
nlds_status nlds_parallel_report(nlds_context *context, const char *stage, size_t done,
                                 size_t total);

#endif
