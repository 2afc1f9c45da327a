/* Windows, shrinkage, the tangent space and the affine-invariant metric. */
#include "support/covariances.h"

#include <string.h>

static const size_t DIMENSIONS[] = {1, 2, 7, 32, 35};

static double *make_set(size_t d, size_t count, size_t sample_count)
{
    double *set = scratch(count * d * d, sizeof *set);
    for (size_t i = 0; i < count; i++) {
        memcpy(set + i * d * d, make_covariance(i, d, sample_count, 10), d * d * sizeof *set);
    }
    return set;
}

/* Gives the features scales from 1 to `span`. */
static double *rescaled(const double *set, size_t d, size_t count, double span)
{
    double *out = scratch(count * d * d, sizeof *out);
    for (size_t i = 0; i < count * d * d; i++) {
        const size_t steps = (i % d * 3) % d + (i / d % d * 3) % d;
        out[i] = set[i] * pow(span, (double)steps / (double)d);
    }
    return out;
}

static double length_of(const double *vector, size_t size)
{
    double length = 0;
    for (size_t i = 0; i < size; i++) {
        length = hypot(length, vector[i]);
    }
    return length;
}

START_TEST(closed_forms_hold)
{
    nlds_logcov *logcov = make_logcov(2);
    const double set[] = {2, 1, 1, 2, 1, 0, 0, 4};
    double out[6];
    /* The eigenvalues of one relative to the other solve 4 x^2 - 10 x + 3 = 0. */
    const double distance = hypot(log((5 + sqrt(13)) / 4), log((5 - sqrt(13)) / 4));
    assert_ok(nlds_logcov_affine_distances(logcov, NULL, set, 2, set, 2, out, 4));
    assert_all_close(out, ((double[]){0, distance, distance, 0}), 4, 1e-14);
    assert_true(out[0] == 0 && out[3] == 0 && out[1] == out[2]);

    /* The mean of two 2 x 2 matrices is their sum at determinant 1, with the mean determinant. */
    double mean[4];
    for (size_t i = 0; i < 4; i++) {
        mean[i] = set[i] / sqrt(3) + set[4 + i] / 2;
    }
    const double scale = sqrt(sqrt(12) / (mean[0] * mean[3] - mean[1] * mean[2]));
    assert_ok(nlds_logcov_affine_mean(logcov, NULL, set, 2, NULL, out, 4));
    for (size_t i = 0; i < 4; i++) {
        assert_close(out[i], scale * mean[i], 1e-8);
    }
    assert_ok(nlds_logcov_affine_mean(logcov, NULL, set, 2, (double[]){0, 1e-300}, out, 4));
    assert_all_close(out, set + 4, 4, 1e-8);

    assert_ok(nlds_logcov_to_tangent(logcov, NULL, set + 4, set, 1, out, 3));
    assert_all_close(out, logarithm(2, 0, (double[]){2, 0.5, 0.5, 0.5}), 3, 1e-14);
    nlds_logcov_destroy(logcov);
}
END_TEST

/* Q exp(diagonal) Q', where Q is a product of reflections. */
static double *from_logarithms(size_t d, const double *logarithms)
{
    nlds_random random = {d};
    double *vectors = scratch(d * d, sizeof *vectors);
    double *normal = scratch(d, sizeof *normal);
    double *matrix = scratch(d * d, sizeof *matrix);
    for (size_t i = 0; i < d; i++) {
        vectors[i * (d + 1)] = 1;
    }
    for (size_t reflection = 0; reflection < 8; reflection++) {
        fill_normal(&random, normal, d);
        const double square = pow(length_of(normal, d), 2);
        for (double *row = vectors; row < vectors + d * d; row += d) {
            double dot = 0;
            for (size_t j = 0; j < d; j++) {
                dot += row[j] * normal[j];
            }
            for (size_t j = 0; j < d; j++) {
                row[j] -= 2 * dot / square * normal[j];
            }
        }
    }
    for (size_t k = 0; k < d; k++) {
        const double eigenvalue = exp(logarithms[k]);
        for (size_t i = 0; i < d * d; i++) {
            matrix[i] += vectors[k * d + i / d] * vectors[k * d + i % d] * eigenvalue;
        }
    }
    return matrix;
}

/* From equal matrices to some that are too far apart for a tridiagonal form, in one call. Every
 * other one has three eigenvalues, each many times. */
