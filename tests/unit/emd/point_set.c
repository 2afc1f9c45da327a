#include "support/generate.h"
#include "support/suite.h"

#include <nlds/point_set.h>

#include <math.h>
#include <string.h>

static nlds_point_set *make_set(size_t dimension, const double *points, size_t count,
                                const double *weights)
{
    nlds_point_set *set = NULL;
    assert_ok(nlds_point_set_create(dimension, points, count, weights, &set));
    assert_true(nlds_point_set_get_dimension(set) == dimension &&
                nlds_point_set_get_count(set) == count);
    return set;
}

/* Under a convex cost, the best way to reach a shifted copy is to shift every point. */
START_TEST(a_shifted_copy_is_as_far_as_the_shift_costs)
{
    enum {
        COUNT = 150
    };
    static const double expected[] = {5, 7, 4, 25};
    nlds_random random = {1};
    double points[2][COUNT][2], weights[2][COUNT], distance = NAN;
    fill_normal(&random, (double *)points, (size_t)2 * COUNT);
    fill_uniform(&random, weights[0], COUNT);
    for (size_t i = 0; i < COUNT; i++) {
        points[1][COUNT - 1 - i][0] = points[0][i][0] + 3;
        points[1][COUNT - 1 - i][1] = points[0][i][1] - 4;
        weights[1][COUNT - 1 - i] = weights[0][i];
    }
    nlds_point_set *a = make_set(2, *points[0], COUNT, weights[0]);
    nlds_point_set *b = make_set(2, *points[1], COUNT, weights[1]);
    assert_ok(nlds_point_set_solve(NULL, (nlds_point_cost)_i, a, b, &distance, NULL, 0));
    assert_close(distance, expected[_i], 1e-10);
    nlds_point_set_destroy(a);
    nlds_point_set_destroy(b);
}
END_TEST

START_TEST(the_flow_moves_the_lighter_set_and_has_a_row_for_each_point)
{
    nlds_point_set *a = make_set(1, (double[]){0, 5, 9}, 3, (double[]){2, -1e-17, 4});
    nlds_point_set *b = make_set(1, (double[]){1, 7}, 2, NULL);
    double distance = NAN, flow[6];
    assert_ok(nlds_point_set_solve(NULL, NLDS_POINT_COST_EUCLIDEAN, a, b, &distance, flow, 6));
    assert_close(distance, 1.5, 1e-15);
    assert_all_close(flow, ((double[]){0.5, 0, 0, 0, 0, 0.5}), 6, 0);
    nlds_point_set_destroy(a);
    nlds_point_set_destroy(b);
}
END_TEST

START_TEST(lists_and_searches_agree_with_single_pairs)
{
    enum {
        SETS = 40,
        MOST = 12,
        K = 4,
        PAIRS = SETS * SETS,
        FOUND = SETS * K
    };
    const nlds_point_cost cost = (nlds_point_cost)_i;
    nlds_random random = {2};
    nlds_context *context = make_context(3, NLDS_SIMD_AVX512);
    nlds_point_set *sets[SETS];
    for (size_t i = 0; i < SETS; i++) {
        double points[MOST * 3], weights[MOST];
        fill_normal(&random, points, COUNT_OF(points));
        fill_uniform(&random, weights, MOST);
        weights[1 + i % 5] = 0;
        sets[i] = make_set(3, points, 1 + nlds_random_index(&random, MOST), i % 2 ? weights : NULL);
    }
    double all[SETS][SETS], some[2][SETS], least[SETS][K];
    size_t nearest[SETS][K];
    assert_ok(
        nlds_point_set_distances(context, cost, sets, SETS, sets, SETS, (double *)all, PAIRS));
    assert_ok(
        nlds_point_set_distances(context, cost, sets + 3, 2, sets, SETS, (double *)some, PAIRS));
    assert_ok(nlds_point_set_k_nearest(context, cost, K, sets, SETS, sets, SETS, (size_t *)nearest,
                                       (double *)least, FOUND));
    assert_all_close(some[1], all[4], SETS, 1e-10);
    for (size_t i = 0; i < SETS; i++) {
        size_t within = 0;
        for (size_t j = 0; j < SETS; j++) {
            double distance = NAN;
            assert_ok(nlds_point_set_solve(NULL, cost, sets[i], sets[j], &distance, NULL, 0));
            assert_close(all[i][j], distance, 1e-10);
            assert_true(all[i][j] == all[j][i]);
            within += all[i][j] <= least[i][K - 1];
        }
        assert_true(within == K && nearest[i][0] == i && least[i][0] == 0);
        for (size_t rank = 1; rank < K; rank++) {
            assert_true(least[i][rank] == all[i][nearest[i][rank]] &&
                        least[i][rank] > least[i][rank - 1]);
        }
    }
    for (size_t i = 0; i < SETS; i++) {
        nlds_point_set_destroy(sets[i]);
    }
    nlds_context_destroy(context);
}
END_TEST

