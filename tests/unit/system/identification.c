/* The rules of identification, on series whose answers are known. */
#include "linalg/panel.h"
#include "support/fit.h"
#include "support/generate.h"
#include "system/dynamics.h"

#include <math.h>

enum {
    KERNEL_TYPES = NLDS_KERNEL_RBF + 1
};

static size_t order_of(int type, size_t order, size_t dimension, const double *frames, size_t count)
{
    nlds_system *system = fit_system(NULL, (nlds_kernel_type)type, order, dimension, frames, count);
    const size_t found = nlds_system_get_order(system);
    nlds_system_destroy(system);
    return found;
}

static double radius_of(const nlds_system *system)
{
    double radius = 0;
    assert_ok(nlds_transition_radius(system, &radius));
    return radius;
}

static void assert_systems_close(const nlds_system *a, const nlds_system *b, double tolerance)
{
    const size_t order = a->order;
    assert_true(order == b->order && a->was_scaled == b->was_scaled);
    assert_all_close(a->eigenvalues, b->eigenvalues, order, tolerance);
    assert_all_close(a->states, b->states, a->frame_count * order, tolerance);
    assert_all_close(a->transition, b->transition, order * order, tolerance);
    assert_all_close(a->state_noise, b->state_noise, order * order, tolerance);
    assert_close(a->output_noise, b->output_noise, tolerance);
}

START_TEST(a_known_linear_system_is_recovered)
{
    const size_t count = 40000;
    const double c = 0.9 * cos(0.7);
    const double s = 0.9 * sin(0.7);
    double *frames = scratch(count * 4, sizeof *frames);
    nlds_random random = {1};
    double x = 0;
    double y = 0;
    for (size_t t = 0; t < count; t++) {
        const double frame[] = {5 + 0.6 * x, 0.8 * x, y, 0.1 * random_normal(&random)};
        memcpy(frames + 4 * t, frame, sizeof frame);
        const double next_x = c * x - s * y + random_normal(&random);
        y = s * x + c * y + 2 * random_normal(&random);
        x = next_x;
    }
    nlds_system *system = fit_system(NULL, NLDS_KERNEL_LINEAR, 2, 4, frames, count);
    double a[4], q[4], gain[4], observation[8];
    assert_ok(nlds_system_get_transition(system, a, 4));
    assert_ok(nlds_system_get_state_noise(system, q, 4));
    assert_ok(nlds_system_get_noise_gain(system, gain, 4));
    assert_ok(nlds_system_get_observation(system, observation, 8));
    assert_close(a[0] + a[3], 2 * c, 0.01);
    assert_close(a[0] * a[3] - a[1] * a[2], 0.81, 0.01);
    assert_close(q[0] + q[3], 1 + 4, 0.02);
    assert_close(gain[0] + gain[3], 1 + 2, 0.02);
    assert_close(hypot(observation[2], observation[3]), 0.8, 0.001);
    assert_close(100 * nlds_system_get_output_noise(system), 1, 0.02);
    assert_true(!nlds_system_was_scaled(system));
    nlds_system_destroy(system);
}
END_TEST

START_TEST(a_short_series_matches_the_sums_by_hand)
{
    /* The states are 2, 1, -1, -2, so A = (2 - 1 + 2) / (4 + 1 + 1), with residuals 0, -1.5, -1.5.
     */
    const double frames[] = {12, 11, 9, 8};
    nlds_system *system = fit_system(NULL, NLDS_KERNEL_LINEAR, 3, 1, frames, 4);
    double values[4];
    assert_true(nlds_system_get_order(system) == 1 && nlds_system_get_dimension(system) == 1);
    assert_true(nlds_system_get_frame_count(system) == 4);
    assert_ok(nlds_system_get_states(system, values, 4));
    assert_all_close(values, ((const double[]){2, 1, -1, -2}), 4, 1e-14);
    assert_ok(nlds_system_get_eigenvalues(system, values, 1));
    assert_ok(nlds_system_get_transition(system, values + 1, 1));
    assert_ok(nlds_system_get_state_noise(system, values + 2, 1));
    assert_ok(nlds_system_get_observation(system, values + 3, 1));
    assert_all_close(values, ((const double[]){10, 0.5, 1.5, 1}), 4, 1e-14);
    assert_true(nlds_system_get_output_noise(system) == 0);
    nlds_system_destroy(system);
}
END_TEST

