#include "support/generate.h"
#include "support/suite.h"
#include "support/transport.h"

#include <nlds/emd.h>

#include <float.h>
#include <math.h>

static nlds_emd *from_points(size_t dimension, const double *a, size_t a_count, const double *b,
                             size_t b_count)
{
    nlds_emd *emd = NULL;
    assert_ok(nlds_emd_create_from_points(dimension, a, a_count, b, b_count, &emd));
    assert_true(nlds_emd_get_rows(emd) == a_count && nlds_emd_get_columns(emd) == b_count);
    return emd;
}

static double distance_of(const nlds_emd *emd, const double *a, const double *b)
{
    double distance = NAN;
    assert_ok(nlds_emd_solve(emd, NULL, a, b, &distance, NULL, 0));
    return distance;
}

START_TEST(unequal_masses_move_the_smaller)
{
    const double points[] = {0, 3, 10};
    nlds_emd *emd = from_points(1, points, 3, points, 3);
    assert_true(distance_of(emd, (double[]){1, 0, 0}, (double[]){0, 2, 0}) == 3);
    assert_true(distance_of(emd, (double[]){0, 2, 5}, (double[]){1, -0.0, 0}) == 3);
    assert_true(distance_of(emd, (double[]){1, 2, 0}, (double[]){1, 3, 4}) == 0);
    double distance = NAN;
    double flow[9];
    assert_ok(
        nlds_emd_solve(emd, NULL, (double[]){3, 1, 0}, (double[]){1, 2, 5}, &distance, flow, 9));
    assert_close(distance, 13.0 / 4, 1e-15);
    assert_all_close(flow, ((double[]){1, 1, 1, 0, 1, 0, 0, 0, 0}), 9, 0);
    nlds_emd_destroy(emd);
}
END_TEST

START_TEST(ten_float_weights_match_one)
{
    double ones[10];
    double tenths[10];
    for (size_t i = 0; i < 10; i++) {
        ones[i] = 1;
        tenths[i] = 0.1F;
    }
    nlds_emd *emd = NULL;
    assert_ok(nlds_emd_create(ones, 10, 1, &emd));
    assert_close(distance_of(emd, tenths, ones), 1, 1e-15);
    nlds_emd_destroy(emd);
}
END_TEST

START_TEST(a_shift_of_1e8_keeps_the_distance)
{
    nlds_emd *emd = from_points(2, (double[]){1e8, 1e8}, 1, (double[]){1e8 + 3, 1e8 + 4}, 1);
    assert_true(distance_of(emd, &(double){1}, &(double){1}) == 5);
    nlds_emd_destroy(emd);
}
END_TEST

START_TEST(points_of_any_scale_keep_their_distance)
{
    for (int exponent = -1070; exponent < 1020; exponent += 99) {
        const double points[] = {0, 0, ldexp(3, exponent), ldexp(4, exponent)};
        nlds_emd *emd = from_points(2, points, 2, points, 2);
        assert_close(ldexp(distance_of(emd, (double[]){1, 0}, (double[]){0, 1}), -exponent), 5,
                     1e-15);
        nlds_emd_destroy(emd);
    }
}
END_TEST

START_TEST(a_detour_is_taken_where_the_ground_is_no_metric)
{
    const double squares[] = {0, 1, 4, 1, 0, 1, 4, 1, 0};
    const double left[] = {1, 1, 0};
    nlds_emd *emd = NULL;
    assert_ok(nlds_emd_create(squares, 3, 3, &emd));
    assert_true(distance_of(emd, left, (double[]){0, 1, 1}) == 1);
    assert_true(distance_of(emd, left, left) == 0);
    nlds_emd_destroy(emd);
}
END_TEST

