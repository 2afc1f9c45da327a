/* Lists of intervals and their scoring, against cases worked by hand and against brute force. */
#include "core/random.h"
#include "support/suite.h"

#include <nlds/scorer.h>

#include <stdio.h>
#include <string.h>

enum {
    SECONDS = 40
};

static const char *describe(const nlds_intervals *intervals)
{
    static char text[256];
    text[0] = '\0';
    for (size_t i = 0; i < nlds_intervals_get_count(intervals); i++) {
        const size_t length = strlen(text);
        assert_true(snprintf(text + length, sizeof text - length, "%s%g-%g ",
                             nlds_intervals_get_label(intervals, i),
                             nlds_intervals_get_start(intervals, i),
                             nlds_intervals_get_end(intervals, i)) > 0);
    }
    return text;
}

/* Each is added to a 0-10 and b 20-30. */
static const struct {
    double start, end;
    const char *label;
    const char *result; /* NULL if it is refused */
} ADDITIONS[] = {
    {10, 20, "a", "a0-10 a10-20 b20-30 "},
    {-5, -1, "c", "c-5--1 a0-10 b20-30 "},
    {8, 21, "c", "a0-9 c9-20.5 b20.5-30 "},
    {5, 22, "a", "a0-21 b21-30 "},
    {22, 25, "b", "a0-10 b20-30 "},
    {7, 20, "c", NULL},
    {22, 23, "a", NULL},
    {5, 35, "a", NULL},
};

START_TEST(slight_overlaps_are_settled_and_true_ones_refused)
{
    nlds_intervals *list = NULL;
    assert_ok(nlds_intervals_create(&list));
    assert_ok(nlds_intervals_add(list, 20, 30, "b"));
    assert_ok(nlds_intervals_add(list, 0, 10, "a"));
    const nlds_status status =
        nlds_intervals_add(list, ADDITIONS[_i].start, ADDITIONS[_i].end, ADDITIONS[_i].label);
    if (ADDITIONS[_i].result == NULL) {
        assert_fails(status, NLDS_ERROR_DATA, "one model for each");
    }
    ck_assert_str_eq(describe(list),
                     ADDITIONS[_i].result != NULL ? ADDITIONS[_i].result : "a0-10 b20-30 ");
    nlds_intervals_destroy(list);
}
END_TEST

START_TEST(bouts_are_counted_and_bad_times_refused)
{
    nlds_intervals *list = NULL;
    size_t count = 0;
    double total = 0;
    double onset = 0;
    assert_ok(nlds_intervals_create(&list));
    assert_ok(nlds_intervals_add(list, 7, 9, "a"));
    assert_ok(nlds_intervals_add(list, 0, 1, "b"));
    assert_ok(nlds_intervals_add(list, 2, 5, "a"));
    assert_fails(nlds_intervals_add(list, 12, 12, "a"), NLDS_ERROR_ARGUMENT, "starts and ends");
    assert_fails(nlds_intervals_add(list, 12, 11, "a"), NLDS_ERROR_ARGUMENT, "end");
    assert_fails(nlds_intervals_add(list, NAN, 11, "a"), NLDS_ERROR_ARGUMENT, "start");
    assert_ok(nlds_intervals_count_bouts(list, "a", &count, &total, &onset));
    assert_true(count == 2 && total == 5 && onset == 2);
    assert_ok(nlds_intervals_count_bouts(list, "c", &count, &total, &onset));
    assert_true(count == 0 && total == 0 && onset == 0);
    nlds_intervals_destroy(list);
}
END_TEST

/* Whole seconds, some of them beyond the end. `labels` gets each second's letter, or 0. */
static nlds_intervals *draw_intervals(nlds_random *random, char *labels)
{
    nlds_intervals *list = NULL;
    assert_ok(nlds_intervals_create(&list));
    for (size_t start = 0; start < SECONDS + 8;) {
        const size_t end = start + 1 + nlds_random_index(random, 8);
        const char label[2] = {"ab"[nlds_random_index(random, 3)], '\0'};
        if (label[0] != '\0') {
            assert_ok(nlds_intervals_add(list, (double)start, (double)end, label));
        }
        for (; start < end; start++) {
            labels[start] = label[0];
        }
    }
    return list;
}