START_TEST(two_alternating_histograms_have_order_one)
{
    double frames[400][3];
    for (size_t t = 0; t < COUNT_OF(frames); t++) {
        memcpy(frames[t], t % 2 ? (double[]){0.7, 0.2, 0.1} : (double[]){0, 0.5, 0.5}, 24);
    }
    for (size_t count = 20; count <= 400; count += 380) {
        nlds_system *system = fit_system(NULL, (nlds_kernel_type)_i, 3, 3, frames[0], count);
        assert_true(system->order == 1 && system->was_scaled && system->output_noise == 0);
        assert_close(system->transition[0], -0.9999, 1e-14);
        assert_close(system->state_noise[0] / system->eigenvalues[0] * (double)count * 1e8, 1,
                     1e-9);
        nlds_system_destroy(system);
    }
}
END_TEST

START_TEST(constant_and_very_short_series_have_order_zero)
{
    double frames[400][3];
    for (size_t t = 0; t < COUNT_OF(frames); t++) {
        /* Histograms of different totals differ by rounding once they are scaled. */
        const double total = _i <= NLDS_KERNEL_HIST ? 1 + 0.37 * (double)t : 1e300;
        memcpy(frames[t], (double[]){0.1 * total, 0.7 * total, 0.3 * total}, 24);
    }
    for (size_t count = 1; count <= 400; count += 23) {
        nlds_system *system = fit_system(NULL, (nlds_kernel_type)_i, 3, 3, frames[0], count);
        assert_true(system->order == 0 && system->output_noise == 0 && !system->was_scaled);
        assert_ok(nlds_system_get_states(system, NULL, 0));
        assert_ok(nlds_system_get_noise_gain(system, NULL, 0));
        nlds_system_destroy(system);
    }
    nlds_random random = {2};
    fill_uniform(&random, frames[0], 12);
    for (size_t count = 2; count <= 4; count++) {
        assert_true(order_of(_i, 3, 3, frames[0], count) == count - 2);
    }
}
END_TEST

START_TEST(two_frames_leave_their_variance_as_output_noise)
{
    nlds_system *system = fit_system(NULL, NLDS_KERNEL_LINEAR, 1, 2, (double[]){0, 0, 6, 8}, 2);
    assert_close(nlds_system_get_output_noise(system), 25, 1e-15);
    nlds_system_destroy(system);
}
END_TEST

/* Whole periods of different frequencies: coordinate j has the eigenvalue 16 squares[j]. */
static size_t order_with_spectrum(size_t order, size_t dimension, const double *squares)
{
    double *frames = scratch(32 * dimension, sizeof *frames);
    for (size_t t = 0; t < 32; t++) {
        for (size_t j = 0; j < dimension; j++) {
            frames[t * dimension + j] = sqrt(squares[j]) * cos(M_PI * (double)((j + 1) * t) / 16);
        }
    }
    return order_of(NLDS_KERNEL_LINEAR, order, dimension, frames, 32);
}

START_TEST(the_order_never_parts_a_tie)
{
    const double tie_inside[] = {4, 1, 1 - 9e-7, 1 - 18e-7, 0.5};
    const size_t expected[] = {1, 1, 1, 4, 5, 5};
    for (size_t order = 1; order <= 6; order++) {
        assert_true(order_with_spectrum(order, 5, tie_inside) == expected[order - 1]);
    }
    assert_true(order_with_spectrum(2, 3, (double[]){4, 1, 1 - 11e-7}) == 2);
    assert_true(order_with_spectrum(1, 4, (double[]){1, 1, 1, 0.5}) == 3);
    assert_true(order_with_spectrum(2, 3, (double[]){1, 1, 1}) == 3);
    assert_true(order_with_spectrum(1, 11, (double[]){1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 0}) == 10);
}
END_TEST

