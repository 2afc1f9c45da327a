#include "support/generate.h"
#include "support/suite.h"
#include "support/transport.h"

#include <nlds/emd.h>

#include <float.h>
#include <math.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdlib.h>

enum {
    MOST_WORDS = 160
};

static double sum(const double *values, size_t count, size_t step)
{
    double total = 0;
    for (size_t i = 0; i < count; i++) {
        total += values[i * step];
    }
    return total;
}

static void assert_feasible_flow(const double *flow, size_t rows, size_t columns, const double *a,
                                 const double *b, double moved)
{
    for (size_t i = 0; i < rows * columns; i++) {
        assert_true(flow[i] >= 0);
    }
    for (size_t i = 0; i < rows; i++) {
        assert_true(sum(&flow[i * columns], columns, 1) <= a[i] * (1 + 1e-13));
    }
    for (size_t j = 0; j < columns; j++) {
        assert_true(sum(&flow[j], rows, columns) <= b[j] * (1 + 1e-13));
    }
    assert_close(sum(flow, rows * columns, 1) / moved, 1, 1e-13);
}

/* One side's part of the dual objective. `size` grows by the sizes of its terms. */
static double dual_value(const double *masses, const double *duals, size_t count, double moved,
                         double *size)
{
    const int is_heavier = sum(masses, count, 1) > moved * (1 + 1e-13);
    double value = 0;
    for (size_t i = 0; i < count; i++) {
        assert_true(!is_heavier || duals[i] <= 0);
        value += masses[i] * duals[i];
        *size += fabs(masses[i] * duals[i]);
    }
    return value;
}

/* The flow and the duals are feasible, and both are worth the distance. */
static void assert_optimal(const nlds_emd *emd, nlds_context *context, const double *ground,
                           const double *a, const double *b)
{
    const size_t rows = nlds_emd_get_rows(emd);
    const size_t columns = nlds_emd_get_columns(emd);
    double *flow = malloc((rows * columns + rows + columns) * sizeof *flow);
    assert_true(flow != NULL);
    double *u = &flow[rows * columns];
    double *v = &u[rows];
    double distance = NAN;
    assert_ok(nlds_emd_solve(emd, context, a, b, &distance, flow, rows * columns));
    assert_ok(nlds_emd_duals(emd, context, a, b, u, rows, v, columns));

    const double moved = fmin(sum(a, rows, 1), sum(b, columns, 1));
    assert_feasible_flow(flow, rows, columns, a, b, moved);
    double work = 0;
    for (size_t i = 0; i < rows; i++) {
        for (size_t j = 0; j < columns; j++) {
            const double cost = ground[i * columns + j];
            work += flow[i * columns + j] * cost;
            assert_true(u[i] + v[j] <= cost + 1e-12 * (distance + fabs(u[i]) + fabs(v[j])));
        }
    }
    double size = work;
    const double bound =
        dual_value(a, u, rows, moved, &size) + dual_value(b, v, columns, moved, &size);
    assert_true(fabs(distance * moved - work) <= 2e-11 * work);
    assert_true(fabs(bound - work) <= 1e-12 * size);
    free(flow);
}

typedef enum cost_kind {
    UNIFORM_COSTS,
    TIED_COSTS,
    MOSTLY_ZERO_COSTS,
    EQUAL_COSTS,
    SPREAD_COSTS,
    GRID_METRIC,
    LINE_METRIC,
    SQUARED_GRID,
    COST_KINDS
} cost_kind;

static double draw_cost(nlds_random *random, cost_kind kind)
{
    switch (kind) {
    case TIED_COSTS:
        return (double)nlds_random_index(random, 4);
    case MOSTLY_ZERO_COSTS:
        return nlds_random_index(random, 3) == 0 ? nlds_random_uniform(random) : 0;
    case EQUAL_COSTS:
        return 0.1;
    case SPREAD_COSTS:
        return pow(10, 60 * nlds_random_uniform(random) - 30);
    default:
        return nlds_random_uniform(random);
    }
}

static void fill_costs(nlds_random *random, cost_kind kind, size_t rows, size_t columns,
                       double *ground)
{
    if (kind < GRID_METRIC) {
        for (size_t i = 0; i < rows * columns; i++) {
            ground[i] = draw_cost(random, kind);
        }
        return;
    }
    double points[2 * MOST_WORDS];
    for (size_t i = 0; i < 2 * rows; i++) {
        points[i] = 0.1 * (double)nlds_random_index(random, kind == LINE_METRIC ? 50 : 5);
    }
    fill_ground(kind == LINE_METRIC ? 1 : 2, points, rows, kind == SQUARED_GRID ? 2 : 1, ground);
}

/* Ones, shares that sum to 1, whole counts, or masses of many scales. */
static void fill_masses(nlds_random *random, size_t kind, double *masses, size_t count)
{
    fill_signatures(random, masses, 1, count, count - nlds_random_index(random, count / 2 + 1));
    for (size_t i = 0; i < count; i++) {
        if (kind == 0) {
            masses[i] = 1;
        } else if (kind == 2 && masses[i] > 0) {
            masses[i] = (double)(1 + nlds_random_index(random, 3));
        } else if (kind == 3) {
            masses[i] *= pow(10, 40 * nlds_random_uniform(random) - 20);
        }
    }
}

