#include "kernel/kernel.h"
#include "linalg/dense.h"
#include "support/generate.h"
#include "support/suite.h"

#include <float.h>
#include <math.h>
#include <stdatomic.h>
#include <string.h>

enum {
    BUILT_IN = NLDS_KERNEL_RBF + 1
};

static nlds_kernel *make_kernel(int type)
{
    nlds_kernel *kernel = NULL;
    assert_ok(nlds_kernel_create((nlds_kernel_type)type, &kernel));
    return kernel;
}

static double pair_value(int type, size_t dimension, const double *a, const double *b)
{
    const nlds_kernel kernel = {(nlds_kernel_type)type, 1, 1, NULL, NULL};
    double value = NAN;
    assert_ok(nlds_kernel_values(&kernel, NULL, dimension, a, 1, b, 1, &value, 1));
    return value;
}

static double pair_distance(int type, size_t dimension, const double *a, const double *b)
{
    const nlds_kernel kernel = {(nlds_kernel_type)type, 1, 1, NULL, NULL};
    double distance = NAN;
    assert_ok(nlds_kernel_distances(&kernel, NULL, dimension, a, 1, b, 1, &distance, 1));
    return distance;
}

/* The definitions, word for word. */
static void define_pair(const nlds_kernel *kernel, size_t dimension, const double *a,
                        const double *b, double *value, double *distance)
{
    double a_total = 0, b_total = 0, dot = 0, square = 0;
    for (size_t i = 0; i < dimension; i++) {
        a_total += a[i];
        b_total += b[i];
        dot += a[i] * b[i];
        square += (a[i] - b[i]) * (a[i] - b[i]);
    }
    double cosine = 0, chi2 = 0, mdpa = 0, overlap = 0, carried = 0;
    for (size_t i = 0; i < dimension && nlds_kernel_takes_histograms(kernel); i++) {
        const double x = a[i] / a_total;
        const double y = b[i] / b_total;
        cosine += sqrt(x * y);
        chi2 += x + y > 0 ? (x - y) * (x - y) / (x + y) / 2 : 0;
        carried = (i % (dimension / kernel->bands) > 0 ? carried : 0) + x - y;
        mdpa += fabs(carried);
        overlap += fmin(x, y);
    }
    const double gamma = kernel->gamma;
    const double values[] = {cosine, exp(-gamma * chi2),  exp(-gamma * mdpa), overlap,
                             dot,    exp(-gamma * square)};
    const double distances[] = {acos(cosine), chi2, mdpa, 1 - overlap, sqrt(square), sqrt(square)};
    *value = values[kernel->type];
    *distance = distances[kernel->type];
}

static double *make_frames(nlds_random *random, int type, size_t count, size_t dimension)
{
    double *frames = scratch(count * dimension, sizeof *frames);
    fill_normal(random, frames, count * dimension);
    for (size_t i = 0; type <= NLDS_KERNEL_HIST && i < count * dimension; i++) {
        frames[i] = frames[i] < -0.5 && i % dimension > 0 ? 0 : 40 * fabs(frames[i]);
    }
    return frames;
}

START_TEST(kernels_follow_their_definitions)
{
    static const size_t dimensions[] = {6, 33, 48, 201};
    const size_t a_count = 11, b_count = 21;
    nlds_random random = {(uint64_t)_i};
    nlds_kernel *kernel = make_kernel(_i);
    double *values = scratch(a_count * b_count, sizeof *values);
    double *distances = scratch(a_count * b_count, sizeof *distances);
    for (size_t round = 0; round < COUNT_OF(dimensions); round++) {
        const size_t dimension = dimensions[round];
        assert_ok(nlds_kernel_set_gamma(kernel, 3 / (double)dimension));
        assert_ok(nlds_kernel_set_bands(kernel, round % 2 ? 3 : 1));
        const double *a = make_frames(&random, _i, a_count, dimension);
        const double *b = make_frames(&random, _i, b_count, dimension);
        assert_ok(nlds_kernel_values(kernel, NULL, dimension, a, a_count, b, b_count, values,
                                     a_count * b_count));
        assert_ok(nlds_kernel_distances(kernel, NULL, dimension, a, a_count, b, b_count, distances,
                                        a_count * b_count));
        for (size_t i = 0; i < a_count * b_count; i++) {
            double value = 0, distance = 0;
            define_pair(kernel, dimension, a + i / b_count * dimension, b + i % b_count * dimension,
                        &value, &distance);
            assert_close(values[i], value, 1e-13);
            assert_close(distances[i], distance, 1e-13);
        }
    }
    nlds_kernel_destroy(kernel);
}
END_TEST