START_TEST(faint_eigenvalues_are_dropped)
{
    assert_true(order_with_spectrum(3, 2, (double[]){1, 1.1e-10}) == 2);
    assert_true(order_with_spectrum(3, 2, (double[]){1, 0.9e-10}) == 1);

    /* With frames +-d, the RBF kernel's one eigenvalue is 2 d^2 of its trace. */
    for (size_t kept = 0; kept <= 1; kept++) {
        const double d = sqrt(kept ? 0.55e-10 : 0.45e-10);
        assert_true(order_of(NLDS_KERNEL_RBF, 2, 1, (double[]){d, -d, -d, d}, 4) == kept);
        const double e = kept ? 1.1e-13 : 0.9e-13;
        const double frames[] = {1, e, 1, -e, 1, -e, 1, e};
        assert_true(order_of(NLDS_KERNEL_LINEAR, 2, 2, frames, 4) == kept);
    }
}
END_TEST

START_TEST(frames_that_are_all_unlike_tie_every_eigenvalue)
{
    double frames[400];
    for (size_t t = 0; t < COUNT_OF(frames); t++) {
        frames[t] = 100 * (double)t;
    }
    nlds_system *system = fit_system(NULL, NLDS_KERNEL_RBF, 3, 1, frames, 20);
    assert_true(system->order == 19 && system->was_scaled);
    assert_close(radius_of(system), 0.9999, 1e-12);
    nlds_system_destroy(system);

    nlds_identifier *identifier = make_identifier(NLDS_KERNEL_RBF, 3);
    assert_fails(nlds_identifier_fit(identifier, NULL, 1, frames, 400, &system), NLDS_ERROR_LIMIT,
                 "eigenvalues are tied");
    assert_true(system == NULL);
    nlds_identifier_destroy(identifier);
}
END_TEST

/* Frames in groups of four equal ones, unlike all others, give one tie of a rank below the limit.
 */
START_TEST(a_wide_tie_in_a_long_series_is_kept_whole)
{
    const size_t groups = _i ? 100 : 30;
    const size_t count = 4 * groups;
    double *frames = scratch(count, sizeof *frames);
    for (size_t t = 0; t < count; t++) {
        frames[t] = 100 * (double)(t % groups);
    }
    nlds_system *system = fit_system(NULL, NLDS_KERNEL_RBF, 3, 1, frames, count);
    assert_true(system->order == groups - 1);
    for (size_t i = 0; i < system->order; i++) {
        assert_close(system->eigenvalues[i], 4, 1e-12);
    }
    /* Kept whole, the states of two frames have the inner product that the centred kernel has. */
    for (size_t t = 0; t < count; t++) {
        double product = 0;
        for (size_t i = 0; i < system->order; i++) {
            product += system->states[i] * system->states[t * system->order + i];
        }
        assert_close(product, (t % groups == 0) - 1 / (double)groups, 1e-10);
    }
    nlds_system_destroy(system);
}
END_TEST

START_TEST(an_offset_of_a_million_changes_nothing)
{
    const size_t count = 30;
    const size_t dimension = _i ? 45 : 6;
    double *frames = scratch(count * dimension, sizeof *frames);
    fill_normal(&(nlds_random){3}, frames, count * dimension);
    nlds_system *plain = fit_system(NULL, NLDS_KERNEL_LINEAR, 4, dimension, frames, count);
    for (size_t i = 0; i < count * dimension; i++) {
        frames[i] += 1e6;
    }
    nlds_system *shifted = fit_system(NULL, NLDS_KERNEL_LINEAR, 4, dimension, frames, count);
    assert_true(shifted->order == 4);
    assert_systems_close(shifted, plain, 1e-8);
    nlds_system_destroy(shifted);
    nlds_system_destroy(plain);
}
END_TEST

START_TEST(a_growing_series_has_its_transition_scaled)
{
    double frames[30];
    for (size_t t = 0; t < 30; t++) {
        frames[t] = pow(1.2, (double)t);
    }
    nlds_system *system = fit_system(NULL, NLDS_KERNEL_LINEAR, 2, 1, frames, 30);
    double noise = 0;
    for (size_t t = 1; t < 30; t++) {
        noise += pow(system->states[t] - 0.9999 * system->states[t - 1], 2) / 29;
    }
    assert_true(system->order == 1 && nlds_system_was_scaled(system));
    assert_close(system->transition[0], 0.9999, 1e-15);
    assert_close(system->state_noise[0], noise, 1e-13);
    nlds_system_destroy(system);
}
END_TEST