START_TEST(distances_and_logarithms_hold_for_any_spread_of_eigenvalues)
{
    static const size_t dimensions[] = {17, 33, 70};
    static const double spreads[] = {0, 1e-9, 1e-3, 0.1, 0.2, 1, 2, 4, 5, 7, 7};
    const size_t d = dimensions[_i];
    const size_t count = COUNT_OF(spreads);
    nlds_random random = {1};
    nlds_logcov *logcov = make_logcov(d);
    nlds_context *context = make_context(3, NLDS_SIMD_AVX512);
    double *set = scratch(count * d * d, sizeof *set);
    double *logarithms = scratch(d, sizeof *logarithms);
    double *descriptors = scratch(count * size_of(d), sizeof *descriptors);
    double expected[COUNT_OF(spreads)];
    for (size_t i = 0; i < count; i++) {
        for (size_t k = 0; k < d; k++) {
            logarithms[k] = spreads[i] * (i % 2 == 0 ? (double)(k % 3) - 1
                                                     : 2 * nlds_random_uniform(&random) - 1);
        }
        expected[i] = length_of(logarithms, d);
        memcpy(set + i * d * d, from_logarithms(d, logarithms), d * d * sizeof *set);
    }
    double alone[COUNT_OF(spreads)];
    double all[COUNT_OF(spreads) * COUNT_OF(spreads)];
    assert_ok(nlds_logcov_affine_distances(logcov, NULL, set, count, set, 1, alone, count));
    assert_ok(
        nlds_logcov_affine_distances(logcov, context, set, count, set, count, all, count * count));
    assert_ok(
        nlds_logcov_from_covariances(logcov, NULL, set, count, descriptors, count * size_of(d)));
    for (size_t i = 0; i < count; i++) {
        const double tolerance = spreads[i] < 5 ? 1e-11 : 1e-9;
        assert_close(alone[i], expected[i], tolerance);
        assert_true(i == 0 || (all[i] == alone[i] && all[i * count] == alone[i]));
        assert_close(length_of(descriptors + i * size_of(d), size_of(d)), expected[i], tolerance);
    }
    nlds_context_destroy(context);
    nlds_logcov_destroy(logcov);
}
END_TEST

START_TEST(distances_and_means_do_not_depend_on_the_units)
{
    const size_t d = DIMENSIONS[_i];
    const double span = 1e30;
    nlds_logcov *logcov = make_logcov(d);
    const double *set = make_set(d, 5, 2 * d + 3);
    const double *scaled = rescaled(set, d, 5, span);
    double plain[25];
    double out[20];
    assert_ok(nlds_logcov_affine_distances(logcov, NULL, set, 5, set, 5, plain, 25));
    assert_ok(nlds_logcov_affine_distances(logcov, NULL, scaled, 4, scaled, 5, out, 20));
    assert_all_close(out, plain, 20, 1e-9);

    double *mean = scratch(2 * d * d, sizeof *mean);
    assert_ok(nlds_logcov_affine_mean(logcov, NULL, set, 5, NULL, mean, d * d));
    assert_ok(nlds_logcov_affine_mean(logcov, NULL, scaled, 5, NULL, mean + d * d, d * d));
    assert_all_close(rescaled(mean + d * d, d, 1, 1 / span), mean, d * d, 1e-7);
    nlds_logcov_destroy(logcov);
}
END_TEST

START_TEST(descriptors_at_the_mean_sum_to_zero_and_turn_back)
{
    const size_t d = DIMENSIONS[_i];
    const size_t size = size_of(d);
    const double weights[] = {1, 2, 0, 4, 1, 1, 3, 1, 2};
    nlds_logcov *logcov = make_logcov(d);
    const double *set = make_set(d, 9, d + 4);
    double *mean = scratch(d * d, sizeof *mean);
    double *tangent = scratch(9 * size, sizeof *tangent);
    double *back = scratch(9 * d * d, sizeof *back);
    double distances[9];
    assert_ok(nlds_logcov_affine_mean(logcov, NULL, set, 9, weights, mean, d * d));
    assert_ok(nlds_logcov_to_tangent(logcov, NULL, mean, set, 9, tangent, 9 * size));
    assert_ok(nlds_logcov_affine_distances(logcov, NULL, mean, 1, set, 9, distances, 9));
    for (size_t i = 0; i < 9; i++) {
        assert_close(length_of(tangent + i * size, size), distances[i], 1e-10);
    }
    assert_ok(nlds_logcov_mean(logcov, NULL, tangent, 9, weights, back, size));
    assert_close(length_of(back, size), 0, 2e-9);
    assert_ok(nlds_logcov_from_tangent(logcov, NULL, mean, tangent, 9, back, 9 * d * d));
    assert_all_close(back, set, 9 * d * d, 1e-9);
    nlds_logcov_destroy(logcov);
}
END_TEST

