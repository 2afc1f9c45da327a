/* Held-out scores by group, their calibration, and ridge through landmarks. */
#include "classify/calibration.h"
#include "classify/nystrom.h"
#include "classify/ridge.h"
#include "core/memory.h"
#include "support/generate.h"
#include "support/suite.h"

#include <math.h>
#include <string.h>

enum {
    COUNT = 30,
    CLASSES = 3,
    SCORES = COUNT * CLASSES
};

typedef struct data_set {
    double kernel[COUNT * COUNT];
    size_t labels[COUNT];
} data_set;

/* Overlapping clouds in the plane. Items 0 and 1 are twins, so their difference is an eigenvector,
 * and it gets the eigenvalue `flaw`. */
static data_set *make_data(double flaw)
{
    data_set *data = scratch(1, sizeof *data);
    double points[COUNT][2];
    fill_normal(&(nlds_random){4}, (double *)points, (size_t)2 * COUNT);
    for (size_t i = 0; i < COUNT; i++) {
        data->labels[i] = i % CLASSES;
        points[i][0] += (double)data->labels[i];
    }
    memcpy(points[1], points[0], sizeof points[0]);
    for (size_t i = 0; i < COUNT; i++) {
        for (size_t j = 0; j < COUNT; j++) {
            data->kernel[i * COUNT + j] =
                exp(-hypot(points[i][0] - points[j][0], points[i][1] - points[j][1])) +
                (i < 2 && j < 2 ? (i == j ? 0.5 : -0.5) * flaw : 0);
        }
    }
    return data;
}

/* The scores of one item from a classifier that was fitted without its group. */
static void refit_without(const data_set *data, const size_t *groups, size_t item, double penalty,
                          double *scores)
{
    data_set rest;
    double row[COUNT];
    size_t count = 0;
    size_t entries = 0;
    for (size_t i = 0; i < COUNT; i++) {
        for (size_t j = 0; j < COUNT && groups[i] != groups[item]; j++) {
            if (groups[j] != groups[item]) {
                rest.kernel[entries++] = data->kernel[i * COUNT + j];
            }
        }
        rest.labels[count] = data->labels[i];
        row[count] = data->kernel[item * COUNT + i];
        count += groups[i] != groups[item];
    }
    nlds_ridge *ridge = NULL;
    assert_ok(nlds_ridge_fit(NULL, rest.kernel, count, rest.labels, CLASSES, penalty, &ridge));
    assert_ok(nlds_ridge_scores(ridge, NULL, row, 1, scores, CLASSES));
    nlds_ridge_destroy(ridge);
}

/* An indefinite kernel acts as its positive part, which here is the kernel without the flaw. */
START_TEST(held_out_groups_equal_refitting_without_them)
{
    const double flaw = _i % 2 == 1 ? -0.3 : 0;
    const double penalty = _i < 2 ? 0.05 : 5;
    const data_set *data = make_data(flaw);
    size_t groups[COUNT];
    nlds_random random = {(uint64_t)_i};
    for (size_t i = 0; i < COUNT; i++) {
        groups[i] = i % 7 == 3 ? i : nlds_random_index(&random, 3) * 14;
    }
    nlds_ridge *ridge = NULL;
    assert_ok(nlds_ridge_fit_groups(NULL, data->kernel, COUNT, data->labels, groups, CLASSES,
                                    penalty, &ridge));
    ck_assert_int_eq(ridge->indefinite, flaw < 0);
    for (size_t item = 0; item < COUNT; item++) {
        double expected[CLASSES];
        refit_without(make_data(0), groups, item, penalty, expected);
        assert_all_close(ridge->held_out_scores + item * CLASSES, expected, CLASSES, 1e-9);
    }
    nlds_ridge_destroy(ridge);
}
END_TEST

START_TEST(one_group_of_all_leaves_nothing_to_score_by)
{
    const data_set *data = make_data(0);
    nlds_ridge *ridge = NULL;
    assert_ok(nlds_ridge_fit_groups(NULL, data->kernel, COUNT, data->labels, (size_t[COUNT]){0},
                                    CLASSES, 0.1, &ridge));
    assert_all_close(ridge->held_out_scores, (double[SCORES]){0}, SCORES, 1e-9);
    nlds_ridge_destroy(ridge);
}
END_TEST

static double cross_entropy(const nlds_held_out *items, double inverse_temperature)
{
    double voters = 0;
    double sum = 0;
    for (size_t i = 0; i < COUNT; i++) {
        voters += items->weights[i];
    }
    for (size_t i = 0; i < COUNT; i++) {
        const double *scores = items->scores + i * CLASSES;
        const double mass = exp(inverse_temperature * scores[0]) +
                            exp(inverse_temperature * scores[1]) +
                            exp(inverse_temperature * scores[2]);
        for (size_t label = 0; label < CLASSES; label++) {
            const double target = (label == items->labels[i] ? voters + 1 : 0.5) / (voters + 2);
            sum -=
                items->weights[i] * target * log(exp(inverse_temperature * scores[label]) / mass);
        }
    }
    return sum / voters;
}

