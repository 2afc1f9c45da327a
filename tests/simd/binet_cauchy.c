#include "linalg/product.h"
#include "support/generate.h"
#include "support/guarded.h"
#include "support/suite.h"
#include "support/systems.h"
#include "system/pairs.h"
#include "system/profile.h"

START_TEST(every_measure_matches_the_scalar_level)
{
    nlds_random random = {1};
    const system_set sets[] = {
        identify_set(&random, NLDS_KERNEL_GEODESIC, 31, 13, 0, 11),
        identify_set(&random, NLDS_KERNEL_LINEAR, 19, 7, 5, 5),
        identify_set(&random, NLDS_KERNEL_MDPA, 5, 9, 2, 3),
    };
    nlds_context *scalar = make_context(1, NLDS_SIMD_SCALAR);
    nlds_context *context = make_context(2, _i);
    for (const system_set *set = sets; set < sets + COUNT_OF(sets); set++) {
        const system_set rest = {set->systems + 2, set->count - 2};
        const size_t size = set->count * rest.count;
        double *expected = scratch(size, sizeof *expected);
        double *actual = guarded_allocate(size * sizeof *actual);
        for (int job = 0; job < 2 * MEASURE_COUNT; job++) {
            const result_form form = job % 2 ? VALUES : DISTANCES;
            assert_ok(compare_sets(job / 2, form, scalar, *set, rest, expected));
            assert_ok(compare_sets(job / 2, form, context, *set, rest, actual));
            assert_all_close(actual, expected, size, job / 2 == MARTIN ? 1e-9 : 1e-12);
        }
        guarded_free(actual, size * sizeof *actual);
        destroy_set(*set);
    }
    nlds_context_destroy(context);
    nlds_context_destroy(scalar);
}
END_TEST

START_TEST(a_collection_serves_queries_at_another_level)
{
    nlds_random random = {2};
    const system_set set = identify_set(&random, NLDS_KERNEL_GEODESIC, 11, 10, 4, 5);
    nlds_context *context = make_context(1, _i);
    nlds_collection *collection = NULL;
    double expected[11 * 11];
    double actual[11 * 11];
    assert_ok(collect(NLDS_BINET_CAUCHY_NOISE, NULL, set, &collection));
    assert_ok(query(collection, DISTANCES, NULL, set, expected));
    assert_ok(query(collection, DISTANCES, context, set, actual));
    assert_all_close(actual, expected, COUNT_OF(actual), 1e-12);
    nlds_collection_destroy(collection);
    nlds_context_destroy(context);
    destroy_set(set);
}
END_TEST

/* Small numbers, which keep any transition stable. */
static double *guarded_numbers(nlds_random *random, size_t count)
{
    double *numbers = guarded_allocate(count * sizeof *numbers);
    for (size_t i = 0; i < count; i++) {
        numbers[i] = 0.1 * random_normal(random);
    }
    return numbers;
}

static void free_numbers(double *numbers, size_t count)
{
    guarded_free(numbers, count * sizeof *numbers);
}

static void check_product(nlds_random *random, nlds_context *context, size_t rows, size_t columns,
                          size_t inner)
{
    double *a = guarded_numbers(random, rows * inner);
    double *b = guarded_numbers(random, inner * columns);
    double *out = guarded_numbers(random, rows * columns);
    for (int transposed = 0; transposed < 2; transposed++) {
        (transposed ? nlds_multiply_transposed : nlds_multiply)(context, rows, columns, inner, a, b,
                                                                out);
        for (size_t entry = 0; entry < rows * columns; entry++) {
            const size_t i = entry / columns;
            double sum = 0;
            for (size_t k = 0; k < inner; k++) {
                sum +=
                    a[transposed ? k * rows + i : i * inner + k] * b[k * columns + entry % columns];
            }
            assert_close(out[entry], sum, 1e-15);
        }
    }
    free_numbers(a, rows * inner);
    free_numbers(b, inner * columns);
    free_numbers(out, rows * columns);
}

START_TEST(products_are_right_on_every_tail)
{
    nlds_random random = {3};
    nlds_context *context = make_context(1, _i);
    for (size_t rows = 1; rows <= 11; rows++) {
        for (size_t columns = 1; columns <= 83; columns += columns < 10 ? 1 : 5) {
            check_product(&random, context, rows, columns, 1 + (rows + columns) % 7);
        }
    }
    nlds_context_destroy(context);
}
END_TEST

static void check_pairs(nlds_random *random, nlds_context *context, nlds_measure_type type,
                        size_t rows, size_t columns)
{
    const size_t sizes[] = {
        nlds_profile_components(rows),
        nlds_profile_components(columns) * NLDS_BUNDLE_WIDTH,
        rows * columns * NLDS_BUNDLE_WIDTH,
        nlds_pair_work_size(rows > columns ? rows : columns),
    };
    double *arrays[COUNT_OF(sizes)];
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        arrays[i] = guarded_numbers(random, sizes[i]);
    }
    const nlds_pairs pairs = {type, rows, columns, arrays[0], arrays[1], arrays[2]};
    double expected[NLDS_BUNDLE_WIDTH];
    double actual[NLDS_BUNDLE_WIDTH];
    nlds_pair_loops_scalar.evaluate(&pairs, expected, arrays[3]);
    nlds_pair_loops_for(context)->evaluate(&pairs, actual, arrays[3]);
    assert_all_close(actual, expected, NLDS_BUNDLE_WIDTH, 1e-11);
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        free_numbers(arrays[i], sizes[i]);
    }
}

START_TEST(pair_loops_stay_within_their_memory)
{
    nlds_random random = {4};
    nlds_context *context = make_context(1, _i);
    for (size_t rows = 1; rows <= 10; rows++) {
        check_pairs(&random, context, NLDS_MEASURE_MARTIN, rows, rows);
        for (size_t job = 0; job < (size_t)10 * MARTIN; job++) {
            check_pairs(&random, context, (nlds_measure_type)(job / 10), rows, 1 + job % 10);
        }
    }
    nlds_context_destroy(context);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, every_measure_matches_the_scalar_level, 1, simd_level_count());
    tcase_add_loop_test(tests, a_collection_serves_queries_at_another_level, 0, simd_level_count());
    tcase_add_loop_test(tests, products_are_right_on_every_tail, 0, simd_level_count());
    tcase_add_loop_test(tests, pair_loops_stay_within_their_memory, 1, simd_level_count());
}