/* Past a thousand points a side there is no table. */
START_TEST(points_give_what_their_matrix_gives)
{
    const size_t size = _i == 0 ? 80 : 1030;
    nlds_random random = {1};
    double *points = scratch(size * 3, sizeof *points);
    double *ground = scratch(size * size, sizeof *ground);
    double *masses = scratch(4 * size, sizeof *masses);
    fill_normal(&random, points, size * 3);
    fill_ground(3, points, size, 1, ground);
    fill_signatures(&random, masses, 2, size, 9);
    fill_signatures(&random, &masses[2 * size], 2, size, 75);
    masses[size - 1] += 0.5;
    for (size_t rows = size - 1; rows <= size; rows++) {
        nlds_emd *emds[2] = {from_points(3, points, rows, points, size)};
        assert_ok(nlds_emd_create(ground, rows, size, &emds[1]));
        double distances[2][16];
        double *duals = scratch(4 * size, sizeof *duals);
        for (size_t k = 0; k < 2; k++) {
            assert_ok(nlds_emd_distances(emds[k], NULL, masses, 4, masses, 4, distances[k], 16));
            assert_ok(nlds_emd_duals(emds[k], NULL, masses, &masses[size], &duals[2 * k * size],
                                     rows, &duals[(2 * k + 1) * size], size));
            nlds_emd_destroy(emds[k]);
        }
        assert_all_close(distances[0], distances[1], 16, 1e-12);
        assert_all_close(duals, &duals[2 * size], 2 * size, 1e-12);
    }
}
END_TEST

enum {
    WORDS = 90,
    COUNT = 24
};

START_TEST(a_pair_has_the_same_bits_in_any_batch_order_and_thread_count)
{
    nlds_random random = {2};
    double points[WORDS * 4];
    double masses[COUNT][WORDS];
    fill_normal(&random, points, COUNT_OF(points));
    for (size_t i = 0; i < COUNT; i++) {
        fill_signatures(&random, masses[i], 1, WORDS, 1 + i / 2 * 8);
    }
    nlds_emd *emd = from_points(4, points, WORDS, points, WORDS);
    nlds_context *context = make_context((size_t)_i, NLDS_SIMD_AVX512);
    double square[COUNT * COUNT];
    double oblong[COUNT * COUNT];
    assert_ok(
        nlds_emd_distances(emd, context, *masses, COUNT, *masses, COUNT, square, COUNT_OF(square)));
    assert_ok(nlds_emd_distances(emd, context, masses[1], COUNT - 1, *masses, COUNT, oblong,
                                 COUNT_OF(oblong)));
    assert_all_close(oblong, &square[COUNT], COUNT_OF(square) - COUNT, 0);
    for (size_t i = 0; i < COUNT; i++) {
        assert_true(square[i * COUNT + i] == 0);
        assert_true(square[i] == distance_of(emd, masses[i], masses[0]));
    }
    nlds_context_destroy(context);
    nlds_emd_destroy(emd);
}
END_TEST

START_TEST(one_set_under_an_asymmetric_ground_is_not_mirrored)
{
    const double masses[] = {1, 0, 0, 1};
    const double ground[] = {0.5, 2, 7, 0};
    nlds_emd *emd = NULL;
    double distances[4];
    assert_ok(nlds_emd_create(ground, 2, 2, &emd));
    assert_ok(nlds_emd_distances(emd, NULL, masses, 2, masses, 2, distances, 4));
    assert_all_close(distances, ground, 4, 0);
    nlds_emd_destroy(emd);
}
END_TEST

/* Each match has as many candidates before it as its rank. */
static void assert_k_nearest(const nlds_emd *emd, nlds_context *context, const double *query,
                             const double *candidates, size_t count, const double *all, size_t k)
{
    size_t *nearest = scratch(k, sizeof *nearest);
    double *least = scratch(k, sizeof *least);
    assert_ok(nlds_emd_k_nearest(emd, context, k, query, 1, candidates, count, nearest, least, k));
    for (size_t rank = 0; rank < k; rank++) {
        size_t before = 0;
        for (size_t i = 0; i < count; i++) {
            before += all[i] < least[rank] || (all[i] == least[rank] && i < nearest[rank]);
        }
        assert_true(before == rank && least[rank] == all[nearest[rank]]);
    }
}

