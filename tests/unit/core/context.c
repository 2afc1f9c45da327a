#include "core/error.h"
#include "core/parallel.h"
#include "support/suite.h"

#include <pthread.h>
#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

#ifndef _WIN32
#include <sys/wait.h>
#endif

enum {
    TASKS = 500
};

typedef struct tally {
    nlds_context *context;
    atomic_int runs[TASKS];
    atomic_int stray_workers;
} tally;

static nlds_status count_run(void *argument, size_t index, size_t worker)
{
    tally *counts = argument;
    counts->runs[index]++;
    counts->stray_workers += worker >= nlds_parallel_workers(counts->context, TASKS);
    return NLDS_OK;
}

static int runs_each_task_once(nlds_context *context)
{
    tally counts = {.context = context};
    int right = nlds_parallel_for(context, "counting", TASKS, count_run, &counts) == NLDS_OK;
    for (size_t i = 0; i < TASKS; i++) {
        right &= counts.runs[i] == 1;
    }
    return right && counts.stray_workers == 0;
}

START_TEST(every_task_runs_once)
{
    nlds_context *context = _i > 0 ? make_context((size_t)_i, NLDS_SIMD_AVX512) : NULL;
    for (int round = 0; round < 20; round++) {
        assert_true(runs_each_task_once(context));
    }
    nlds_context_destroy(context);
}
END_TEST

static nlds_status fail_from_task_seven(void *argument, size_t index, size_t worker)
{
    (void)argument;
    (void)worker;
    if (index == 7) {
        usleep(2000);
    }
    return index < 7 ? NLDS_OK : NLDS_FAIL(NLDS_ERROR_DATA, "task %zu failed", index);
}

START_TEST(the_lowest_failing_task_gives_the_sentence)
{
    nlds_context *context = make_context(4, NLDS_SIMD_AVX512);
    assert_fails(nlds_parallel_for(context, "failing", TASKS, fail_from_task_seven, NULL),
                 NLDS_ERROR_DATA, "task 7 failed");
    assert_true(runs_each_task_once(context));
    nlds_context_destroy(context);
}
END_TEST

typedef struct listener {
    pthread_t caller;
    size_t last_done;
    size_t cancel_at;
    int faults;
} listener;

static int listen_to_progress(void *user_data, const char *stage, size_t done, size_t total)
{
    listener *self = user_data;
    self->faults += !pthread_equal(self->caller, pthread_self()) || done < self->last_done ||
                    total != TASKS || strcmp(stage, "nesting") != 0;
    self->last_done = done;
    return done >= self->cancel_at;
}

static nlds_status do_nothing(void *argument, size_t index, size_t worker)
{
    (void)argument;
    (void)index;
    (void)worker;
    return NLDS_OK;
}

static nlds_status run_inner_job(void *context, size_t index, size_t worker)
{
    (void)index;
    (void)worker;
    NLDS_TRY(nlds_parallel_report(context, "inner", 0, 3));
    return nlds_parallel_for(context, "inner", 3, do_nothing, NULL);
}

START_TEST(progress_tells_of_the_outer_job_on_the_calling_thread)
{
    nlds_context *context = make_context((size_t)_i, NLDS_SIMD_AVX512);
    listener heard = {pthread_self(), 0, TASKS + 1, 0};
    assert_ok(nlds_context_set_progress(context, listen_to_progress, &heard));
    assert_ok(nlds_parallel_for(context, "nesting", TASKS, run_inner_job, context));
    assert_true(heard.faults == 0 && heard.last_done == TASKS);

    for (size_t cancel_at = 0; cancel_at <= TASKS; cancel_at += TASKS / 2) {
        heard = (listener){pthread_self(), 0, cancel_at, 0};
        assert_fails(nlds_parallel_for(context, "nesting", TASKS, run_inner_job, context),
                     NLDS_ERROR_CANCELLED, "cancelled");
    }
    assert_fails(nlds_context_report_progress(context, "nesting", TASKS, TASKS),
                 NLDS_ERROR_CANCELLED, "nesting");
    assert_fails(nlds_context_report_progress(context, NULL, 0, 0), NLDS_ERROR_ARGUMENT, "stage");
    assert_ok(nlds_context_report_progress(NULL, "nesting", 0, 0));
    assert_ok(nlds_context_set_progress(context, NULL, NULL));
    assert_true(runs_each_task_once(context));
    nlds_context_destroy(context);
}
END_TEST

static void *share_context(void *context)
{
    for (int round = 0; round < 20; round++) {
        if (!runs_each_task_once(context)) {
            return NULL;
        }
    }
    return context;
}

START_TEST(threads_share_a_context)
{
    nlds_context *context = make_context(3, NLDS_SIMD_AVX512);
    pthread_t threads[6];
    for (size_t i = 0; i < COUNT_OF(threads); i++) {
        assert_true(pthread_create(&threads[i], NULL, share_context, context) == 0);
    }
    for (size_t i = 0; i < COUNT_OF(threads); i++) {
        void *result = NULL;
        assert_true(pthread_join(threads[i], &result) == 0 && result == context);
    }
    nlds_context_destroy(context);
}
END_TEST

#ifndef _WIN32
START_TEST(a_context_works_on_both_sides_of_a_fork)
{
    nlds_context *context = make_context(3, NLDS_SIMD_AVX512);
    assert_true(runs_each_task_once(context));
    const pid_t child = fork();
    const int right = runs_each_task_once(context);
    nlds_context_destroy(context);
    if (child == 0) {
        _exit(!right);
    }
    int child_status = -1;
    assert_true(right && waitpid(child, &child_status, 0) == child && child_status == 0);
}
END_TEST
#endif

START_TEST(the_best_level_is_the_one_that_the_compiler_finds)
{
    nlds_simd best = NLDS_SIMD_PORTABLE;
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
        const int has_avx512 =
            __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
            __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl");
        best = has_avx512 ? NLDS_SIMD_AVX512 : NLDS_SIMD_AVX2;
    }
#endif
    ck_assert_int_eq(nlds_context_get_simd(NULL), best);
}
END_TEST

START_TEST(settings_are_checked)
{
    nlds_context *context = make_context(3, NLDS_SIMD_SCALAR);
    assert_fails(nlds_context_create(NULL), NLDS_ERROR_ARGUMENT, "out is NULL");
    assert_fails(nlds_context_set_threads(context, NLDS_MAX_THREADS + 1), NLDS_ERROR_LIMIT, "1025");
    assert_fails(nlds_context_set_simd(context, (nlds_simd)9), NLDS_ERROR_ARGUMENT, "cap is 9");
    assert_true(nlds_context_get_threads(context) == 3 && nlds_context_get_threads(NULL) == 1);
    assert_true(nlds_context_get_simd(context) == NLDS_SIMD_SCALAR);
    assert_ok(nlds_context_set_threads(context, 0));
    assert_true(nlds_context_get_threads(context) >= 1);
    nlds_context_destroy(context);
    nlds_context_destroy(NULL);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, every_task_runs_once, 0, 5);
    tcase_add_test(tests, the_lowest_failing_task_gives_the_sentence);
    tcase_add_loop_test(tests, progress_tells_of_the_outer_job_on_the_calling_thread, 1, 4);
    tcase_add_test(tests, threads_share_a_context);
#ifndef _WIN32
    add_fork_test(tests, a_context_works_on_both_sides_of_a_fork);
#endif
    tcase_add_test(tests, the_best_level_is_the_one_that_the_compiler_finds);
    tcase_add_test(tests, settings_are_checked);
}
