#include "support/filming.h"
#include "support/suite.h"

#include <math.h>
#include <string.h>

enum {
    MOST_FRAMES = 400
};

/* The label of each frame, or NULL. */
typedef struct timeline {
    const char *labels[MOST_FRAMES];
    size_t end;
    size_t span_count;
} timeline;

static void note_span(void *user_data, size_t start, size_t end, const char *label, double score)
{
    timeline *line = user_data;
    assert_true(line->end <= start && start < end && end <= MOST_FRAMES && isfinite(score));
    for (size_t frame = start; frame < end; frame++) {
        line->labels[frame] = label;
    }
    line->end = end;
    line->span_count++;
}

static void assert_labelled(const timeline *line, size_t start, size_t end, const char *label)
{
    for (size_t frame = start; frame < end; frame++) {
        ck_assert_pstr_eq(line->labels[frame], label);
    }
}

static void play(nlds_scanner *scanner, take plan)
{
    nlds_image frame;
    nlds_flow flow;
    film *reel = film_create(plan);
    while (film_advance(reel, &frame, &flow)) {
        assert_ok(nlds_scanner_add_frame(scanner, NULL, &frame, &flow));
    }
    film_destroy(reel);
}

/* The scanner is left as the model's only holder. */
static nlds_scanner *scanner_of_figures(timeline *line)
{
    nlds_scanner *scanner = NULL;
    nlds_recognizer *recognizer = small_recognizer();
    assert_fails(nlds_scanner_create(recognizer, note_span, line, &scanner), NLDS_ERROR_STATE,
                 "not trained");
    add_figures(recognizer, 3, 3);
    assert_ok(nlds_recognizer_train(recognizer, NULL));
    assert_fails(nlds_scanner_create(recognizer, NULL, line, &scanner), NLDS_ERROR_ARGUMENT,
                 "callback is NULL");
    assert_ok(nlds_scanner_create(recognizer, note_span, line, &scanner));
    nlds_recognizer_destroy(recognizer);
    return scanner;
}

START_TEST(spans_cover_actions_as_they_end_and_leave_out_stillness)
{
    timeline line = {0};
    nlds_scanner *scanner = scanner_of_figures(&line);
    play(scanner,
         (take){.action = FIGURE_WALK, .seed = 40, .frames = 60, .lead_in = 30, .noise = 2});
    play(scanner, (take){.action = FIGURE_JUMP, .seed = 41, .frames = 60, .repeat_every = 3});
    ck_assert_uint_eq(line.span_count, 1);
    play(scanner, (take){.action = FIGURE_WAVE, .seed = 42, .frames = 53, .lead_in = 41});
    ck_assert_uint_eq(line.span_count, 2);
    assert_ok(nlds_scanner_finish(scanner, NULL));
    assert_ok(nlds_scanner_finish(scanner, NULL));
    ck_assert_uint_eq(line.span_count, 3);
    assert_labelled(&line, 0, 30, NULL);
    assert_labelled(&line, 30, 82, "walk");
    assert_labelled(&line, 98, 165, "jump");
    assert_labelled(&line, 171, 210, NULL);
    assert_labelled(&line, 214, 258, "wave");
    nlds_scanner_destroy(scanner);
}
END_TEST

START_TEST(an_empty_pan_is_no_action_and_a_brief_action_is_one)
{
    timeline line = {0};
    nlds_scanner *scanner = scanner_of_figures(&line);
    play(scanner,
         (take){.action = FIGURE_WALK, .seed = 43, .frames = 14, .lead_in = 60, .pan = 1.3});
    assert_ok(nlds_scanner_finish(scanner, NULL));
    assert_labelled(&line, 0, 60, NULL);
    assert_labelled(&line, 60, 74, "walk");
    ck_assert_uint_eq(line.end, 74);
    nlds_scanner_destroy(scanner);
}
END_TEST

