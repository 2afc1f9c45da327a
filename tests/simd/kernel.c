#include "support/generate.h"
#include "support/guarded.h"
#include "support/suite.h"

#include <nlds/kernel.h>

static double *guarded_frames(nlds_random *random, size_t count, size_t dimension)
{
    double *frames = guarded_allocate(count * dimension * sizeof *frames);
    for (size_t i = 0; i < count * dimension; i++) {
        frames[i] = nlds_random_index(random, 4) > 0 ? nlds_random_uniform(random) : 0;
    }
    return frames;
}

static void check_kernels(int level, size_t dimension, const double *a, size_t a_count,
                          const double *b, size_t b_count)
{
    const size_t size = a_count * b_count;
    nlds_context *scalar = make_context(1, NLDS_SIMD_SCALAR);
    nlds_context *vector = make_context(1, level);
    double *expected = guarded_allocate(size * sizeof *expected);
    double *actual = guarded_allocate(size * sizeof *actual);
    for (int round = 0; round < 2 * NLDS_KERNEL_CUSTOM; round++) {
        __typeof__(nlds_kernel_values) *compare =
            round % 2 ? nlds_kernel_distances : nlds_kernel_values;
        nlds_kernel *kernel = NULL;
        assert_ok(nlds_kernel_create((nlds_kernel_type)(round / 2), &kernel));
        assert_ok(compare(kernel, scalar, dimension, a, a_count, b, b_count, expected, size));
        assert_ok(compare(kernel, vector, dimension, a, a_count, b, b_count, actual, size));
        assert_all_close(actual, expected, size, 1e-14 * (double)dimension);
        nlds_kernel_destroy(kernel);
    }
    guarded_free(actual, size * sizeof *actual);
    guarded_free(expected, size * sizeof *expected);
    nlds_context_destroy(vector);
    nlds_context_destroy(scalar);
}

static void check_shape(int level, nlds_random *random, size_t dimension, size_t a_count,
                        size_t b_count)
{
    double *a = guarded_frames(random, a_count, dimension);
    double *b = guarded_frames(random, b_count, dimension);
    check_kernels(level, dimension, a, a_count, b, b_count);
    check_kernels(level, dimension, b, b_count, b, b_count);
    guarded_free(b, b_count * dimension * sizeof *b);
    guarded_free(a, a_count * dimension * sizeof *a);
}

START_TEST(every_tail_agrees_with_scalar)
{
    nlds_random random = {(uint64_t)_i};
    for (size_t dimension = 1; dimension <= 70; dimension++) {
        check_shape(_i, &random, dimension, 1 + dimension % 9, 1 + dimension * 11 % 35);
    }
}
END_TEST

START_TEST(tiles_and_long_rows_agree_with_scalar)
{
    nlds_random random = {(uint64_t)_i};
    check_shape(_i, &random, 5, 259, 275);
    check_shape(_i, &random, 1027, 3, 67);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, every_tail_agrees_with_scalar, 1, simd_level_count());
    tcase_add_loop_test(tests, tiles_and_long_rows_agree_with_scalar, 1, simd_level_count());
}
