#include "support/covariances.h"

#include <float.h>
#include <math.h>
#include <pthread.h>
#include <stdbool.h>
#include <string.h>

/* Both sides of the change from lanes to LAPACK. */
static const size_t DIMENSIONS[] = {1, 2, 3, 5, 8, 13, 32, 33, 45};

START_TEST(closed_forms_hold)
{
    const double half = 0.5493061443;
    assert_all_close(logarithm(2, 0, (double[]){2, 1, 1, 2}),
                     ((double[]){half, half * sqrt(2), half}), 3, 1e-10);
    assert_all_close(logarithm(2, 0, (double[]){1, 0, 0, 1}), ((double[]){0, 0, 0}), 3, 0);
    assert_all_close(logarithm(2, 0.5, (double[]){1, 0, 0, 3}), ((double[]){log(2), 0, log(4)}), 3,
                     1e-15);
    assert_all_close(logarithm(2, 0, (double[]){0, 0, 0, 4}), ((double[]){log(4e-12), 0, log(4)}),
                     3, 1e-14);
    static const double extremes[] = {DBL_TRUE_MIN, 1e-310, 1e-200, 1e300, DBL_MAX / 2};
    for (size_t i = 0; i < COUNT_OF(extremes); i++) {
        const double unit = extremes[i];
        const double expected[] = {half + log(unit), half * sqrt(2), half + log(unit)};
        assert_all_close(logarithm(2, 0, (double[]){2 * unit, unit, unit, 2 * unit}), expected, 3,
                         1e-10);
    }
}
END_TEST

START_TEST(regular_matrices_get_their_true_logarithm_at_any_scales)
{
    static const double spans[] = {1, 30, 1e7, 1e100};
    const size_t d = DIMENSIONS[_i];
    for (size_t seed = 0; seed < (d < 20 ? 40 : 4); seed++) {
        const double *covariance = make_covariance(seed, d, 2 * d + 3, spans[seed % 4]);
        assert_all_close(logarithm(d, 0, covariance), reference_descriptor(d, covariance, 0),
                         size_of(d), 1e-11);
    }
}
END_TEST

START_TEST(singular_matrices_have_their_eigenvalues_raised)
{
    const size_t d = DIMENSIONS[_i];
    double *ones = scratch(d * d, sizeof *ones);
    for (size_t i = 0; i < d * d; i++) {
        ones[i] = 1;
    }
    assert_all_close(logarithm(d, 0, ones), reference_descriptor(d, ones, 1e-12), size_of(d), 1e-9);
    for (size_t seed = 0; seed < 3; seed++) {
        const double *covariance = make_covariance(seed, d, d / 2 + 1, seed == 0 ? 1 : 100);
        assert_all_close(logarithm(d, 0, covariance), reference_descriptor(d, covariance, 1e-12),
                         size_of(d), 1e-9);
    }
}
END_TEST

START_TEST(a_vanishing_ridge_counts_as_none)
{
    const double covariance[] = {2, 1, 0, 1, 2, 0, 0, 0, 0};
    static const double ridges[] = {DBL_TRUE_MIN, 1e-300, 1e-241};
    for (size_t i = 0; i < COUNT_OF(ridges); i++) {
        assert_all_close(logarithm(3, ridges[i], covariance), logarithm(3, 0, covariance), 6, 0);
    }
    assert_close(logarithm(3, 1e-240, covariance)[5], log(4e-240 / 3), 1e-14);
}
END_TEST

START_TEST(singular_means_a_correlation_within_1e_12_of_it)
{
    /* A second scale of 2^-10 puts the smaller eigenvalue far under the floor of a singular one. */
    for (int power = 39; power <= 41; power += 2) {
        const double link = (1 - ldexp(1, -power)) / 1024;
        const double covariance[] = {1, link, link, 1.0 / 1024 / 1024};
        const double *expected = reference_descriptor(2, covariance, power == 39 ? 0 : 1e-12);
        assert_all_close(logarithm(2, 0, covariance), expected, 3, 1e-5);
    }
}
END_TEST

