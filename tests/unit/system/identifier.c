/* Batches, threads, cancelling and bad input. */
#include "support/fit.h"
#include "support/generate.h"

#include <math.h>

enum {
    BINS = 12,
    SERIES = 6
};

typedef struct batch {
    double *series[SERIES];
    size_t frame_counts[SERIES];
    nlds_system *systems[SERIES];
} batch;

static batch make_batch(size_t longest)
{
    batch self = {.frame_counts = {40, 1, longest, 9, 2, 77}};
    nlds_random random = {1};
    for (size_t i = 0; i < SERIES; i++) {
        self.series[i] = scratch(self.frame_counts[i] * BINS, sizeof(double));
        fill_histogram_series(&random, self.series[i], self.frame_counts[i], BINS);
        self.systems[i] = scratch(1, 1); /* for a failure to clear */
    }
    return self;
}

static nlds_status fit_batch(const nlds_identifier *identifier, nlds_context *context, batch *self)
{
    const nlds_status status = nlds_identifier_fit_many(
        identifier, context, BINS, self->series, self->frame_counts, SERIES, self->systems, SERIES);
    for (size_t i = 0; i < SERIES; i++) {
        assert_true((self->systems[i] != NULL) == (status == NLDS_OK));
    }
    return status;
}

static void destroy_systems(batch *self)
{
    for (size_t i = 0; i < SERIES; i++) {
        nlds_system_destroy(self->systems[i]);
    }
}

START_TEST(batches_and_threads_change_no_bit)
{
    const nlds_kernel_type type = _i ? NLDS_KERNEL_CHI2 : NLDS_KERNEL_GEODESIC;
    nlds_identifier *identifier = make_identifier(type, 5);
    batch self = make_batch(_i ? 800 : 50000);
    for (size_t threads = 1; threads <= 4; threads += 3) {
        nlds_context *context = make_context(threads, NLDS_SIMD_AVX512);
        nlds_context *other = make_context(4 / threads, NLDS_SIMD_AVX512);
        assert_ok(fit_batch(identifier, context, &self));
        for (size_t i = 0; i < SERIES; i++) {
            nlds_system *alone =
                fit_system(other, type, 5, BINS, self.series[i], self.frame_counts[i]);
            assert_same_system(alone, self.systems[i]);
            nlds_system_destroy(alone);
        }
        destroy_systems(&self);
        nlds_context_destroy(other);
        nlds_context_destroy(context);
    }
    nlds_identifier_destroy(identifier);
}
END_TEST

typedef struct canceller {
    const char *stage;
    size_t reports_left;
} canceller;

static int cancel_when_due(void *user_data, const char *stage, size_t done, size_t total)
{
    canceller *self = user_data;
    assert_true(done <= total);
    return strcmp(stage, self->stage) == 0 && self->reports_left-- == 0;
}

START_TEST(long_fits_can_be_cancelled_in_every_stage)
{
    const struct {
        const char *stage;
        nlds_kernel_type type;
        size_t order, frame_count;
    } cases[] = {
        {"centring", NLDS_KERNEL_CHI2, 5, 50},
        {"finding eigenvectors", NLDS_KERNEL_CHI2, 5, 800},
        {"finding eigenvectors", NLDS_KERNEL_CHI2, 20, 300},
        {"finding principal components", NLDS_KERNEL_GEODESIC, 5, 30000},
        {"fitting dynamics", NLDS_KERNEL_GEODESIC, 10, 50000},
    };
    nlds_context *context = make_context(1, NLDS_SIMD_AVX512);
    nlds_identifier *identifier = make_identifier(cases[_i].type, cases[_i].order);
    batch self = make_batch(cases[_i].frame_count);
    canceller listener = {cases[_i].stage, 1};
    assert_ok(nlds_context_set_progress(context, cancel_when_due, &listener));
    assert_fails(nlds_identifier_fit(identifier, context, BINS, self.series[2],
                                     self.frame_counts[2], self.systems),
                 NLDS_ERROR_CANCELLED, cases[_i].stage);
    assert_true(self.systems[0] == NULL);

    listener = (canceller){"identifying systems", 12};
    assert_fails(fit_batch(identifier, context, &self), NLDS_ERROR_CANCELLED, listener.stage);
    nlds_identifier_destroy(identifier);
    nlds_context_destroy(context);
}
END_TEST

