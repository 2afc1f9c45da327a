/* Binet-Cauchy kernels, the Martin distance and collections, as a caller sees them. */
#include "linalg/dense.h"
#include "support/generate.h"
#include "support/suite.h"
#include "support/systems.h"
#include "system/system.h"

#include <nlds/identifier.h>
#include <nlds/martin.h>

#include <math.h>
#include <pthread.h>
#include <string.h>

enum {
    BINS = 12,
    FRAMES = 40,
    MAX_SINGULAR_VALUE = NLDS_BINET_CAUCHY_MAX_SINGULAR_VALUE
};

static const nlds_kernel_type BOTH_KINDS[] = {NLDS_KERNEL_GEODESIC, NLDS_KERNEL_CHI2};

static double compare_two(int measure, result_form form, nlds_system *a, nlds_system *b)
{
    double result = NAN;
    assert_ok(compare_sets(measure, form, NULL, (system_set){&a, 1}, (system_set){&b, 1}, &result));
    return result;
}

static double *compared(int measure, result_form form, nlds_context *context, system_set a,
                        system_set b)
{
    double *out = scratch(a.count * b.count, sizeof *out);
    memset(out, 0xff, a.count * b.count * sizeof *out); /* NaN, should an entry be missed */
    assert_ok(compare_sets(measure, form, context, a, b, out));
    return out;
}

static void destroy_both(nlds_system *a, nlds_system *b)
{
    nlds_system_destroy(a);
    nlds_system_destroy(b);
}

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

static nlds_system *in_units(double unit, uint64_t seed)
{
    nlds_random random = {seed};
    double frames[FRAMES * BINS];
    fill_histogram_series(&random, frames, FRAMES, BINS);
    for (size_t i = 0; i < COUNT_OF(frames); i++) {
        frames[i] *= unit;
    }
    return identify_series(NLDS_KERNEL_LINEAR, 3, BINS, frames, FRAMES);
}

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

START_TEST(a_system_without_output_counts_as_order_zero)
{
    nlds_system *a = build_system(1, 1, &(double){0.5}, &(double){1e-90});
    nlds_system *b = build_system(1, 1, &(double){0.5}, &(double){1});
    assert_true(compare_two(_i, SIMILARITIES, a, a) == 1);
    assert_true(compare_two(_i, SIMILARITIES, a, b) == 0);
    destroy_both(a, b);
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
    tcase_add_test(tests, scalar_systems_give_the_closed_forms);
    tcase_add_loop_test(tests, a_flipped_state_coordinate_changes_nothing, 0, 2 * MEASURE_COUNT);
    tcase_add_loop_test(tests, alternating_histograms_give_finite_kernels, 0, NLDS_KERNEL_CUSTOM);
    tcase_add_loop_test(tests, a_growing_series_has_a_positive_value_with_itself, 0, MEASURE_COUNT);
    tcase_add_test(tests, a_right_angle_gives_an_infinite_martin_distance);
    tcase_add_test(tests, many_small_cosines_give_a_finite_martin_distance);
    tcase_add_loop_test(tests, nearly_right_angles_keep_their_small_values, 0, 2);
    tcase_add_loop_test(tests, order_zero_and_unequal_orders_follow_their_rules, 0, 2);
    tcase_add_loop_test(tests, a_pair_has_the_same_bits_in_any_batch, 0, 2 * MEASURE_COUNT);
    tcase_add_loop_test(tests, all_but_the_max_singular_value_are_positive_semidefinite, 0,
                        MEASURE_COUNT);
    tcase_add_loop_test(tests, a_collection_outlives_its_systems_and_gives_the_same_bits, 0,
                        2 * MEASURE_COUNT);
    tcase_add_loop_test(tests, a_collection_of_order_zero_answers_any_query, 0, 2);
    tcase_add_test(tests, threads_share_a_collection_and_a_context);
    tcase_add_loop_test(tests, similarities_do_not_depend_on_units, 0, MEASURE_COUNT);
    tcase_add_test(tests, overflow_is_refused);
    tcase_add_loop_test(tests, a_system_without_output_counts_as_order_zero, 0, MARTIN);
    tcase_add_loop_test(tests, mismatched_systems_are_refused, 0, MEASURE_COUNT);
    tcase_add_test(tests, settings_are_checked);
    tcase_add_test(tests, arguments_are_checked);
    tcase_add_test(tests, long_series_can_be_cancelled_within_a_pair);
    tcase_add_test(tests, a_custom_kernel_that_fails_is_reported);
}