/* The determinant of the mean is the geometric mean of the determinants. */
START_TEST(the_mean_of_singular_matrices_converges_on_any_threads)
{
    const size_t d = _i == 0 ? 12 : 33;
    const size_t count = _i == 0 ? 170 : 4;
    nlds_logcov *logcov = make_logcov(d);
    nlds_context *context = make_context(3, NLDS_SIMD_AVX512);
    const double *set = make_set(d, count, d - 2);
    double *means = scratch(2 * d * d, sizeof *means);
    assert_ok(nlds_logcov_affine_mean(logcov, NULL, set, count, NULL, means, d * d));
    assert_ok(nlds_logcov_affine_mean(logcov, context, set, count, NULL, means + d * d, d * d));
    assert_all_close(means, means + d * d, d * d, 0);
    double difference = 0;
    for (size_t i = 0; i <= count; i++) {
        const double *entry = logarithm(d, 0, i < count ? set + i * d * d : means);
        for (size_t row = 0; row < d; entry += d - row, row++) {
            difference += i < count ? *entry / (double)count : -*entry;
        }
    }
    assert_close(difference, 0, 1e-6);
    nlds_context_destroy(context);
    nlds_logcov_destroy(logcov);
}
END_TEST

START_TEST(an_error_names_the_set_and_the_matrix)
{
    nlds_logcov *logcov = make_logcov(2);
    const double set[] = {1, 0, 0, 1, 1, 2, 2, 1};
    double out[6];
    assert_fails(nlds_logcov_affine_distances(logcov, NULL, set, 1, set, 2, out, 2),
                 NLDS_ERROR_DATA, "in b: covariance 1 is indefinite");
    assert_fails(nlds_logcov_to_tangent(logcov, NULL, set + 4, set, 1, out, 3), NLDS_ERROR_DATA,
                 "in reference");
    assert_fails(
        nlds_logcov_affine_distances(logcov, NULL, set, 1, (double[]){1, 0, 0, 1e-200}, 1, out, 1),
        NLDS_ERROR_NUMERIC, "1e120 apart");
    assert_fails(nlds_logcov_from_tangent(logcov, NULL, (double[]){1e300, 0, 0, 1e300},
                                          (double[]){100, 0, 0}, 1, out, 4),
                 NLDS_ERROR_NUMERIC, "descriptor 0");
    assert_fails(nlds_logcov_affine_mean(logcov, NULL, set, 0, NULL, out, 4), NLDS_ERROR_ARGUMENT,
                 "count is 0");
    assert_ok(nlds_logcov_affine_distances(logcov, NULL, NULL, 0, NULL, 0, NULL, 0));
    nlds_logcov_destroy(logcov);
}
END_TEST

START_TEST(windows_equal_their_samples_one_by_one)
{
    enum {
        COUNT = 300,
        ROWS = 500
    };
    const size_t d = 6;
    double *samples = make_samples(1, d, ROWS, 100);
    size_t starts[COUNT];
    size_t lengths[COUNT];
    for (size_t i = 0; i < COUNT; i++) {
        starts[i] = 1 + i * 7 % 200;
        lengths[i] = 2 + i * 13 % 290;
    }
    samples[0] = NAN;
    nlds_logcov *logcov = make_logcov(d);
    nlds_context *context = make_context(3, NLDS_SIMD_AVX512);
    assert_ok(nlds_logcov_set_shrinkage(logcov, (nlds_shrinkage)_i));
    assert_true(nlds_logcov_get_shrinkage(logcov) == (nlds_shrinkage)_i);
    double *out = scratch(COUNT, 21 * sizeof *out);
    assert_ok(nlds_logcov_from_windows(logcov, context, samples, ROWS, starts, lengths, COUNT, out,
                                       (size_t)COUNT * 21));
    for (size_t i = 0; i < COUNT; i++) {
        double one[21];
        assert_ok(
            nlds_logcov_from_samples(logcov, NULL, samples + starts[i] * d, lengths[i], one, 21));
        assert_all_close(out + i * 21, one, 21, 0);
    }
    starts[2] = 0;
    assert_fails(nlds_logcov_from_windows(logcov, NULL, samples, ROWS, starts, lengths, 3, out, 63),
                 NLDS_ERROR_DATA, "window 2");
    starts[1] = SIZE_MAX;
    assert_fails(nlds_logcov_from_windows(logcov, NULL, samples, ROWS, starts, lengths, 3, out, 63),
                 NLDS_ERROR_ARGUMENT, "window 1");
    assert_fails(nlds_logcov_set_shrinkage(logcov, (nlds_shrinkage)3), NLDS_ERROR_ARGUMENT,
                 "shrinkage is 3");
    nlds_context_destroy(context);
    nlds_logcov_destroy(logcov);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, distances_and_logarithms_hold_for_any_spread_of_eigenvalues, 0, 3);
    const int dimensions = COUNT_OF(DIMENSIONS);
    tcase_add_test(tests, closed_forms_hold);
    tcase_add_loop_test(tests, distances_and_means_do_not_depend_on_the_units, 0, dimensions);
    tcase_add_loop_test(tests, descriptors_at_the_mean_sum_to_zero_and_turn_back, 0, dimensions);
    tcase_add_loop_test(tests, the_mean_of_singular_matrices_converges_on_any_threads, 0, 2);
    tcase_add_test(tests, an_error_names_the_set_and_the_matrix);
    tcase_add_loop_test(tests, windows_equal_their_samples_one_by_one, 0, 3);
}
