/* Each level against the scalar one, on every tail, with arrays that end at a forbidden page. */
#include "logcov/samples.h"
#include "support/generate.h"
#include "support/guarded.h"
#include "support/suite.h"

#include <nlds/logcov.h>

#include <string.h>

typedef nlds_status mapping_call(const nlds_logcov *logcov, nlds_context *context, const double *in,
                                 size_t count, double *out, size_t capacity);

/* Returns the scalar level's result. */
static double *compare_levels(mapping_call *call, size_t dimension, int level, const double *in,
                              size_t in_size, size_t count, size_t out_size)
{
    nlds_logcov *logcov = NULL;
    assert_ok(nlds_logcov_create(dimension, &logcov));
    nlds_context *scalar = make_context(1, NLDS_SIMD_SCALAR);
    nlds_context *context = make_context(1, level);
    double *guarded_in = memcpy(guarded_allocate(in_size * sizeof *in), in, in_size * sizeof *in);
    double *actual = guarded_allocate(out_size * sizeof *actual);
    double *expected = scratch(out_size, sizeof *expected);
    assert_ok(call(logcov, scalar, guarded_in, count, expected, out_size));
    assert_ok(call(logcov, context, guarded_in, count, actual, out_size));
    assert_all_close(actual, expected, out_size, 1e-10);
    guarded_free(actual, out_size * sizeof *actual);
    guarded_free(guarded_in, in_size * sizeof *in);
    nlds_context_destroy(context);
    nlds_context_destroy(scalar);
    nlds_logcov_destroy(logcov);
    return expected;
}

/* Every third matrix is singular. */
START_TEST(logarithms_and_exponentials_agree)
{
    nlds_random random = {1};
    for (size_t round = 0; round < 36; round++) {
        const size_t dimension = round < 17 ? 8 : round - 16;
        const size_t count = 1 + round % 17;
        const size_t entries = count * dimension * dimension;
        const size_t numbers = count * dimension * (dimension + 1) / 2;
        double *samples = scratch(3 * dimension * dimension, sizeof *samples);
        double *covariances = scratch(entries, sizeof *covariances);
        for (size_t i = 0; i < count; i++) {
            fill_normal(&random, samples, 3 * dimension * dimension);
            assert_ok(nlds_sample_covariance(NULL, dimension, samples,
                                             i % 3 == 2 ? 2 : 3 * dimension,
                                             covariances + i * dimension * dimension));
        }
        const double *descriptors = compare_levels(nlds_logcov_from_covariances, dimension, _i,
                                                   covariances, entries, count, numbers);
        compare_levels(nlds_logcov_to_covariances, dimension, _i, descriptors, numbers, count,
                       entries);
    }
}
END_TEST

START_TEST(descriptors_of_samples_agree)
{
    nlds_random random = {2};
    for (size_t dimension = 1; dimension <= 19; dimension++) {
        const size_t count = 245 + dimension;
        double *samples = scratch(count * dimension, sizeof *samples);
        fill_uniform(&random, samples, count * dimension);
        compare_levels(nlds_logcov_from_samples, dimension, _i, samples, count * dimension, count,
                       dimension * (dimension + 1) / 2);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, logarithms_and_exponentials_agree, 1, simd_level_count());
    tcase_add_loop_test(tests, descriptors_of_samples_agree, 1, simd_level_count());
}
