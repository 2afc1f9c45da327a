#include "classify/ridge.h"
#include "support/generate.h"
#include "support/suite.h"

#include <nlds/kernel.h>

#include <float.h>
#include <math.h>
#include <pthread.h>
#include <string.h>

enum {
    CLASSES = 3
};

typedef struct data_set {
    size_t count;
    double *kernel;
    size_t *labels;
} data_set;

/* Overlapping clouds of points in four dimensions. */
static data_set make_data(nlds_kernel_type type, size_t count)
{
    nlds_random random = {11};
    const data_set data = {count, scratch(count * count, sizeof(double)),
                           scratch(count, sizeof(size_t))};
    double *points = scratch(4 * count, sizeof *points);
    fill_normal(&random, points, 4 * count);
    for (size_t i = 0; i < count; i++) {
        data.labels[i] = i % CLASSES;
        points[4 * i + i % CLASSES] += 2;
    }
    nlds_kernel *kernel = NULL;
    assert_ok(nlds_kernel_create(type, &kernel));
    assert_ok(nlds_kernel_set_gamma(kernel, 0.3));
    assert_ok(nlds_kernel_values(kernel, NULL, 4, points, count, points, count, data.kernel,
                                 count * count));
    nlds_kernel_destroy(kernel);
    return data;
}

static nlds_ridge *fit(data_set data, double penalty)
{
    nlds_ridge *ridge = NULL;
    assert_ok(nlds_ridge_fit(NULL, data.kernel, data.count, data.labels, CLASSES, penalty, &ridge));
    return ridge;
}

static double *score(const nlds_ridge *ridge, const double *rows, size_t count)
{
    double *scores = scratch(count * CLASSES, sizeof *scores);
    assert_ok(nlds_ridge_scores(ridge, NULL, rows, count, scores, count * CLASSES));
    return scores;
}

static double *held_out_scores(const nlds_ridge *ridge)
{
    const size_t size = nlds_ridge_get_count(ridge) * nlds_ridge_get_class_count(ridge);
    double *scores = scratch(size, sizeof *scores);
    assert_ok(nlds_ridge_get_held_out_scores(ridge, scores, size));
    return scores;
}

START_TEST(weights_solve_the_normal_equations)
{
    const data_set data = make_data(NLDS_KERNEL_RBF, 100);
    nlds_ridge *ridge = fit(data, 0.1);
    assert_true(!nlds_ridge_was_indefinite(ridge));
    const double *scores = score(ridge, data.kernel, data.count);
    for (size_t i = 0; i < data.count; i++) {
        assert_all_close(score(ridge, data.kernel + i * data.count, 1), scores + i * CLASSES,
                         CLASSES, 0);
        for (size_t label = 0; label < CLASSES; label++) {
            assert_close(scores[i * CLASSES + label] + 0.1 * ridge->weights[label * data.count + i],
                         data.labels[i] == label, 1e-12);
        }
    }
    nlds_ridge_destroy(ridge);
}
END_TEST

/* The linear kernel has rank 4, and the tiny penalties lead through the eigenvectors. */
START_TEST(held_out_scores_equal_refitting)
{
    const double penalties[] = {0.1, 1e-12, 1e-300};
    const double penalty = penalties[_i / 2];
    const data_set data = make_data(_i % 2 ? NLDS_KERNEL_LINEAR : NLDS_KERNEL_RBF, 25);
    const size_t count = data.count - 1;
    nlds_ridge *ridge = fit(data, penalty);
    assert_true(!nlds_ridge_was_indefinite(ridge));
    const double *closed_form = held_out_scores(ridge);
    const data_set rest = {count, scratch(count * count, sizeof(double)),
                           scratch(count, sizeof(size_t))};
    double *row = scratch(count, sizeof *row);
    for (size_t left_out = 0; left_out < data.count; left_out++) {
        for (size_t i = 0; i < count; i++) {
            const size_t source = i + (i >= left_out);
            rest.labels[i] = data.labels[source];
            row[i] = data.kernel[left_out * data.count + source];
            for (size_t j = 0; j < count; j++) {
                rest.kernel[i * count + j] = data.kernel[source * data.count + j + (j >= left_out)];
            }
        }
        nlds_ridge *refitted = fit(rest, penalty);
        assert_all_close(closed_form + left_out * CLASSES, score(refitted, row, 1), CLASSES, 1e-10);
        nlds_ridge_destroy(refitted);
    }
    nlds_ridge_destroy(ridge);
}
END_TEST

