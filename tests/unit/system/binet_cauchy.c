/* The values of the Binet-Cauchy kernels and the Martin distance. */
#include "linalg/dense.h"
#include "support/comparing.h"
#include "system/system.h"

START_TEST(scalar_systems_give_the_closed_forms)
{
    nlds_system *a = build_system(1, 1, &(double){0.5}, &(double){1});
    nlds_system *b = build_system(1, 1, &(double){0.8}, &(double){1});
    assert_close(compare_two(MAX_SINGULAR_VALUE, VALUES, a, b), 1.5625, 1e-14);
    assert_close(compare_two(MAX_SINGULAR_VALUE, SIMILARITIES, a, b), 0.8956819155, 1e-10);
    assert_close(compare_two(NLDS_BINET_CAUCHY_FROBENIUS, VALUES, a, b), 1.5625 * 1.5625, 1e-14);
    assert_close(compare_two(NLDS_BINET_CAUCHY_TRACE, VALUES, a, b), 1.5625 * (1 + 9), 1e-14);
    assert_close(compare_two(NLDS_BINET_CAUCHY_NOISE, VALUES, a, b), 1.5625 * (1 + 0.01 / 3),
                 1e-14);
    assert_close(compare_two(MARTIN, DISTANCES, a, b), sqrt(log(4.0 / 3)), 1e-14);
    assert_close(compare_two(MARTIN, SIMILARITIES, a, b), 0.75, 1e-14);
    destroy_both(a, b);
}
END_TEST

static void flip_coordinate(nlds_system *system, size_t coordinate)
{
    const size_t order = system->order;
    for (size_t i = 0; i < order; i++) {
        system->transition[i * order + coordinate] *= -1;
        system->transition[coordinate * order + i] *= -1;
        system->state_noise[i * order + coordinate] *= -1;
        system->state_noise[coordinate * order + i] *= -1;
    }
    for (size_t t = 0; t < system->frame_count; t++) {
        system->states[t * order + coordinate] *= -1;
        if (system->weights != NULL) {
            system->weights[t * order + coordinate] *= -1;
        }
    }
    for (size_t i = 0; i < system->dimension && system->observation != NULL; i++) {
        system->observation[i * order + coordinate] *= -1;
    }
}

START_TEST(a_flipped_state_coordinate_changes_nothing)
{
    nlds_random random = {1};
    const int measure = _i % MEASURE_COUNT;
    const system_set set = identify_set(&random, BOTH_KINDS[_i / MEASURE_COUNT], 4, BINS, 4, 4);
    const double *before = compared(measure, VALUES, NULL, set, set);
    for (size_t i = 0; i < set.count; i++) {
        flip_coordinate(set.systems[i], i);
        assert_all_close(compared(measure, VALUES, NULL, set, set), before, 16, 1e-12);
    }
    destroy_set(set);
}
END_TEST

START_TEST(alternating_histograms_give_finite_kernels)
{
    double frames[FRAMES][3];
    double other[FRAMES][3];
    for (size_t t = 0; t < FRAMES; t++) {
        memcpy(frames[t], t % 2 ? (double[]){0.7, 0.3, 0} : (double[]){0.1, 0.4, 0.5},
               sizeof *frames);
        memcpy(other[t], t % 2 ? (double[]){0, 0.2, 0.8} : (double[]){0.5, 0.5, 0}, sizeof *other);
    }
    nlds_system *a = identify_series((nlds_kernel_type)_i, 3, 3, *frames, FRAMES);
    nlds_system *b = identify_series((nlds_kernel_type)_i, 3, 3, *other, FRAMES);
    assert_true(nlds_system_get_order(a) == 1);
    assert_close(compare_two(MAX_SINGULAR_VALUE, VALUES, a, a), 1 / (1 - 0.9 * 0.9999 * 0.9999),
                 1e-10);
    for (int measure = 0; measure < MEASURE_COUNT; measure++) {
        assert_true(compare_two(measure, VALUES, a, a) > 0);
        assert_true(isfinite(compare_two(measure, VALUES, a, b)));
        assert_true(isfinite(compare_two(measure, DISTANCES, a, b)));
    }
    destroy_both(a, b);
}
END_TEST

START_TEST(a_growing_series_has_a_positive_value_with_itself)
{
    double frames[FRAMES][2];
    for (size_t t = 0; t < FRAMES; t++) {
        frames[t][0] = pow(1.2, (double)t);
        frames[t][1] = pow(1.2, (double)t) * cos((double)t);
    }
    nlds_system *system = identify_series(NLDS_KERNEL_LINEAR, 2, 2, *frames, FRAMES);
    assert_true(nlds_system_was_scaled(system));
    const double value = compare_two(_i, VALUES, system, system);
    assert_true(value > 0 && isfinite(value));
    assert_true(compare_two(_i, DISTANCES, system, system) == 0);
    nlds_system_destroy(system);
}
END_TEST

/* With A = 0, the Martin cosines of two such systems are the ones given. */
static nlds_system *tilted(size_t order, const double *cosines)
{
    double *observation = scratch(2 * order * order, sizeof *observation);
    for (size_t i = 0; i < order; i++) {
        const double cosine = cosines != NULL ? cosines[i] : 1;
        observation[i * order + i] = cosine;
        observation[(order + i) * order + i] = sqrt(1 - cosine * cosine);
    }
    return build_system(order, 2 * order, scratch(order * order, sizeof(double)), observation);
}

