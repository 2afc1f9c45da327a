/* Comparisons of systems that are refused, cancelled or fail. */
#include "support/comparing.h"
#include "system/system.h"

#include <nlds/identifier.h>
#include <nlds/martin.h>

START_TEST(overflow_is_refused)
{
    const double identity[] = {1, 0, 0, 1};
    nlds_system *systems[] = {build_system(2, 2, (double[]){0.5, 0, 0, 0.5}, identity),
                              build_system(2, 2, (double[]){0.5, 1e200, 0, 0.5}, identity)};
    const system_set both = {systems, 2};
    const system_set first = {systems, 1};
    double out[4];
    nlds_collection *collection = NULL;
    for (int measure = 0; measure < MEASURE_COUNT; measure++) {
        assert_fails(compare_sets(measure, DISTANCES, NULL, both, first, out), NLDS_ERROR_NUMERIC,
                     "a[1]");
        assert_fails(collect(measure, NULL, both, &collection), NLDS_ERROR_NUMERIC, "systems[1]");
        assert_true(collection == NULL);
        assert_fails(compare_sets(measure, VALUES, NULL, both, both, out), NLDS_ERROR_NUMERIC,
                     "b[1]");
    }
    systems[0]->states[0] = 1e200;
    assert_fails(compare_sets(NLDS_BINET_CAUCHY_TRACE, VALUES, NULL, first, first, out),
                 NLDS_ERROR_NUMERIC, "overflows");
    assert_true(compare_two(NLDS_BINET_CAUCHY_TRACE, SIMILARITIES, systems[0], systems[0]) == 1);
    destroy_both(systems[0], systems[1]);
}
END_TEST

START_TEST(mismatched_systems_are_refused)
{
    nlds_random random = {8};
    const system_set chi2 = identify_set(&random, NLDS_KERNEL_CHI2, 2, BINS, 2, 2);
    const system_set hist = identify_set(&random, NLDS_KERNEL_HIST, 1, BINS, 0, 0);
    const system_set wider = identify_set(&random, NLDS_KERNEL_CHI2, 1, BINS + 1, 2, 2);
    double out[4];
    nlds_collection *collection = NULL;
    assert_fails(compare_sets(_i, VALUES, NULL, chi2, hist, out), NLDS_ERROR_MISMATCH,
                 "a[0] cannot be compared with b[0]");
    assert_fails(compare_sets(_i, VALUES, NULL, chi2, wider, out), NLDS_ERROR_MISMATCH,
                 "12 and 13");
    assert_ok(collect(_i, NULL, chi2, &collection));
    assert_fails(query(collection, VALUES, NULL, wider, out), NLDS_ERROR_MISMATCH, "queries[0]");
    nlds_collection_destroy(collection);
    chi2.systems[1]->kernel.gamma = 2;
    assert_fails(compare_sets(_i, VALUES, NULL, chi2, chi2, out), NLDS_ERROR_MISMATCH, "gamma");
    assert_fails(collect(_i, NULL, chi2, &collection), NLDS_ERROR_MISMATCH, "systems[1]");
    assert_true(collection == NULL);
    destroy_set(chi2);
    destroy_set(hist);
    destroy_set(wider);
}
END_TEST

START_TEST(settings_are_checked)
{
    nlds_binet_cauchy *kernel = NULL;
    assert_fails(nlds_binet_cauchy_create((nlds_binet_cauchy_type)4, &kernel), NLDS_ERROR_ARGUMENT,
                 "type is 4");
    assert_fails(nlds_binet_cauchy_create(NLDS_BINET_CAUCHY_NOISE, NULL), NLDS_ERROR_ARGUMENT,
                 "out");
    assert_fails(nlds_binet_cauchy_set_decay(NULL, 0.5), NLDS_ERROR_ARGUMENT, "kernel");
    assert_true(nlds_binet_cauchy_get_decay(NULL) == 0 && nlds_binet_cauchy_get_type(NULL) == 0);
    assert_ok(nlds_binet_cauchy_create(NLDS_BINET_CAUCHY_NOISE, &kernel));
    assert_true(nlds_binet_cauchy_get_type(kernel) == NLDS_BINET_CAUCHY_NOISE);
    const double refused[] = {0, 1, -0.5, NAN, INFINITY, 1e300};
    for (size_t i = 0; i < COUNT_OF(refused); i++) {
        assert_fails(nlds_binet_cauchy_set_decay(kernel, refused[i]), NLDS_ERROR_ARGUMENT, "decay");
    }
    assert_fails(nlds_binet_cauchy_set_decay(kernel, nextafter(1, 2)), NLDS_ERROR_ARGUMENT,
                 "decay is 1.0000000000000002,");
    assert_true(nlds_binet_cauchy_get_decay(kernel) == 0.9);
    assert_ok(nlds_binet_cauchy_set_decay(kernel, 0.25));
    assert_true(nlds_binet_cauchy_get_decay(kernel) == 0.25);
    nlds_binet_cauchy_destroy(kernel);
    nlds_binet_cauchy_destroy(NULL);
}
END_TEST