START_TEST(the_search_finds_the_first_least_distance)
{
    enum {
        SIZE = 12,
        CANDIDATES = 140,
        QUERIES = 9
    };
    static const double units[] = {1, 1, 1, 1e-300, 1e300};
    nlds_random random = {(uint64_t)_i};
    nlds_context *context = make_context(2, NLDS_SIMD_AVX512);
    for (size_t trial = 0; trial < 12; trial++) {
        double ground[SIZE * SIZE];
        double points[SIZE];
        for (size_t i = 0; i < SIZE; i++) {
            points[i] = _i == 1 ? (double)(i % 5) : random_normal(&random);
        }
        fill_ground(1, points, SIZE, 1 + (int)trial % 2, ground);
        if (trial % 4 == 3) {
            fill_uniform(&random, ground, COUNT_OF(ground));
        }
        double masses[CANDIDATES + QUERIES][SIZE];
        for (size_t i = 0; i < CANDIDATES + QUERIES; i++) {
            fill_signatures(&random, masses[i], 1, SIZE, 1 + nlds_random_index(&random, 6));
            const double weight =
                _i == 2 ? exp(random_normal(&random) * pow(0.1, (double)(trial % 3))) : units[_i];
            for (size_t word = 0; word < SIZE; word++) {
                masses[i][word] *= weight;
            }
        }
        const size_t queries = trial % 3 == 0 ? 2 : QUERIES;
        nlds_emd *emd = NULL;
        double all[QUERIES][CANDIDATES];
        double least[QUERIES];
        size_t nearest[QUERIES];
        assert_ok(nlds_emd_create(ground, SIZE, SIZE, &emd));
        assert_ok(nlds_emd_distances(emd, NULL, masses[CANDIDATES], queries, *masses, CANDIDATES,
                                     *all, queries * CANDIDATES));
        assert_ok(nlds_emd_nearest(emd, context, masses[CANDIDATES], queries, *masses, CANDIDATES,
                                   nearest, least, queries));
        for (size_t q = 0; q < queries; q++) {
            assert_true(least[q] == all[q][nearest[q]]);
            for (size_t k = 0; k < CANDIDATES; k++) {
                assert_true(k < nearest[q] ? all[q][k] > least[q] : all[q][k] >= least[q]);
            }
        }
        assert_k_nearest(emd, context, masses[CANDIDATES], *masses, CANDIDATES, all[0],
                         (size_t[]){2, 7, 40, CANDIDATES}[trial / 3]);
        nlds_emd_destroy(emd);
    }
    nlds_context_destroy(context);
}
END_TEST

static int cancel_at_third_call(void *user_data, const char *stage, size_t done, size_t total)
{
    (void)stage;
    assert_true(done < total);
    return ++*(int *)user_data == 3;
}

START_TEST(one_long_solve_can_be_cancelled)
{
    const size_t size = 1000;
    nlds_random random = {3};
    double *numbers = scratch(6 * size, sizeof *numbers);
    fill_uniform(&random, numbers, 6 * size);
    nlds_emd *emd = from_points(2, numbers, size, &numbers[2 * size], size);
    nlds_context *context = make_context(2, NLDS_SIMD_AVX512);
    int calls = 0;
    double distance = NAN;
    assert_ok(nlds_context_set_progress(context, cancel_at_third_call, &calls));
    assert_fails(
        nlds_emd_solve(emd, context, &numbers[4 * size], &numbers[5 * size], &distance, NULL, 0),
        NLDS_ERROR_CANCELLED, "moving mass");
    assert_true(calls == 3);
    nlds_context_destroy(context);
    nlds_emd_destroy(emd);
}
END_TEST

