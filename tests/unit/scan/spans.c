/* How votes become spans, how boxes are kept, and scanning the caller's features. */
#include "scan/smoother.h"
#include "scan/trail.h"
#include "support/filming.h"
#include "support/suite.h"

#include <stdio.h>
#include <string.h>

static char told[256];

static void tell(size_t start, size_t end, char label)
{
    const size_t length = strlen(told);
    assert_true(snprintf(told + length, sizeof told - length, "%c%zu-%zu ", label, start, end) > 0);
}

static void tell_tally(const nlds_tally *tally)
{
    if (tally != NULL) {
        tell(tally->start, tally->end, tally->sums[0] > tally->sums[1] ? 'a' : 'b');
    }
}

/* Each stretch has so many steps, in which class a leads by so much. */
static const struct {
    struct {
        size_t steps;
        double lead;
    } stretches[3];
    const char *spans;
} SMOOTHING[] = {
    {{{40, 0.8}, {40, -0.8}}, "a0-41 b41-81 "},
    {{{40, 0.8}, {10, -0.8}, {40, 0.8}}, "a0-91 "},   /* too short */
    {{{40, 0.8}, {30, -0.05}, {40, 0.8}}, "a0-111 "}, /* too faint */
    {{{10, -0.8}, {40, 0.8}, {10, -0.8}}, "a0-61 "},  /* coming and going */
    {{{40, 0.8}, {100, -0.01}}, "a0-41 b41-141 "},    /* faint, but lasting */
    {{{5, -0.8}}, "b0-6 "},
};

START_TEST(a_change_of_label_needs_evidence_and_is_dated_back)
{
    nlds_smoother smoother;
    size_t frame = 1;
    told[0] = '\0';
    assert_ok(nlds_smoother_init(&smoother, 2, (nlds_change_rule){15, 5, 80}));
    for (size_t i = 0; i < 3; i++) {
        const double votes[7] = {1 + SMOOTHING[_i].stretches[i].lead,
                                 1 - SMOOTHING[_i].stretches[i].lead, -INFINITY};
        for (size_t step = 0; step < SMOOTHING[_i].stretches[i].steps; step++) {
            tell_tally(nlds_smoother_add(&smoother, frame - 1, frame + 1, votes, 2));
            frame++;
        }
    }
    tell_tally(nlds_smoother_end_run(&smoother));
    tell_tally(nlds_smoother_end_run(&smoother));
    ck_assert_str_eq(told, SMOOTHING[_i].spans);
    nlds_smoother_release(&smoother);
}
END_TEST

static float place_at(size_t frame)
{
    return 100 * sinf((float)frame / 2000);
}

START_TEST(a_long_trail_keeps_its_shape_in_bounded_memory)
{
    nlds_trail *trail = scratch(1, sizeof *trail);
    for (size_t frame = 0; frame < 20000; frame++) {
        nlds_trail_add(trail, frame, (nlds_box){place_at(frame), 0, 200, 1});
    }
    nlds_trail_drop_before(trail, 5000);
    assert_true(trail->count < NLDS_TRAIL_BOXES * 7 / 8);
    for (size_t frame = 5000; frame < 20000; frame += 37) {
        assert_true(fabsf(nlds_trail_get(trail, frame).left - place_at(frame)) < 0.2F);
    }
    assert_true(nlds_trail_get(trail, 19999).left == place_at(19999));
}
END_TEST

/* Two channels that circle slowly, or swing fast together. */
static void fill_signal(double *rows, size_t count, bool circles, double phase)
{
    for (size_t t = 0; t < count; t++) {
        const double angle = phase + (circles ? 0.4 : 1.3) * (double)t;
        rows[2 * t] = sin(angle);
        rows[2 * t + 1] = circles ? cos(angle) : 0.9 * sin(angle);
    }
}

static void tell_span(void *user_data, const nlds_span *span)
{
    size_t *ends = user_data;
    ends[strlen(told)] = nlds_span_get_end(span);
    told[strlen(told)] = nlds_span_get_label(span)[0];
}