START_TEST(bits_depend_on_the_pair_alone)
{
    const size_t count = 531, dimension = 70, size = count * count;
    nlds_random random = {7};
    nlds_kernel *kernel = make_kernel(_i);
    nlds_context *context = make_context(3, NLDS_SIMD_AVX512);
    const double *frames = make_frames(&random, _i, count, dimension);
    double *copy =
        memcpy(scratch(count * dimension, sizeof *copy), frames, count * dimension * sizeof *copy);
    double *symmetric = scratch(size, sizeof *symmetric);
    double *general = scratch(size, sizeof *general);
    assert_ok(nlds_kernel_distances(kernel, context, dimension, frames, count, frames, count,
                                    symmetric, size));
    assert_ok(
        nlds_kernel_distances(kernel, NULL, dimension, frames, count, copy, count, general, size));
    assert_true(memcmp(symmetric, general, size * sizeof *general) == 0);
    for (size_t i = 0; i < count; i++) {
        const size_t j = nlds_random_index(&random, count);
        assert_true(general[i * count + i] == 0);
        assert_true(general[i * count + j] ==
                    pair_distance(_i, dimension, frames + i * dimension, frames + j * dimension));
    }
    nlds_context_destroy(context);
    nlds_kernel_destroy(kernel);
}
END_TEST

START_TEST(kernels_are_positive_semidefinite)
{
    const size_t count = 60, dimension = 4;
    nlds_random random = {3};
    nlds_kernel *kernel = make_kernel(_i);
    const double *frames = make_frames(&random, _i, count, dimension);
    double *gram = scratch(count * count, sizeof *gram);
    double *eigenvalues = scratch(count, sizeof *eigenvalues);
    assert_ok(nlds_kernel_values(kernel, NULL, dimension, frames, count, frames, count, gram,
                                 count * count));
    assert_ok(nlds_dense_symmetric_eigen(count, gram, eigenvalues));
    assert_true(eigenvalues[0] > -1e-12 && eigenvalues[count - 1] > 1);
    nlds_kernel_destroy(kernel);
}
END_TEST

START_TEST(empty_bins_are_skipped)
{
    const double first[] = {1, 0, 0, 0, 0, 0, 0, 0, 0};
    const double second[] = {0, 1, 0, 0, 0, 0, 0, 0, 0};
    for (size_t bins = 2; bins <= COUNT_OF(first); bins++) {
        assert_true(pair_distance(NLDS_KERNEL_CHI2, bins, first, second) == 1);
        assert_true(pair_distance(NLDS_KERNEL_CHI2, bins, second, first) == 1);
        assert_true(pair_distance(NLDS_KERNEL_CHI2, bins, first, first) == 0);
        assert_true(pair_value(NLDS_KERNEL_CHI2, bins, first, first) == 1);
        assert_true(pair_value(NLDS_KERNEL_HIST, bins, first, second) == 0);
        assert_close(pair_distance(NLDS_KERNEL_GEODESIC, bins, first, second), M_PI_2, 3e-16);
    }
}
END_TEST

