/* The public mixture and Fisher encoder, against closed forms and on bad input. */
#include "support/generate.h"
#include "support/suite.h"

#include <nlds/fisher_fitter.h>
#include <nlds/mixture_fitter.h>

#include <math.h>
#include <string.h>

static nlds_mixture *fit_mixture(nlds_context *context, size_t gaussians, size_t dimension,
                                 const double *points, size_t count)
{
    nlds_mixture_fitter *fitter = NULL;
    nlds_mixture *mixture = NULL;
    assert_ok(nlds_mixture_fitter_create(&fitter));
    assert_ok(nlds_mixture_fitter_set_gaussian_count(fitter, gaussians));
    assert_ok(nlds_mixture_fitter_fit(fitter, context, dimension, points, count, &mixture));
    nlds_mixture_fitter_destroy(fitter);
    return mixture;
}

static nlds_fisher_encoder *fit_encoder(size_t gaussians, size_t dimension, const double *points,
                                        size_t count)
{
    nlds_fisher_fitter *fitter = NULL;
    nlds_fisher_encoder *encoder = NULL;
    assert_ok(nlds_fisher_fitter_create(&fitter));
    assert_ok(nlds_fisher_fitter_set_gaussian_count(fitter, gaussians));
    assert_ok(nlds_fisher_fitter_fit(fitter, NULL, dimension, points, count, &encoder));
    nlds_fisher_fitter_destroy(fitter);
    return encoder;
}

static unsigned char *saved(const nlds_mixture *mixture)
{
    const size_t size = nlds_mixture_get_saved_size(mixture);
    unsigned char *bytes = scratch(size, 1);
    assert_ok(nlds_mixture_save(mixture, bytes, size));
    return bytes;
}

START_TEST(tight_clusters_far_apart_keep_their_moments_in_any_units)
{
    static const double UNITS[][2] = {{1, 0}, {1, 1e12}, {1e-120, 0}, {1e120, -1e125}};
    const double unit = UNITS[_i][0];
    const double offset = UNITS[_i][1];
    double points[] = {-1, 1, -1, 1, -1, 1, 9998, 10002};
    for (size_t i = 0; i < COUNT_OF(points); i++) {
        points[i] = points[i] * unit + offset;
    }
    nlds_mixture *mixture = fit_mixture(NULL, 2, 1, points, COUNT_OF(points));
    double weights[2];
    double means[2];
    double variances[2];
    double density = 0;
    assert_ok(nlds_mixture_get_weights(mixture, weights, 2));
    assert_ok(nlds_mixture_get_means(mixture, means, 2));
    assert_ok(nlds_mixture_get_variances(mixture, variances, 2));
    assert_ok(nlds_mixture_log_densities(mixture, NULL, points, 1, &density, 1));
    const size_t far = means[1] > means[0];
    assert_close(weights[far], 0.25, 1e-7);
    assert_close((means[far] - offset) / unit, 1e4, 1e-6);
    assert_close(variances[far] / unit / unit, 4, 1e-3);
    assert_close(variances[!far] / unit / unit, 1, 1e-3);
    assert_close(density + log(unit), log(0.75 / sqrt(2 * M_PI)) - 0.5, 1e-3);
    nlds_mixture_destroy(mixture);
}
END_TEST

START_TEST(repeated_points_and_a_constant_coordinate_give_a_finite_mixture)
{
    double points[17][2];
    for (size_t i = 0; i < 17; i++) {
        points[i][0] = (double)(i % 9);
        points[i][1] = 0.1;
    }
    nlds_mixture *mixture = fit_mixture(NULL, 10, 2, *points, 17);
    ck_assert_uint_eq(nlds_mixture_get_gaussian_count(mixture), 9);
    double out[18];
    assert_ok(nlds_mixture_get_variances(mixture, out, 18));
    assert_close(out[1] / 1e-10, 1, 1e-6);
    assert_ok(nlds_mixture_posteriors(mixture, NULL, (double[]){1e140, -1e140}, 1, out, 9));
    double total = 0;
    for (size_t k = 0; k < 9; k++) {
        total += out[k];
    }
    assert_close(total, 1, 1e-12);
    nlds_mixture_destroy(mixture);
}
END_TEST

START_TEST(a_mixture_has_the_same_bytes_on_any_threads_and_when_reloaded)
{
    enum {
        COUNT = 5000
    };
    double *points = scratch(COUNT, 3 * sizeof *points);
    fill_uniform(&(nlds_random){1}, points, (size_t)COUNT * 3);
    nlds_context *context = make_context(3, simd_level_count() - 1);
    nlds_mixture *mixtures[3] = {fit_mixture(NULL, 6, 3, points, COUNT),
                                 fit_mixture(context, 6, 3, points, COUNT)};
    const size_t size = nlds_mixture_get_saved_size(mixtures[0]);
    const unsigned char *bytes = saved(mixtures[0]);
    double *densities = scratch(COUNT, 3 * sizeof *densities);
    assert_ok(nlds_mixture_load(bytes, size, &mixtures[2]));
    for (size_t i = 0; i < COUNT_OF(mixtures); i++) {
        assert_true(memcmp(saved(mixtures[i]), bytes, size) == 0);
        assert_ok(nlds_mixture_log_densities(mixtures[i], i ? context : NULL, points, COUNT,
                                             densities + i * COUNT, COUNT));
        assert_all_close(densities + i * COUNT, densities, COUNT, 0);
        nlds_mixture_destroy(mixtures[i]);
    }
    nlds_fisher_encoder *encoder = NULL;
    assert_fails(nlds_fisher_encoder_load(bytes, size, &encoder), NLDS_ERROR_FORMAT,
                 "a Gaussian mixture, not a Fisher encoder");
    nlds_context_destroy(context);
}
END_TEST