/* Alone, and then beside frames that are the same for both classes and come later. */
START_TEST(a_scanner_takes_the_callers_features)
{
    const bool has_frames = _i == 1;
    double rows[2 * 160];
    figure *actor = figure_create(FIGURE_WAVE, 1, FILM_WIDTH, FILM_HEIGHT, false);
    nlds_recognizer *recognizer = small_recognizer();
    for (size_t i = 0; i < 6; i++) {
        nlds_clip *clip = NULL;
        fill_signal(rows, 40, i % 2 == 0, (double)i);
        assert_ok(nlds_clip_create(recognizer, &clip));
        assert_ok(nlds_clip_add_features(clip, rows, 40, 2));
        for (size_t t = 0; has_frames && t < 40; t++) {
            assert_ok(
                nlds_clip_add_frame(clip, NULL, figure_frame(actor, t), figure_flow(actor, t)));
        }
        assert_ok(nlds_clip_finish(clip, NULL));
        assert_ok(nlds_recognizer_add_clip(recognizer, clip, i % 2 == 0 ? "circle" : "swing"));
        nlds_clip_destroy(clip);
    }
    assert_ok(nlds_recognizer_train(recognizer, NULL));

    size_t ends[8] = {0};
    nlds_scanner *scanner = NULL;
    memset(told, 0, sizeof told);
    fill_signal(rows, 80, true, 0.5);
    fill_signal(rows + 160, 80, false, 0.5);
    assert_ok(nlds_scanner_create_with_listener(recognizer, tell_span, ends, &scanner));
    assert_fails(nlds_scanner_set_subjects(scanner, NLDS_SUBJECTS_ACTORS), NLDS_ERROR_STATE,
                 "features");
    assert_fails(nlds_scanner_add_features(scanner, NULL, rows, 4, 3), NLDS_ERROR_MISMATCH,
                 "the model has 2");
    assert_ok(nlds_scanner_add_features(scanner, NULL, rows, 1, 2));
    assert_ok(nlds_scanner_add_features(scanner, NULL, rows + 2, 159, 2));
    assert_fails(has_frames ? nlds_scanner_finish(scanner, NULL)
                            : nlds_scanner_add_frame(scanner, NULL, figure_frame(actor, 0), NULL),
                 NLDS_ERROR_MISMATCH, "frames");
    for (size_t t = 0; has_frames && t < 160; t++) {
        assert_ok(
            nlds_scanner_add_frame(scanner, NULL, figure_frame(actor, t), figure_flow(actor, t)));
    }
    ck_assert_pstr_eq(nlds_span_get_label(nlds_scanner_get_scene(scanner)), "swing");
    assert_ok(nlds_scanner_finish(scanner, NULL));
    ck_assert_str_eq(told, "cs");
    assert_true(ends[0] >= 70 && ends[0] <= 90 && ends[1] == 160);
    nlds_scanner_destroy(scanner);
    nlds_recognizer_destroy(recognizer);
    figure_destroy(actor);
}
END_TEST

static void keep_probability(void *user_data, const nlds_span *span)
{
    *(double *)user_data = nlds_span_get_probability(span);
}

/* The action is unseen, and the least familiarity just under its own and then just over. */
START_TEST(scanning_and_predicting_agree_about_a_short_video)
{
    const take plan = {.action = FIGURE_BEND, .seed = 5, .frames = 45};
    nlds_prediction *prediction = NULL;
    nlds_recognizer *recognizer = small_recognizer();
    add_figures(recognizer, 3, 3);
    assert_ok(nlds_recognizer_train(recognizer, NULL));
    nlds_clip *clip = film_clip(recognizer, NULL, plan);
    assert_ok(nlds_recognizer_predict(recognizer, NULL, clip, &prediction));
    for (size_t rejects = 0; rejects < 2; rejects++) {
        double probability = 0;
        nlds_image frame;
        nlds_flow flow;
        nlds_scanner *scanner = NULL;
        assert_ok(nlds_scanner_create_with_listener(recognizer, keep_probability, &probability,
                                                    &scanner));
        assert_ok(nlds_scanner_set_least_familiarity(
            scanner, nlds_prediction_get_familiarity(prediction) * (rejects ? 1.1 : 0.9)));
        film *reel = film_create(plan);
        while (film_advance(reel, &frame, &flow)) {
            assert_ok(nlds_scanner_add_frame(scanner, NULL, &frame, &flow));
        }
        assert_ok(nlds_scanner_finish(scanner, NULL));
        assert_close(probability, rejects ? 0 : nlds_prediction_get_probability(prediction), 0.02);
        film_destroy(reel);
        nlds_scanner_destroy(scanner);
    }
    nlds_prediction_destroy(prediction);
    nlds_clip_destroy(clip);
    nlds_recognizer_destroy(recognizer);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_change_of_label_needs_evidence_and_is_dated_back, 0,
                        COUNT_OF(SMOOTHING));
    tcase_add_test(tests, scanning_and_predicting_agree_about_a_short_video);
    tcase_add_test(tests, a_long_trail_keeps_its_shape_in_bounded_memory);
    tcase_add_loop_test(tests, a_scanner_takes_the_callers_features, 0, 2);
}
