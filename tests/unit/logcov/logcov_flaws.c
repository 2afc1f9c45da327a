/* Covariances as users' own programs leave them: in single precision, or of constant samples. */
#include "support/covariances.h"

#include <string.h>

static double distance_between(const double *a, const double *b, size_t count)
{
    double distance = 0;
    for (size_t i = 0; i < count; i++) {
        distance = hypot(distance, a[i] - b[i]);
    }
    return distance;
}

static double *rounded_to_floats(const double *values, size_t count, double then_times)
{
    double *rounded = scratch(count, sizeof *rounded);
    for (size_t i = 0; i < count; i++) {
        rounded[i] = (float)values[i] * then_times;
    }
    return rounded;
}

START_TEST(channels_less_their_average_keep_their_descriptor_in_single_precision)
{
    static const size_t sizes[] = {4, 32, 40};
    const size_t d = sizes[_i];
    const size_t count = 5 * d;
    for (size_t seed = 0; seed < 12; seed++) {
        double *samples = make_samples(seed, d, count, 5);
        for (double *row = samples; row < samples + count * d; row += d) {
            double average = 0;
            for (size_t j = 0; j < d; j++) {
                average += row[j] / (double)d;
            }
            for (size_t j = 0; j < d; j++) {
                row[j] = (row[j] - average) * 1e-5;
            }
        }
        const double *covariance = covariance_of(samples, d, count);
        const double ridge = seed % 2 == 0 ? 0 : 1e-9;
        assert_close(distance_between(logarithm(d, ridge, rounded_to_floats(covariance, d * d, 1)),
                                      logarithm(d, ridge, covariance), size_of(d)),
                     0, 1e-3);
    }
}
END_TEST

/* Once scaled, the entries are no floats any more, but the negative eigenvalues tell the noise. */
START_TEST(few_samples_keep_their_descriptor_in_single_precision)
{
    for (size_t seed = 0; seed < 12; seed++) {
        const size_t d = seed < 6 ? 30 : 45;
        const double scale = seed % 2 == 0 ? 1 : 0.3;
        double *covariance = make_covariance(seed, d, 8, 3);
        const double *rounded = rounded_to_floats(covariance, d * d, scale);
        for (size_t i = 0; i < d * d; i++) {
            covariance[i] *= scale;
        }
        assert_close(
            distance_between(logarithm(d, 0, rounded), logarithm(d, 0, covariance), size_of(d)), 0,
            1e-3);
    }
}
END_TEST

START_TEST(regular_floats_and_exact_small_numbers_keep_their_true_logarithm)
{
    const double *floats = rounded_to_floats(make_covariance(1, 8, 40, 1e7), 64, 1);
    assert_all_close(logarithm(8, 0, floats), reference_descriptor(8, floats, 0), 36, 1e-11);
    double pascal[10][10];
    for (size_t i = 0; i < 10; i++) {
        for (size_t j = 0; j < 10; j++) {
            pascal[i][j] = i == 0 || j == 0 ? 1 : pascal[i - 1][j] + pascal[i][j - 1];
        }
    }
    assert_all_close(logarithm(10, 0, (double *)pascal),
                     reference_descriptor(10, (double *)pascal, 0), 55, 1e-6);
}
END_TEST

/* x'x / n - mm', with every sum in single precision. */
static double *covariance_by_moments(const double *samples, size_t d, size_t count)
{
    float *mean = scratch(d, sizeof *mean);
    for (size_t i = 0; i < count * d; i++) {
        mean[i % d] += (float)samples[i] / (float)count;
    }
    double *covariance = scratch(d * d, sizeof *covariance);
    for (size_t i = 0; i < d; i++) {
        for (size_t j = 0; j < d; j++) {
            float sum = 0;
            for (const double *row = samples; row < samples + count * d; row += d) {
                sum += (float)row[i] * (float)row[j];
            }
            covariance[i * d + j] = sum / (float)count - mean[i] * mean[j];
        }
    }
    return covariance;
}