/* The scores mislead, help, never err, or never err by a hair. */
START_TEST(the_inverse_temperature_is_the_likeliest_of_a_search)
{
    static const double leads[] = {-0.5, 0.3, 1, 0.01};
    static const double noises[] = {0.3, 0.3, 0.05, 0.001};
    double scores[SCORES];
    double weights[COUNT];
    size_t labels[COUNT];
    nlds_random random = {5};
    for (size_t i = 0; i < SCORES; i++) {
        labels[i / CLASSES] = i / CLASSES % CLASSES;
        weights[i / CLASSES] = i / CLASSES % 5 > 0;
        scores[i] = noises[_i] * random_normal(&random) +
                    (i % CLASSES == labels[i / CLASSES] ? leads[_i] : 0);
    }
    const nlds_held_out items = {COUNT, CLASSES, scores, labels, weights};
    double best = 0;
    double least = INFINITY;
    for (size_t step = 0; step <= 2000; step++) {
        const double inverse_temperature = NLDS_GREATEST_INVERSE_TEMPERATURE * (double)step / 2000;
        const double loss = cross_entropy(&items, inverse_temperature);
        best = loss < least ? inverse_temperature : best;
        least = fmin(least, loss);
    }
    double loss = 0;
    const double inverse_temperature = nlds_fit_inverse_temperature(&items, &loss);
    assert_close(inverse_temperature - best, 0, 0.05);
    assert_close(loss, cross_entropy(&items, inverse_temperature), 1e-9);
    assert_true(loss <= least + 1e-9);
}
END_TEST

START_TEST(the_softmax_takes_scores_of_any_size)
{
    double out[3];
    nlds_softmax((double[]){log(1), log(2), log(3)}, 3, 2, out);
    assert_all_close(out, ((double[]){1.0 / 14, 4.0 / 14, 9.0 / 14}), 3, 1e-15);
    nlds_softmax((double[]){1e30, -1e30, 1e30}, 3, NLDS_GREATEST_INVERSE_TEMPERATURE, out);
    assert_all_close(out, ((double[]){0.5, 0, 0.5}), 3, 0);
}
END_TEST

/* Classes x landmarks weights. The landmarks are the last items, and all go in as two batches. */
static double *fit_through_landmarks(const data_set *data, size_t landmarks, double penalty,
                                     size_t *rank)
{
    double *rows = scratch(COUNT * landmarks, sizeof *rows);
    double *weights = scratch(CLASSES * landmarks, sizeof *weights);
    for (size_t i = 0; i < COUNT; i++) {
        memcpy(rows + i * landmarks, data->kernel + (i + 1) * COUNT - landmarks,
               landmarks * sizeof *rows);
    }
    nlds_nystrom_basis basis;
    nlds_normal_equations equations = {0};
    assert_ok(nlds_nystrom_basis_fit(&basis, rows + (COUNT - landmarks) * landmarks, landmarks));
    assert_ok(nlds_normal_equations_init(&equations, landmarks, CLASSES));
    assert_ok(nlds_normal_equations_add(&equations, rows, data->labels, 7));
    assert_ok(
        nlds_normal_equations_add(&equations, rows + 7 * landmarks, data->labels + 7, COUNT - 7));
    assert_ok(nlds_normal_equations_solve(&equations, &basis, penalty, weights));
    *rank = basis.rank;
    nlds_normal_equations_release(&equations);
    nlds_free(basis.rows);
    return weights;
}

START_TEST(with_every_item_a_landmark_the_scores_are_those_of_exact_ridge)
{
    const data_set *data = make_data(_i == 0 ? 0 : -0.001);
    size_t rank = 0;
    const double *weights = fit_through_landmarks(data, COUNT, 0.1, &rank);
    ck_assert_uint_eq(rank, COUNT - 1);
    nlds_ridge *ridge = NULL;
    double expected[SCORES];
    assert_ok(nlds_ridge_fit(NULL, data->kernel, COUNT, data->labels, CLASSES, 0.1, &ridge));
    assert_ok(nlds_ridge_scores(ridge, NULL, data->kernel, COUNT, expected, SCORES));
    for (size_t i = 0; i < SCORES; i++) {
        double score = 0;
        for (size_t j = 0; j < COUNT; j++) {
            score += weights[i % CLASSES * COUNT + j] * data->kernel[i / CLASSES * COUNT + j];
        }
        assert_close(score, expected[i], 1e-9);
    }
    nlds_ridge_destroy(ridge);
}
END_TEST

/* With R the rows and K the landmarks' kernel, R' (R w - y) + penalty K w is 0 at the minimum. */
START_TEST(with_few_landmarks_the_weights_minimise_the_penalised_error)
{
    enum {
        LANDMARKS = 6,
        FIRST = COUNT - LANDMARKS
    };
    const data_set *data = make_data(0);
    size_t rank = 0;
    const double *weights = fit_through_landmarks(data, LANDMARKS, 0.4, &rank);
    for (size_t label = 0; label < CLASSES; label++, weights += LANDMARKS) {
        double gradient[LANDMARKS] = {0};
        for (size_t i = 0; i < COUNT; i++) {
            const double *row = data->kernel + i * COUNT + FIRST;
            double error = (i >= FIRST ? 0.4 * weights[i - FIRST] : 0) - (data->labels[i] == label);
            for (size_t j = 0; j < LANDMARKS; j++) {
                error += row[j] * weights[j];
            }
            for (size_t j = 0; j < LANDMARKS; j++) {
                gradient[j] += row[j] * error;
            }
        }
        assert_all_close(gradient, (double[LANDMARKS]){0}, LANDMARKS, 1e-10);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, held_out_groups_equal_refitting_without_them, 0, 4);
    tcase_add_test(tests, one_group_of_all_leaves_nothing_to_score_by);
    tcase_add_loop_test(tests, the_inverse_temperature_is_the_likeliest_of_a_search, 0, 4);
    tcase_add_test(tests, the_softmax_takes_scores_of_any_size);
    tcase_add_loop_test(tests, with_every_item_a_landmark_the_scores_are_those_of_exact_ridge, 0,
                        2);
    tcase_add_test(tests, with_few_landmarks_the_weights_minimise_the_penalised_error);
}