START_TEST(costs_and_masses_that_rounding_left_below_zero_are_zero)
{
    nlds_emd *emd = NULL;
    double distance = NAN, flow[4], u[2], v[2];
    const double one[] = {1, -3e-17}, other[] = {0, 1};
    assert_ok(nlds_emd_create((double[]){-2e-16}, 1, 1, &emd));
    assert_true(distance_of(emd, one, one) == 0);
    nlds_emd_destroy(emd);

    assert_ok(nlds_emd_create((double[]){-2e-16, 0.5, 0.5, -FLT_EPSILON}, 2, 2, &emd));
    assert_true(distance_of(emd, other, other) == 0);
    assert_ok(nlds_emd_solve(emd, NULL, one, other, &distance, flow, 4));
    assert_true(distance == 0.5);
    assert_all_close(flow, ((double[]){0, 1, 0, 0}), 4, 0);
    assert_ok(nlds_emd_duals(emd, NULL, one, other, u, 2, v, 2));
    assert_true(u[0] + v[1] == 0.5 && u[1] + v[1] == 0);
    assert_fails(nlds_emd_solve(emd, NULL, (double[]){1e-20, -1e-20}, other, &distance, NULL, 0),
                 NLDS_ERROR_DATA, "-1e-20 at word 1");
    nlds_emd_destroy(emd);

    assert_fails(nlds_emd_create((double[]){1e300, -0.001}, 1, 2, &emd), NLDS_ERROR_DATA, "-0.001");
}
END_TEST

START_TEST(a_bad_ground_is_named)
{
    const double good[] = {0, 1, 1, 0};
    nlds_emd *emd = NULL;
    assert_fails(nlds_emd_create(NULL, 2, 2, &emd), NLDS_ERROR_ARGUMENT, "ground");
    assert_fails(nlds_emd_create(good, 0, 2, &emd), NLDS_ERROR_ARGUMENT, "rows");
    assert_fails(nlds_emd_create(good, 2, SIZE_MAX, &emd), NLDS_ERROR_LIMIT, "columns");
    assert_fails(nlds_emd_create(good, 1 << 24, 1 << 24, &emd), NLDS_ERROR_LIMIT, "ground");
    assert_fails(nlds_emd_create((double[]){0, 1, -1, 0}, 2, 2, &emd), NLDS_ERROR_DATA,
                 "-1 at row 1, column 0");
    assert_fails(nlds_emd_create((double[]){0, INFINITY}, 1, 2, &emd), NLDS_ERROR_DATA, "column 1");
    assert_fails(nlds_emd_create_from_points(0, good, 2, good, 2, &emd), NLDS_ERROR_ARGUMENT,
                 "dimension");
    assert_fails(nlds_emd_create_from_points(1, good, 2, &(double){NAN}, 1, &emd), NLDS_ERROR_DATA,
                 "b holds");
    assert_fails(nlds_emd_create_from_points(1, (double[]){0, -1e308, 0}, 3,
                                             (double[]){0, 1, 1e308, 2}, 4, &emd),
                 NLDS_ERROR_NUMERIC, "from point 1 of a to point 2 of b overflows");
    assert_true(emd == NULL && nlds_emd_get_rows(NULL) == 0 && nlds_emd_get_columns(NULL) == 0);
}
END_TEST

START_TEST(bad_signatures_and_outputs_are_named)
{
    const double good[] = {0, 1, 1, 0};
    double out[4];
    size_t indices[2];
    nlds_emd *emd = NULL;
    assert_ok(nlds_emd_create(good, 2, 2, &emd));
    assert_fails(nlds_emd_distances(emd, NULL, good, 2, (double[]){1, 0, 0, 0}, 2, out, 4),
                 NLDS_ERROR_DATA, "signature 1 of b is all zeros");
    static const double unusable[] = {-1, NAN, INFINITY};
    for (size_t i = 0; i < COUNT_OF(unusable); i++) {
        const double masses[] = {1, unusable[i]};
        assert_fails(nlds_emd_solve(emd, NULL, masses, good, out, NULL, 0), NLDS_ERROR_DATA,
                     "word 1");
        assert_fails(nlds_emd_nearest(emd, NULL, good, 1, masses, 1, indices, NULL, 1),
                     NLDS_ERROR_DATA, "candidates");
    }
    assert_fails(nlds_emd_distances(NULL, NULL, good, 2, good, 2, out, 4), NLDS_ERROR_ARGUMENT,
                 "emd");
    assert_fails(nlds_emd_distances(emd, NULL, good, 2, NULL, 2, out, 4), NLDS_ERROR_ARGUMENT,
                 "b is NULL");
    assert_fails(nlds_emd_distances(emd, NULL, good, 2, good, 2, out, 3), NLDS_ERROR_CAPACITY,
                 "out");
    assert_fails(nlds_emd_solve(emd, NULL, good, good, out, out, 3), NLDS_ERROR_CAPACITY, "flow");
    assert_fails(nlds_emd_duals(emd, NULL, good, good, out, 2, out, 1), NLDS_ERROR_CAPACITY,
                 "column_duals");
    assert_fails(nlds_emd_nearest(emd, NULL, good, 2, NULL, 0, indices, out, 2),
                 NLDS_ERROR_ARGUMENT, "candidate_count");
    assert_fails(nlds_emd_nearest(emd, NULL, good, 2, good, 2, indices, out, 1),
                 NLDS_ERROR_CAPACITY, "indices");
    assert_ok(nlds_emd_distances(emd, NULL, NULL, 0, good, 2, NULL, 0));
    assert_ok(nlds_emd_nearest(emd, NULL, NULL, 0, NULL, 0, NULL, NULL, 0));
    nlds_emd_destroy(emd);
}
END_TEST