START_TEST(histograms_of_any_scale_are_the_same)
{
    const double other[] = {3, 0, 1, 4, 1};
    const double plain[] = {1, 1, 1, 1, 1};
    const double scales[] = {0, -0.0, 0x1p-1074, 1e-300, 1e300, DBL_MAX};
    for (size_t i = 0; i < COUNT_OF(scales); i++) {
        const double scaled[] = {scales[i], scales[i], scales[i], scales[i], scales[i]};
        assert_close(pair_value(_i, 5, scaled, other), pair_value(_i, 5, plain, other), 1e-15);
    }
    const double with_dust[] = {3, 1e-320, 1, 4, 1};
    assert_close(pair_distance(_i, 5, with_dust, other), 0, 1e-100);
}
END_TEST

START_TEST(the_geodesic_distance_is_accurate_at_every_angle)
{
    for (int step = 0; step < 3000; step++) {
        const double angle = M_PI_2 * pow(0.99, step);
        const double turned[] = {cos(angle) * cos(angle), sin(angle) * sin(angle)};
        assert_close(pair_distance(NLDS_KERNEL_GEODESIC, 2, (double[]){1, 0}, turned) / angle, 1,
                     1e-15);
    }
}
END_TEST

START_TEST(the_exponential_is_accurate_until_it_underflows)
{
    for (int step = 0; step < 2660; step++) {
        const double x = step / 100.0;
        assert_close(pair_value(NLDS_KERNEL_RBF, 1, &x, &(double){0}) / exp(-x * x), 1, 5e-16);
    }
    assert_true(pair_value(NLDS_KERNEL_RBF, 1, &(double){28}, &(double){0}) == 0);
    assert_true(pair_value(NLDS_KERNEL_RBF, 1, &(double){DBL_MAX}, &(double){-DBL_MAX}) == 0);
}
END_TEST

START_TEST(euclidean_distances_survive_offsets_and_extremes)
{
    assert_true(pair_distance(NLDS_KERNEL_LINEAR, 2, (double[]){1e8, 1e8},
                              (double[]){1e8 + 3, 1e8 + 4}) == 5);
    const double scales[] = {0x1p-1074, 1e-200, 1e-160, 1e160, 1e300};
    for (size_t i = 0; i < COUNT_OF(scales); i++) {
        const double point[] = {3 * scales[i], -4 * scales[i]};
        assert_close(pair_distance(NLDS_KERNEL_RBF, 2, point, (double[]){0, 0}) / scales[i], 5,
                     1e-15);
    }
    nlds_kernel *kernel = make_kernel(NLDS_KERNEL_LINEAR);
    const double far[] = {0, 1, DBL_MAX, -DBL_MAX};
    double out[16];
    assert_fails(nlds_kernel_distances(kernel, NULL, 1, far, 4, far, 4, out, 16),
                 NLDS_ERROR_NUMERIC, "rows 3 and 2 overflows");
    assert_fails(nlds_kernel_values(kernel, NULL, 1, far, 3, far, 4, out, 16), NLDS_ERROR_NUMERIC,
                 "rows 2 and 2 overflows");
    nlds_kernel_destroy(kernel);
}
END_TEST

static double counted_dot(void *calls, size_t dimension, const double *a, const double *b)
{
    atomic_fetch_add((atomic_size_t *)calls, 1);
    double dot = 0;
    for (size_t i = 0; i < dimension; i++) {
        dot += a[i] * b[i];
    }
    return dot;
}

