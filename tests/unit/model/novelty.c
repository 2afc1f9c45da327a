/* Models of normal footage and of normal features. */
#include "clip/features.h"
#include "recognizer/recognizer.h"
#include "support/recognizing.h"
#include "support/street.h"

enum {
    MOST_FRAMES = 2000
};

static nlds_recognizer *learn_street(size_t clips, size_t frames, bool is_deserted)
{
    nlds_recognizer *recognizer = street_recognizer();
    for (size_t i = 0; i < clips; i++) {
        const street_plan plan = {.seed = i, .frames = frames, .is_deserted = is_deserted};
        add_once(recognizer, street_clip(recognizer, plan), NULL);
    }
    assert_ok(nlds_recognizer_train(recognizer, NULL));
    return recognizer;
}

/* Destroys the clip. */
static double score_once(const nlds_recognizer *recognizer, nlds_clip *clip)
{
    double score = -1;
    assert_ok(nlds_recognizer_score_novelty(recognizer, NULL, clip, &score));
    nlds_clip_destroy(clip);
    return score;
}

typedef struct findings {
    size_t span_count;
    size_t unusual_frames;
    size_t start; /* of the last span */
    size_t end;
    double box[NLDS_BOX_SIZE]; /* in its middle */
    size_t live_frames;        /* in which the current label was "unusual" */
    size_t traced;
    double trace[MOST_FRAMES];
} findings;

static void note_span(void *user_data, const nlds_span *span)
{
    findings *found = user_data;
    ck_assert_str_eq(nlds_span_get_label(span), "unusual");
    assert_true(nlds_span_get_start(span) >= found->end);
    found->span_count++;
    found->start = nlds_span_get_start(span);
    found->end = nlds_span_get_end(span);
    found->unusual_frames += found->end - found->start;
    assert_ok(nlds_span_get_box(span, (found->start + found->end) / 2, found->box, NLDS_BOX_SIZE));
}

static void note_trace(void *user_data, const nlds_span *stretch, const double *row, size_t count)
{
    findings *found = user_data;
    assert_true(count == 2 && nlds_span_get_start(stretch) == found->traced);
    assert_close(row[0] + row[1], 1, 1e-12);
    while (found->traced < nlds_span_get_end(stretch)) {
        found->trace[found->traced++] = row[0];
    }
}

static nlds_scanner *make_scanner(const nlds_recognizer *recognizer, findings **found)
{
    nlds_scanner *scanner = NULL;
    *found = memset(scratch(1, sizeof **found), 0, sizeof **found);
    assert_ok(nlds_scanner_create_with_listener(recognizer, note_span, *found, &scanner));
    assert_ok(nlds_scanner_set_trace_listener(scanner, note_trace, *found));
    return scanner;
}

static const findings *scan_street(const nlds_recognizer *recognizer, street_plan plan)
{
    findings *found = NULL;
    nlds_scanner *scanner = make_scanner(recognizer, &found);
    for (size_t t = 0; t < plan.frames; t++) {
        nlds_image frame;
        nlds_flow flow;
        draw_street(plan, t, &frame, &flow);
        assert_ok(nlds_scanner_add_frame(scanner, NULL, &frame, &flow));
        found->live_frames += nlds_span_get_label(nlds_scanner_get_scene(scanner)) != NULL;
    }
    assert_ok(nlds_scanner_finish(scanner, NULL));
    nlds_scanner_destroy(scanner);
    ck_assert_uint_eq(found->traced, plan.frames);
    return found;
}

START_TEST(each_kind_of_stranger_is_found_when_and_where_he_is)
{
    static const stranger strangers[] = {
        {24, 52, 10, STREET_LANE, 2.5, false}, {24, 52, 70, STREET_LANE, 0.35, false},
        {24, 52, 70, STREET_LANE, -1, false},  {24, 52, 20, 62, 1, false},
        {24, 52, 48, STREET_LANE, 0, true},
    };
    nlds_recognizer *recognizer = learn_street(15, 100, false);
    for (size_t i = 0; i < COUNT_OF(strangers); i++) {
        const stranger odd = strangers[i];
        const street_plan plan = {.seed = 100, .frames = 80, .stranger = odd};
        const findings *found = scan_street(recognizer, plan);
        ck_assert_msg(found->span_count == 1, "stranger %zu has %zu spans", i, found->span_count);
        assert_close((double)found->start, (double)odd.start, 9);
        assert_close((double)found->end, (double)odd.end, 9);
        assert_close((double)found->live_frames, (double)found->unusual_frames, 4);
        const double x = odd.x + odd.pace * (0.5 * (double)(found->start + found->end) - 24);
        assert_close(found->box[0] + found->box[2] / 2, x, 10);
        assert_close(found->box[1] + found->box[3] / 2, odd.y, 6);
        assert_true(found->box[2] < 3 * WALKER_SIDE && found->box[3] < 2 * WALKER_SIDE);
        assert_true(found->trace[8] < 0.5 && found->trace[found->start] > 0.5 &&
                    found->trace[72] < 0.5);
        assert_true(score_once(recognizer, street_clip(recognizer, plan)) > 2);
    }
    nlds_recognizer_destroy(recognizer);
}
END_TEST

