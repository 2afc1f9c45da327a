/* What training finds out by itself: side, place, idle cues, stray clips, and how far classes
 * reach.
 */
#include "clip/clip.h"
#include "recognizer/recognizer.h"
#include "support/recognizing.h"

#include <nlds/training.h>

#include <stdio.h>

static double share_of(const nlds_recognizer *recognizer, nlds_cue cue)
{
    return nlds_recognizer_get_trained_weight(recognizer, cue);
}

static nlds_clip *clip_of(const nlds_recognizer *recognizer, crowd *people)
{
    nlds_clip *clip = NULL;
    assert_ok(nlds_clip_create(recognizer, &clip));
    for (size_t t = 0; t < 20; t++) {
        assert_ok(nlds_clip_add_frame(clip, NULL, crowd_frame(people, t), crowd_flow(people, t)));
    }
    assert_ok(nlds_clip_finish(clip, NULL));
    crowd_destroy(people);
    return clip;
}

/* Both scales of cells lie evenly in such frames, so nothing else gives the side away. */
static nlds_clip *figure_clip(const nlds_recognizer *recognizer, figure_action action,
                              uint64_t seed, bool leftward)
{
    crowd *people = crowd_create(82, FILM_HEIGHT);
    crowd_add(people, figure_create(action, seed, 82, FILM_HEIGHT, leftward), 0, 0);
    return clip_of(recognizer, people);
}

/* Walking to the right, walking to the left, and waving with either hand. */
static nlds_clip *sided_clip(const nlds_recognizer *recognizer, size_t number)
{
    return number % 3 < 2 ? figure_clip(recognizer, FIGURE_WALK, number, number % 3 == 1)
                          : figure_clip(recognizer, FIGURE_WAVE, number, number % 2 == 1);
}

START_TEST(side_counts_where_it_tells_classes_apart_unless_the_caller_says_otherwise)
{
    nlds_recognizer *recognizer = small_recognizer();
    for (size_t i = 0; i < 18; i++) {
        add_once(recognizer, sided_clip(recognizer, i), class_label(i % 3));
    }
    assert_ok(nlds_recognizer_train(recognizer, NULL));
    nlds_recognizer *loaded = load_recognizer(store_recognizer(recognizer));
    assert_true(share_of(loaded, NLDS_CUE_SIDE) > 0 && share_of(loaded, NLDS_CUE_PLACE) == 0);
    for (size_t i = 30; i < 39; i++) {
        const verdict found = judge_clip(loaded, sided_clip(loaded, i));
        ck_assert_uint_eq(found.class_index, i % 3);
        assert_same_verdict(found, judge_clip(recognizer, sided_clip(recognizer, i)));
    }
    assert_ok(nlds_recognizer_set_remedy(recognizer, NLDS_REMEDY_MIRROR, true));
    assert_ok(nlds_recognizer_train(recognizer, NULL));
    const verdict rightwards =
        judge_clip(recognizer, figure_clip(recognizer, FIGURE_WALK, 50, false));
    const verdict leftwards =
        judge_clip(recognizer, figure_clip(recognizer, FIGURE_WALK, 50, true));
    assert_all_close(rightwards.scores, leftwards.scores, 3, 0.2);
    nlds_recognizer_destroy(recognizer);
    nlds_recognizer_destroy(loaded);
}
END_TEST

/* The two classes wave at the top or the bottom of a wide view, or are small or large in it. */
static nlds_clip *contrasted_clip(const nlds_recognizer *recognizer, bool by_size, size_t number)
{
    const long label = (long)(number % 2);
    const size_t size = by_size && label == 1 ? 72 : 48;
    crowd *people = crowd_create(200, 160);
    crowd_add(people, figure_create(FIGURE_WAVE, number, size, size, false),
              (long)(number * 37 % 120), by_size ? 50 : 20 + 70 * label);
    return clip_of(recognizer, people);
}

START_TEST(place_and_size_count_where_they_tell_classes_apart)
{
    nlds_recognizer *recognizer = small_recognizer();
    for (size_t i = 0; i < 16; i++) {
        add_once(recognizer, contrasted_clip(recognizer, _i == 1, i), class_label(i % 2));
    }
    assert_ok(nlds_recognizer_train(recognizer, NULL));
    nlds_recognizer *loaded = load_recognizer(store_recognizer(recognizer));
    assert_true(_i == 1 || share_of(loaded, NLDS_CUE_PLACE) > 0);
    for (size_t i = 30; i < 38; i++) {
        ck_assert_uint_eq(judge_clip(loaded, contrasted_clip(loaded, _i == 1, i)).class_index,
                          i % 2);
    }
    nlds_recognizer_destroy(recognizer);
    nlds_recognizer_destroy(loaded);
}
END_TEST