START_TEST(single_precision_is_forgiven_but_clear_flaws_are_not)
{
    const size_t d = DIMENSIONS[_i];
    double *descriptor = scratch(size_of(d), sizeof *descriptor);
    double *covariance = make_covariance(1, d, 2, 1e7);
    for (size_t i = 0; i < d * d; i++) {
        covariance[i] = nextafterf((float)covariance[i], i % 3 == 0 ? INFINITY : 0);
    }
    assert_ok(try_logarithm(d, 0, covariance, descriptor));
    assert_true(isfinite(descriptor[0]));

    covariance = make_covariance(2, d, 3 * d, 1e3);
    double *corner = &covariance[d - 1];
    const double limit = sqrt(covariance[0] * covariance[d * d - 1]);
    *corner += 0.001 * limit;
    assert_fails(try_logarithm(d, 0, covariance, descriptor), NLDS_ERROR_DATA,
                 "not symmetric: row 0");
    static const double excesses[] = {1.001, 1e290};
    for (size_t i = 0; i < COUNT_OF(excesses); i++) {
        *corner = covariance[d * (d - 1)] = excesses[i] * limit;
        assert_fails(try_logarithm(d, 0, covariance, descriptor), NLDS_ERROR_DATA, "indefinite");
        assert_fails(try_logarithm(d, i == 0 ? 1e-12 : 100, covariance, descriptor),
                     NLDS_ERROR_DATA, "indefinite");
    }
    *corner = NAN;
    assert_fails(try_logarithm(d, 0, covariance, descriptor), NLDS_ERROR_DATA, "nan at row 0");
}
END_TEST

START_TEST(an_error_names_the_matrix)
{
    nlds_logcov *logcov = make_logcov(2);
    double set[11][4];
    double out[33];
    static const struct {
        double matrix[4];
        nlds_status status;
    } flaws[] = {
        {{1, 0, 0, -1e-9}, NLDS_ERROR_DATA},       {{-1, 0, 0, -1}, NLDS_ERROR_DATA},
        {{0, 1e-300, 1e-300, 0}, NLDS_ERROR_DATA}, {{1, 1, 0, 1}, NLDS_ERROR_DATA},
        {{1, 0, 0, INFINITY}, NLDS_ERROR_DATA},    {{1e300, 0, 0, 1e-300}, NLDS_ERROR_NUMERIC}};
    for (size_t flaw = 0; flaw < COUNT_OF(flaws); flaw++) {
        for (size_t i = 0; i < COUNT_OF(set); i++) {
            memcpy(set[i], i == 9 ? flaws[flaw].matrix : (double[]){2, 1, 1, 2}, sizeof *set);
        }
        assert_fails(nlds_logcov_from_covariances(logcov, NULL, (double *)set, 11, out, 33),
                     flaws[flaw].status, "covariance 9");
    }
    nlds_logcov_destroy(logcov);
}
END_TEST

START_TEST(samples_give_the_descriptor_of_their_covariance_on_any_offset)
{
    const size_t d = DIMENSIONS[_i];
    const size_t count = 600;
    nlds_logcov *logcov = make_logcov(d);
    double *descriptor = scratch(size_of(d), sizeof *descriptor);
    double *samples = make_samples(3, d, count, 1e4);
    for (size_t i = 0; i < count * d; i++) {
        samples[i] = (samples[i] + 1e8) - 1e8;
    }
    const double *expected = reference_descriptor(d, covariance_of(samples, d, count), 0);
    for (size_t i = 0; i < count * d; i++) {
        samples[i] += 1e8;
    }
    assert_ok(nlds_logcov_from_samples(logcov, NULL, samples, count, descriptor, size_of(d)));
    assert_all_close(descriptor, expected, size_of(d), 1e-11);
    nlds_logcov_destroy(logcov);
}
END_TEST