START_TEST(false_alarms_in_new_footage_are_within_twice_the_rate)
{
    nlds_recognizer *recognizer = learn_street(20, 80, false);
    static const double rates[] = {0.01, 0.2};
    size_t frames[2] = {0};
    size_t clips[2] = {0};
    for (size_t i = 0; i < 40; i++) {
        const street_plan plan = {.seed = 200 + i / 2, .frames = 50};
        assert_ok(nlds_recognizer_set_false_alarm_rate(recognizer, rates[i % 2]));
        frames[i % 2] += scan_street(recognizer, plan)->unusual_frames;
        clips[i % 2] += score_once(recognizer, street_clip(recognizer, plan)) >
                        nlds_recognizer_get_novelty_threshold(recognizer);
    }
    assert_true(frames[0] <= 20 && frames[1] > 50 && frames[1] <= 400);
    assert_true(clips[0] <= 1 && clips[1] <= 8);
    nlds_recognizer_destroy(recognizer);
}
END_TEST

START_TEST(where_nothing_ever_moves_any_walker_is_unusual)
{
    nlds_recognizer *recognizer = learn_street(1, 30, true);
    street_plan plan = {.frames = 60, .is_deserted = true};
    assert_close(score_once(recognizer, street_clip(recognizer, plan)), 0, 0);
    ck_assert_uint_eq(scan_street(recognizer, plan)->span_count, 0);
    plan.stranger = (stranger){20, 40, 30, STREET_LANE, 1, false};
    assert_true(score_once(recognizer, street_clip(recognizer, plan)) > 2);
    ck_assert_uint_eq(scan_street(recognizer, plan)->span_count, 1);
    nlds_recognizer_destroy(recognizer);
}
END_TEST

static nlds_recognizer *normal_recognizer(size_t window)
{
    nlds_recognizer *recognizer = street_recognizer();
    assert_ok(nlds_recognizer_set_window(recognizer, window));
    assert_ok(nlds_recognizer_set_option(recognizer, "features/filter groups", 8));
    assert_ok(nlds_recognizer_set_option(recognizer, "features/normalised filter groups", 8));
    return recognizer;
}

START_TEST(normal_sequences_keep_the_rate_and_others_are_unusual)
{
    nlds_recognizer *recognizer = normal_recognizer(128);
    for (size_t i = 0; i < 40; i++) {
        add_once(recognizer, tone_clip(recognizer, (tone){0, i, 24, 0.2}), NULL);
    }
    assert_ok(nlds_recognizer_train(recognizer, NULL));
    size_t alarms = 0;
    for (size_t i = 0; i < 200; i++) {
        alarms += score_once(recognizer, tone_clip(recognizer, (tone){0, 100 + i, 24, 0.2})) > 1;
    }
    assert_true(alarms >= 2 && alarms <= 40);
    assert_true(score_once(recognizer, tone_clip(recognizer, (tone){2, 1, 24, 0.2})) > 3);
    nlds_recognizer_destroy(recognizer);
}
END_TEST

START_TEST(one_long_normal_recording_of_features_finds_a_change_in_another)
{
    nlds_recognizer *recognizer = normal_recognizer(24);
    add_once(recognizer, tone_clip(recognizer, (tone){0, 1, 900, 0.2}), NULL);
    assert_ok(nlds_recognizer_train(recognizer, NULL));
    assert_ok(nlds_recognizer_set_false_alarm_rate(recognizer, 1e-4));
    double *samples = play_tone((tone){0, 2, 301, 0.2});
    memcpy(samples + 150, play_tone((tone){2, 3, 60, 0.2}), 60 * sizeof *samples);
    findings *found = NULL;
    nlds_scanner *scanner = make_scanner(recognizer, &found);
    assert_ok(nlds_scanner_add_features(scanner, NULL, samples, 301, 1));
    assert_ok(nlds_scanner_finish(scanner, NULL));
    assert_true(found->span_count == 1 && found->traced == 301);
    assert_close((double)found->start, 150, 12);
    assert_close((double)found->end, 210, 12);
    nlds_scanner_destroy(scanner);
    nlds_recognizer_destroy(recognizer);
}
END_TEST

