/* What a host program or its container does around the library: floating-point modes, signal
 * handlers, forks, and limits on memory and processor time. The linker sends fopen() and
 * sched_getaffinity() here. */
#include "faults/journeys.h"
#include "support/filming.h"
#include "support/suite.h"

#include <cblas.h>
#include <fenv.h>
#include <math.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    SECONDS_TO_A_HANG = 100,
    MIB = 1 << 20
};

/* musl cannot turn traps on. */
#ifdef __GLIBC__
START_TEST(floating_point_modes_change_no_result_and_are_kept)
{
    const int traps = FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW;
    const uint64_t plain = run_journey(_i, NULL);
    /* Most Arm processors cannot trap. */
    const int enabled = feenableexcept(traps) == -1 ? 0 : traps;
    ck_assert_uint_eq(run_journey(_i, NULL), plain);
    ck_assert_uint_eq(run_journey_on_threads(_i, 3), plain);
    ck_assert_int_eq(fegetexcept(), enabled);
}
END_TEST

START_TEST(with_traps_on_bad_numbers_still_get_a_status)
{
    nlds_kernel *kernel = NULL;
    double out = 0;
    assert_ok(nlds_kernel_create(NLDS_KERNEL_LINEAR, &kernel));
    feenableexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW);
    assert_fails(nlds_kernel_set_gamma(kernel, NAN), NLDS_ERROR_ARGUMENT, "gamma is nan");
    assert_fails(
        nlds_kernel_values(kernel, NULL, 1, &(double){1e200}, 1, &(double){1e200}, 1, &out, 1),
        NLDS_ERROR_NUMERIC, "overflows");
    nlds_kernel_destroy(kernel);
}
END_TEST
#endif

static pthread_t main_thread;

static void exit_as_handled(int number)
{
    (void)number;
    _exit(42);
}

static double fault_off_the_main_thread(void *page, size_t dimension, const double *a,
                                        const double *b)
{
    (void)dimension;
    if (pthread_equal(pthread_self(), main_thread)) {
        sleep(SECONDS_TO_A_HANG);
    }
    return *a + *b + *(volatile double *)page;
}

START_TEST(a_fault_in_a_callback_reaches_the_programs_handler)
{
    enum {
        COUNT = 64,
        PAIRS = COUNT * COUNT
    };
    const pid_t child = fork();
    if (child == 0) {
        nlds_kernel *kernel = NULL;
        const double *rows = scratch(COUNT, sizeof *rows);
        void *page = mmap(NULL, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        main_thread = pthread_self();
        signal(SIGSEGV, exit_as_handled);
        nlds_kernel_create_custom(fault_off_the_main_thread, page, &kernel);
        nlds_kernel_values(kernel, make_context(2, NLDS_SIMD_SCALAR), 1, rows, COUNT, rows, COUNT,
                           scratch(PAIRS, sizeof *rows), PAIRS);
        _exit(1);
    }
    int outcome = 0;
    assert_true(waitpid(child, &outcome, 0) == child);
    assert_true(WIFEXITED(outcome) && WEXITSTATUS(outcome) == 42);
}
END_TEST

/* Large enough for OpenBLAS to use its threads. */
enum {
    ITEMS = 300
};

static double identity[ITEMS * ITEMS];

static nlds_status fit_ridge(void)
{
    static const size_t labels[ITEMS] = {1};
    nlds_ridge *ridge = NULL;
    const nlds_status status = nlds_ridge_fit(NULL, identity, ITEMS, labels, 2, 0.1, &ridge);
    nlds_ridge_destroy(ridge);
    return status;
}

static void prepare_fits(void)
{
    for (size_t i = 0; i < ITEMS; i++) {
        identity[i * ITEMS + i] = 1;
    }
    alarm(SECONDS_TO_A_HANG);
}

static void *fit_five_times(void *finished)
{
    for (int round = 0; round < 5; round++) {
        assert_ok(fit_ridge());
    }
    ++*(atomic_int *)finished;
    return NULL;
}

START_TEST(a_fit_outlives_forks_by_another_thread)
{
    atomic_int finished = 0;
    pthread_t thread;
    prepare_fits();
    assert_true(pthread_create(&thread, NULL, fit_five_times, &finished) == 0);
    for (int forks = 0; atomic_load(&finished) == 0; forks++) {
        usleep(500);
        const pid_t child = fork();
        if (child == 0) {
            _exit(forks == 1 && fit_ridge() != NLDS_OK);
        }
        int outcome = -1;
        assert_true(waitpid(child, &outcome, 0) == child && outcome == 0);
    }
    pthread_join(thread, NULL);
}
END_TEST

START_TEST(a_child_fits_after_its_parent_has)
{
    prepare_fits();
    assert_ok(fit_ridge());
    /* Check has forked already. This starts the BLAS's threads, as a fit does in a first process.
     */
    cblas_dgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, ITEMS, ITEMS, ITEMS, 1, identity, ITEMS,
                identity, ITEMS, 0, scratch(COUNT_OF(identity), sizeof *identity), ITEMS);
    const pid_t child = fork();
    if (child == 0) {
        prepare_fits();
        _exit(fit_ridge() != NLDS_OK);
    }
    int outcome = -1;
    assert_true(waitpid(child, &outcome, 0) == child && outcome == 0);
    assert_ok(fit_ridge());
}
END_TEST