/* The most matches of the events from `event` on, by trying every choice. */
static size_t match_most(const nlds_intervals *truth, const nlds_intervals *found, double overlap,
                         size_t event, uint64_t taken)
{
    if (event == nlds_intervals_get_count(truth)) {
        return 0;
    }
    size_t most = match_most(truth, found, overlap, event + 1, taken);
    for (size_t j = 0; j < nlds_intervals_get_count(found); j++) {
        const double starts[] = {nlds_intervals_get_start(truth, event),
                                 nlds_intervals_get_start(found, j)};
        const double ends[] = {fmin(nlds_intervals_get_end(truth, event), SECONDS),
                               fmin(nlds_intervals_get_end(found, j), SECONDS)};
        const double shared = fmin(ends[0], ends[1]) - fmax(starts[0], starts[1]);
        const double joined = fmax(ends[0], ends[1]) - fmin(starts[0], starts[1]);
        if ((taken >> j & 1) == 0 && shared > 0 && shared >= overlap * joined &&
            *nlds_intervals_get_label(truth, event) == *nlds_intervals_get_label(found, j)) {
            const size_t with =
                1 + match_most(truth, found, overlap, event + 1, taken | UINT64_C(1) << j);
            most = with > most ? with : most;
        }
    }
    return most;
}

static size_t count_begun(const nlds_intervals *list)
{
    size_t count = 0;
    while (count < nlds_intervals_get_count(list) &&
           nlds_intervals_get_start(list, count) < SECONDS) {
        count++;
    }
    return count;
}

START_TEST(scores_agree_with_brute_force)
{
    const double overlap = 0.125 * (1 << _i);
    nlds_random random = {(uint64_t)_i};
    nlds_scorer *scorer = NULL;
    size_t right = 0;
    size_t matched = 0;
    size_t events = 0;
    size_t spans = 0;
    assert_ok(nlds_scorer_create(overlap, &scorer));
    for (size_t trial = 0; trial < 100; trial++) {
        char labels[2][2 * SECONDS];
        nlds_intervals *truth = draw_intervals(&random, labels[0]);
        nlds_intervals *found = draw_intervals(&random, labels[1]);
        assert_ok(nlds_scorer_add(scorer, truth, found, 0, SECONDS));
        for (size_t t = 0; t < SECONDS; t++) {
            right += labels[0][t] == labels[1][t];
        }
        matched += match_most(truth, found, overlap, 0, 0);
        events += count_begun(truth);
        spans += count_begun(found);
        nlds_intervals_destroy(truth);
        nlds_intervals_destroy(found);
    }
    size_t a[3];
    size_t b[3];
    ck_assert_uint_eq(nlds_scorer_get_class_count(scorer), 2);
    assert_ok(nlds_scorer_get_events(scorer, 0, &a[0], &a[1], &a[2]));
    assert_ok(nlds_scorer_get_events(scorer, 1, &b[0], &b[1], &b[2]));
    ck_assert_uint_eq(a[0] + b[0], matched);
    ck_assert_uint_eq(a[1] + b[1], spans - matched);
    ck_assert_uint_eq(a[2] + b[2], events - matched);
    ck_assert_double_eq_tol(nlds_scorer_get_frame_accuracy(scorer), (double)right / (100 * SECONDS),
                            1e-12);
    ck_assert_double_eq_tol(nlds_scorer_get_event_f1(scorer),
                            2 * (double)matched / (double)(events + spans), 1e-12);
    nlds_scorer_destroy(scorer);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, slight_overlaps_are_settled_and_true_ones_refused, 0,
                        COUNT_OF(ADDITIONS));
    tcase_add_test(tests, bouts_are_counted_and_bad_times_refused);
    tcase_add_loop_test(tests, scores_agree_with_brute_force, 0, 4);
}