START_TEST(a_callback_can_stand_in_for_the_linear_kernel)
{
    const size_t count = 70, dimension = 5, size = count * count;
    const size_t b_count = _i ? count : 33;
    nlds_random random = {5};
    atomic_size_t calls = 0;
    nlds_kernel *linear = make_kernel(NLDS_KERNEL_LINEAR);
    nlds_kernel *custom = NULL;
    assert_ok(nlds_kernel_create_custom(counted_dot, &calls, &custom));
    assert_true(nlds_kernel_get_type(custom) == NLDS_KERNEL_CUSTOM);
    nlds_context *context = make_context(2, NLDS_SIMD_AVX512);
    double *a = make_frames(&random, NLDS_KERNEL_LINEAR, count, dimension);
    const double *b = _i ? a : a + 9 * dimension;
    double *actual = scratch(size, sizeof *actual);
    double *expected = scratch(size, sizeof *expected);

    assert_ok(nlds_kernel_values(custom, context, dimension, a, count, b, b_count, actual, size));
    assert_ok(nlds_kernel_values(linear, context, dimension, a, count, b, b_count, expected, size));
    assert_all_close(actual, expected, size, 1e-14);
    assert_true(calls == (_i ? count * (count + 1) / 2 : count * b_count));
    assert_ok(
        nlds_kernel_distances(custom, context, dimension, a, count, b, b_count, actual, size));
    assert_ok(
        nlds_kernel_distances(linear, context, dimension, a, count, b, b_count, expected, size));
    assert_all_close(actual, expected, size, 1e-13);

    a[12 * dimension] = 1e300;
    assert_fails(nlds_kernel_values(custom, context, dimension, a, count, b, b_count, actual, size),
                 NLDS_ERROR_DATA, "returned inf for rows 12 and");
    assert_fails(
        nlds_kernel_distances(custom, context, dimension, a, count, b, b_count, actual, size),
        NLDS_ERROR_DATA, "rows 12 and 12");
    nlds_context_destroy(context);
    nlds_kernel_destroy(custom);
    nlds_kernel_destroy(linear);
}
END_TEST

START_TEST(the_mean_weighs_frames_equally)
{
    nlds_kernel *kernel = make_kernel(_i);
    const bool scales = _i <= NLDS_KERNEL_HIST;
    const double frames[] = {30, 10, 0, 2, 0, 0};
    const double expected[] = {scales ? 1.25 / 3 : 10, scales ? 1.75 / 3 : 4};
    double mean[2];
    assert_ok(nlds_kernel_mean(kernel, NULL, 2, frames, 3, mean, 2));
    assert_all_close(mean, expected, 2, 1e-15);
    assert_ok(nlds_kernel_mean(kernel, NULL, 1, (double[]){DBL_MAX, DBL_MAX, DBL_MAX}, 3, mean, 1));
    assert_close(mean[0], scales ? 1 : DBL_MAX, 1e-15);
    assert_fails(nlds_kernel_mean(kernel, NULL, 2, frames, 0, mean, 2), NLDS_ERROR_ARGUMENT,
                 "frame_count is 0");
    assert_fails(nlds_kernel_mean(kernel, NULL, 2, frames, 3, mean, 1), NLDS_ERROR_CAPACITY,
                 "mean");
    assert_fails(nlds_kernel_mean(kernel, NULL, 1, (double[]){1, NAN}, 2, mean, 2), NLDS_ERROR_DATA,
                 "nan at row 1");
    nlds_kernel_destroy(kernel);
}
END_TEST

START_TEST(a_bin_that_rounding_left_below_zero_is_empty)
{
    nlds_kernel *kernel = make_kernel(_i);
    const double rows[] = {0.9, 0.1, 1 - 0.9 - 0.1, 0.9, 0.1, 0};
    double out[3];
    assert_true(rows[2] < 0);
    assert_ok(nlds_kernel_distances(kernel, NULL, 3, rows, 1, rows + 3, 1, out, 1));
    assert_true(out[0] == 0);
    assert_ok(nlds_kernel_mean(kernel, NULL, 3, rows, 2, out, 3));
    assert_all_close(out, rows + 3, 3, 0);
    assert_fails(nlds_kernel_mean(kernel, NULL, 3, (double[]){-1e-17, -0.5, 1}, 1, out, 3),
                 NLDS_ERROR_DATA, "-0.5 at row 0, bin 1");
    nlds_kernel_destroy(kernel);
}
END_TEST