START_TEST(few_or_extreme_samples_get_a_finite_descriptor_or_a_sentence)
{
    nlds_logcov *logcov = make_logcov(3);
    double out[6];
    const double two[] = {1, 2, 0.1, 4, 0, 0.1};
    assert_ok(nlds_logcov_from_samples(logcov, NULL, two, 2, out, 6));
    assert_all_close(out, reference_descriptor(3, covariance_of(two, 3, 2), 1e-12), 6, 1e-9);
    assert_fails(nlds_logcov_from_samples(logcov, NULL, two, 1, out, 6), NLDS_ERROR_ARGUMENT,
                 "sample_count is 1");
    assert_fails(
        nlds_logcov_from_samples(logcov, NULL, (double[]){1, 1e300, 0, 2, 0, 1}, 2, out, 6),
        NLDS_ERROR_NUMERIC, "column 1 of samples overflows");
    assert_fails(
        nlds_logcov_from_samples(logcov, NULL, (double[]){1, 0, 1e-200, 2, 0, 0}, 2, out, 6),
        NLDS_ERROR_NUMERIC, "column 2 of samples underflows");
    assert_fails(nlds_logcov_from_samples(logcov, NULL, (double[]){1, 0, 0, NAN, 0, 0}, 2, out, 6),
                 NLDS_ERROR_DATA, "row 1, column 0");
    nlds_logcov_destroy(logcov);
}
END_TEST

START_TEST(descriptors_turn_back_into_their_covariances)
{
    const size_t d = DIMENSIONS[_i];
    nlds_logcov *logcov = make_logcov(d);
    double *back = scratch(d * d, sizeof *back);
    for (int power = 0; power <= 7; power += 7) {
        const double *covariance = make_covariance(4, d, 2 * d + 3, pow(10, power));
        assert_ok(
            nlds_logcov_to_covariances(logcov, NULL, logarithm(d, 0, covariance), 1, back, d * d));
        for (size_t i = 0; i < d * d; i++) {
            const double scale = sqrt(covariance[i / d * (d + 1)] * covariance[i % d * (d + 1)]);
            assert_close(back[i] / scale, covariance[i] / scale, power == 0 ? 1e-12 : 1e-6);
        }
    }
    double *descriptor = scratch(size_of(d), sizeof *descriptor);
    static const double too_large[] = {710, -746, 1e300};
    for (size_t i = 0; i < COUNT_OF(too_large); i++) {
        descriptor[0] = too_large[i];
        assert_fails(nlds_logcov_to_covariances(logcov, NULL, descriptor, 1, back, d * d),
                     NLDS_ERROR_NUMERIC, "descriptor 0");
    }
    nlds_logcov_destroy(logcov);
}
END_TEST

START_TEST(distances_and_means_follow_the_logarithms)
{
    nlds_logcov *logcov = make_logcov(2);
    double pair[6];
    double out[4];
    double mean[3];
    assert_ok(
        nlds_logcov_from_covariances(logcov, NULL, (double[]){2, 1, 1, 2, 1, 0, 0, 1}, 2, pair, 6));
    assert_ok(nlds_logcov_distances(logcov, NULL, pair, 2, pair, 2, out, 4));
    assert_all_close(out, ((double[]){0, log(3), log(3), 0}), 4, 1e-14);

    /* The mean of a matrix and the identity is a power of the matrix. */
    const double *weights[] = {NULL, (double[]){0.5e308, 1.5e308}, (double[]){1e-320, 0},
                               (double[]){1, -2e-16}};
    const double powers[] = {0.5, 0.25, 1, 1};
    for (size_t i = 0; i < COUNT_OF(powers); i++) {
        assert_ok(nlds_logcov_mean(logcov, NULL, pair, 2, weights[i], mean, 3));
        assert_ok(nlds_logcov_to_covariances(logcov, NULL, mean, 1, out, 4));
        const double link = (pow(3, powers[i]) - 1) / 2;
        assert_all_close(out, ((double[]){1 + link, link, link, 1 + link}), 4, 1e-14);
    }
    assert_fails(nlds_logcov_mean(logcov, NULL, pair, 2, (double[]){1, -1}, mean, 3),
                 NLDS_ERROR_DATA, "-1 at index 1");
    assert_fails(nlds_logcov_mean(logcov, NULL, pair, 2, (double[]){0, 0}, mean, 3),
                 NLDS_ERROR_DATA, "weights are 0");
    assert_fails(nlds_logcov_mean(logcov, NULL, pair, 0, NULL, mean, 3), NLDS_ERROR_ARGUMENT,
                 "count is 0");
    nlds_logcov_destroy(logcov);
}
END_TEST