START_TEST(the_extremes_of_coordinates_and_weights_give_finite_distances)
{
    const double far = NLDS_POINT_SET_MAX_COORDINATE;
    nlds_point_set *a = make_set(1, (double[]){far, far}, 2, (double[]){1.7e308, 1.7e308});
    nlds_point_set *b = make_set(1, (double[]){-far, 0}, 2, (double[]){1e308, 5e-324});
    double distance = NAN;
    size_t index = 1;
    assert_ok(
        nlds_point_set_k_nearest(NULL, (nlds_point_cost)_i, 1, &a, 1, &b, 1, &index, &distance, 1));
    assert_close(distance, _i == NLDS_POINT_COST_SQUARED ? 4 * far * far : 2 * far, 1e-10);
    nlds_point_set_destroy(a);
    nlds_point_set_destroy(b);
}
END_TEST

START_TEST(bad_sets_are_named)
{
    const nlds_point_cost cost = NLDS_POINT_COST_EUCLIDEAN;
    const double good[] = {1, 2};
    nlds_point_set *set = NULL;
    assert_fails(nlds_point_set_create(0, good, 2, NULL, &set), NLDS_ERROR_ARGUMENT,
                 "dimension is 0");
    assert_fails(nlds_point_set_create(1, good, 0, NULL, &set), NLDS_ERROR_ARGUMENT, "count is 0");
    assert_fails(nlds_point_set_create(1, good, NLDS_EMD_MAX_SUPPORT + 1, NULL, &set),
                 NLDS_ERROR_LIMIT, "65537");
    assert_fails(nlds_point_set_create(1, NULL, 2, NULL, &set), NLDS_ERROR_ARGUMENT,
                 "points is NULL");
    assert_fails(nlds_point_set_create(1, good, 2, (double[]){0, 0}, &set), NLDS_ERROR_DATA,
                 "all zeros");
    const double strays[] = {NAN, INFINITY, -INFINITY, -1e101};
    for (size_t i = 0; i < COUNT_OF(strays); i++) {
        const double bad[] = {1, strays[i]};
        assert_fails(nlds_point_set_create(2, bad, 1, NULL, &set), NLDS_ERROR_DATA,
                     "row 0, column 1");
        assert_fails(nlds_point_set_create(1, good, 2, bad, &set), NLDS_ERROR_DATA, "index 1");
    }

    nlds_point_set *sets[] = {make_set(1, good, 2, NULL), make_set(2, good, 1, NULL), NULL};
    double out[4];
    size_t indices[2];
    assert_fails(nlds_point_set_solve(NULL, cost, sets[0], sets[1], out, NULL, 0),
                 NLDS_ERROR_MISMATCH, "b has dimension 2");
    assert_fails(nlds_point_set_solve(NULL, (nlds_point_cost)4, *sets, *sets, out, NULL, 0),
                 NLDS_ERROR_ARGUMENT, "cost is 4");
    assert_fails(nlds_point_set_solve(NULL, cost, *sets, *sets, out, out, 3), NLDS_ERROR_CAPACITY,
                 "flow");
    assert_fails(nlds_point_set_distances(NULL, cost, sets, 1, sets, 2, out, 4),
                 NLDS_ERROR_MISMATCH, "b[1] has dimension 2");
    assert_fails(nlds_point_set_distances(NULL, cost, sets + 1, 2, sets, 1, out, 4),
                 NLDS_ERROR_ARGUMENT, "a[1] is NULL");
    assert_fails(nlds_point_set_k_nearest(NULL, cost, 2, sets, 1, sets, 1, indices, out, 2),
                 NLDS_ERROR_ARGUMENT, "k is 2");
    assert_ok(nlds_point_set_distances(NULL, cost, NULL, 0, sets, 1, NULL, 0));
    assert_ok(nlds_point_set_k_nearest(NULL, cost, 3, NULL, 0, NULL, 0, NULL, NULL, 0));
    nlds_point_set_destroy(sets[0]);
    nlds_point_set_destroy(sets[1]);
}
END_TEST

void add_tests(TCase *tests)
{
    const int costs = NLDS_POINT_COST_SQUARED + 1;
    tcase_add_loop_test(tests, a_shifted_copy_is_as_far_as_the_shift_costs, 0, costs);
    tcase_add_test(tests, the_flow_moves_the_lighter_set_and_has_a_row_for_each_point);
    tcase_add_loop_test(tests, lists_and_searches_agree_with_single_pairs, 0, costs);
    tcase_add_loop_test(tests, the_extremes_of_coordinates_and_weights_give_finite_distances, 0,
                        costs);
    tcase_add_test(tests, bad_sets_are_named);
}