START_TEST(bad_frames_are_named)
{
    nlds_kernel *kernel = make_kernel(_i);
    const double good[6] = {0};
    const double strays[] = {NAN, INFINITY, -INFINITY, -1e-5};
    double out[6];
    for (size_t i = 0; i < (_i <= NLDS_KERNEL_HIST ? 4U : 3U); i++) {
        const double bad[] = {1, 2, 3, 4, 5, strays[i]};
        const char *place = _i <= NLDS_KERNEL_HIST ? "row 1, bin 2" : "row 1, column 2";
        assert_fails(nlds_kernel_values(kernel, NULL, 3, bad, 2, good, 2, out, 4), NLDS_ERROR_DATA,
                     place);
        assert_fails(nlds_kernel_distances(kernel, NULL, 3, good, 2, bad, 2, out, 4),
                     NLDS_ERROR_DATA, "b holds");
        assert_fails(nlds_kernel_prepare(kernel, NULL, "frames", 3, bad, 2, out), NLDS_ERROR_DATA,
                     "frames holds");
    }
    assert_ok(nlds_kernel_prepare(kernel, NULL, "frames", 3, good, 2, out));
    double value = NAN;
    assert_ok(nlds_kernel_prepared_values(kernel, NULL, 3, out, 1, out + 3, 1, &value));
    assert_close(value, _i == NLDS_KERNEL_LINEAR ? 0 : 1, 1e-15);
    assert_ok(nlds_kernel_values(kernel, NULL, 3, NULL, 0, good, 2, NULL, 0));
    assert_fails(nlds_kernel_values(NULL, NULL, 3, good, 2, good, 2, out, 4), NLDS_ERROR_ARGUMENT,
                 "kernel is NULL");
    assert_fails(nlds_kernel_values(kernel, NULL, 0, good, 2, good, 2, out, 4), NLDS_ERROR_ARGUMENT,
                 "dimension is 0");
    assert_fails(nlds_kernel_values(kernel, NULL, 3, good, 2, NULL, 2, out, 4), NLDS_ERROR_ARGUMENT,
                 "b is NULL");
    assert_fails(nlds_kernel_values(kernel, NULL, 3, good, 2, good, 2, out, 3), NLDS_ERROR_CAPACITY,
                 "needs 4");
    assert_fails(nlds_kernel_values(kernel, NULL, 3, good, SIZE_MAX, good, 2, out, 4),
                 NLDS_ERROR_LIMIT, "limit");
    nlds_kernel_destroy(kernel);
}
END_TEST

START_TEST(settings_are_checked)
{
    nlds_kernel *kernel = NULL;
    assert_fails(nlds_kernel_create(NLDS_KERNEL_CUSTOM, &kernel), NLDS_ERROR_ARGUMENT,
                 "nlds_kernel_create_custom");
    assert_fails(nlds_kernel_create((nlds_kernel_type)-1, &kernel), NLDS_ERROR_ARGUMENT,
                 "type is -1");
    assert_fails(nlds_kernel_create_custom(NULL, NULL, &kernel), NLDS_ERROR_ARGUMENT,
                 "callback is NULL");
    assert_true(nlds_kernel_get_type(NULL) == 0 && nlds_kernel_get_gamma(NULL) == 0 &&
                nlds_kernel_get_bands(NULL) == 0);
    kernel = make_kernel(NLDS_KERNEL_MDPA);
    assert_fails(nlds_kernel_set_gamma(kernel, 0), NLDS_ERROR_ARGUMENT, "gamma is 0");
    assert_fails(nlds_kernel_set_gamma(kernel, NAN), NLDS_ERROR_ARGUMENT, "gamma is nan");
    assert_fails(nlds_kernel_set_bands(kernel, 0), NLDS_ERROR_ARGUMENT, "bands is 0");
    assert_true(nlds_kernel_get_gamma(kernel) == 1 && nlds_kernel_get_bands(kernel) == 1);
    assert_ok(nlds_kernel_set_bands(kernel, 3));
    assert_fails(nlds_kernel_validate_dimension(kernel, 32), NLDS_ERROR_MISMATCH, "3 bands");
    nlds_kernel_destroy(kernel);
}
END_TEST