/* The training points whiten to -1 and 1, and the query to 3: u = 3 and v = 8 / sqrt(2). */
START_TEST(one_gaussian_gives_the_closed_form_before_and_after_storing)
{
    nlds_fisher_encoder *encoders[2] = {fit_encoder(1, 2, (double[]){4, 1, 8, 5}, 2)};
    unsigned char bytes[512];
    assert_ok(nlds_fisher_encoder_save(encoders[0], bytes, sizeof bytes));
    assert_ok(nlds_fisher_encoder_load(bytes, nlds_fisher_encoder_get_saved_size(encoders[0]),
                                       &encoders[1]));
    const double v = 8 / sqrt(2);
    for (size_t i = 0; i < 2; i++) {
        double out[2];
        ck_assert_uint_eq(nlds_fisher_encoder_get_component_count(encoders[i]), 1);
        assert_ok(nlds_fisher_encoder_encode(encoders[i], NULL, (double[]){12, 9}, 1, out, 2));
        assert_all_close(out, ((double[]){sqrt(3 / (3 + v)), sqrt(v / (3 + v))}), 2, 1e-6);
        assert_ok(nlds_fisher_encoder_encode(encoders[i], NULL, NULL, 0, out, 2));
        assert_all_close(out, ((double[]){0, 0}), 2, 0);
        nlds_fisher_encoder_destroy(encoders[i]);
    }
}
END_TEST

START_TEST(bad_input_is_named)
{
    const double ones[] = {1, 1};
    const double apart[] = {0, 1e7};
    double out[2];
    nlds_mixture *mixture = NULL;
    nlds_mixture_fitter *fitter = NULL;
    assert_fails(nlds_mixture_create(1, apart, ones, ones, 2, &mixture), NLDS_ERROR_DATA,
                 "weights[0] is 0");
    assert_fails(nlds_mixture_create(1, ones, ones, (double[]){1, -1}, 2, &mixture),
                 NLDS_ERROR_DATA, "variances has -1 in row 1");
    assert_fails(nlds_mixture_create(1, ones, apart, ones, 2, &mixture), NLDS_ERROR_DATA,
                 "can hold there is 25");
    assert_ok(nlds_mixture_fitter_create(&fitter));
    assert_fails(nlds_mixture_fitter_set_least_variance(fitter, 0), NLDS_ERROR_ARGUMENT,
                 "least_variance");
    assert_fails(nlds_mixture_fitter_set_gaussian_count(fitter, 4097), NLDS_ERROR_LIMIT, "4096");
    assert_true(nlds_mixture_fitter_get_gaussian_count(fitter) == 64);
    assert_fails(nlds_mixture_fitter_fit(fitter, NULL, 4097, ones, 1, &mixture), NLDS_ERROR_LIMIT,
                 "dimension");
    assert_fails(nlds_mixture_fitter_fit(fitter, NULL, 1, ones, 0, &mixture), NLDS_ERROR_ARGUMENT,
                 "count is 0");
    assert_fails(nlds_mixture_fitter_fit(fitter, NULL, 1, (double[]){1, NAN}, 2, &mixture),
                 NLDS_ERROR_DATA, "row 1, column 0");
    ck_assert_ptr_null(mixture);
    nlds_fisher_encoder *encoder = fit_encoder(1, 1, apart, 2);
    assert_fails(nlds_fisher_encoder_encode(encoder, NULL, ones, 2, out, 1), NLDS_ERROR_CAPACITY,
                 "needs 2");
    assert_fails(nlds_fisher_encoder_encode(encoder, NULL, (double[]){1e200}, 1, out, 2),
                 NLDS_ERROR_DATA, "1e+200");
    nlds_fisher_encoder_destroy(encoder);
    nlds_mixture_fitter_destroy(fitter);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, tight_clusters_far_apart_keep_their_moments_in_any_units, 0, 4);
    tcase_add_test(tests, repeated_points_and_a_constant_coordinate_give_a_finite_mixture);
    tcase_add_test(tests, a_mixture_has_the_same_bytes_on_any_threads_and_when_reloaded);
    tcase_add_test(tests, one_gaussian_gives_the_closed_form_before_and_after_storing);
    tcase_add_test(tests, bad_input_is_named);
}