static nlds_recognizer *with_three_actions(void)
{
    nlds_recognizer *recognizer = small_recognizer();
    for (size_t i = 0; i < 18; i++) {
        add_take(recognizer, short_take(i % 3, i));
    }
    return recognizer;
}

START_TEST(cues_that_add_nothing_are_left_out_and_not_observed)
{
    nlds_recognizer *recognizer = with_three_actions();
    assert_ok(nlds_recognizer_train(recognizer, NULL));
    nlds_recognizer *loaded = load_recognizer(store_recognizer(recognizer));
    nlds_cue idle = NLDS_CUE_DYNAMICS;
    while (share_of(loaded, idle) > 0) {
        idle++;
    }
    assert_true(idle <= NLDS_CUE_CUBOIDS && share_of(loaded, NLDS_CUE_SIDE) == 0);
    assert_close(nlds_recognizer_get_trained_penalty(loaded), 0.05, 0);
    const take plan = {.action = FIGURE_WALK, .seed = 50, .frames = 14, .mirrored = true};
    nlds_clip *lean = film_clip(loaded, NULL, plan);
    for (nlds_cue cue = 0; cue <= NLDS_CUE_PLACE; cue++) {
        assert_true((lean->extractor.timeline.observations[cue].count > 0) ==
                    (share_of(loaded, cue) > 0));
    }
    const verdict found = judge_clip(loaded, film_clip(recognizer, NULL, plan));
    ck_assert_uint_eq(found.class_index, FIGURE_WALK);
    assert_same_verdict(judge_take(loaded, plan), found);
    assert_same_verdict(judge_clip(recognizer, film_clip(loaded, NULL, plan)), found);

    /* What the caller turns on is kept, and clips of a recognizer that can still learn suit it. */
    add_take(recognizer, short_take(FIGURE_WALK, 60));
    assert_ok(nlds_recognizer_set_cue(recognizer, idle, true));
    assert_ok(nlds_recognizer_train(recognizer, NULL));
    assert_true(share_of(recognizer, idle) > 0);
    nlds_prediction *prediction = NULL;
    assert_fails(nlds_recognizer_predict(recognizer, NULL, lean, &prediction), NLDS_ERROR_MISMATCH,
                 "cue is on");
    nlds_clip_destroy(lean);
    nlds_recognizer_destroy(recognizer);
    nlds_recognizer_destroy(loaded);
}
END_TEST

START_TEST(one_frozen_sliding_or_mislabelled_clip_ruins_nothing)
{
    const take frozen = {.frames = 1, .lead_in = 10};
    nlds_recognizer *recognizer = with_three_actions();
    add_take(recognizer, frozen);
    add_once(recognizer, film_clip(recognizer, NULL, (take){.scene = SCENERY_RISING, .frames = 14}),
             "wave");
    add_once(recognizer, film_clip(recognizer, NULL, short_take(FIGURE_WALK, 40)), "jump");
    add_once(recognizer, film_clip(recognizer, NULL, short_take(FIGURE_WAVE, 41)), "wvae");
    assert_ok(nlds_recognizer_train(recognizer, NULL));
    nlds_recognizer *loaded = load_recognizer(store_recognizer(recognizer));
    ck_assert_int_eq(nlds_recognizer_get_note_kind(loaded, 0), NLDS_NOTE_STILL_CLIP);
    ck_assert_uint_eq(nlds_recognizer_get_note_subject(loaded, 0), 18);
    assert_true(strstr(nlds_recognizer_get_note_text(loaded, 0), "no motion") != NULL);
    const size_t beyond = nlds_recognizer_get_note_count(loaded);
    ck_assert_int_eq(nlds_recognizer_get_note_kind(loaded, beyond), NLDS_NOTE_NONE);
    assert_true(nlds_recognizer_get_note_text(loaded, beyond) == NULL);
    assert_true(!loaded->model->knows_drift);

    nlds_prediction *prediction = NULL;
    nlds_clip *still = film_clip(loaded, NULL, frozen);
    assert_fails(nlds_recognizer_predict(loaded, NULL, still, &prediction), NLDS_ERROR_DATA,
                 "no motion");
    size_t right = 0;
    for (size_t i = 60; i < 78; i++) {
        right += judge_take(loaded, short_take(i % 3, i)).class_index == i % 3;
    }
    ck_assert_uint_ge(right, 16);
    nlds_clip_destroy(still);
    nlds_recognizer_destroy(recognizer);
    nlds_recognizer_destroy(loaded);
}
END_TEST

START_TEST(still_clips_that_recur_in_a_class_give_an_unfamiliar_guess)
{
    const take frozen = {.action = FIGURE_WAVE, .frames = 1, .lead_in = 10};
    nlds_recognizer *recognizer = with_three_actions();
    for (size_t i = 0; i < 3; i++) {
        add_take(recognizer, frozen);
    }
    assert_ok(nlds_recognizer_train(recognizer, NULL));
    const verdict found = judge_take(recognizer, frozen);
    assert_true(found.class_index == FIGURE_WAVE && found.familiarity == 0);
    assert_close(found.scores[FIGURE_WAVE], 3.0 / 21, 1e-15);
    nlds_recognizer_destroy(recognizer);
}
END_TEST