START_TEST(a_result_depends_neither_on_its_batch_nor_on_the_threads)
{
    const size_t count = 601;
    double *set = scratch(count, 64 * sizeof *set);
    double *together = scratch(count, 36 * sizeof *together);
    for (size_t i = 0; i < count; i++) {
        memcpy(set + i * 64, make_covariance(i, 8, 2 + i % 17, i % 5 == 0 ? 1e7 : 3),
               64 * sizeof *set);
    }
    nlds_logcov *logcov = make_logcov(8);
    nlds_context *context = make_context(3, NLDS_SIMD_AVX512);
    assert_ok(nlds_logcov_from_covariances(logcov, context, set, count, together, count * 36));
    for (size_t i = 0; i < count; i++) {
        assert_true(memcmp(together + i * 36, logarithm(8, 0, set + i * 64), 36 * sizeof *set) ==
                    0);
    }
    nlds_context_destroy(context);
    nlds_logcov_destroy(logcov);
}
END_TEST

typedef struct errand {
    nlds_logcov *logcov;
    const double *covariance;
    double *descriptor;
    pthread_barrier_t *start;
    nlds_status status;
} errand;

static void *run_errand(void *argument)
{
    errand *self = argument;
    pthread_barrier_wait(self->start);
    self->status =
        nlds_logcov_from_covariances(self->logcov, NULL, self->covariance, 1, self->descriptor,
                                     nlds_logcov_get_size(self->logcov));
    return NULL;
}

START_TEST(two_hundred_threads_take_logarithms_at_once)
{
    enum {
        THREADS = 200
    };
    const size_t d = _i == 0 ? 8 : 40;
    const double *covariance = make_covariance(5, d, 2 * d, 1e7);
    const double *expected = reference_descriptor(d, covariance, 0);
    nlds_logcov *logcov = make_logcov(d);
    pthread_barrier_t start;
    pthread_t threads[THREADS];
    errand errands[THREADS];
    assert_true(pthread_barrier_init(&start, NULL, THREADS) == 0);
    for (size_t i = 0; i < THREADS; i++) {
        errands[i] = (errand){logcov, covariance, scratch(size_of(d), sizeof(double)), &start,
                              NLDS_ERROR_STATE};
        assert_true(pthread_create(&threads[i], NULL, run_errand, &errands[i]) == 0);
    }
    for (size_t i = 0; i < THREADS; i++) {
        assert_true(pthread_join(threads[i], NULL) == 0 && errands[i].status == NLDS_OK);
        assert_all_close(errands[i].descriptor, expected, size_of(d), 1e-10);
    }
    pthread_barrier_destroy(&start);
    nlds_logcov_destroy(logcov);
}
END_TEST

START_TEST(arguments_are_checked)
{
    nlds_logcov *logcov = NULL;
    double out[4] = {0};
    assert_fails(nlds_logcov_create(0, &logcov), NLDS_ERROR_ARGUMENT, "dimension is 0");
    assert_fails(nlds_logcov_create(4097, &logcov), NLDS_ERROR_LIMIT, "4096");
    logcov = make_logcov(2);
    assert_fails(nlds_logcov_set_ridge(logcov, NAN), NLDS_ERROR_ARGUMENT, "ridge is nan");
    assert_fails(nlds_logcov_from_covariances(logcov, NULL, out, 1, out, 2), NLDS_ERROR_CAPACITY,
                 "descriptors");
    assert_fails(nlds_logcov_from_covariances(logcov, NULL, NULL, 1, out, 3), NLDS_ERROR_ARGUMENT,
                 "covariances is NULL");
    assert_fails(nlds_logcov_to_covariances(logcov, NULL, out, SIZE_MAX, out, SIZE_MAX),
                 NLDS_ERROR_LIMIT, "limit");
    assert_ok(nlds_logcov_from_covariances(logcov, NULL, NULL, 0, NULL, 0));
    assert_ok(nlds_logcov_distances(logcov, NULL, NULL, 0, out, 1, NULL, 0));
    assert_true(nlds_logcov_get_dimension(logcov) == 2 && nlds_logcov_get_size(logcov) == 3);
    assert_true(nlds_logcov_get_ridge(logcov) == 0 && nlds_logcov_get_size(NULL) == 0);
    nlds_logcov_destroy(logcov);
    nlds_logcov_destroy(NULL);
}
END_TEST