START_TEST(past_its_memory_an_even_sample_of_the_clips_is_kept)
{
    enum {
        CLIPS = 600,
        KEPT = 100,
        ROWS = 10
    };
    const size_t clip_bytes = ROWS * (sizeof(nlds_step) + sizeof(size_t) + sizeof(double));
    nlds_recognizer *recognizer = normal_recognizer(128);
    assert_ok(nlds_recognizer_set_option(recognizer, "recognizer/sample bytes",
                                         (double)(KEPT * clip_bytes)));
    size_t halves[2] = {0};
    for (size_t i = 0; i < CLIPS; i++) {
        add_once(recognizer, tone_clip(recognizer, (tone){0, i, ROWS, 0.2}), NULL);
    }
    for (size_t i = 0; i < CLIPS; i++) {
        halves[2 * i / CLIPS] += recognizer->sample.stretches.clips[i].timeline.steps != NULL;
    }
    assert_true(halves[0] + halves[1] <= KEPT && halves[0] > KEPT / 3 && halves[1] > KEPT / 3);
    assert_ok(nlds_recognizer_train(recognizer, NULL));
    ck_assert_uint_eq(nlds_recognizer_get_clip_count(recognizer), CLIPS);
    nlds_recognizer_destroy(recognizer);
}
END_TEST

START_TEST(one_long_clip_is_sampled_in_stretches)
{
    enum {
        ROWS = 200000,
        BUDGET = 2000000
    };
    nlds_recognizer *recognizer = normal_recognizer(128);
    nlds_clip *clip = NULL;
    double *rows = scratch(ROWS, sizeof *rows);
    for (size_t t = 0; t < ROWS; t++) {
        rows[t] = (double)t;
    }
    assert_ok(nlds_recognizer_set_option(recognizer, "recognizer/sample bytes", BUDGET));
    assert_ok(nlds_clip_create(recognizer, &clip));
    assert_ok(nlds_clip_add_features(clip, rows, ROWS, 1));
    assert_ok(nlds_clip_finish(clip, NULL));
    add_once(recognizer, clip, NULL);
    const nlds_training_set *stretches = &recognizer->sample.stretches;
    size_t halves[2] = {0};
    for (size_t i = 0; i < stretches->count; i++) {
        const nlds_timeline *kept = &stretches->clips[i].timeline;
        if (kept->count > 0) {
            const double *first = nlds_observation_at(nlds_features_of(kept), 0);
            assert_true(kept->steps[0].frame == 0 && nlds_features_of(kept)->frames[0] == 0);
            halves[*first >= ROWS / 2.0] += kept->count;
        }
    }
    assert_true(halves[0] > 0 && halves[1] > 0);
    assert_true((halves[0] + halves[1]) * (sizeof(nlds_step) + 2 * sizeof *rows) <= BUDGET);
    ck_assert_uint_eq(nlds_recognizer_get_clip_count(recognizer), 1);
    nlds_recognizer_destroy(recognizer);
}
END_TEST

START_TEST(a_reloaded_model_gives_the_same_scores_and_takes_a_new_rate)
{
    nlds_recognizer *recognizer = learn_street(2, 40, false);
    assert_ok(nlds_recognizer_set_false_alarm_rate(recognizer, 0.001));
    const stored_form form = store_recognizer(recognizer);
    nlds_recognizer *loaded = load_recognizer(form);
    assert_true(are_same_bytes(store_recognizer(loaded), form));
    ck_assert_int_eq(nlds_recognizer_get_purpose(loaded), NLDS_PURPOSE_FIND_UNUSUAL);
    assert_close(nlds_recognizer_get_novelty_threshold(loaded), 3, 1e-12);
    assert_ok(nlds_recognizer_set_false_alarm_rate(loaded, 0.1));
    assert_close(nlds_recognizer_get_false_alarm_rate(loaded), 0.1, 0);
    ck_assert_str_eq(nlds_recognizer_get_label(loaded, 0), "unusual");
    ck_assert_uint_eq(nlds_recognizer_get_clip_class(loaded, 0), SIZE_MAX);
    nlds_clip *clip = street_clip(loaded, (street_plan){.seed = 9, .frames = 30});
    const double score = score_once(loaded, load_clip(store_clip(clip)));
    assert_true(score > 0);
    assert_close(score_once(recognizer, clip), score, 0);
    nlds_recognizer_destroy(loaded);
    nlds_recognizer_destroy(recognizer);
}
END_TEST

