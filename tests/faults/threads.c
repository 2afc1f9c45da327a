/* Threads that cannot start, shared handles and contexts, and forks. The linker sends
 * pthread_create() here. */
#include "faults/journeys.h"
#include "support/filming.h"
#include "support/generate.h"
#include "support/suite.h"

#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

typedef int thread_starter(pthread_t *thread, const pthread_attr_t *attributes,
                           void *(*run)(void *), void *argument);
thread_starter real_pthread_create __asm__("__real_pthread_create");
thread_starter rationed_pthread_create __asm__("__wrap_pthread_create");

static atomic_int threads_left = 1000;

int rationed_pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
                            void *(*run)(void *), void *argument)
{
    return threads_left-- > 0 ? real_pthread_create(thread, attributes, run, argument) : EAGAIN;
}

START_TEST(results_do_not_depend_on_the_threads_asked_for_or_got)
{
    const uint64_t alone = run_journey(_i, NULL);
    ck_assert_uint_eq(run_journey_on_threads(_i, 2), alone);
    ck_assert_uint_eq(run_journey_on_threads(_i, 7), alone);
    const bool uses_threads = threads_left < 1000;
    for (int allowed = 0; allowed < 2; allowed++) {
        threads_left = allowed;
        ck_assert_uint_eq(run_journey_on_threads(_i, 4), alone);
        ck_assert_int_eq(threads_left < 0, uses_threads);
    }
}
END_TEST

START_TEST(parent_and_child_go_on_after_a_fork)
{
    uint64_t digests[JOURNEY_COUNT];
    nlds_context *context = make_context(3, NLDS_SIMD_AVX512);
    for (int journey = 0; journey < JOURNEY_COUNT; journey++) {
        digests[journey] = run_journey(journey, context);
    }
    const pid_t child = fork();
    bool is_same = true;
    for (int journey = 0; journey < JOURNEY_COUNT; journey++) {
        is_same &= run_journey(journey, context) == digests[journey];
    }
    nlds_context_destroy(context);
    if (child == 0) {
        _exit(is_same ? 0 : 1);
    }
    int outcome = -1;
    assert_true(is_same && waitpid(child, &outcome, 0) == child && outcome == 0);
}
END_TEST

enum {
    CALLERS = 4,
    COUNT = 24,
    BINS = 8,
    PAIRS = COUNT * COUNT
};

typedef struct shared_handles {
    nlds_context *context;
    nlds_recognizer *recognizer;
    nlds_clip *clip;
    nlds_identifier *identifier;
    nlds_system *systems[COUNT];
    nlds_collection *collection;
    nlds_emd *emd;
    nlds_codebook *codebook;
    nlds_logcov *logcov;
    double histograms[2 * COUNT * BINS];
} shared_handles;

typedef struct caller {
    shared_handles *shared;
    double results[5][PAIRS];
} caller;

static void *use_shared_handles(void *argument)
{
    caller *self = argument;
    shared_handles *shared = self->shared;
    nlds_context *context = shared->context;
    const double *rows = shared->histograms;
    nlds_prediction *prediction = NULL;
    nlds_system *system = NULL;
    assert_ok(nlds_recognizer_predict(shared->recognizer, context, shared->clip, &prediction));
    assert_ok(nlds_prediction_get_scores(prediction, self->results[0], PAIRS));
    assert_ok(nlds_identifier_fit(shared->identifier, context, BINS, rows, COUNT, &system));
    assert_ok(nlds_collection_distances(shared->collection, context, shared->systems, COUNT,
                                        self->results[1], PAIRS));
    assert_ok(nlds_emd_distances(shared->emd, context, rows, COUNT, rows, COUNT, self->results[2],
                                 PAIRS));
    assert_ok(
        nlds_codebook_signature(shared->codebook, context, rows, COUNT, self->results[3], PAIRS));
    assert_ok(
        nlds_logcov_from_samples(shared->logcov, context, rows, COUNT, self->results[4], PAIRS));
    nlds_prediction_destroy(prediction);
    nlds_system_destroy(system);
    return NULL;
}

static void make_shared_handles(shared_handles *shared)
{
    nlds_random random = {3};
    nlds_kernel *kernel = NULL;
    const double *rows = shared->histograms;
    fill_histogram_series(&random, shared->histograms, (size_t)2 * COUNT, BINS);
    shared->context = make_context(3, NLDS_SIMD_AVX512);
    shared->recognizer = small_recognizer();
    add_figures(shared->recognizer, 2, 2);
    assert_ok(nlds_recognizer_train(shared->recognizer, shared->context));
    shared->clip = film_clip(shared->recognizer, NULL, (take){.seed = 30, .frames = 20});
    assert_ok(nlds_kernel_create(NLDS_KERNEL_CHI2, &kernel));
    assert_ok(nlds_identifier_create(kernel, 3, &shared->identifier));
    for (size_t i = 0; i < COUNT; i++) {
        assert_ok(nlds_identifier_fit(shared->identifier, NULL, BINS, rows + i * BINS, COUNT,
                                      &shared->systems[i]));
    }
    assert_ok(nlds_collection_create_martin(NULL, shared->systems, COUNT, &shared->collection));
    assert_ok(nlds_emd_create_from_points(BINS, rows, BINS, rows, BINS, &shared->emd));
    assert_ok(nlds_codebook_create(BINS, rows, BINS, &shared->codebook));
    assert_ok(nlds_logcov_create(BINS, &shared->logcov));
    nlds_kernel_destroy(kernel);
}

static void destroy_shared_handles(shared_handles *shared)
{
    for (size_t i = 0; i < COUNT; i++) {
        nlds_system_destroy(shared->systems[i]);
    }
    nlds_context_destroy(shared->context);
    nlds_recognizer_destroy(shared->recognizer);
    nlds_clip_destroy(shared->clip);
    nlds_identifier_destroy(shared->identifier);
    nlds_collection_destroy(shared->collection);
    nlds_emd_destroy(shared->emd);
    nlds_codebook_destroy(shared->codebook);
    nlds_logcov_destroy(shared->logcov);
}

START_TEST(callers_share_handles_and_a_context)
{
    shared_handles *shared = scratch(1, sizeof *shared);
    caller *callers = scratch(CALLERS + 1, sizeof *callers);
    pthread_t threads[CALLERS];
    make_shared_handles(shared);
    for (size_t i = 0; i <= CALLERS; i++) {
        callers[i].shared = shared;
    }
    for (size_t i = 0; i < CALLERS; i++) {
        assert_true(pthread_create(&threads[i], NULL, use_shared_handles, &callers[i]) == 0);
    }
    for (size_t i = 0; i < CALLERS; i++) {
        pthread_join(threads[i], NULL);
    }
    use_shared_handles(&callers[CALLERS]);
    for (size_t i = 0; i < CALLERS; i++) {
        assert_true(memcmp(&callers[i], &callers[CALLERS], sizeof *callers) == 0);
    }
    destroy_shared_handles(shared);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, results_do_not_depend_on_the_threads_asked_for_or_got, 0,
                        JOURNEY_COUNT);
    add_fork_test(tests, parent_and_child_go_on_after_a_fork);
    tcase_add_test(tests, callers_share_handles_and_a_context);
}