START_TEST(a_bad_series_is_named)
{
    nlds_context *context = make_context(2, NLDS_SIMD_AVX512);
    nlds_identifier *identifier = make_identifier(NLDS_KERNEL_HIST, 5);
    batch self = make_batch(30);
    const double bad_values[] = {NAN, INFINITY, -1};
    for (size_t i = 0; i < COUNT_OF(bad_values); i++) {
        self.series[3][2 * BINS + 1] = bad_values[i];
        assert_fails(fit_batch(identifier, context, &self), NLDS_ERROR_DATA, "series 3: frames");
    }
    self.series[5] = NULL;
    assert_fails(fit_batch(identifier, context, &self), NLDS_ERROR_ARGUMENT,
                 "series 5: frames is NULL");
    self.frame_counts[4] = 0;
    assert_fails(fit_batch(identifier, context, &self), NLDS_ERROR_ARGUMENT,
                 "series 4: frame_count is 0");
    self.frame_counts[0] = NLDS_IDENTIFIER_MAX_GRAM_SIDE + 1;
    assert_fails(fit_batch(identifier, context, &self), NLDS_ERROR_LIMIT, "the limit is 32768");
    assert_fails(fit_batch(NULL, context, &self), NLDS_ERROR_ARGUMENT, "identifier is NULL");
    nlds_identifier_destroy(identifier);
    nlds_context_destroy(context);
}
END_TEST

START_TEST(arguments_are_checked)
{
    nlds_identifier *identifier = make_identifier(NLDS_KERNEL_LINEAR, 5);
    double frames[] = {1, 2, 3};
    double *series[] = {frames};
    const size_t counts[] = {3};
    nlds_system *system = NULL;
    assert_fails(nlds_identifier_fit(NULL, NULL, 1, frames, 3, &system), NLDS_ERROR_ARGUMENT,
                 "identifier is NULL");
    assert_fails(nlds_identifier_fit(identifier, NULL, 1, frames, 3, NULL), NLDS_ERROR_ARGUMENT,
                 "out is NULL");
    assert_fails(nlds_identifier_fit(identifier, NULL, 0, frames, 3, &system), NLDS_ERROR_ARGUMENT,
                 "dimension is 0");
    assert_fails(nlds_identifier_fit(identifier, NULL, 1, frames, SIZE_MAX, &system),
                 NLDS_ERROR_LIMIT, "frame_count");
    assert_fails(nlds_identifier_fit(identifier, NULL, 40000, frames, 40000, &system),
                 NLDS_ERROR_LIMIT, "the dimension is past that too");
    assert_fails(nlds_identifier_fit_many(identifier, NULL, 1, series, counts, 1, &system, 0),
                 NLDS_ERROR_CAPACITY, "out");
    assert_fails(nlds_identifier_fit_many(identifier, NULL, 1, NULL, counts, 1, &system, 1),
                 NLDS_ERROR_ARGUMENT, "series is NULL");
    assert_fails(nlds_identifier_fit_many(identifier, NULL, 1, series, NULL, 1, &system, 1),
                 NLDS_ERROR_ARGUMENT, "frame_counts is NULL");
    assert_ok(nlds_identifier_fit_many(identifier, NULL, 1, NULL, NULL, 0, NULL, 0));

    assert_fails(nlds_identifier_set_order(identifier, 0), NLDS_ERROR_ARGUMENT, "order is 0");
    assert_fails(nlds_identifier_set_order(identifier, 257), NLDS_ERROR_LIMIT, "order is 257");
    assert_true(nlds_identifier_get_order(identifier) == 5 && nlds_identifier_get_order(NULL) == 0);
    assert_ok(nlds_identifier_set_order(identifier, NLDS_SYSTEM_MAX_ORDER));
    assert_true(nlds_identifier_get_order(identifier) == NLDS_SYSTEM_MAX_ORDER);
    nlds_identifier_destroy(identifier);
    assert_fails(nlds_identifier_create(NULL, 1, &identifier), NLDS_ERROR_ARGUMENT, "kernel");
    assert_true(identifier == NULL);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, batches_and_threads_change_no_bit, 0, 2);
    tcase_add_loop_test(tests, long_fits_can_be_cancelled_in_every_stage, 0, 5);
    tcase_add_test(tests, a_bad_series_is_named);
    tcase_add_test(tests, arguments_are_checked);
}