/* Polynomials in time follow a Jordan block, whose computed eigenvalues scatter widely about 1. */
START_TEST(repeated_eigenvalues_of_the_transition_stay_inside_the_limit)
{
    const nlds_kernel kernel = {.type = NLDS_KERNEL_LINEAR};
    double states[30][NLDS_PANEL_STEP];
    for (size_t order = 2; order <= NLDS_PANEL_STEP; order++) {
        nlds_system *system = NULL;
        assert_ok(nlds_system_allocate(&kernel, order, order, COUNT_OF(states), &system));
        for (size_t j = 0; j < NLDS_PANEL_STEP; j++) {
            system->eigenvalues[j % order] = 1;
            for (size_t t = 0; t < COUNT_OF(states); t++) {
                states[t][j] = j < order ? pow((double)t / 15 - 1, (double)(order - 1 - j)) : 0;
            }
        }
        nlds_panel_loops_for(NULL)->orthonormalise((double *)states, COUNT_OF(states),
                                                   NLDS_PANEL_STEP, order);
        for (size_t t = 0; t < COUNT_OF(states); t++) {
            memcpy(system->states + t * order, states[t], order * sizeof(double));
        }
        assert_ok(nlds_fit_dynamics(NULL, system, (double *)states));
        assert_true(radius_of(system) <= 0.9999 + 1e-9 && radius_of(system) > 0.95);
        nlds_system_destroy(system);
    }
}
END_TEST

START_TEST(the_first_clear_state_is_positive)
{
    const double frames[] = {0, _i ? 1 : -1, _i ? -1 : 1, 0};
    nlds_system *system = fit_system(NULL, NLDS_KERNEL_LINEAR, 1, 1, frames, 4);
    assert_all_close(system->states, ((const double[]){0, 1, -1, 0}), 4, 1e-14);
    assert_close(system->observation[0], frames[1], 1e-14);
    nlds_system_destroy(system);
}
END_TEST

START_TEST(extreme_scales_give_the_scaled_answer_or_a_status)
{
    double frames[40];
    double scaled[40];
    fill_normal(&(nlds_random){4}, frames, 40);
    nlds_identifier *identifier = make_identifier(NLDS_KERNEL_LINEAR, 3);
    nlds_system *plain = fit_system(NULL, NLDS_KERNEL_LINEAR, 3, 4, frames, 10);
    const double scales[] = {1e140, 1e-140, 1e150, 1e300, 5e307, 1e-150, 1e-320};
    for (size_t k = 0; k < COUNT_OF(scales); k++) {
        for (size_t i = 0; i < 40; i++) {
            scaled[i] = frames[i] * scales[k];
        }
        nlds_system *system = NULL;
        const nlds_status status = nlds_identifier_fit(identifier, NULL, 4, scaled, 10, &system);
        if (k < 2) {
            assert_ok(status);
            assert_all_close(system->transition, plain->transition, 9, 1e-12);
            assert_close(system->output_noise / scales[k] / scales[k], plain->output_noise, 1e-12);
        } else {
            assert_fails(status, NLDS_ERROR_NUMERIC, scales[k] < 1 ? "so little" : "the frames");
        }
        nlds_system_destroy(system);
    }
    nlds_system_destroy(plain);
    nlds_identifier_destroy(identifier);
}
END_TEST

static double weighted_dot(void *weights, size_t dimension, const double *a, const double *b)
{
    double sum = 0;
    for (size_t i = 0; i < dimension; i++) {
        sum += ((const double *)weights)[i] * a[i] * b[i];
    }
    return sum;
}

static nlds_system *fit_weighted(double *weights, const double *frames, size_t count)
{
    nlds_kernel *kernel = NULL;
    nlds_identifier *identifier = NULL;
    nlds_system *system = NULL;
    assert_ok(nlds_kernel_create_custom(weighted_dot, weights, &kernel));
    assert_ok(nlds_identifier_create(kernel, 3, &identifier));
    assert_ok(nlds_identifier_fit(identifier, NULL, 4, frames, count, &system));
    nlds_identifier_destroy(identifier);
    nlds_kernel_destroy(kernel);
    return system;
}