START_TEST(duality_proves_seeded_problems)
{
    const cost_kind kind = (cost_kind)_i;
    nlds_random random = {(uint64_t)_i};
    double *ground = scratch((size_t)MOST_WORDS * MOST_WORDS, sizeof *ground);
    for (size_t trial = 0; trial < 800; trial++) {
        const size_t most = trial % 41 == 0 ? MOST_WORDS : trial % 7 == 0 ? 64 : 14;
        const size_t rows = 1 + nlds_random_index(&random, most);
        const int is_square = kind >= GRID_METRIC || trial % 3 == 0;
        const size_t columns = is_square ? rows : 1 + nlds_random_index(&random, most);
        double a[MOST_WORDS];
        double b[MOST_WORDS];
        fill_costs(&random, kind, rows, columns, ground);
        fill_masses(&random, trial % 4, a, rows);
        fill_masses(&random, trial % 4, b, columns);
        nlds_emd *emd = NULL;
        assert_ok(nlds_emd_create(ground, rows, columns, &emd));
        assert_optimal(emd, NULL, ground, a, b);
        nlds_emd_destroy(emd);
    }
}
END_TEST

static double distance_under(const double *ground, size_t rows, size_t columns, const double *a,
                             const double *b)
{
    nlds_emd *emd = NULL;
    double distance = NAN;
    assert_ok(nlds_emd_create(ground, rows, columns, &emd));
    assert_ok(nlds_emd_distances(emd, NULL, a, 1, b, 1, &distance, 1));
    nlds_emd_destroy(emd);
    return distance;
}

START_TEST(scaling_costs_scales_the_distance_and_scaling_masses_does_not)
{
    enum {
        SIZE = 20
    };
    static const int exponents[] = {-1070, -1000, -300, 0, 300, 1000, 1019};
    nlds_random random = {1};
    double whole[SIZE + 2][SIZE]; /* the ground, then a and b: from 1 to 15, which scales exactly */
    double scaled[SIZE + 2][SIZE];
    for (size_t i = 0; i < (size_t)(SIZE + 2) * SIZE; i++) {
        whole[i / SIZE][i % SIZE] = (double)(1 + nlds_random_index(&random, 15));
    }
    const double expected = distance_under(*whole, SIZE, SIZE, whole[SIZE], whole[SIZE + 1]);
    for (size_t cost = 1; cost < COUNT_OF(exponents); cost++) {
        for (size_t mass = 0; mass < COUNT_OF(exponents); mass++) {
            for (size_t i = 0; i < (size_t)(SIZE + 2) * SIZE; i++) {
                scaled[i / SIZE][i % SIZE] =
                    ldexp(whole[i / SIZE][i % SIZE], exponents[i / SIZE < SIZE ? cost : mass]);
            }
            const double actual =
                distance_under(*scaled, SIZE, SIZE, scaled[SIZE], scaled[SIZE + 1]);
            assert_close(ldexp(actual, -exponents[cost]), expected, 1e-13);
        }
    }
}
END_TEST

/* Two problems side by side, with huge costs between them, are worth the mean of the two. */
START_TEST(huge_costs_do_not_blur_small_ones)
{
    enum {
        HALF = 15,
        SIZE = 2 * HALF
    };
    static const double walls[] = {1e9, 1e18, 1e300, 5e307, DBL_MAX};
    nlds_random random = {2};
    for (int trial = 0; trial < 20; trial++) {
        double parts[2][HALF * HALF];
        double ground[SIZE * SIZE];
        double ones[SIZE];
        fill_uniform(&random, parts[0], COUNT_OF(parts[0]));
        fill_uniform(&random, parts[1], COUNT_OF(parts[1]));
        for (size_t i = 0; i < SIZE; i++) {
            ones[i] = 1;
            for (size_t j = 0; j < SIZE; j++) {
                ground[i * SIZE + j] =
                    i % 2 == j % 2 ? parts[i % 2][i / 2 * HALF + j / 2] : walls[_i];
            }
        }
        const double sum = distance_under(parts[0], HALF, HALF, ones, ones) +
                           distance_under(parts[1], HALF, HALF, ones, ones);
        assert_close(distance_under(ground, SIZE, SIZE, ones, ones), sum / 2, 1e-13);
    }
}
END_TEST

START_TEST(a_tiny_mass_at_a_huge_cost_counts)
{
    const double ground[] = {0, 1e300, 1e300, 3e300};
    const double masses[] = {1e200, 1e-200};
    assert_close(distance_under(ground, 2, 2, masses, masses) / 2e-100, 1, 1e-14);
    const double largest[] = {DBL_MAX, DBL_MAX, DBL_MAX, DBL_MAX};
    assert_close(distance_under(largest, 2, 2, largest, masses) / DBL_MAX, 1, 1e-14);
    const double extremes[] = {DBL_TRUE_MIN, DBL_MAX};
    assert_true(distance_under(extremes, 1, 2, extremes, extremes) == DBL_TRUE_MIN);
}
END_TEST

