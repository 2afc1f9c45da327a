/* Given systems, delays, forecasts, synthesis and search: closed forms, storing and bad input. */
#include "support/fit.h"
#include "support/generate.h"

#include <nlds/collection.h>
#include <nlds/martin.h>

#include <math.h>

static const double IDENTITY[] = {1, 0, 0, 1};
static const double HALF[] = {0.5, 0, 0, 0.5};

static nlds_status create(nlds_kernel_type type, size_t dimension, size_t order, const double *a,
                          const double *c, const double *q, nlds_system **out)
{
    nlds_kernel *kernel = NULL;
    assert_ok(nlds_kernel_create(type, &kernel));
    const nlds_status status = nlds_system_create(kernel, dimension, order, a, c, q, 0.5,
                                                  (double[]){1, 2}, (double[]){4, -8}, out);
    nlds_kernel_destroy(kernel);
    return status;
}

static nlds_status fit_with_delays(nlds_kernel_type type, size_t delays, size_t step,
                                   size_t frame_count, nlds_system **out)
{
    double frames[30 * 2];
    fill_uniform(&(nlds_random){1}, frames, COUNT_OF(frames));
    nlds_identifier *identifier = make_identifier(type, 2);
    assert_ok(nlds_identifier_set_delays(identifier, delays));
    assert_ok(nlds_identifier_set_delay_step(identifier, step));
    const nlds_status status = nlds_identifier_fit(identifier, NULL, 2, frames, frame_count, out);
    nlds_identifier_destroy(identifier);
    return status;
}

START_TEST(an_orthonormal_observation_keeps_the_callers_matrices)
{
    const double a[] = {0.5, 0.25, 0, -0.5};
    const double c[] = {0.6, -0.8, 0.8, 0.6};
    const double q[] = {2, 1, 1, 3};
    nlds_system *system = NULL;
    double out[4];
    assert_ok(create(NLDS_KERNEL_LINEAR, 2, 2, a, c, q, &system));
    assert_ok(nlds_system_get_transition(system, out, 4));
    assert_all_close(out, a, 4, 1e-14);
    assert_ok(nlds_system_get_observation(system, out, 4));
    assert_all_close(out, c, 4, 1e-14);
    assert_ok(nlds_system_get_state_noise(system, out, 4));
    assert_all_close(out, q, 4, 1e-14);
    assert_ok(nlds_system_get_states(system, out, 2));
    assert_all_close(out, ((double[]){4, -8}), 2, 1e-14);
    assert_ok(nlds_system_forecast(system, NULL, NULL, 0, 1, out, 2));
    assert_all_close(out, ((double[]){1 - 3.2, 2 + 2.4}), 2, 1e-14);
    assert_fails(nlds_system_get_eigenvalues(system, out, 4), NLDS_ERROR_STATE,
                 "given as matrices");
    nlds_system_destroy(system);
}
END_TEST

/* The features are (1 + 4 / 2^t, 2 - 8 / 2^t). */
START_TEST(geodesic_frames_are_histograms_without_the_negative_roots)
{
    nlds_system *system = NULL;
    double out[6];
    assert_ok(create(NLDS_KERNEL_GEODESIC, 2, 2, HALF, IDENTITY, IDENTITY, &system));
    assert_ok(nlds_system_forecast(system, NULL, NULL, 0, 3, out, 6));
    assert_all_close(out, ((double[]){1, 0, 1, 0, 9.0 / 13, 4.0 / 13}), 6, 1e-14);
    nlds_system_destroy(system);
}
END_TEST

START_TEST(a_series_of_one_stack_has_order_0_and_forecasts_its_last_frame)
{
    double frames[5 * 2];
    double out[2];
    nlds_system *system = NULL;
    fill_uniform(&(nlds_random){1}, frames, COUNT_OF(frames));
    assert_fails(fit_with_delays(NLDS_KERNEL_LINEAR, 3, 2, 4, &system), NLDS_ERROR_ARGUMENT,
                 "frame_count is 4, but 3 delays 2 apart need 5 frames");
    assert_ok(fit_with_delays(NLDS_KERNEL_LINEAR, 3, 2, 5, &system));
    assert_true(nlds_system_get_order(system) == 0 && nlds_system_get_frame_count(system) == 1);
    assert_ok(nlds_system_forecast(system, NULL, NULL, 0, 1, out, 2));
    assert_all_close(out, frames + 8, 2, 0);
    assert_fails(nlds_system_forecast(system, NULL, frames, 4, 1, out, 2), NLDS_ERROR_ARGUMENT,
                 "recent_count is 4");
    assert_fails(nlds_system_synthesize(system, NULL, 0, true, 2, out, 3), NLDS_ERROR_CAPACITY,
                 "needs 4");
    nlds_system_destroy(system);
}
END_TEST