/* A negative eigenvalue of minus the penalty makes the plain system singular; a smaller one leaves
 * it positive definite, but still spoils it. */
START_TEST(an_indefinite_kernel_acts_as_its_positive_part)
{
    const double eigenvalues[] = {-0.1, -0.09, -1e-6, -50};
    const data_set positive = make_data(NLDS_KERNEL_RBF, 40);
    const size_t count = positive.count;
    /* Items 0 and 1 become twins, so their difference is an eigenvector of eigenvalue 0. */
    memcpy(positive.kernel + count, positive.kernel, count * sizeof(double));
    for (size_t i = 0; i < count; i++) {
        positive.kernel[i * count + 1] = positive.kernel[i * count];
    }
    const data_set spoiled = {count, scratch(count * count, sizeof(double)), positive.labels};
    memcpy(spoiled.kernel, positive.kernel, count * count * sizeof(double));
    for (size_t i = 0; i < 4; i++) {
        spoiled.kernel[i / 2 * count + i % 2] += (i % 3 == 0 ? 0.5 : -0.5) * eigenvalues[_i];
    }
    nlds_ridge *expected = fit(positive, 0.1);
    nlds_ridge *actual = fit(spoiled, 0.1);
    assert_true(nlds_ridge_was_indefinite(actual) && !nlds_ridge_was_indefinite(expected));
    assert_all_close(score(actual, spoiled.kernel, count), score(expected, positive.kernel, count),
                     count * CLASSES, 1e-10);
    assert_all_close(held_out_scores(actual), held_out_scores(expected), count * CLASSES, 1e-10);
    nlds_ridge_destroy(actual);
    nlds_ridge_destroy(expected);
}
END_TEST

START_TEST(scaling_kernel_and_penalty_together_changes_nothing)
{
    const double scale = _i ? 1e300 : 1e-300;
    const data_set data = make_data(NLDS_KERNEL_RBF, 20);
    nlds_ridge *plain = fit(data, 0.1);
    const double *expected = score(plain, data.kernel, data.count);
    for (size_t i = 0; i < data.count * data.count; i++) {
        data.kernel[i] *= scale;
    }
    nlds_ridge *scaled = fit(data, 0.1 * scale);
    assert_all_close(score(scaled, data.kernel, data.count), expected, data.count * CLASSES, 1e-12);
    assert_all_close(held_out_scores(scaled), held_out_scores(plain), data.count * CLASSES, 1e-12);
    nlds_ridge_destroy(scaled);
    nlds_ridge_destroy(plain);
}
END_TEST

START_TEST(one_item_has_a_closed_form)
{
    const double kernels[] = {3, 0, -3};
    double value = kernels[_i];
    nlds_ridge *ridge = fit((data_set){1, &value, &(size_t){1}}, 1);
    const double expected[] = {0, _i == 0 ? 0.75 : 0, 0};
    const double zeros[CLASSES] = {0};
    assert_all_close(score(ridge, &value, 1), expected, CLASSES, 1e-15);
    assert_all_close(held_out_scores(ridge), zeros, CLASSES, 1e-15);
    assert_true(nlds_ridge_was_indefinite(ridge) == (value < 0));
    nlds_ridge_destroy(ridge);
}
END_TEST

static void *fit_on_thread(void *data)
{
    return fit(*(data_set *)data, 0.1);
}

START_TEST(a_small_stack_is_enough)
{
    data_set data = make_data(NLDS_KERNEL_RBF, 400);
    data.kernel[0] = _i ? -1 : 1;
    pthread_attr_t attributes;
    pthread_t thread;
    void *ridge = NULL;
    assert_true(pthread_attr_init(&attributes) == 0);
    assert_true(pthread_attr_setstacksize(&attributes, (size_t)256 * 1024) == 0);
    assert_true(pthread_create(&thread, &attributes, fit_on_thread, &data) == 0);
    assert_true(pthread_join(thread, &ridge) == 0 && nlds_ridge_was_indefinite(ridge) == _i);
    pthread_attr_destroy(&attributes);
    nlds_ridge_destroy(ridge);
}
END_TEST

