/* The recognizer on flawed clips, with each remedy and without it. */
#include "support/filming.h"
#include "support/suite.h"

enum {
    ACTIONS = 4,
    EACH = 3
};

static nlds_prediction *predict(const nlds_recognizer *recognizer, take plan)
{
    nlds_prediction *prediction = NULL;
    nlds_clip *clip = film_clip(recognizer, NULL, plan);
    assert_ok(nlds_recognizer_predict(recognizer, NULL, clip, &prediction));
    nlds_clip_destroy(clip);
    return prediction;
}

static void assert_recognised(const nlds_recognizer *recognizer, take plan)
{
    nlds_prediction *prediction = predict(recognizer, plan);
    ck_assert_str_eq(nlds_prediction_get_label(prediction), take_label(plan));
    nlds_prediction_destroy(prediction);
}

START_TEST(unseen_figures_are_recognised_whatever_their_flaws)
{
    const take flaws[] = {
        {.frames = 40},
        {.frames = 40, .mirrored = true},
        {.frames = 40, .enlargement = 0.7},
        {.frames = 40, .enlargement = -0.2},
        {.frames = 40, .dimming = 0.7},
        {.frames = 40, .repeat_every = 3},
        {.frames = 40, .lead_in = 30, .noise = 3},
        {.frames = 40, .pan = 1},
        {.frames = 40, .pan = -2.4, .lead_in = 50},
        {.frames = 20},
    };
    nlds_recognizer *recognizer = small_recognizer();
    add_figures(recognizer, ACTIONS, EACH);
    assert_ok(nlds_recognizer_train(recognizer, NULL));
    for (size_t i = 0; i < ACTIONS * COUNT_OF(flaws); i++) {
        take plan = flaws[i / ACTIONS];
        plan.action = (figure_action)(i % ACTIONS);
        plan.seed = 100 + i;
        assert_recognised(recognizer, plan);
    }
    nlds_recognizer_destroy(recognizer);
}
END_TEST

static const struct {
    nlds_remedy remedy;
    nlds_cue cue; /* one that the flaw disturbs */
    take flawed;
} cures[] = {
    {NLDS_REMEDY_PAN, NLDS_CUE_MEAN, {.frames = 40, .pan = 0.6}},
    {NLDS_REMEDY_PAN, NLDS_CUE_CUBOIDS, {.frames = 40, .pan = -1}},
    {NLDS_REMEDY_STILL_FRAMES, NLDS_CUE_DYNAMICS, {.frames = 40, .repeat_every = 3, .lead_in = 9}},
    {NLDS_REMEDY_CONTRAST, NLDS_CUE_CUBOIDS, {.frames = 40, .dimming = 0.75}},
    {NLDS_REMEDY_MIRROR, NLDS_CUE_MEAN, {.frames = 40, .mirrored = true}},
    {NLDS_REMEDY_MIRROR, NLDS_CUE_CUBOIDS, {.frames = 40, .mirrored = true}},
    {NLDS_REMEDY_SIZE, NLDS_CUE_CUBOIDS, {.frames = 40, .enlargement = 1}},
};

START_TEST(a_remedy_brings_a_flawed_clip_nearer_to_its_clean_self)
{
    double to_clean[2];
    for (int on = 0; on < 2; on++) {
        nlds_recognizer *recognizer = small_recognizer();
        assert_ok(nlds_recognizer_set_remedy(recognizer, cures[_i].remedy, on));
        add_figures(recognizer, ACTIONS, 1);
        assert_ok(nlds_recognizer_train(recognizer, NULL));
        nlds_prediction *prediction = predict(recognizer, cures[_i].flawed);
        double distances[ACTIONS];
        assert_ok(nlds_prediction_get_distances(prediction, cures[_i].cue, distances, ACTIONS));
        to_clean[on] = distances[0];
        nlds_prediction_destroy(prediction);
        nlds_recognizer_destroy(recognizer);
    }
    ck_assert_double_lt(to_clean[true], 0.6 * to_clean[false]);
}
END_TEST

START_TEST(windows_make_the_start_of_a_clip_familiar)
{
    double familiarity[2];
    for (int on = 0; on < 2; on++) {
        nlds_recognizer *recognizer = small_recognizer();
        assert_ok(nlds_recognizer_set_remedy(recognizer, NLDS_REMEDY_SHORT_CLIPS, on));
        add_figures(recognizer, ACTIONS, EACH);
        assert_ok(nlds_recognizer_train(recognizer, NULL));
        nlds_prediction *prediction = predict(recognizer, (take){.frames = 21});
        familiarity[on] = nlds_prediction_get_familiarity(prediction);
        nlds_prediction_destroy(prediction);
        nlds_recognizer_destroy(recognizer);
    }
    ck_assert_double_lt(1 - familiarity[true], 0.5 * (1 - familiarity[false]));
}
END_TEST