START_TEST(copies_and_loaded_systems_give_the_same_bits)
{
    nlds_system *systems[3] = {NULL};
    nlds_binet_cauchy *kernel = NULL;
    double values[3];
    double frames[3][8] = {{0}};
    assert_ok(_i == 0 ? create(NLDS_KERNEL_LINEAR, 2, 2, (double[]){0.5, 0.3, 0, 0.2},
                               (double[]){1, 2, 3, 4}, HALF, systems)
                      : fit_with_delays(_i == 1 ? NLDS_KERNEL_GEODESIC : NLDS_KERNEL_MDPA, 3, 2, 30,
                                        systems));
    assert_ok(nlds_system_copy(systems[0], &systems[1]));
    assert_ok(nlds_system_load(saved_system(systems[0]), nlds_system_get_saved_size(systems[0]),
                               &systems[2]));
    assert_ok(nlds_binet_cauchy_create(NLDS_BINET_CAUCHY_NOISE, &kernel));
    assert_ok(nlds_binet_cauchy_values(kernel, NULL, systems, 1, systems, 3, values, 3));
    for (size_t i = 0; i < 3; i++) {
        assert_true(values[i] == values[0] && nlds_system_get_dimension(systems[i]) == 2);
        assert_true(nlds_system_has_mean(systems[i]) == (_i < 2));
        assert_fails(nlds_system_synthesize(systems[i], NULL, 5, true, 4, frames[i], 8),
                     _i < 2 ? NLDS_OK : NLDS_ERROR_STATE, _i < 2 ? "" : "neither the geodesic");
        assert_all_close(frames[i], frames[0], 8, 0);
        nlds_system_destroy(systems[i]);
    }
    nlds_binet_cauchy_destroy(kernel);
}
END_TEST

START_TEST(only_systems_of_the_same_delays_are_compared)
{
    nlds_system *systems[4];
    nlds_collection *collection = NULL;
    size_t index = 0;
    double out[2];
    assert_ok(fit_with_delays(NLDS_KERNEL_LINEAR, 1, 1, 30, &systems[0]));
    assert_ok(fit_with_delays(NLDS_KERNEL_LINEAR, 1, 5, 30, &systems[1]));
    assert_ok(fit_with_delays(NLDS_KERNEL_LINEAR, 2, 1, 30, &systems[2]));
    assert_ok(fit_with_delays(NLDS_KERNEL_LINEAR, 2, 5, 30, &systems[3]));
    assert_ok(nlds_martin_distances(NULL, systems, 1, systems + 1, 1, out, 1));
    assert_fails(nlds_martin_distances(NULL, systems + 2, 1, systems + 3, 1, out, 1),
                 NLDS_ERROR_MISMATCH, "2 at step 1 and 2 at step 5");
    assert_ok(nlds_collection_create_martin(NULL, systems + 2, 1, &collection));
    assert_fails(nlds_collection_k_nearest(collection, NULL, 1, systems, 1, &index, NULL, 1),
                 NLDS_ERROR_MISMATCH, "delays");
    assert_fails(nlds_collection_k_nearest(collection, NULL, 2, systems + 2, 1, &index, NULL, 2),
                 NLDS_ERROR_ARGUMENT, "k is 2");
    assert_ok(nlds_collection_k_nearest(collection, NULL, 1, NULL, 0, NULL, NULL, 0));
    nlds_collection_destroy(collection);
    for (size_t i = 0; i < COUNT_OF(systems); i++) {
        nlds_system_destroy(systems[i]);
    }
}
END_TEST

START_TEST(matrices_that_are_no_system_are_named)
{
    const nlds_kernel_type linear = NLDS_KERNEL_LINEAR;
    nlds_system *system = NULL;
    assert_fails(create(NLDS_KERNEL_RBF, 2, 2, HALF, IDENTITY, HALF, &system), NLDS_ERROR_ARGUMENT,
                 "geodesic or the linear");
    assert_fails(create(linear, 1, 2, HALF, IDENTITY, HALF, &system), NLDS_ERROR_ARGUMENT,
                 "stack C");
    assert_fails(create(linear, 2, 2, IDENTITY, IDENTITY, HALF, &system), NLDS_ERROR_DATA,
                 "spectral radius of transition is 1,");
    assert_fails(create(linear, 2, 2, HALF, (double[]){0.1, 0.3, 0.7, 2.1}, HALF, &system),
                 NLDS_ERROR_DATA, "depend on each other");
    assert_fails(create(linear, 2, 2, HALF, IDENTITY, (double[]){1, 0.5, 0, 1}, &system),
                 NLDS_ERROR_DATA, "not symmetric");
    assert_fails(create(linear, 2, 2, HALF, IDENTITY, (double[]){1, 2, 2, 1}, &system),
                 NLDS_ERROR_DATA, "eigenvalue -1");
    assert_fails(create(linear, 2, 2, HALF, (double[]){1e80, 0, 0, 1}, HALF, &system),
                 NLDS_ERROR_DATA, "1e+80");
    ck_assert_ptr_null(system);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, an_orthonormal_observation_keeps_the_callers_matrices);
    tcase_add_test(tests, geodesic_frames_are_histograms_without_the_negative_roots);
    tcase_add_test(tests, a_series_of_one_stack_has_order_0_and_forecasts_its_last_frame);
    tcase_add_loop_test(tests, copies_and_loaded_systems_give_the_same_bits, 0, 3);
    tcase_add_test(tests, only_systems_of_the_same_delays_are_compared);
    tcase_add_test(tests, matrices_that_are_no_system_are_named);
}
