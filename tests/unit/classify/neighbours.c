#include "core/random.h"
#include "support/suite.h"

#include <nlds/evaluation.h>
#include <nlds/neighbours.h>

#include <math.h>
#include <stdbool.h>
#include <string.h>

enum {
    ITEMS = 40,
    LABELS = 4
};

static size_t classify(size_t k, const double *distances, size_t count, const size_t *labels)
{
    size_t predicted = 0;
    assert_ok(nlds_neighbours_classify(k, distances, 1, count, labels, &predicted, 1));
    return predicted;
}

/* An item's vote is its chance to be among the first k when ties are put in random order. */
static size_t vote_plainly(size_t k, const double *distances, const size_t *labels,
                           const bool *held_out)
{
    double votes[LABELS] = {0};
    double nearest[LABELS] = {INFINITY, INFINITY, INFINITY, INFINITY};
    for (size_t i = 0; i < ITEMS; i++) {
        double nearer = 0, tied = 0;
        for (size_t j = 0; j < ITEMS; j++) {
            nearer += !held_out[j] && distances[j] < distances[i];
            tied += !held_out[j] && distances[j] == distances[i];
        }
        if (!held_out[i]) {
            votes[labels[i]] += fmin(1, fmax(0, ((double)k - nearer) / tied));
            nearest[labels[i]] = fmin(nearest[labels[i]], distances[i]);
        }
    }
    size_t winner = 0;
    for (size_t label = 1; label < LABELS; label++) {
        const double lead = votes[label] - votes[winner];
        if (lead > 1e-9 || (lead > -1e-9 && nearest[label] < nearest[winner])) {
            winner = label;
        }
    }
    return winner;
}

START_TEST(rows_sorted_by_label_favour_no_label)
{
    enum {
        ROWS = 400
    };
    nlds_random random = {1};
    double *distances = scratch((size_t)ROWS * ROWS, sizeof *distances);
    size_t bits[ROWS], labels[ROWS], predicted[ROWS];
    for (size_t i = 0; i < ROWS; i++) {
        labels[i] = i >= ROWS / 2;
        bits[i] = (labels[i] ^ (nlds_random_index(&random, 100) >= 85)) |
                  nlds_random_index(&random, 4) << 1;
    }
    for (size_t i = 0; i < (size_t)ROWS * ROWS; i++) {
        distances[i] = __builtin_popcountll(bits[i / ROWS] ^ bits[i % ROWS]);
    }
    assert_ok(nlds_neighbours_cross_validate(5, distances, ROWS, labels, NULL, predicted, ROWS));
    for (size_t i = 0; i < ROWS; i++) {
        ck_assert_uint_eq(predicted[i], bits[i] & 1);
    }
}
END_TEST

START_TEST(votes_agree_with_brute_force_among_many_ties)
{
    nlds_random random = {(uint64_t)_i};
    double *distances = scratch((size_t)ITEMS * ITEMS, sizeof *distances);
    size_t labels[ITEMS], groups[ITEMS], grouped[ITEMS], singly[ITEMS], openly[ITEMS];
    for (size_t k = 1; k <= 30; k++) {
        for (size_t i = 0; i < (size_t)ITEMS * ITEMS; i++) {
            distances[i] = (double)nlds_random_index(&random, 9) - 2;
            labels[i % ITEMS] = nlds_random_index(&random, LABELS);
            groups[i % ITEMS] = SIZE_MAX - i % 5;
        }
        assert_ok(nlds_neighbours_classify(k, distances, ITEMS, ITEMS, labels, openly, ITEMS));
        assert_ok(nlds_neighbours_cross_validate(k, distances, ITEMS, labels, NULL, singly, ITEMS));
        assert_ok(
            nlds_neighbours_cross_validate(k, distances, ITEMS, labels, groups, grouped, ITEMS));
        for (size_t i = 0; i < ITEMS; i++) {
            bool none[ITEMS] = {0}, itself[ITEMS] = {0}, group[ITEMS];
            itself[i] = true;
            for (size_t j = 0; j < ITEMS; j++) {
                group[j] = groups[j] == groups[i];
            }
            assert_true(openly[i] == vote_plainly(k, distances + i * ITEMS, labels, none));
            assert_true(singly[i] == vote_plainly(k, distances + i * ITEMS, labels, itself));
            assert_true(grouped[i] == vote_plainly(k, distances + i * ITEMS, labels, group));
        }
    }
}
END_TEST

START_TEST(infinitely_far_items_vote_only_when_all_are)
{
    const size_t labels[] = {SIZE_MAX, 7, 7, 9};
    assert_true(classify(3, (double[]){INFINITY, INFINITY, INFINITY, 1e308}, 4, labels) == 9);
    assert_true(classify(1, (double[]){INFINITY, INFINITY, INFINITY, INFINITY}, 4, labels) == 7);
    assert_true(classify(1, (double[]){-0.0, 1e-320, 1e-320, 0}, 4, labels) == 9);
}
END_TEST