static double martin_at(size_t order, const double *cosines)
{
    nlds_system *a = tilted(order, NULL);
    nlds_system *b = tilted(order, cosines);
    const double distance = compare_two(MARTIN, DISTANCES, a, b);
    assert_close(compare_two(MARTIN, SIMILARITIES, a, b), exp(-distance * distance), 1e-15);
    destroy_both(a, b);
    return distance;
}

START_TEST(a_right_angle_gives_an_infinite_martin_distance)
{
    assert_true(martin_at(1, (double[]){0}) == INFINITY);
    assert_true(martin_at(3, (double[]){0, 0, 0}) == INFINITY);
    assert_true(martin_at(3, (double[]){1, 0, 0.5}) == INFINITY);
    assert_true(martin_at(3, (double[]){1, 0.9e-12, 0.5}) == INFINITY);
    assert_true(martin_at(2, (double[]){1e-200, 1}) == INFINITY);
}
END_TEST

START_TEST(many_small_cosines_give_a_finite_martin_distance)
{
    double cosines[30];
    for (size_t i = 0; i < COUNT_OF(cosines); i++) {
        cosines[i] = 1.1e-12;
    }
    assert_close(martin_at(30, cosines), sqrt(-60 * log(1.1e-12)), 1e-12);
}
END_TEST

START_TEST(nearly_right_angles_keep_their_small_values)
{
    const double cosines[][3] = {{0, 0, 0}, {1e-200, 3e-200, 2e-200}};
    nlds_system *a = tilted(3, NULL);
    nlds_system *b = tilted(3, cosines[_i]);
    assert_close(1e200 * compare_two(MAX_SINGULAR_VALUE, VALUES, a, b), 3.0 * _i, 1e-13);
    assert_true(compare_two(MAX_SINGULAR_VALUE, DISTANCES, a, b) == 2);
    destroy_both(a, b);
}
END_TEST

START_TEST(order_zero_and_unequal_orders_follow_their_rules)
{
    nlds_random random = {2};
    const system_set set = identify_set(&random, BOTH_KINDS[_i], 6, BINS, 0, 2);
    for (int measure = 0; measure < MEASURE_COUNT; measure++) {
        const double *distances = compared(measure, DISTANCES, NULL, set, set);
        const double apart = measure == MARTIN ? INFINITY : 2;
        assert_true(distances[3] == 0 && distances[1] == apart && distances[6 + 3] == apart);
        assert_true((distances[6 + 2] == INFINITY) == (measure == MARTIN));
    }
    destroy_set(set);
}
END_TEST

START_TEST(all_but_the_max_singular_value_are_positive_semidefinite)
{
    nlds_random random = {4};
    double eigenvalues[60];
    const system_set set = identify_set(&random, NLDS_KERNEL_GEODESIC, 60, 4, 1, 3);
    assert_ok(
        nlds_dense_symmetric_eigen(60, compared(_i, SIMILARITIES, NULL, set, set), eigenvalues));
    assert_true((eigenvalues[0] > -1e-12) == (_i != MAX_SINGULAR_VALUE));
    destroy_set(set);
}
END_TEST

START_TEST(similarities_do_not_depend_on_units)
{
    const double units[] = {1, 1e140, 1e-140};
    double similarities[COUNT_OF(units)];
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        nlds_system *a = in_units(units[i], 1);
        nlds_system *b = in_units(units[i], 2);
        similarities[i] = compare_two(_i, SIMILARITIES, a, b);
        assert_close(similarities[i], similarities[0], 1e-10);
        destroy_both(a, b);
    }
}
END_TEST

START_TEST(a_system_without_output_counts_as_order_zero)
{
    nlds_system *a = build_system(1, 1, &(double){0.5}, &(double){1e-90});
    nlds_system *b = build_system(1, 1, &(double){0.5}, &(double){1});
    assert_true(compare_two(_i, SIMILARITIES, a, a) == 1);
    assert_true(compare_two(_i, SIMILARITIES, a, b) == 0);
    destroy_both(a, b);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, scalar_systems_give_the_closed_forms);
    tcase_add_loop_test(tests, a_flipped_state_coordinate_changes_nothing, 0, 2 * MEASURE_COUNT);
    tcase_add_loop_test(tests, alternating_histograms_give_finite_kernels, 0, NLDS_KERNEL_CUSTOM);
    tcase_add_loop_test(tests, a_growing_series_has_a_positive_value_with_itself, 0, MEASURE_COUNT);
    tcase_add_test(tests, a_right_angle_gives_an_infinite_martin_distance);
    tcase_add_test(tests, many_small_cosines_give_a_finite_martin_distance);
    tcase_add_loop_test(tests, nearly_right_angles_keep_their_small_values, 0, 2);
    tcase_add_loop_test(tests, order_zero_and_unequal_orders_follow_their_rules, 0, 2);
    tcase_add_loop_test(tests, all_but_the_max_singular_value_are_positive_semidefinite, 0,
                        MEASURE_COUNT);
    tcase_add_loop_test(tests, similarities_do_not_depend_on_units, 0, MEASURE_COUNT);
    tcase_add_loop_test(tests, a_system_without_output_counts_as_order_zero, 0, MARTIN);
}