START_TEST(a_model_of_sliding_scenes_finds_them)
{
    timeline line = {0};
    nlds_scanner *scanner = NULL;
    nlds_recognizer *recognizer = small_recognizer();
    add_take(recognizer, (take){.scene = SCENERY_RISING, .frames = 21});
    add_take(recognizer, (take){.scene = SCENERY_FALLING, .frames = 21});
    assert_ok(nlds_recognizer_train(recognizer, NULL));
    assert_ok(nlds_scanner_create(recognizer, note_span, &line, &scanner));
    play(scanner, (take){.scene = SCENERY_FALLING, .seed = 2, .frames = 40});
    assert_ok(nlds_scanner_finish(scanner, NULL));
    assert_labelled(&line, 0, 40, "falling");
    nlds_scanner_destroy(scanner);
    nlds_recognizer_destroy(recognizer);
}
END_TEST

START_TEST(a_model_that_keeps_still_frames_sees_the_pauses_within_an_action)
{
    timeline line = {0};
    nlds_scanner *scanner = NULL;
    nlds_recognizer *recognizer = small_recognizer();
    assert_ok(nlds_recognizer_set_remedy(recognizer, NLDS_REMEDY_STILL_FRAMES, false));
    add_take(recognizer, (take){.frames = 40});
    nlds_clip *clip = film_clip(recognizer, NULL, (take){.frames = 40, .repeat_every = 2});
    assert_ok(nlds_recognizer_add_clip(recognizer, clip, "stagger"));
    assert_ok(nlds_recognizer_train(recognizer, NULL));
    assert_ok(nlds_scanner_create(recognizer, note_span, &line, &scanner));
    play(scanner, (take){.frames = 40, .repeat_every = 2, .lead_in = 30});
    play(scanner, (take){.frames = 1, .lead_in = 40});
    ck_assert_uint_gt(line.span_count, 0);
    assert_ok(nlds_scanner_finish(scanner, NULL));
    assert_labelled(&line, 0, 30, NULL);
    assert_labelled(&line, 30, 85, "stagger");
    assert_labelled(&line, 91, 130, NULL);
    nlds_clip_destroy(clip);
    nlds_scanner_destroy(scanner);
    nlds_recognizer_destroy(recognizer);
}
END_TEST

START_TEST(unfamiliar_motion_gets_no_span_on_request)
{
    timeline line = {0};
    nlds_scanner *scanner = scanner_of_figures(&line);
    assert_fails(nlds_scanner_set_window(scanner, 7), NLDS_ERROR_ARGUMENT, "frames is 7");
    assert_fails(nlds_scanner_set_least_familiarity(scanner, 2), NLDS_ERROR_ARGUMENT,
                 "familiarity");
    assert_ok(nlds_scanner_set_window(scanner, 25));
    assert_ok(nlds_scanner_set_least_familiarity(scanner, 0.3));
    play(scanner, (take){.scene = SCENERY_SWIRL, .frames = 60});
    play(scanner, (take){.action = FIGURE_WALK, .seed = 44, .frames = 55});
    assert_fails(nlds_scanner_set_window(scanner, 30), NLDS_ERROR_STATE, "first frame");
    ck_assert_uint_eq(nlds_scanner_get_window(scanner), 25);
    assert_close(nlds_scanner_get_least_familiarity(scanner), 0.3, 0);
    assert_ok(nlds_scanner_finish(scanner, NULL));
    assert_labelled(&line, 0, 45, NULL);
    assert_labelled(&line, 85, 115, "walk");
    nlds_scanner_destroy(scanner);
}
END_TEST

START_TEST(unfamiliar_motion_is_reported_as_unknown_on_request)
{
    timeline line = {0};
    nlds_scanner *scanner = scanner_of_figures(&line);
    assert_ok(nlds_scanner_set_least_familiarity(scanner, NLDS_SCANNER_UNFAMILIAR));
    assert_ok(nlds_scanner_set_unknown_label(scanner, "unknown"));
    play(scanner, (take){.action = FIGURE_WALK, .seed = 40, .frames = 60});
    assert_true(!nlds_span_is_unknown(nlds_scanner_get_scene(scanner)));
    play(scanner, (take){.scene = SCENERY_CROWD, .frames = 60});
    assert_true(nlds_span_is_unknown(nlds_scanner_get_scene(scanner)));
    assert_true(nlds_span_get_familiarity(nlds_scanner_get_scene(scanner)) <
                NLDS_SCANNER_UNFAMILIAR);
    assert_ok(nlds_scanner_finish(scanner, NULL));
    assert_labelled(&line, 0, 45, "walk");
    assert_labelled(&line, 75, 120, "unknown");
    nlds_scanner_destroy(scanner);
}
END_TEST