START_TEST(a_large_variance_hides_no_flaw_among_the_small_ones)
{
    static const size_t sizes[] = {3, 8, 45, 150};
    static const double variances[] = {1, 1e14, 1e20, 1e200};
    for (size_t trial = 0; trial < 16; trial++) {
        const size_t d = sizes[trial / 4];
        double *matrix = scratch(d * d, sizeof *matrix);
        double *descriptor = scratch(size_of(d), sizeof *descriptor);
        for (size_t i = 0; i < d; i++) {
            matrix[i * d + i] = i < 2 ? 1 : i % 2 == 0 ? variances[trial % 4] : 0.5;
        }
        matrix[1] = matrix[d] = 1.05;
        assert_fails(try_logarithm(d, 0, matrix, descriptor), NLDS_ERROR_DATA,
                     "row 1 has a variance of 1, too little for its covariances, such as 1.05 in "
                     "column 0");
        matrix[1] = 0.95;
        assert_fails(try_logarithm(d, 0, matrix, descriptor), NLDS_ERROR_DATA, "not symmetric");
        matrix[1] = matrix[d] = 1.000001;
        assert_ok(try_logarithm(d, 0, matrix, descriptor));
        matrix[0] = -variances[trial % 4];
        assert_fails(try_logarithm(d, 0, matrix, descriptor), NLDS_ERROR_DATA,
                     "indefinite: row 0 has a variance of -1");
    }
}
END_TEST

START_TEST(singular_covariances_survive_rounding_to_denormal_floats)
{
    for (size_t seed = 0; seed < 200; seed++) {
        double *covariance = make_covariance(seed, 8, 2 + seed % 5, 1);
        for (size_t i = 0; i < 64; i++) {
            const int exponent = -(int)(i / 8 + i % 8) * (int)(8 + seed % 5);
            covariance[i] = (float)ldexp(covariance[i], exponent);
        }
        assert_true(isfinite(logarithm(8, 0, covariance)[35]));
    }
}
END_TEST

void add_tests(TCase *tests)
{
    const int dimensions = COUNT_OF(DIMENSIONS);
    tcase_add_test(tests, closed_forms_hold);
    tcase_add_loop_test(tests, regular_matrices_get_their_true_logarithm_at_any_scales, 0,
                        dimensions);
    tcase_add_loop_test(tests, singular_matrices_have_their_eigenvalues_raised, 1, dimensions);
    tcase_add_test(tests, a_vanishing_ridge_counts_as_none);
    tcase_add_test(tests, singular_means_a_correlation_within_1e_12_of_it);
    tcase_add_loop_test(tests, single_precision_is_forgiven_but_clear_flaws_are_not, 1, dimensions);
    tcase_add_test(tests, an_error_names_the_matrix);
    tcase_add_loop_test(tests, samples_give_the_descriptor_of_their_covariance_on_any_offset, 0,
                        dimensions);
    tcase_add_test(tests, few_or_extreme_samples_get_a_finite_descriptor_or_a_sentence);
    tcase_add_loop_test(tests, descriptors_turn_back_into_their_covariances, 0, dimensions);
    tcase_add_test(tests, distances_and_means_follow_the_logarithms);
    tcase_add_test(tests, a_result_depends_neither_on_its_batch_nor_on_the_threads);
    tcase_add_loop_test(tests, two_hundred_threads_take_logarithms_at_once, 0, 2);
    tcase_add_test(tests, arguments_are_checked);
    tcase_add_test(tests, a_large_variance_hides_no_flaw_among_the_small_ones);
    tcase_add_test(tests, singular_covariances_survive_rounding_to_denormal_floats);
}