START_TEST(kernels_match_when_their_values_do)
{
    int data = 0;
    const struct {
        nlds_kernel a, b;
        const char *difference;
    } cases[] = {
        {{NLDS_KERNEL_HIST, 1, 1, NULL, NULL}, {NLDS_KERNEL_HIST, 2, 3, NULL, NULL}, NULL},
        {{NLDS_KERNEL_HIST, 1, 1, NULL, NULL}, {NLDS_KERNEL_RBF, 1, 1, NULL, NULL}, "HIST and RBF"},
        {{NLDS_KERNEL_CHI2, 1, 1, NULL, NULL}, {NLDS_KERNEL_CHI2, 2, 1, NULL, NULL}, "gamma"},
        {{NLDS_KERNEL_MDPA, 1, 1, NULL, NULL}, {NLDS_KERNEL_MDPA, 1, 3, NULL, NULL}, "bands"},
        {{NLDS_KERNEL_CUSTOM, 1, 1, counted_dot, NULL},
         {NLDS_KERNEL_CUSTOM, 1, 1, counted_dot, &data},
         "user data"},
    };
    assert_ok(nlds_kernel_validate_same(&cases[0].a, &cases[0].b));
    for (size_t i = 1; i < COUNT_OF(cases); i++) {
        assert_fails(nlds_kernel_validate_same(&cases[i].a, &cases[i].b), NLDS_ERROR_MISMATCH,
                     cases[i].difference);
    }
}
END_TEST

START_TEST(settings_are_stored)
{
    unsigned char bytes[24];
    nlds_writer writer = {bytes, 0};
    nlds_kernel_write(&writer, &(nlds_kernel){NLDS_KERNEL_MDPA, 0.3, 4, NULL, NULL});
    nlds_kernel loaded;
    assert_ok(nlds_kernel_read(&(nlds_reader){bytes, writer.size}, &loaded));
    assert_true(loaded.type == NLDS_KERNEL_MDPA && loaded.gamma == 0.3 && loaded.bands == 4);
    bytes[0] = NLDS_KERNEL_CUSTOM;
    assert_fails(nlds_kernel_read(&(nlds_reader){bytes, writer.size}, &loaded), NLDS_ERROR_FORMAT,
                 "type");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, kernels_follow_their_definitions, 0, BUILT_IN);
    tcase_add_loop_test(tests, bits_depend_on_the_pair_alone, 0, NLDS_KERNEL_RBF);
    tcase_add_loop_test(tests, kernels_are_positive_semidefinite, 0, BUILT_IN);
    tcase_add_test(tests, empty_bins_are_skipped);
    tcase_add_loop_test(tests, histograms_of_any_scale_are_the_same, 0, NLDS_KERNEL_HIST + 1);
    tcase_add_test(tests, the_geodesic_distance_is_accurate_at_every_angle);
    tcase_add_test(tests, the_exponential_is_accurate_until_it_underflows);
    tcase_add_test(tests, euclidean_distances_survive_offsets_and_extremes);
    tcase_add_loop_test(tests, a_callback_can_stand_in_for_the_linear_kernel, 0, 2);
    tcase_add_loop_test(tests, the_mean_weighs_frames_equally, 0, BUILT_IN);
    tcase_add_loop_test(tests, a_bin_that_rounding_left_below_zero_is_empty, 0,
                        NLDS_KERNEL_HIST + 1);
    tcase_add_loop_test(tests, bad_frames_are_named, 0, BUILT_IN);
    tcase_add_test(tests, settings_are_checked);
    tcase_add_test(tests, kernels_match_when_their_values_do);
    tcase_add_test(tests, settings_are_stored);
}