/* Labels each frame with the digit of its likeliest class. */
static void note_trace(void *user_data, const nlds_span *stretch, const double *probabilities,
                       size_t count)
{
    char *digits = user_data;
    size_t best = 0;
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        best = probabilities[i] > probabilities[best] ? i : best;
        sum += probabilities[i];
    }
    assert_true(count == 4 && fabs(sum - 1) < 1e-9);
    ck_assert_uint_eq(nlds_span_get_start(stretch), strlen(digits));
    memset(digits + strlen(digits), '0' + (int)best, nlds_span_get_end(stretch) - strlen(digits));
}

START_TEST(the_trace_covers_every_frame_and_sensitivity_changes_only_spans)
{
    timeline line = {0};
    char digits[MOST_FRAMES] = {0};
    nlds_scanner *scanner = scanner_of_figures(&line);
    assert_ok(nlds_scanner_set_trace_listener(scanner, note_trace, digits));
    assert_ok(nlds_scanner_set_current_labels(scanner, false));
    assert_fails(nlds_scanner_set_sensitivity(scanner, "fly", 2), NLDS_ERROR_ARGUMENT, "no class");
    assert_ok(nlds_scanner_set_sensitivity(scanner, "walk", _i == 0 ? 1 : 1e-6));
    assert_ok(nlds_scanner_set_sensitivity(scanner, "jump", _i == 0 ? 1 : 1e6));
    play(scanner, (take){.action = FIGURE_WALK, .seed = 40, .frames = 60, .lead_in = 30});
    ck_assert_ptr_null(nlds_span_get_label(nlds_scanner_get_scene(scanner)));
    play(scanner, (take){.action = FIGURE_WALK, .seed = 40, .frames = 1, .lead_in = 40});
    ck_assert_uint_ge(strlen(digits), 128);
    assert_ok(nlds_scanner_finish(scanner, NULL));
    ck_assert_uint_eq(strlen(digits), 131);
    assert_true(strspn(digits, "3") == 30 && strspn(digits + 30, "0") >= 60 &&
                strspn(digits + 92, "3") == 39);
    assert_labelled(&line, 30, 90, _i == 0 ? "walk" : "jump");
    nlds_scanner_destroy(scanner);
}
END_TEST

START_TEST(a_video_without_frames_has_no_spans)
{
    timeline line = {0};
    nlds_scanner *scanner = scanner_of_figures(&line);
    assert_ok(nlds_scanner_finish(scanner, NULL));
    ck_assert_uint_eq(line.span_count, 0);
    assert_fails(nlds_scanner_add_frame(scanner, NULL, NULL, NULL), NLDS_ERROR_STATE, "finished");
    nlds_scanner_destroy(scanner);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, spans_cover_actions_as_they_end_and_leave_out_stillness);
    tcase_add_test(tests, an_empty_pan_is_no_action_and_a_brief_action_is_one);
    tcase_add_test(tests, a_model_of_sliding_scenes_finds_them);
    tcase_add_test(tests, a_model_that_keeps_still_frames_sees_the_pauses_within_an_action);
    tcase_add_test(tests, unfamiliar_motion_gets_no_span_on_request);
    tcase_add_test(tests, unfamiliar_motion_is_reported_as_unknown_on_request);
    tcase_add_loop_test(tests, the_trace_covers_every_frame_and_sensitivity_changes_only_spans, 0,
                        2);
    tcase_add_test(tests, a_video_without_frames_has_no_spans);
}