START_TEST(a_ridge_covers_what_cancelling_leaves)
{
    const size_t d = _i == 0 ? 512 : 24;
    const size_t count = _i == 0 ? 49 : 9;
    double *samples = scratch(count * d, sizeof *samples);
    fill_uniform(&(nlds_random){1}, samples, count * d);
    for (size_t i = 0; i < count * d; i++) {
        samples[i] = _i == 0 ? samples[i] + 1 : i % d % 4 == 0 ? 3.3 : samples[i] + 3;
    }
    double *exact = covariance_of(samples, d, count);
    for (size_t i = 0; i < d * d; i++) {
        exact[i] *= (double)(count - 1) / (double)count;
    }
    double *flawed = covariance_by_moments(samples, d, count);
    assert_all_close(logarithm(d, 0.1, flawed), logarithm(d, 0.1, exact), size_of(d), 2e-3);

    double *out = scratch(size_of(d), sizeof *out);
    assert_fails(try_logarithm(d, 1e-7, flawed, out), NLDS_ERROR_DATA, "indefinite");
    assert_fails(try_logarithm(2, 100, (double[]){1, 1.1, 1.1, 1}, out), NLDS_ERROR_DATA,
                 "indefinite");
}
END_TEST

START_TEST(constant_samples_are_named_or_get_the_floor)
{
    const size_t d = _i == 0 ? 3 : 34;
    const size_t count = _i == 0 ? 401 : 20;
    const size_t size = size_of(d);
    const double *real = make_covariance(1, d, 3 * d, 2);
    double *set = scratch(count, d * d * sizeof *set);
    double *out = scratch(count, size * sizeof *out);
    for (size_t i = 0; i < count; i++) {
        memcpy(set + i * d * d, real, (i == 17 ? 0 : d * d) * sizeof *set);
    }
    nlds_logcov *logcov = make_logcov(d);
    for (int tenths = 1; tenths >= 0; tenths--) {
        assert_ok(nlds_logcov_set_ridge(logcov, 0.1 * tenths));
        assert_fails(nlds_logcov_from_covariances(logcov, NULL, set, count, out, count * size),
                     NLDS_ERROR_DATA, "covariance 17 is 0");
        assert_fails(nlds_logcov_from_samples(logcov, NULL, set + 17 * d * d, 3, out, size),
                     NLDS_ERROR_DATA, "constant");
    }
    assert_ok(nlds_logcov_set_floor(logcov, 1e-3));
    for (int junk = 0; junk < 2; junk++) {
        /* What cancelling leaves of a constant window is as likely to be negative. */
        set[17 * d * d] = -1e-17 * junk;
        set[17 * d * d + 1] = 3e-17 * junk;
        assert_ok(nlds_logcov_from_covariances(logcov, NULL, set, count, out, count * size));
        const double *entry = out + 17 * size;
        for (size_t i = 0; i < d; i++) {
            for (size_t j = i; j < d; j++) {
                assert_close(*entry++, i == j ? log(1e-3) : 0, 1e-12);
            }
        }
        assert_all_close(out, logarithm(d, 0, real), size, 0);
    }
    nlds_logcov_destroy(logcov);
}
END_TEST

START_TEST(the_floor_raises_only_the_eigenvalues_below_it)
{
    nlds_logcov *logcov = make_logcov(2);
    double out[3];
    assert_fails(nlds_logcov_set_floor(logcov, -1), NLDS_ERROR_ARGUMENT, "least_eigenvalue is -1");
    assert_ok(nlds_logcov_set_floor(logcov, 2));
    assert_true(nlds_logcov_get_floor(logcov) == 2 && nlds_logcov_get_floor(NULL) == 0);
    assert_ok(nlds_logcov_from_covariances(logcov, NULL, (double[]){2, 1, 1, 2}, 1, out, 3));
    assert_all_close(out, ((double[]){log(6) / 2, log(1.5) / sqrt(2), log(6) / 2}), 3, 1e-14);
    assert_ok(
        nlds_logcov_from_covariances(logcov, NULL, (double[]){1e-280, 0, 0, 1e-310}, 1, out, 3));
    assert_all_close(out, ((double[]){log(2), 0, log(2)}), 3, 1e-14);
    assert_fails(nlds_logcov_from_covariances(logcov, NULL, (double[]){1, 4, 4, 1}, 1, out, 3),
                 NLDS_ERROR_DATA, "indefinite");
    nlds_logcov_destroy(logcov);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(
        tests, channels_less_their_average_keep_their_descriptor_in_single_precision, 0, 3);
    tcase_add_test(tests, few_samples_keep_their_descriptor_in_single_precision);
    tcase_add_test(tests, regular_floats_and_exact_small_numbers_keep_their_true_logarithm);
    tcase_add_loop_test(tests, a_ridge_covers_what_cancelling_leaves, 0, 2);
    tcase_add_loop_test(tests, constant_samples_are_named_or_get_the_floor, 0, 2);
    tcase_add_test(tests, the_floor_raises_only_the_eigenvalues_below_it);
}