static void *solve_dense_problem(void *argument)
{
    const size_t size = 1100;
    nlds_random random = {3};
    double *ground = argument;
    double *masses = &ground[size * size];
    fill_uniform(&random, ground, size * (size + 2));
    nlds_emd *emd = NULL;
    assert_ok(nlds_emd_create(ground, size, size, &emd));
    assert_optimal(emd, NULL, ground, masses, &masses[size]);
    nlds_emd_destroy(emd);
    return NULL;
}

START_TEST(many_pivots_reach_the_optimum_on_a_small_stack)
{
    pthread_attr_t attributes;
    pthread_t thread;
    assert_true(pthread_attr_init(&attributes) == 0);
    assert_true(pthread_attr_setstacksize(&attributes, (size_t)256 * 1024) == 0);
    void *memory = scratch((size_t)1100 * 1102, sizeof(double));
    assert_true(pthread_create(&thread, &attributes, solve_dense_problem, memory) == 0);
    assert_true(pthread_join(thread, NULL) == 0);
    pthread_attr_destroy(&attributes);
}
END_TEST

/* On a line, the work is the area between the two cumulative sums. The second problem has more
 * costs than are kept in memory at once. */
START_TEST(points_on_a_line_match_the_closed_form)
{
    const size_t size = _i == 0 ? 10000 : 5802;
    nlds_random random = {4};
    double *points = scratch(3 * size, sizeof *points);
    double *a = &points[size];
    double *b = &a[size];
    fill_signatures(&random, a, 2, size, 200);
    for (size_t i = 0; _i == 1 && i < size; i++) {
        a[i] = i % 2 == 0 ? 2 / (double)size : 0;
        b[i] = i % 2 == 1 ? 2 / (double)size : 0;
    }
    double expected = 0;
    double surplus = 0;
    for (size_t i = 1; i < size; i++) {
        points[i] = points[i - 1] + 0.5 + nlds_random_uniform(&random);
        surplus += a[i - 1] - b[i - 1];
        expected += fabs(surplus) * (points[i] - points[i - 1]);
    }
    nlds_emd *emd = NULL;
    double distance = NAN;
    assert_ok(nlds_emd_create_from_points(1, points, size, points, size, &emd));
    assert_ok(nlds_emd_solve(emd, NULL, a, b, &distance, NULL, 0));
    assert_close(distance, expected, 1e-11);
    nlds_emd_destroy(emd);
}
END_TEST

START_TEST(duals_prove_a_problem_that_outgrows_memory)
{
    /* Two windows of rows follow the resident ones. Each side is the heavier in turn. */
    const size_t rows = 9600;
    const size_t columns = 1000;
    nlds_random random = {5};
    double *from = scratch(4 * (rows + columns), sizeof *from);
    double *to = &from[2 * rows];
    double *a = &to[2 * columns];
    double *b = &a[rows];
    double *u = &b[columns];
    double *v = &u[rows];
    for (double *value = from; value < u; value++) {
        *value = 0.1 + nlds_random_uniform(&random);
    }
    for (size_t j = 0; j < columns; j++) {
        b[j] *= _i == 0 ? 9 : 10;
    }
    nlds_emd *emd = NULL;
    double distance = NAN;
    assert_ok(nlds_emd_create_from_points(2, from, rows, to, columns, &emd));
    assert_ok(nlds_emd_solve(emd, NULL, a, b, &distance, NULL, 0));
    assert_ok(nlds_emd_duals(emd, NULL, a, b, u, rows, v, columns));
    double bound = 0;
    double totals[2] = {0};
    for (size_t i = 0; i < rows + columns; i++) {
        bound += a[i] * u[i];
        totals[i >= rows] += a[i];
    }
    bool is_feasible = true;
    for (size_t i = 0; i < rows; i++) {
        for (size_t j = 0; j < columns; j++) {
            const double x = from[2 * i] - to[2 * j];
            const double y = from[2 * i + 1] - to[2 * j + 1];
            is_feasible &=
                u[i] + v[j] <= sqrt(x * x + y * y) + 1e-12 && (_i == 0 ? u[i] : v[j]) <= 0;
        }
    }
    assert_true(is_feasible);
    assert_close(bound / fmin(totals[0], totals[1]), distance, 1e-11);
    nlds_emd_destroy(emd);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, duality_proves_seeded_problems, 0, COST_KINDS);
    tcase_add_test(tests, scaling_costs_scales_the_distance_and_scaling_masses_does_not);
    tcase_add_loop_test(tests, huge_costs_do_not_blur_small_ones, 0, 5);
    tcase_add_test(tests, a_tiny_mass_at_a_huge_cost_counts);
    tcase_add_test(tests, many_pivots_reach_the_optimum_on_a_small_stack);
    tcase_add_loop_test(tests, points_on_a_line_match_the_closed_form, 0, 2);
    tcase_add_loop_test(tests, duals_prove_a_problem_that_outgrows_memory, 0, 2);
}