START_TEST(a_custom_dot_product_gives_the_linear_system)
{
    const size_t count = _i ? 400 : 30;
    double *frames = scratch(count * 4, sizeof *frames);
    fill_uniform(&(nlds_random){5}, frames, count * 4);
    nlds_system *linear = fit_system(NULL, NLDS_KERNEL_LINEAR, 3, 4, frames, count);
    nlds_system *custom = fit_weighted((double[]){1, 1, 1, 1}, frames, count);
    assert_systems_close(custom, linear, 1e-11);
    for (size_t i = 0; i < 12; i++) {
        double observation = 0; /* C is the frames times alpha */
        for (size_t t = 0; t < count; t++) {
            observation += custom->frames[t * 4 + i / 3] * custom->weights[t * 3 + i % 3];
        }
        assert_close(observation, linear->observation[i], 1e-11);
    }
    assert_fails(nlds_system_save(custom, frames, count), NLDS_ERROR_STATE, "custom kernel");
    nlds_system_destroy(custom);
    nlds_system_destroy(linear);

    custom = fit_weighted((double[]){1, -1, -1, -1}, frames, count);
    assert_true(custom->order == 1 && custom->output_noise == 0);
    nlds_system_destroy(custom);
}
END_TEST

START_TEST(every_simd_level_agrees_with_the_scalar_one)
{
    const size_t shapes[][2] = {{60, 48}, {21, 35}, {43, 7}, {390, 9}};
    nlds_context *context = make_context(1, NLDS_SIMD_SCALAR);
    for (size_t k = 0; k < COUNT_OF(shapes); k++) {
        const size_t count = shapes[k][0];
        const size_t bins = shapes[k][1];
        double *frames = scratch(count * bins, sizeof *frames);
        fill_histogram_series(&(nlds_random){k}, frames, count, bins);
        assert_ok(nlds_context_set_simd(context, NLDS_SIMD_SCALAR));
        nlds_system *scalar = fit_system(context, (nlds_kernel_type)_i, 5, bins, frames, count);
        for (int level = 1; level < simd_level_count(); level++) {
            assert_ok(nlds_context_set_simd(context, (nlds_simd)level));
            nlds_system *system = fit_system(context, (nlds_kernel_type)_i, 5, bins, frames, count);
            assert_systems_close(system, scalar, 1e-10);
            nlds_system_destroy(system);
        }
        nlds_system_destroy(scalar);
    }
    nlds_context_destroy(context);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_known_linear_system_is_recovered);
    tcase_add_test(tests, a_short_series_matches_the_sums_by_hand);
    tcase_add_loop_test(tests, two_alternating_histograms_have_order_one, 0, KERNEL_TYPES);
    tcase_add_loop_test(tests, constant_and_very_short_series_have_order_zero, 0, KERNEL_TYPES);
    tcase_add_test(tests, two_frames_leave_their_variance_as_output_noise);
    tcase_add_test(tests, the_order_never_parts_a_tie);
    tcase_add_test(tests, faint_eigenvalues_are_dropped);
    tcase_add_test(tests, frames_that_are_all_unlike_tie_every_eigenvalue);
    tcase_add_loop_test(tests, a_wide_tie_in_a_long_series_is_kept_whole, 0, 2);
    tcase_add_loop_test(tests, an_offset_of_a_million_changes_nothing, 0, 2);
    tcase_add_test(tests, a_growing_series_has_its_transition_scaled);
    tcase_add_test(tests, repeated_eigenvalues_of_the_transition_stay_inside_the_limit);
    tcase_add_loop_test(tests, the_first_clear_state_is_positive, 0, 2);
    tcase_add_test(tests, extreme_scales_give_the_scaled_answer_or_a_status);
    tcase_add_loop_test(tests, a_custom_dot_product_gives_the_linear_system, 0, 2);
    tcase_add_loop_test(tests, every_simd_level_agrees_with_the_scalar_one, 0, KERNEL_TYPES);
}