/* Each class is a level of its own. */
static nlds_clip *level_clip(const nlds_recognizer *recognizer, size_t label, uint64_t seed)
{
    nlds_clip *clip = NULL;
    double *samples = play_tone((tone){0, seed, 12, 0.2});
    for (size_t t = 0; t < 12; t++) {
        samples[t] += 3 * (double)label;
    }
    assert_ok(nlds_clip_create(recognizer, &clip));
    assert_ok(nlds_clip_add_features(clip, samples, 12, 1));
    assert_ok(nlds_clip_finish(clip, NULL));
    return clip;
}

START_TEST(known_clips_are_familiar_with_a_landmark_a_class_or_fewer)
{
    enum {
        CLASSES = 20,
        CLIPS = 10 * CLASSES
    };
    nlds_recognizer *recognizer = small_recognizer();
    assert_ok(nlds_recognizer_set_landmark_count(recognizer, _i == 0 ? CLASSES : CLASSES - 5));
    for (size_t i = 0; i < CLIPS; i++) {
        char label[8];
        snprintf(label, sizeof label, "%zu", i % CLASSES);
        add_once(recognizer, level_clip(recognizer, i % CLASSES, i), label);
    }
    assert_ok(nlds_recognizer_train(recognizer, NULL));
    size_t familiar = 0;
    for (size_t i = 0; i < CLIPS; i++) {
        nlds_prediction *prediction =
            predict_once(recognizer, level_clip(recognizer, i % CLASSES, CLIPS + i));
        familiar += nlds_prediction_get_familiarity(prediction) >= NLDS_UNFAMILIAR;
        nlds_prediction_destroy(prediction);
    }
    assert_close((double)familiar / CLIPS, 0.92, 0.06);
    nlds_recognizer_destroy(recognizer);
}
END_TEST

START_TEST(the_landmarks_grow_with_the_classes_unless_they_are_set)
{
    nlds_recognizer *recognizer = small_recognizer();
    ck_assert_uint_eq(nlds_recognizer_get_landmark_count(recognizer), 1024);
    for (size_t i = 0; i < 130; i++) {
        char label[8];
        snprintf(label, sizeof label, "%zu", i);
        add_once(recognizer, level_clip(recognizer, i, i), label);
        assert_true(i != 99 || nlds_recognizer_get_landmark_count(recognizer) == 3200);
    }
    ck_assert_uint_eq(nlds_recognizer_get_landmark_count(recognizer), 4096);
    assert_ok(nlds_recognizer_set_landmark_count(recognizer, 1024));
    ck_assert_uint_eq(nlds_recognizer_get_landmark_count(recognizer), 1024);
    nlds_recognizer_destroy(recognizer);
}
END_TEST

START_TEST(the_seed_moves_the_model_but_not_a_clip)
{
    stored_form clips[2];
    double scores[2];
    for (uint64_t seed = 0; seed < 2; seed++) {
        nlds_recognizer *recognizer = small_recognizer();
        assert_ok(nlds_recognizer_set_seed(recognizer, seed));
        assert_ok(nlds_recognizer_set_cue(recognizer, NLDS_CUE_CUBOIDS, false));
        add_figures(recognizer, 2, 1);
        assert_ok(nlds_recognizer_train(recognizer, NULL));
        nlds_clip *clip = film_clip(recognizer, NULL, short_take(FIGURE_WALK, 9));
        clips[seed] = store_clip(clip);
        scores[seed] = judge_clip(recognizer, clip).scores[0];
        nlds_recognizer_destroy(recognizer);
    }
    assert_true(are_same_bytes(clips[0], clips[1]) && scores[0] != scores[1]);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests,
                   side_counts_where_it_tells_classes_apart_unless_the_caller_says_otherwise);
    tcase_add_loop_test(tests, place_and_size_count_where_they_tell_classes_apart, 0, 2);
    tcase_add_test(tests, cues_that_add_nothing_are_left_out_and_not_observed);
    tcase_add_test(tests, one_frozen_sliding_or_mislabelled_clip_ruins_nothing);
    tcase_add_test(tests, still_clips_that_recur_in_a_class_give_an_unfamiliar_guess);
    tcase_add_loop_test(tests, known_clips_are_familiar_with_a_landmark_a_class_or_fewer, 0, 2);
    tcase_add_test(tests, the_landmarks_grow_with_the_classes_unless_they_are_set);
    tcase_add_test(tests, the_seed_moves_the_model_but_not_a_clip);
}
