/* What every test program shares. Each defines add_tests(); suite.c has main(). */
#ifndef NLDS_TESTS_SUITE_H
#define NLDS_TESTS_SUITE_H

#include <nlds/context.h>

#include <check.h>
#include <stddef.h>

/* MinGW's GCC judges Check's messages by Microsoft's printf, which has no %zu. */
#ifdef __MINGW32__
#pragma GCC diagnostic ignored "-Wformat"
#pragma GCC diagnostic ignored "-Wformat-extra-args"
#endif

void add_tests(TCase *tests);

#define COUNT_OF(array) (sizeof(array) / sizeof(__typeof__(*(array))))

/* These are functions underneath: Check's own macros make a system call even when they pass. */
#define assert_ok(call) assert_status_at(__FILE__, __LINE__, (call), NLDS_OK, "")
#define assert_fails(call, status, words)                                                          \
    assert_status_at(__FILE__, __LINE__, (call), (status), (words))
#define assert_true(condition) ((condition) ? (void)0 : fail_at(__FILE__, __LINE__, #condition))

/* Within tolerance * max(1, |expected|). NaN never passes; equal infinities do. */
#define assert_close(actual, expected, tolerance)                                                  \
    assert_all_close(&(double){actual}, &(double){expected}, 1, (tolerance))
#define assert_all_close(actual, expected, count, tolerance)                                       \
    assert_all_close_at(__FILE__, __LINE__, (actual), (expected), (count), (tolerance))

_Noreturn void fail_at(const char *file, int line, const char *message);
void assert_status_at(const char *file, int line, nlds_status actual, nlds_status expected,
                      const char *words);
void assert_all_close_at(const char *file, int line, const double *actual, const double *expected,
                         size_t count, double tolerance);

/* For tcase_add_loop_test(tests, name, 0, simd_level_count()): the levels this processor has. */
int simd_level_count(void);

/* For a test that starts threads after a fork, which ThreadSanitizer and qemu-user cannot follow.
 * NLDS_SKIP_FORK_TESTS in the environment leaves it out. So does ASan: if another thread is in its
 * allocator at the fork, the child inherits the lock and hangs. */
void add_fork_test(TCase *tests, const TTest *test);

nlds_context *make_context(size_t threads, int simd_level);

/* Zeroed memory that lasts until the test ends. */
void *scratch(size_t count, size_t size) __attribute__((returns_nonnull));

#endif