static void leave_address_space(size_t bytes)
{
    char pages[64] = "";
    FILE *sizes = fopen("/proc/self/statm", "r");
    assert_true(sizes != NULL && fgets(pages, sizeof pages, sizes) != NULL && fclose(sizes) == 0);
    const struct rlimit limit = {strtoul(pages, NULL, 10) * (size_t)getpagesize() + bytes,
                                 RLIM_INFINITY};
    assert_true(setrlimit(RLIMIT_AS, &limit) == 0);
}

static int count_reports(void *count, const char *stage, size_t done, size_t total)
{
    (void)stage;
    (void)done;
    (void)total;
    ++*(size_t *)count;
    return 0;
}

START_TEST(without_room_for_the_blas_work_is_refused_before_it_starts)
{
    enum {
        SIDE = 40,
        SIZE = SIDE * SIDE
    };
    nlds_recognizer *recognizer = small_recognizer();
    nlds_context *context = make_context(1, NLDS_SIMD_AVX512);
    nlds_logcov *logcov = NULL;
    size_t reports = 0;
    add_figures(recognizer, 2, 2);
    assert_ok(nlds_context_set_progress(context, count_reports, &reports));
    assert_ok(nlds_logcov_create(SIDE, &logcov));
    prepare_fits();
    leave_address_space((size_t)64 * MIB);
    assert_fails(nlds_recognizer_train(recognizer, context), NLDS_ERROR_MEMORY, "BLAS");
    ck_assert_uint_eq(reports, 0);
    assert_fails(fit_ridge(), NLDS_ERROR_MEMORY, "BLAS");
    assert_fails(
        nlds_logcov_from_samples(logcov, NULL, identity, 100, scratch(SIZE, sizeof(double)), SIZE),
        NLDS_ERROR_MEMORY, "BLAS");
    leave_address_space((size_t)16384 * MIB);
    assert_ok(nlds_recognizer_train(recognizer, context));
    nlds_logcov_destroy(logcov);
    nlds_context_destroy(context);
    nlds_recognizer_destroy(recognizer);
}
END_TEST

START_TEST(with_room_for_one_caller_of_the_blas_several_take_turns)
{
    atomic_int finished = 0;
    pthread_t threads[3];
    prepare_fits();
    assert_ok(fit_ridge());
    leave_address_space((size_t)60 * MIB);
    for (size_t i = 0; i < COUNT_OF(threads); i++) {
        assert_true(pthread_create(&threads[i], NULL, fit_five_times, &finished) == 0);
    }
    for (size_t i = 0; i < COUNT_OF(threads); i++) {
        pthread_join(threads[i], NULL);
    }
    assert_true(finished == COUNT_OF(threads));
}
END_TEST

/* A machine of 16 cores, with these files under /proc and /sys and no others. */
typedef struct container {
    size_t threads;
    const char *files[4][2];
} container;

