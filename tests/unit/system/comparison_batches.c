/* A pair of systems gives the same result in any batch or collection, on any thread. */
#include "support/comparing.h"

#include <pthread.h>

START_TEST(a_pair_has_the_same_bits_in_any_batch)
{
    nlds_random random = {3};
    const int measure = _i % MEASURE_COUNT;
    const size_t count = _i < MEASURE_COUNT ? 70 : 14;
    const system_set set = identify_set(&random, BOTH_KINDS[_i / MEASURE_COUNT], count, BINS, 0, 5);
    const system_set rest = {set.systems + 1, count - 1};
    nlds_context *context = make_context(3, simd_level_count() - 1);
    const double *symmetric = compared(measure, DISTANCES, context, set, set);
    const double *general = compared(measure, DISTANCES, NULL, set, rest);
    for (size_t i = 0; i < count; i++) {
        assert_true(symmetric[i * count + i] == 0);
        assert_true(i == 0 || general[i * rest.count + i - 1] == 0);
        for (size_t j = i + 1; j < count; j++) {
            const double distance = symmetric[i * count + j];
            assert_true(distance >= 0 && distance == symmetric[j * count + i]);
            assert_true(distance == general[i * rest.count + j - 1]);
            assert_true(j % 6 != i % 6 || distance == compare_two(measure, DISTANCES,
                                                                  set.systems[i], set.systems[j]));
            if (i > 0) {
                assert_close(general[j * rest.count + i - 1], distance, 1e-9);
            }
        }
    }
    nlds_context_destroy(context);
    destroy_set(set);
}
END_TEST

/* Each order has a full bundle and a partial one, which keep wide components differently. */
START_TEST(wide_systems_have_the_same_bits_in_any_batch)
{
    nlds_random random = {10};
    const int measure = _i % MEASURE_COUNT;
    const system_set set = identify_set(&random, NLDS_KERNEL_GEODESIC, 31, 131, 3, 5);
    const system_set rest = {set.systems + 1, set.count - 1};
    nlds_context *context = make_context(2, _i / MEASURE_COUNT);
    const double *symmetric = compared(measure, DISTANCES, context, set, set);
    const double *general = compared(measure, DISTANCES, context, set, rest);
    for (size_t i = 0; i < set.count; i++) {
        for (size_t j = i + (i == 0); j < set.count; j++) {
            const double alone =
                *compared(measure, DISTANCES, context, (system_set){set.systems + i, 1},
                          (system_set){set.systems + j, 1});
            assert_true((alone == 0) == (i == j));
            assert_true(alone == symmetric[i * set.count + j]);
            assert_true(alone == general[i * rest.count + j - 1]);
        }
    }
    nlds_context_destroy(context);
    destroy_set(set);
}
END_TEST

START_TEST(a_collection_outlives_its_systems_and_gives_the_same_bits)
{
    nlds_random random = {5};
    const int measure = _i % MEASURE_COUNT;
    const system_set set = identify_set(&random, BOTH_KINDS[_i / MEASURE_COUNT], 19, BINS, 0, 3);
    const system_set queries = identify_set(&random, BOTH_KINDS[_i / MEASURE_COUNT], 5, BINS, 0, 4);
    const double *expected[FORM_COUNT];
    for (result_form form = VALUES; form < FORM_COUNT; form++) {
        expected[form] = compared(measure, form, NULL, queries, set);
    }
    nlds_collection *collection = NULL;
    assert_ok(collect(measure, NULL, set, &collection));
    destroy_set(set);
    assert_true(nlds_collection_get_count(collection) == 19);
    for (result_form form = VALUES; form < FORM_COUNT; form++) {
        double out[5 * 19];
        assert_ok(query(collection, form, NULL, queries, out));
        assert_all_close(out, expected[form], COUNT_OF(out), 0);
    }
    nlds_collection_destroy(collection);
    destroy_set(queries);
}
END_TEST

START_TEST(a_collection_of_order_zero_answers_any_query)
{
    nlds_random random = {6};
    const system_set set = identify_set(&random, BOTH_KINDS[_i], 2, BINS, 0, 1);
    nlds_collection *collection = NULL;
    double out[2];
    assert_ok(collect(NLDS_BINET_CAUCHY_TRACE, NULL, (system_set){set.systems, 1}, &collection));
    assert_ok(query(collection, SIMILARITIES, NULL, set, out));
    assert_true(out[0] == 1 && out[1] == 0);
    nlds_collection_destroy(collection);
    destroy_set(set);
}
END_TEST

typedef struct caller {
    const nlds_collection *collection;
    nlds_context *context;
    system_set queries;
    double *out;
    nlds_status status;
} caller;

static void *run_query(void *argument)
{
    caller *self = argument;
    self->status = query(self->collection, DISTANCES, self->context, self->queries, self->out);
    return NULL;
}

START_TEST(threads_share_a_collection_and_a_context)
{
    nlds_random random = {7};
    const system_set set = identify_set(&random, NLDS_KERNEL_GEODESIC, 80, BINS, 4, 5);
    nlds_context *context = make_context(2, simd_level_count() - 1);
    nlds_collection *collection = NULL;
    assert_ok(collect(NLDS_BINET_CAUCHY_NOISE, context, set, &collection));
    const size_t size = set.count * set.count;
    double *expected = scratch(size, sizeof *expected);
    assert_ok(query(collection, DISTANCES, NULL, set, expected));
    caller callers[4];
    pthread_t threads[4];
    for (size_t i = 0; i < COUNT_OF(callers); i++) {
        callers[i] = (caller){collection, context, set, scratch(size, sizeof(double)), NLDS_OK};
        assert_true(pthread_create(&threads[i], NULL, run_query, &callers[i]) == 0);
    }
    for (size_t i = 0; i < COUNT_OF(callers); i++) {
        pthread_join(threads[i], NULL);
        assert_ok(callers[i].status);
        assert_all_close(callers[i].out, expected, size, 0);
    }
    nlds_collection_destroy(collection);
    nlds_context_destroy(context);
    destroy_set(set);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_pair_has_the_same_bits_in_any_batch, 0, 2 * MEASURE_COUNT);
    tcase_add_loop_test(tests, a_collection_outlives_its_systems_and_gives_the_same_bits, 0,
                        2 * MEASURE_COUNT);
    tcase_add_loop_test(tests, a_collection_of_order_zero_answers_any_query, 0, 2);
    tcase_add_test(tests, threads_share_a_collection_and_a_context);
    tcase_add_loop_test(tests, wide_systems_have_the_same_bits_in_any_batch, 0,
                        MEASURE_COUNT * simd_level_count());
}