START_TEST(scenes_that_move_all_over_are_told_apart)
{
    nlds_recognizer *recognizer = small_recognizer();
    for (scenery scene = SCENERY_FIGURE; scene < SCENERY_END; scene++) {
        add_take(recognizer, (take){.scene = scene, .seed = 1, .frames = 24});
        add_take(recognizer, (take){.scene = scene, .seed = 2, .frames = 24});
    }
    assert_ok(nlds_recognizer_train(recognizer, NULL));
    for (scenery scene = SCENERY_FIGURE; scene < SCENERY_END; scene++) {
        assert_recognised(recognizer, (take){.scene = scene, .seed = 8, .frames = 24, .noise = 2});
    }
    nlds_recognizer_destroy(recognizer);
}
END_TEST

START_TEST(a_model_without_any_cuboids_works)
{
    nlds_recognizer *recognizer = small_recognizer();
    add_take(recognizer, (take){.scene = SCENERY_RISING, .frames = 12});
    add_take(recognizer, (take){.scene = SCENERY_FALLING, .frames = 12});
    assert_ok(nlds_recognizer_train(recognizer, NULL));
    assert_recognised(recognizer, (take){.scene = SCENERY_RISING, .seed = 3, .frames = 12});
    assert_recognised(recognizer, (take){.scene = SCENERY_FALLING, .seed = 4, .frames = 12});
    nlds_prediction *prediction = predict(recognizer, (take){.frames = 20});
    double distances[2];
    assert_ok(nlds_prediction_get_distances(prediction, NLDS_CUE_CUBOIDS, distances, 2));
    assert_all_close(distances, ((double[]){0, 0}), 2, 0);
    nlds_prediction_destroy(prediction);
    nlds_recognizer_destroy(recognizer);
}
END_TEST

/* Steady sliding has no dynamics, until noise in the flow gives it some. */
START_TEST(a_cue_on_which_all_training_clips_agree_is_left_out)
{
    nlds_recognizer *recognizer = small_recognizer();
    add_take(recognizer, (take){.scene = SCENERY_RISING, .frames = 12});
    add_take(recognizer, (take){.scene = SCENERY_FALLING, .frames = 12});
    assert_ok(nlds_recognizer_set_weight(recognizer, NLDS_CUE_DYNAMICS, 10));
    assert_ok(nlds_recognizer_train(recognizer, NULL));
    nlds_prediction *prediction =
        predict(recognizer, (take){.scene = SCENERY_FALLING, .frames = 12, .noise = 1});
    ck_assert_str_eq(nlds_prediction_get_label(prediction), "falling");
    ck_assert_double_gt(nlds_prediction_get_score(prediction), 0.5);
    nlds_prediction_destroy(prediction);
    nlds_recognizer_destroy(recognizer);
}
END_TEST

START_TEST(noise_is_no_motion_at_any_working_height)
{
    static const size_t heights[] = {40, 55, 60, 66, 90, 144, 220};
    nlds_recognizer *recognizer = small_recognizer();
    assert_ok(nlds_recognizer_set_working_height(recognizer, heights[_i]));
    for (size_t frames = 1; frames <= 9; frames += 8) {
        nlds_clip *clip = film_clip(
            recognizer, NULL, (take){.frames = frames, .lead_in = 15, .noise = 6, .dimming = 0.3});
        ck_assert_int_eq(nlds_clip_has_motion(clip), frames > 1);
        nlds_clip_destroy(clip);
    }
    nlds_recognizer_destroy(recognizer);
}
END_TEST

static bool is_familiar(const nlds_recognizer *recognizer, take plan)
{
    nlds_prediction *prediction = predict(recognizer, plan);
    const double familiarity = nlds_prediction_get_familiarity(prediction);
    nlds_prediction_destroy(prediction);
    return familiarity >= NLDS_UNFAMILIAR;
}

START_TEST(an_unseen_kind_of_motion_is_unfamiliar)
{
    nlds_recognizer *recognizer = small_recognizer();
    add_figures(recognizer, 2, 5);
    assert_ok(nlds_recognizer_train(recognizer, NULL));
    size_t familiar = 0;
    for (size_t i = 0; i < 10; i++) {
        familiar += is_familiar(
            recognizer, (take){.action = (figure_action)(i % 2), .seed = 50 + i, .frames = 40});
    }
    ck_assert_uint_ge(familiar, 7);
    assert_true(!is_familiar(recognizer, (take){.action = FIGURE_JUMP, .seed = 52, .frames = 40}));
    assert_true(!is_familiar(recognizer, (take){.scene = SCENERY_SWIRL, .frames = 40}));
    nlds_recognizer_destroy(recognizer);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, unseen_figures_are_recognised_whatever_their_flaws);
    tcase_add_loop_test(tests, a_remedy_brings_a_flawed_clip_nearer_to_its_clean_self, 0,
                        COUNT_OF(cures));
    tcase_add_test(tests, windows_make_the_start_of_a_clip_familiar);
    tcase_add_test(tests, scenes_that_move_all_over_are_told_apart);
    tcase_add_test(tests, a_model_without_any_cuboids_works);
    tcase_add_test(tests, a_cue_on_which_all_training_clips_agree_is_left_out);
    tcase_add_loop_test(tests, noise_is_no_motion_at_any_working_height, 0, 7);
    tcase_add_test(tests, an_unseen_kind_of_motion_is_unfamiliar);
}