START_TEST(what_does_not_suit_the_purpose_is_refused_with_the_cause)
{
    nlds_recognizer *recognizer = learn_street(1, 20, false);
    nlds_recognizer *other = normal_recognizer(128);
    nlds_clip *clip = tone_clip(recognizer, (tone){0, 1, 20, 0});
    nlds_prediction *prediction = NULL;
    nlds_embedder *embedder = NULL;
    findings *found = NULL;
    double score = 0;
    assert_fails(nlds_recognizer_predict(recognizer, NULL, clip, &prediction), NLDS_ERROR_STATE,
                 "not to name actions");
    assert_fails(nlds_embedder_create(recognizer, NULL, &embedder), NLDS_ERROR_STATE, "no vectors");
    assert_fails(nlds_recognizer_score_novelty(recognizer, NULL, clip, &score), NLDS_ERROR_MISMATCH,
                 "1 channels");
    assert_fails(nlds_recognizer_set_purpose(recognizer, NLDS_PURPOSE_EMBED), NLDS_ERROR_STATE,
                 "once there are clips");
    assert_fails(nlds_recognizer_set_purpose(other, (nlds_purpose)3), NLDS_ERROR_ARGUMENT, "is 3");
    assert_fails(nlds_recognizer_set_false_alarm_rate(other, 0), NLDS_ERROR_ARGUMENT, "alarms");
    nlds_scanner *scanner = make_scanner(recognizer, &found);
    assert_fails(nlds_scanner_set_window(scanner, 30), NLDS_ERROR_STATE, "its own window");
    assert_fails(nlds_scanner_set_subjects(scanner, NLDS_SUBJECTS_ACTORS), NLDS_ERROR_STATE,
                 "whole scene");
    nlds_scanner_destroy(scanner);
    add_once(other, clip, NULL);
    assert_fails(nlds_recognizer_train(other, NULL), NLDS_ERROR_STATE, "too few");
    clip = film_with_features(other, short_take(0, 1), play_tone((tone){0, 1, 14, 0}));
    assert_fails(nlds_recognizer_add_clip(other, clip, NULL), NLDS_ERROR_MISMATCH, "has both");
    nlds_clip_destroy(clip);
    nlds_recognizer_destroy(other);
    nlds_recognizer_destroy(recognizer);
}
END_TEST

START_TEST(a_purpose_that_is_given_up_leaves_the_usual_defaults)
{
    nlds_recognizer *recognizer = NULL;
    const nlds_options usual = nlds_options_default();
    assert_ok(nlds_recognizer_create(&recognizer));
    for (int i = 2; i >= 0; i--) {
        assert_ok(nlds_recognizer_set_purpose(recognizer, (nlds_purpose)i));
        const char *name = nlds_options_difference(&recognizer->options, &usual, NLDS_SHAPES_MODEL);
        assert_true((name == NULL) == (i == NLDS_PURPOSE_CLASSIFY));
    }
    nlds_recognizer_destroy(recognizer);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, each_kind_of_stranger_is_found_when_and_where_he_is);
    tcase_add_test(tests, false_alarms_in_new_footage_are_within_twice_the_rate);
    tcase_add_test(tests, where_nothing_ever_moves_any_walker_is_unusual);
    tcase_add_test(tests, normal_sequences_keep_the_rate_and_others_are_unusual);
    tcase_add_test(tests, one_long_normal_recording_of_features_finds_a_change_in_another);
    tcase_add_test(tests, past_its_memory_an_even_sample_of_the_clips_is_kept);
    tcase_add_test(tests, one_long_clip_is_sampled_in_stretches);
    tcase_add_test(tests, a_reloaded_model_gives_the_same_scores_and_takes_a_new_rate);
    tcase_add_test(tests, what_does_not_suit_the_purpose_is_refused_with_the_cause);
    tcase_add_test(tests, a_purpose_that_is_given_up_leaves_the_usual_defaults);
}
