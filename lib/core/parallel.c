#include "core/parallel.h"

#include "core/context.h"
#include "core/error.h"
#include "core/size.h"
#include "core/validate.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>

typedef struct job {
    nlds_context *context;
    const char *stage;
    nlds_task *task;
    void *argument;
    size_t task_count;
    size_t workers;
    struct job *outer; /* the job whose task started this one */
    pthread_t caller;
    atomic_size_t next;
    atomic_size_t done;
    atomic_bool failed;
    atomic_bool cancelled;
    pthread_mutex_t failure_mutex;
    size_t failed_index;
    nlds_status status;
    char sentence[NLDS_ERROR_TEXT_SIZE];
} job;

/* The job whose task this thread is inside, if any. */
static _Thread_local job *running;

static nlds_status fail_cancelled(const char *stage)
{
    return NLDS_FAIL(NLDS_ERROR_CANCELLED, "the progress callback cancelled the call while %s",
                     stage);
}

static bool callback_cancels(const nlds_context *context, const char *stage, size_t done,
                             size_t total)
{
    if (context == NULL || context->progress == NULL || stage == NULL) {
        return false;
    }
    /* The callback is the caller's code, and its own calls are no part of this job. */
    job *interrupted = running;
    running = NULL;
    const bool cancels = context->progress(context->progress_data, stage, done, total) != 0;
    running = interrupted;
    return cancels;
}

/* Speaks for the outermost job. Only its caller's thread may run the callback. */
static nlds_status poll_job(job *self)
{
    while (self->outer != NULL) {
        self = self->outer;
    }
    if (!atomic_load(&self->cancelled) && pthread_equal(self->caller, pthread_self()) &&
        callback_cancels(self->context, self->stage, atomic_load(&self->done), self->task_count)) {
        atomic_store(&self->cancelled, true);
    }
    return atomic_load(&self->cancelled) ? fail_cancelled(self->stage) : NLDS_OK;
}

static void record_failure(job *self, size_t index, nlds_status status)
{
    pthread_mutex_lock(&self->failure_mutex);
    if (self->status == NLDS_OK || index < self->failed_index) {
        self->status = status;
        self->failed_index = index;
        snprintf(self->sentence, sizeof self->sentence, "%s", nlds_last_error());
    }
    pthread_mutex_unlock(&self->failure_mutex);
    atomic_store(&self->failed, true);
}

static void run_tasks(void *argument, size_t worker)
{
    job *self = argument;
    job *interrupted = running;
    running = self;
    while (worker < self->workers && !atomic_load(&self->failed)) {
        const size_t index = atomic_fetch_add(&self->next, 1);
        if (index >= self->task_count) {
            break;
        }
        nlds_status status = poll_job(self);
        if (status == NLDS_OK) {
            status = self->task(self->argument, index, worker);
        }
        if (status == NLDS_OK) {
            atomic_fetch_add(&self->done, 1);
        } else {
            record_failure(self, index, status);
        }
    }
    running = interrupted;
}

size_t nlds_parallel_workers(const nlds_context *context, size_t task_count)
{
    return nlds_max(1, nlds_min(nlds_context_get_threads(context), task_count));
}

nlds_status nlds_parallel_for(nlds_context *context, const char *stage, size_t task_count,
                              nlds_task *task, void *argument)
{
    if (task_count == 0) {
        return NLDS_OK;
    }
    job self = {
        .context = context,
        .stage = stage,
        .task = task,
        .argument = argument,
        .task_count = task_count,
        .workers = nlds_parallel_workers(context, task_count),
        .outer = running,
        .caller = pthread_self(),
        .failure_mutex = PTHREAD_MUTEX_INITIALIZER,
    };
    nlds_pool *pool = NULL;
    if (self.workers > 1) {
        NLDS_TRY(nlds_context_claim_pool(context, &pool));
    }
    /* Asked before any thread starts, the callback can cancel even if they take every task. */
    if (pool != NULL) {
        self.status = poll_job(&self);
        if (self.status != NLDS_OK) {
            nlds_context_release_pool(context);
            return self.status;
        }
        nlds_pool_begin(pool, run_tasks, &self);
    }
    run_tasks(&self, 0);
    if (pool != NULL) {
        nlds_pool_end(pool);
        nlds_context_release_pool(context);
    }
    pthread_mutex_destroy(&self.failure_mutex);
    if (self.status != NLDS_OK) {
        return NLDS_FAIL(self.status, "%s", self.sentence);
    }
    return poll_job(&self);
}

nlds_status nlds_parallel_report(nlds_context *context, const char *stage, size_t done,
                                 size_t total)
{
    if (running != NULL) {
        return poll_job(running);
    }
    return callback_cancels(context, stage, done, total) ? fail_cancelled(stage) : NLDS_OK;
}

nlds_status nlds_context_report_progress(nlds_context *context, const char *stage, size_t done,
                                         size_t total)
{
    NLDS_TRY(NLDS_NOT_NULL(stage));
    return nlds_parallel_report(context, stage, done, total);
}