START_TEST(arguments_are_checked)
{
    nlds_system *a[] = {in_units(1, 1), NULL};
    double out[4];
    assert_fails(nlds_binet_cauchy_values(NULL, NULL, a, 1, a, 1, out, 1), NLDS_ERROR_ARGUMENT,
                 "kernel");
    assert_fails(nlds_martin_distances(NULL, NULL, 1, a, 1, out, 1), NLDS_ERROR_ARGUMENT,
                 "a is NULL");
    assert_fails(nlds_martin_distances(NULL, a, 1, a, 2, out, 2), NLDS_ERROR_ARGUMENT,
                 "b[1] is NULL");
    assert_fails(nlds_martin_distances(NULL, a, 1, a, 1, NULL, 1), NLDS_ERROR_ARGUMENT, "out");
    assert_fails(nlds_martin_distances(NULL, a, 1, a, 1, out, 0), NLDS_ERROR_CAPACITY, "out");
    assert_fails(nlds_martin_distances(NULL, a, SIZE_MAX, a, 2, out, 4), NLDS_ERROR_LIMIT, "");
    assert_ok(nlds_martin_distances(NULL, NULL, 0, a, 1, NULL, 0));
    assert_ok(nlds_martin_distances(NULL, a, 1, NULL, 0, NULL, 0));

    nlds_collection *collection = NULL;
    assert_fails(nlds_collection_create(NULL, NULL, a, 1, &collection), NLDS_ERROR_ARGUMENT,
                 "kernel");
    assert_fails(nlds_collection_create_martin(NULL, a, 1, NULL), NLDS_ERROR_ARGUMENT, "out");
    assert_fails(nlds_collection_create_martin(NULL, a, SIZE_MAX, &collection), NLDS_ERROR_LIMIT,
                 "systems");
    assert_fails(nlds_collection_values(NULL, NULL, a, 1, out, 1), NLDS_ERROR_ARGUMENT,
                 "collection");
    assert_true(nlds_collection_get_count(NULL) == 0);
    assert_ok(nlds_collection_create_martin(NULL, NULL, 0, &collection));
    assert_ok(nlds_collection_distances(collection, NULL, a, 1, NULL, 0));
    nlds_collection_destroy(collection);
    assert_ok(nlds_collection_create_martin(NULL, a, 1, &collection));
    assert_ok(nlds_collection_distances(collection, NULL, NULL, 0, NULL, 0));
    assert_fails(nlds_collection_distances(collection, NULL, a, 1, out, 0), NLDS_ERROR_CAPACITY,
                 "out");
    nlds_collection_destroy(collection);
    nlds_system_destroy(a[0]);
}
END_TEST

static int cancel_when_spent(void *user_data, const char *stage, size_t done, size_t total)
{
    assert_true(*stage != '\0' && done <= total);
    return (*(int *)user_data)-- <= 0;
}

START_TEST(long_series_can_be_cancelled_within_a_pair)
{
    nlds_random random = {9};
    double *frames = scratch((size_t)300 * BINS, sizeof *frames);
    fill_histogram_series(&random, frames, 300, BINS);
    nlds_system *system = identify_series(NLDS_KERNEL_HIST, 2, BINS, frames, 300);
    nlds_context *context = make_context(1, simd_level_count() - 1);
    int allowed = 0;
    for (nlds_status status = NLDS_ERROR_CANCELLED; status != NLDS_OK; allowed++) {
        int left = allowed;
        double distance = NAN;
        assert_ok(nlds_context_set_progress(context, cancel_when_spent, &left));
        status = nlds_martin_distances(context, &system, 1, &system, 1, &distance, 1);
        assert_true(status == NLDS_OK ? distance == 0 : status == NLDS_ERROR_CANCELLED);
    }
    assert_true(allowed > 8); /* Two stages of one task report only four times by themselves. */
    nlds_context_destroy(context);
    nlds_system_destroy(system);
}
END_TEST

static double scaled_dot(void *user_data, size_t dimension, const double *a, const double *b)
{
    return dimension == 1 ? *(const double *)user_data * a[0] * b[0] : 0;
}

START_TEST(a_custom_kernel_that_fails_is_reported)
{
    double factor = 1;
    nlds_kernel *kernel = NULL;
    nlds_identifier *identifier = NULL;
    nlds_system *system = NULL;
    assert_ok(nlds_kernel_create_custom(scaled_dot, &factor, &kernel));
    assert_ok(nlds_identifier_create(kernel, 1, &identifier));
    assert_ok(nlds_identifier_fit(identifier, NULL, 1, (double[]){1, 3, 2, 5, 4}, 5, &system));
    const system_set set = {&system, 1};
    double value = 0;
    factor = NAN;
    assert_fails(compare_sets(MAX_SINGULAR_VALUE, DISTANCES, NULL, set, set, &value),
                 NLDS_ERROR_DATA, "b[0]");
    assert_fails(compare_sets(MAX_SINGULAR_VALUE, VALUES, NULL, set, set, &value), NLDS_ERROR_DATA,
                 "a[0] with b[0]");
    nlds_system_destroy(system);
    nlds_identifier_destroy(identifier);
    nlds_kernel_destroy(kernel);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, overflow_is_refused);
    tcase_add_loop_test(tests, mismatched_systems_are_refused, 0, MEASURE_COUNT);
    tcase_add_test(tests, settings_are_checked);
    tcase_add_test(tests, arguments_are_checked);
    tcase_add_test(tests, long_series_can_be_cancelled_within_a_pair);
    tcase_add_test(tests, a_custom_kernel_that_fails_is_reported);
}