START_TEST(bad_neighbour_arguments_are_named)
{
    const double distances[] = {NAN, 1, 1, -INFINITY};
    const size_t labels[] = {0, 1}, same[] = {3, 3};
    size_t out[2];
    assert_ok(nlds_neighbours_classify(1, NULL, 0, 2, labels, NULL, 0));
    assert_ok(nlds_neighbours_cross_validate(1, distances, 2, labels, NULL, out, 2));
    assert_true(out[0] == 1 && out[1] == 0);
    assert_fails(nlds_neighbours_classify(1, distances, 2, 2, labels, out, 2), NLDS_ERROR_DATA,
                 "nan at row 0, column 0");
    assert_fails(nlds_neighbours_classify(1, distances + 2, 1, 2, labels, out, 2), NLDS_ERROR_DATA,
                 "-inf at row 0, column 1");
    assert_fails(nlds_neighbours_classify(0, distances, 2, 2, labels, out, 2), NLDS_ERROR_ARGUMENT,
                 "k is 0");
    assert_fails(nlds_neighbours_classify(3, distances, 2, 2, labels, out, 2), NLDS_ERROR_ARGUMENT,
                 "there are 2 items");
    assert_fails(nlds_neighbours_classify(1, distances, 2, 2, NULL, out, 2), NLDS_ERROR_ARGUMENT,
                 "labels is NULL");
    assert_fails(nlds_neighbours_classify(1, distances, 2, 2, labels, out, 1), NLDS_ERROR_CAPACITY,
                 "predicted");
    assert_fails(nlds_neighbours_cross_validate(1, distances, 2, labels, same, out, 2),
                 NLDS_ERROR_ARGUMENT, "leaves 0 to train on");
}
END_TEST

static size_t spread(const size_t *counts, size_t count)
{
    size_t least = SIZE_MAX, most = 0;
    for (size_t i = 0; i < count; i++) {
        least = counts[i] < least ? counts[i] : least;
        most = counts[i] > most ? counts[i] : most;
    }
    return most - least;
}

START_TEST(folds_are_even_overall_and_within_each_label)
{
    nlds_random random = {1};
    for (size_t count = 0; count <= ITEMS; count++) {
        const size_t fold_count = 2 + nlds_random_index(&random, 9);
        size_t labels[ITEMS] = {0}, folds[ITEMS], sizes[LABELS + 1][10] = {{0}};
        for (size_t i = 0; i < count; i++) {
            labels[i] = nlds_random_index(&random, LABELS) << 40;
        }
        assert_ok(nlds_folds_stratify(labels, count, fold_count, count, folds, count));
        for (size_t i = 0; i < count; i++) {
            assert_true(folds[i] < fold_count);
            sizes[labels[i] >> 40][folds[i]]++;
            sizes[LABELS][folds[i]]++;
        }
        for (size_t label = 0; label <= LABELS; label++) {
            assert_true(spread(sizes[label], fold_count) <= 1);
        }
    }
}
END_TEST

START_TEST(the_seed_decides_the_folds)
{
    const size_t labels[ITEMS] = {0};
    size_t first[ITEMS], again[ITEMS], other[ITEMS];
    assert_ok(nlds_folds_stratify(labels, ITEMS, 5, 1, first, ITEMS));
    assert_ok(nlds_folds_stratify(labels, ITEMS, 5, 1, again, ITEMS));
    assert_ok(nlds_folds_stratify(labels, ITEMS, 5, 2, other, ITEMS));
    assert_true(memcmp(first, again, sizeof first) == 0 && memcmp(first, other, sizeof first) != 0);
    assert_fails(nlds_folds_stratify(labels, ITEMS, 1, 1, first, ITEMS), NLDS_ERROR_ARGUMENT,
                 "fold_count is 1");
    assert_fails(nlds_folds_stratify(labels, ITEMS, 5, 1, first, 3), NLDS_ERROR_CAPACITY, "groups");
}
END_TEST

START_TEST(confusion_rows_are_the_true_labels)
{
    const size_t labels[] = {0, 0, 0, 1, 2}, predicted[] = {0, 1, 1, 1, 0};
    const size_t expected[] = {1, 2, 0, 0, 1, 0, 1, 0, 0};
    size_t matrix[9] = {5, 5, 5};
    assert_ok(nlds_confusion_count(labels, predicted, 5, 3, matrix, 9));
    assert_true(memcmp(matrix, expected, sizeof matrix) == 0);
    assert_ok(nlds_confusion_count(NULL, NULL, 0, 0, NULL, 0));
    assert_fails(nlds_confusion_count(labels, predicted, 5, 2, matrix, 9), NLDS_ERROR_DATA,
                 "labels holds 2 at index 4");
    assert_fails(nlds_confusion_count(labels, predicted, 3, 1, matrix, 9), NLDS_ERROR_DATA,
                 "predicted holds 1 at index 1");
    assert_fails(nlds_confusion_count(labels, predicted, 5, 3, matrix, 8), NLDS_ERROR_CAPACITY,
                 "needs 9");
    assert_fails(nlds_confusion_count(labels, predicted, 5, SIZE_MAX, matrix, 9), NLDS_ERROR_LIMIT,
                 "limit");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, votes_agree_with_brute_force_among_many_ties, 0, 3);
    tcase_add_test(tests, rows_sorted_by_label_favour_no_label);
    tcase_add_test(tests, infinitely_far_items_vote_only_when_all_are);
    tcase_add_test(tests, bad_neighbour_arguments_are_named);
    tcase_add_test(tests, folds_are_even_overall_and_within_each_label);
    tcase_add_test(tests, the_seed_decides_the_folds);
    tcase_add_test(tests, confusion_rows_are_the_true_labels);
}