#define GROUPS "/proc/self/cgroup"
static const container CONTAINERS[] = {
    {16, {{0}}},
    {16, {{GROUPS, "0::/\n"}, {"/sys/fs/cgroup/cpu.max", "max 100000\n"}}},
    {16, {{GROUPS, "0::/\n"}, {"/sys/fs/cgroup/cpu.max", "3200000 100000\n"}}},
    {16, {{GROUPS, "0::/\n"}, {"/sys/fs/cgroup/cpu.max", "100 0\n"}}},
    {1, {{GROUPS, "0::/\n"}, {"/sys/fs/cgroup/cpu.max", "10000 100000\n"}}},
    {3, {{GROUPS, "0::/\n"}, {"/sys/fs/cgroup/cpu.max", "250000 100000\n"}}},
    {2,
     {{GROUPS, "0::/pod/a: b\n"},
      {"/sys/fs/cgroup/pod/a: b/cpu.max", "400000 100000\n"},
      {"/sys/fs/cgroup/pod/cpu.max", "100000 50000\n"}}},
    /* Version 1, where the container's own group is mounted as the root. */
    {4,
     {{GROUPS, "5:cpuset:/other\n4:cpuacct,cpu:/docker/1f\n0::/\n"},
      {"/sys/fs/cgroup/cpu/cpu.cfs_quota_us", "400000\n"},
      {"/sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n"}}},
    {16,
     {{GROUPS, "4:cpu:/\n"},
      {"/sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n"},
      {"/sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n"}}},
};

static const container *mocked;

#ifdef __GLIBC__
#define FOPEN "fopen64"
#else
#define FOPEN "fopen"
#endif

FILE *real_fopen(const char *path, const char *mode) __asm__("__real_" FOPEN);
FILE *mock_fopen(const char *path, const char *mode) __asm__("__wrap_" FOPEN);
int mock_affinity(pid_t process, size_t size, cpu_set_t *cores) __asm__("__wrap_sched_getaffinity");

FILE *mock_fopen(const char *path, const char *mode)
{
    if (mocked == NULL) {
        return real_fopen(path, mode);
    }
    for (size_t i = 0; mocked->files[i][0] != NULL; i++) {
        if (strcmp(path, mocked->files[i][0]) == 0) {
            const size_t length = strlen(mocked->files[i][1]);
            return fmemopen(memcpy(scratch(length, 1), mocked->files[i][1], length), length, "r");
        }
    }
    return NULL;
}

int mock_affinity(pid_t process, size_t size, cpu_set_t *cores)
{
    (void)process;
    CPU_ZERO_S(size, cores);
    for (size_t core = 0; core < 16; core++) {
        CPU_SET_S(core, size, cores);
    }
    return 0;
}

START_TEST(a_context_has_threads_for_the_containers_quota)
{
    nlds_context *context = NULL;
    mocked = &CONTAINERS[_i];
    assert_ok(nlds_context_create(&context));
    mocked = NULL;
    ck_assert_uint_eq(nlds_context_get_threads(context), CONTAINERS[_i].threads);
    nlds_context_destroy(context);
}
END_TEST

void add_tests(TCase *tests)
{
#ifdef __GLIBC__
    tcase_add_loop_test(tests, floating_point_modes_change_no_result_and_are_kept, 0,
                        JOURNEY_COUNT);
    tcase_add_test(tests, with_traps_on_bad_numbers_still_get_a_status);
#endif
    tcase_add_loop_test(tests, a_context_has_threads_for_the_containers_quota, 0,
                        COUNT_OF(CONTAINERS));
    add_fork_test(tests, a_fault_in_a_callback_reaches_the_programs_handler);
    add_fork_test(tests, a_child_fits_after_its_parent_has);
    add_fork_test(tests, a_fit_outlives_forks_by_another_thread);
    /* What cannot follow a fork also reserves address space in advance, so these go with them. */
    add_fork_test(tests, without_room_for_the_blas_work_is_refused_before_it_starts);
    add_fork_test(tests, with_room_for_one_caller_of_the_blas_several_take_turns);
}