START_TEST(too_many_words_and_overflowing_results_are_refused)
{
    const size_t size = NLDS_EMD_MAX_SUPPORT + 1;
    double *values = scratch(size, sizeof *values);
    double out[4];
    values[7] = 1e308;
    nlds_emd *emd = from_points(1, values, size, (double[20]){[7] = -1e308}, 20);
    assert_fails(nlds_emd_solve(emd, NULL, values, values, out, NULL, 0), NLDS_ERROR_NUMERIC,
                 "from point 7 of a to point 7 of b overflows");
    for (size_t i = 0; i < size; i++) {
        values[i] = 1;
    }
    assert_fails(nlds_emd_solve(emd, NULL, values, values, out, NULL, 0), NLDS_ERROR_LIMIT,
                 "65537 words");
    nlds_emd_destroy(emd);
}
END_TEST

START_TEST(duals_of_the_largest_costs_are_finite)
{
    const double ground[] = {0, DBL_MAX, DBL_MAX, 0, DBL_MAX, DBL_MAX};
    double u[3];
    double v[2];
    nlds_emd *emd = NULL;
    assert_ok(nlds_emd_create(ground, 3, 2, &emd));
    assert_ok(nlds_emd_duals(emd, NULL, (double[]){2, 1, 0}, (double[]){1, 2}, u, 3, v, 2));
    assert_all_close(u, ((double[]){DBL_MAX, 0, DBL_MAX}), 3, 0);
    assert_all_close(v, ((double[]){-DBL_MAX, 0}), 2, 0);
    nlds_emd_destroy(emd);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, unequal_masses_move_the_smaller);
    tcase_add_test(tests, ten_float_weights_match_one);
    tcase_add_test(tests, a_shift_of_1e8_keeps_the_distance);
    tcase_add_test(tests, points_of_any_scale_keep_their_distance);
    tcase_add_test(tests, a_detour_is_taken_where_the_ground_is_no_metric);
    tcase_add_loop_test(tests, points_give_what_their_matrix_gives, 0, 2);
    tcase_add_loop_test(tests, a_pair_has_the_same_bits_in_any_batch_order_and_thread_count, 1, 4);
    tcase_add_test(tests, one_set_under_an_asymmetric_ground_is_not_mirrored);
    tcase_add_loop_test(tests, the_search_finds_the_first_least_distance, 0, 5);
    tcase_add_test(tests, one_long_solve_can_be_cancelled);
    tcase_add_test(tests, duals_of_the_largest_costs_are_finite);
    tcase_add_test(tests, costs_and_masses_that_rounding_left_below_zero_are_zero);
    tcase_add_test(tests, a_bad_ground_is_named);
    tcase_add_test(tests, bad_signatures_and_outputs_are_named);
    tcase_add_test(tests, too_many_words_and_overflowing_results_are_refused);
}
