#include "support/generate.h"
#include "support/suite.h"

#include <nlds/kernel.h>

#include <fenv.h>
#include <string.h>

START_TEST(the_callers_rounding_mode_changes_no_result)
{
    enum {
        COUNT = 20,
        PAIRS = COUNT * COUNT
    };
    nlds_random random = {1};
    nlds_kernel *kernel = NULL;
    double rows[COUNT * 8], nearest[PAIRS], upward[PAIRS];
    fill_histograms(&random, rows, COUNT, 8);
    assert_ok(nlds_kernel_create(NLDS_KERNEL_CHI2, &kernel));
    assert_ok(nlds_kernel_values(kernel, NULL, 8, rows, COUNT, rows, COUNT, nearest, PAIRS));
    fesetround(FE_UPWARD);
    assert_ok(nlds_kernel_values(kernel, NULL, 8, rows, COUNT, rows, COUNT, upward, PAIRS));
    volatile double tiny = 0x1p-60;
    const volatile double sum = 1 + tiny;
    const int mode = fegetround();
    fesetround(FE_TONEAREST);
    assert_true(mode == FE_UPWARD && sum > 1 && memcmp(nearest, upward, sizeof upward) == 0);
    nlds_kernel_destroy(kernel);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, the_callers_rounding_mode_changes_no_result);
}
