#include "support/suite.h"

#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct scratch_block {
    struct scratch_block *next;
    void *data;
} scratch_block;

static scratch_block *scratch_blocks;

void fail_at(const char *file, int line, const char *message)
{
    _ck_assert_failed(file, line, "failed", "%s", message);
    abort(); /* Check declares that it does not return only where there is a fork. */
}

void assert_status_at(const char *file, int line, nlds_status actual, nlds_status expected,
                      const char *words)
{
    if (actual != expected || strstr(nlds_last_error(), words) == NULL) {
        char message[2048];
        snprintf(message, sizeof message, "expected %s \"%s\", got %s \"%s\"",
                 nlds_status_name(expected), words, nlds_status_name(actual), nlds_last_error());
        fail_at(file, line, message);
    }
}

void assert_all_close_at(const char *file, int line, const double *actual, const double *expected,
                         size_t count, double tolerance)
{
    for (size_t i = 0; i < count; i++) {
        const double allowed = isinf(expected[i]) ? 0 : tolerance * fmax(1, fabs(expected[i]));
        if (actual[i] != expected[i] && !(fabs(actual[i] - expected[i]) <= allowed)) {
            char message[256];
            snprintf(message, sizeof message, "entry %zu is %.17g, not %.17g within %g", i,
                     actual[i], expected[i], allowed);
            fail_at(file, line, message);
        }
    }
}

int simd_level_count(void)
{
    return (int)nlds_context_get_simd(NULL) + 1;
}

#ifdef __SANITIZE_ADDRESS__
#define HAS_ASAN true
#else
#define HAS_ASAN false
#endif

void add_fork_test(TCase *tests, const TTest *test)
{
    if (!HAS_ASAN && getenv("NLDS_SKIP_FORK_TESTS") == NULL) {
        tcase_add_test(tests, test);
    }
}

nlds_context *make_context(size_t threads, int simd_level)
{
    nlds_context *context = NULL;
    assert_ok(nlds_context_create(&context));
    assert_ok(nlds_context_set_threads(context, threads));
    assert_ok(nlds_context_set_simd(context, (nlds_simd)simd_level));
    return context;
}

void *scratch(size_t count, size_t size)
{
    scratch_block *block = malloc(sizeof *block);
    assert_true(block != NULL);
    *block = (scratch_block){scratch_blocks, calloc(count > 0 ? count : 1, size)};
    scratch_blocks = block;
    assert_true(block->data != NULL);
    return block->data;
}

static void free_scratch(void)
{
    while (scratch_blocks != NULL) {
        scratch_block *block = scratch_blocks;
        scratch_blocks = block->next;
        free(block->data);
        free(block);
    }
}

int main(int argc, char **argv)
{
    Suite *suite = suite_create(argc > 0 ? argv[0] : "nlds");
    TCase *tests = tcase_create("all");
    /* Only a hang should time out, even under a sanitizer or an emulator. */
    tcase_set_timeout(tests, 240);
    tcase_add_checked_fixture(tests, NULL, free_scratch);
    add_tests(tests);
    suite_add_tcase(suite, tests);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    const int passed = srunner_ntests_run(runner) > 0 && srunner_ntests_failed(runner) == 0;
    srunner_free(runner);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