START_TEST(a_stored_classifier_gives_the_same_bits)
{
    const data_set data = make_data(NLDS_KERNEL_RBF, 10);
    data.kernel[0] = -1;
    nlds_ridge *ridge = fit(data, 0.1);
    const size_t saved_size = nlds_ridge_get_saved_size(ridge);
    unsigned char *saved = scratch(saved_size, 1);
    nlds_reader payload;
    nlds_reader fields;
    assert_ok(nlds_ridge_save(ridge, saved, saved_size));
    assert_ok(nlds_record_open(NLDS_RECORD_RIDGE, saved, saved_size, &payload));
    assert_ok(nlds_read_chunk(&payload, "ridge", 1, &fields));
    nlds_ridge *loaded = NULL;
    assert_ok(nlds_ridge_load(saved, saved_size, &loaded));
    assert_true(nlds_ridge_was_indefinite(loaded));
    assert_all_close(score(loaded, data.kernel, 10), score(ridge, data.kernel, 10), 30, 0);
    assert_all_close(held_out_scores(loaded), held_out_scores(ridge), 30, 0);
    nlds_ridge_destroy(loaded);
    nlds_ridge_destroy(ridge);
    for (size_t size = 0; size < fields.remaining; size++) {
        assert_fails(nlds_ridge_read(&(nlds_reader){fields.data, size}, &loaded), NLDS_ERROR_FORMAT,
                     "");
    }
    memset(saved + saved_size - 8, 0xff, 8);
    assert_fails(nlds_ridge_read(&fields, &loaded), NLDS_ERROR_FORMAT, "held-out");
    assert_true(loaded == NULL);
}
END_TEST

START_TEST(bad_arguments_are_named)
{
    const double small[] = {1e-3, 0, 0, 1e-3};
    const size_t labels[] = {0, 1};
    nlds_ridge *ridge = NULL;
    assert_fails(nlds_ridge_fit(NULL, small, 0, labels, 2, 1, &ridge), NLDS_ERROR_ARGUMENT,
                 "count is 0");
    assert_fails(nlds_ridge_fit(NULL, small, 32001, labels, 2, 1, &ridge), NLDS_ERROR_LIMIT,
                 "32001");
    assert_fails(nlds_ridge_fit(NULL, small, 2, labels, 1, 1, &ridge), NLDS_ERROR_DATA,
                 "labels holds 1 at index 1");
    assert_fails(nlds_ridge_fit(NULL, small, 2, labels, 2, 0, &ridge), NLDS_ERROR_ARGUMENT,
                 "penalty is 0");
    assert_fails(nlds_ridge_fit(NULL, (double[]){1, 0, INFINITY, 1}, 2, labels, 2, 1, &ridge),
                 NLDS_ERROR_DATA, "inf at row 1, column 0");
    assert_fails(nlds_ridge_fit(NULL, (double[]){1, 0.5, 0.501, 1}, 2, labels, 2, 1, &ridge),
                 NLDS_ERROR_DATA, "not symmetric: row 0, column 1");
    assert_fails(nlds_ridge_fit(NULL, (double[]){1e-320}, 1, labels, 2, 1e-320, &ridge),
                 NLDS_ERROR_NUMERIC, "too small");
    assert_true(nlds_ridge_get_count(ridge) + nlds_ridge_get_class_count(ridge) == 0 &&
                !nlds_ridge_was_indefinite(ridge));

    double out[4];
    assert_ok(nlds_ridge_fit(NULL, small, 2, labels, 2, 1e-3, &ridge));
    assert_ok(nlds_ridge_scores(ridge, NULL, NULL, 0, NULL, 0));
    assert_fails(nlds_ridge_get_held_out_scores(ridge, out, 3), NLDS_ERROR_CAPACITY, "needs 4");
    assert_fails(nlds_ridge_scores(ridge, NULL, small, 2, out, 3), NLDS_ERROR_CAPACITY, "needs 4");
    assert_fails(nlds_ridge_scores(ridge, NULL, (double[]){0, NAN}, 1, out, 4), NLDS_ERROR_DATA,
                 "kernel_rows holds nan");
    assert_fails(nlds_ridge_scores(ridge, NULL, (double[]){0, DBL_MAX}, 1, out, 4),
                 NLDS_ERROR_NUMERIC, "scoring kernel_rows");
    nlds_ridge_destroy(ridge);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, weights_solve_the_normal_equations);
    tcase_add_loop_test(tests, held_out_scores_equal_refitting, 0, 6);
    tcase_add_loop_test(tests, an_indefinite_kernel_acts_as_its_positive_part, 0, 4);
    tcase_add_loop_test(tests, scaling_kernel_and_penalty_together_changes_nothing, 0, 2);
    tcase_add_loop_test(tests, one_item_has_a_closed_form, 0, 3);
    tcase_add_loop_test(tests, a_small_stack_is_enough, 0, 2);
    tcase_add_test(tests, a_stored_classifier_gives_the_same_bits);
    tcase_add_test(tests, bad_arguments_are_named);
}
