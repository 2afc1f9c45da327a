/* What a clip may hold: stillness, masked pixels, some cues, the caller's features. Its storage. */
#include "support/recognizing.h"

static const take STILL = {.seed = 40, .frames = 1, .lead_in = 10, .noise = 2};

static void add_still(nlds_recognizer *recognizer, const char *label)
{
    nlds_clip *clip = film_clip(recognizer, NULL, STILL);
    assert_true(!nlds_clip_has_motion(clip));
    add_once(recognizer, clip, label);
}

START_TEST(a_still_clip_gets_the_commonest_label_of_still_ones)
{
    nlds_recognizer *trained = small_recognizer();
    add_still(trained, "walk");
    add_take(trained, short_take(FIGURE_WALK, 1));
    add_still(trained, "idle");
    add_take(trained, short_take(FIGURE_WAVE, 2));
    add_still(trained, "idle");
    add_still(trained, "idle");
    add_still(trained, "walk");
    assert_ok(nlds_recognizer_train(trained, NULL));
    nlds_recognizer *loaded = load_recognizer(store_recognizer(trained));

    const take other_still = {.seed = 41, .frames = 1, .lead_in = 5};
    const verdict still = judge_take(trained, other_still);
    ck_assert_str_eq(nlds_recognizer_get_label(trained, still.class_index), "idle");
    assert_all_close(still.scores, ((double[]){2.0 / 5, 3.0 / 5, 0}), 3, 1e-15);
    assert_all_close(still.probabilities, ((double[]){7.0 / 18, 10.0 / 18, 1.0 / 18}), 3, 1e-15);
    assert_true(still.familiarity == 1 && still.nearest_clip == 0);
    assert_same_verdict(judge_take(loaded, other_still), still);

    const verdict moving = judge_take(trained, short_take(FIGURE_WAVE, 3));
    assert_true(moving.class_index == 2 && moving.nearest_clip == 3 && moving.scores[1] == 0);
    assert_same_verdict(judge_take(loaded, short_take(FIGURE_WAVE, 3)), moving);
    nlds_recognizer_destroy(trained);
    nlds_recognizer_destroy(loaded);
}
END_TEST

START_TEST(training_needs_one_clip_with_motion_and_no_more)
{
    nlds_recognizer *recognizer = small_recognizer();
    add_still(recognizer, "idle");
    add_still(recognizer, "walk");
    add_still(recognizer, "idle");
    assert_fails(nlds_recognizer_train(recognizer, NULL), NLDS_ERROR_STATE,
                 "no training clip has motion");
    add_take(recognizer, short_take(FIGURE_WALK, 1));
    assert_ok(nlds_recognizer_train(recognizer, NULL));
    nlds_recognizer *loaded = load_recognizer(store_recognizer(recognizer));
    ck_assert_uint_eq(judge_take(loaded, STILL).class_index, 0);
    ck_assert_uint_eq(judge_take(loaded, short_take(FIGURE_WALK, 2)).class_index, 1);
    nlds_recognizer_destroy(recognizer);
    nlds_recognizer_destroy(loaded);
}
END_TEST

static bool is_covered(size_t pixel, size_t width, size_t height)
{
    return pixel % width > width * 7 / 10 && pixel / width > height / 7;
}

/* With `has_screen`, the covered pixels show a texture that falls. */
static stored_form film_beside_screen(const nlds_recognizer *recognizer, take plan, bool has_screen,
                                      bool is_masked)
{
    film *reel = film_create(plan);
    film *screen = film_create(
        (take){.scene = SCENERY_FALLING, .frames = plan.frames, .enlargement = plan.enlargement});
    nlds_clip *clip = NULL;
    nlds_image frame, shown;
    nlds_flow flow, shown_flow;
    assert_ok(nlds_clip_create(recognizer, &clip));
    while (film_advance(reel, &frame, &flow) && film_advance(screen, &shown, &shown_flow)) {
        const size_t pixels = frame.width * frame.height;
        float *grey = scratch(4 * pixels, sizeof *grey);
        float *counts = grey + pixels;
        float *pairs = counts + pixels;
        for (size_t i = 0; i < pixels; i++) {
            const bool is_screen = has_screen && is_covered(i, frame.width, frame.height);
            counts[i] = is_covered(i, frame.width, frame.height) ? 0 : 1;
            grey[i] = ((const float *)(is_screen ? shown : frame).data)[i];
            memcpy(pairs + 2 * i, (const float *)(is_screen ? shown_flow : flow).u + 2 * i,
                   2 * sizeof *pairs);
        }
        const nlds_image mask = nlds_image_f32(counts, frame.width, frame.height, 0);
        frame = nlds_image_f32(grey, frame.width, frame.height, 0);
        flow = nlds_flow_interleaved(pairs, frame.width, frame.height, 0);
        if (is_masked && nlds_clip_get_frame_count(clip) == 0) {
            assert_ok(nlds_clip_set_mask(clip, &mask));
            memset(counts, 0, pixels * sizeof *counts);
        }
        assert_ok(nlds_clip_add_frame(clip, NULL, &frame, &flow));
    }
    assert_ok(nlds_clip_finish(clip, NULL));
    assert_true(nlds_clip_has_motion(clip));
    const stored_form form = store_clip(clip);
    nlds_clip_destroy(clip);
    film_destroy(reel);
    film_destroy(screen);
    return form;
}

/* At the working size, enlarged to it, shrunk to it, as a wide view, and under a pan. */
START_TEST(nothing_under_a_mask_has_any_effect)
{
    static const double enlargements[] = {0, -0.2, 0.45, 1.7, 0};
    const take plan = {.action = FIGURE_JUMP,
                       .seed = 3,
                       .frames = 12,
                       .enlargement = enlargements[_i],
                       .pan = _i == 4 ? 0.6 : 0};
    nlds_recognizer *recognizer = small_recognizer();
    ck_assert_int_eq((double)nlds_recognizer_get_wide_height(recognizer) <=
                         FILM_HEIGHT * (1 + plan.enlargement),
                     _i == 3);
    const stored_form masked = film_beside_screen(recognizer, plan, true, true);
    assert_true(are_same_bytes(masked, film_beside_screen(recognizer, plan, false, true)));
    assert_true(!are_same_bytes(masked, film_beside_screen(recognizer, plan, true, false)));
    nlds_recognizer_destroy(recognizer);
}
END_TEST

START_TEST(a_mask_must_fit_the_frames_and_can_be_lifted)
{
    static const unsigned char nothing = 0;
    const nlds_image all = {&nothing, FILM_WIDTH, FILM_HEIGHT, 0, 0, NLDS_PIXEL_U8};
    const nlds_image narrow = {&nothing, FILM_WIDTH - 1, FILM_HEIGHT, 0, 0, NLDS_PIXEL_U8};
    nlds_recognizer *recognizer = small_recognizer();
    nlds_clip *clips[2];
    nlds_image frame;
    nlds_flow flow;
    film *reel = film_create((take){.frames = 20});
    assert_true(film_advance(reel, &frame, &flow));
    for (size_t i = 0; i < 2; i++) {
        assert_ok(nlds_clip_create(recognizer, &clips[i]));
        assert_ok(nlds_clip_set_mask(clips[i], &narrow));
        assert_fails(nlds_clip_add_frame(clips[i], NULL, &frame, NULL), NLDS_ERROR_MISMATCH,
                     "mask");
        assert_ok(nlds_clip_set_mask(clips[i], &all));
        assert_ok(nlds_clip_add_frame(clips[i], NULL, &frame, NULL));
        assert_fails(nlds_clip_set_mask(clips[i], &narrow), NLDS_ERROR_MISMATCH, "mask");
    }
    for (size_t t = 1; film_advance(reel, &frame, &flow); t++) {
        assert_ok(t == 5 ? nlds_clip_set_mask(clips[1], NULL) : NLDS_OK);
        assert_ok(nlds_clip_add_frame(clips[0], NULL, &frame, &flow));
        assert_ok(nlds_clip_add_frame(clips[1], NULL, &frame, &flow));
    }
    for (size_t i = 0; i < 2; i++) {
        assert_ok(nlds_clip_finish(clips[i], NULL));
        ck_assert_int_eq(nlds_clip_has_motion(clips[i]), i == 1);
        assert_fails(nlds_clip_set_mask(clips[i], &all), NLDS_ERROR_STATE, "finished");
        nlds_clip_destroy(clips[i]);
    }
    film_destroy(reel);
    nlds_recognizer_destroy(recognizer);
}
END_TEST

/* Of pixels alone, and with features beside them. */
START_TEST(stored_clips_give_the_same_model)
{
    const take plans[] = {{.action = FIGURE_WALK, .frames = 30, .noise = 2},
                          {.action = FIGURE_WAVE, .frames = 14, .repeat_every = 4, .pan = 0.5},
                          {.scene = SCENERY_RISING, .frames = 8},
                          STILL};
    nlds_recognizer *recognizers[] = {small_recognizer(), small_recognizer()};
    for (size_t i = 0; i < COUNT_OF(plans); i++) {
        nlds_clip *made = _i == 0 ? film_clip(recognizers[0], NULL, plans[i])
                                  : film_with_features(recognizers[0], plans[i],
                                                       play_tone((tone){(double)i, i, 30, 0.1}));
        const stored_form form = store_clip(made);
        nlds_clip *loaded = load_clip(form);
        assert_true(are_same_bytes(store_clip(loaded), form));
        ck_assert_uint_eq(nlds_clip_get_frame_count(loaded), nlds_clip_get_frame_count(made));
        memset(form.bytes, 0, form.size);
        add_once(recognizers[0], made, class_label(i));
        add_once(recognizers[1], loaded, class_label(i));
    }
    assert_ok(nlds_recognizer_train(recognizers[0], NULL));
    assert_ok(nlds_recognizer_train(recognizers[1], NULL));
    assert_true(are_same_bytes(store_recognizer(recognizers[0]), store_recognizer(recognizers[1])));
    nlds_recognizer_destroy(recognizers[0]);
    nlds_recognizer_destroy(recognizers[1]);
}
END_TEST

START_TEST(a_stored_clip_holds_only_the_options_that_shaped_it)
{
    nlds_recognizer *recognizer = small_recognizer();
    nlds_clip *clip = NULL;
    assert_ok(nlds_clip_create(recognizer, &clip));
    ck_assert_uint_eq(nlds_clip_get_saved_size(clip), 0);
    assert_fails(nlds_clip_save(clip, scratch(64, 1), 64), NLDS_ERROR_STATE, "not finished");
    nlds_clip_destroy(clip);

    stored_form forms[2];
    for (size_t i = 0; i < 2; i++) {
        clip = film_clip(recognizer, NULL, short_take(FIGURE_WALK, 1));
        forms[i] = store_clip(clip);
        assert_fails(nlds_clip_save(clip, forms[i].bytes, forms[i].size - 1), NLDS_ERROR_CAPACITY,
                     "buffer");
        nlds_clip_destroy(clip);
        assert_ok(nlds_recognizer_set_seed(recognizer, 7));
        assert_ok(nlds_recognizer_set_order(recognizer, 2));
    }
    assert_true(are_same_bytes(forms[0], forms[1]));

    assert_fails(nlds_clip_load(forms[0].bytes, forms[0].size - 1, &clip), NLDS_ERROR_FORMAT,
                 "truncated");
    clip = load_clip(forms[0]);
    assert_fails(nlds_clip_add_features(clip, (double[]){1}, 1, 1), NLDS_ERROR_STATE, "finished");
    assert_ok(nlds_recognizer_set_remedy(recognizer, NLDS_REMEDY_CLUTTER, false));
    assert_fails(nlds_recognizer_add_clip(recognizer, clip, "a"), NLDS_ERROR_MISMATCH, "clutter");
    nlds_clip_destroy(clip);
    nlds_recognizer_destroy(recognizer);
}
END_TEST

/* One cue alone, by turning the others off, is that cue alone by its weight. */
START_TEST(a_cue_that_is_off_takes_no_room_and_has_no_say)
{
    static const nlds_cue cues[] = {NLDS_CUE_DYNAMICS, NLDS_CUE_MEAN, NLDS_CUE_CUBOIDS,
                                    NLDS_CUE_DENSE};
    nlds_recognizer *lean = small_recognizer();
    nlds_recognizer *full = small_recognizer();
    for (nlds_cue cue = 0; cue <= NLDS_CUE_DENSE; cue++) {
        assert_ok(nlds_recognizer_set_cue(lean, cue, cue == cues[_i]));
        assert_ok(nlds_recognizer_set_weight(full, cue, cue == cues[_i]));
        assert_true(nlds_recognizer_get_cue(full, cue));
    }
    assert_ok(nlds_recognizer_set_cue(lean, NLDS_CUE_EDGES, false));
    nlds_recognizer *both[] = {lean, full};
    for (size_t i = 0; i < 2; i++) {
        assert_ok(nlds_recognizer_set_remedy(both[i], NLDS_REMEDY_MIRROR, false));
        add_take(both[i], short_take(FIGURE_WALK, 1));
        add_take(both[i], short_take(FIGURE_WAVE, 2));
        assert_ok(nlds_recognizer_train(both[i], NULL));
    }
    assert_fails(nlds_recognizer_set_cue(full, cues[_i], false), NLDS_ERROR_STATE, "cue is on");
    assert_true(nlds_recognizer_get_saved_size(lean) < nlds_recognizer_get_saved_size(full));
    nlds_recognizer *loaded = load_recognizer(store_recognizer(lean));
    for (nlds_cue cue = 0; cue <= NLDS_CUE_DENSE; cue++) {
        ck_assert_int_eq(nlds_recognizer_get_cue(loaded, cue), cue == cues[_i]);
        assert_close(nlds_recognizer_get_trained_weight(loaded, cue), cue == cues[_i], 0);
    }
    const take wave = short_take(FIGURE_WAVE, 3);
    assert_same_verdict(judge_take(loaded, wave), judge_take(full, wave));

    nlds_clip *clip = NULL;
    assert_ok(nlds_clip_create(lean, &clip));
    assert_fails(nlds_clip_add_features(clip, (double[]){1}, 1, 1), NLDS_ERROR_STATE, "is off");
    nlds_clip_destroy(clip);
    nlds_recognizer_destroy(lean);
    nlds_recognizer_destroy(full);
    nlds_recognizer_destroy(loaded);
}
END_TEST

START_TEST(the_flow_description_is_kept_and_untrains_nothing)
{
    char *longest = scratch(NLDS_RECOGNIZER_MAX_FLOW_DESCRIPTION + 2, 1);
    memset(longest, '\xe9', NLDS_RECOGNIZER_MAX_FLOW_DESCRIPTION + 1);
    nlds_recognizer *recognizer = small_recognizer();
    ck_assert_str_eq(nlds_recognizer_get_flow_description(recognizer), "");
    for (size_t i = 0; i < 2; i++) {
        add_once(recognizer, tone_clip(recognizer, (tone){(double)i, i, 8, 0}), class_label(i));
    }
    assert_ok(nlds_recognizer_train(recognizer, NULL));
    assert_ok(nlds_recognizer_set_flow_description(recognizer, longest + 1));
    assert_fails(nlds_recognizer_set_flow_description(recognizer, longest), NLDS_ERROR_LIMIT,
                 "longer");
    assert_fails(nlds_recognizer_set_flow_description(recognizer, NULL), NLDS_ERROR_ARGUMENT,
                 "description is NULL");
    nlds_recognizer *loaded = load_recognizer(store_recognizer(recognizer));
    ck_assert_str_eq(nlds_recognizer_get_flow_description(loaded), longest + 1);
    assert_ok(nlds_recognizer_set_flow_description(loaded, "dis"));
    nlds_recognizer *again = load_recognizer(store_recognizer(loaded));
    ck_assert_str_eq(nlds_recognizer_get_flow_description(again), "dis");
    nlds_recognizer_destroy(recognizer);
    nlds_recognizer_destroy(loaded);
    nlds_recognizer_destroy(again);
}
END_TEST

/* The pixels tell half of a class, and the features the other half. */
static nlds_clip *film_class(const nlds_recognizer *recognizer, size_t label, uint64_t seed)
{
    return film_with_features(recognizer, short_take(label / 2, seed),
                              play_tone((tone){(double)(label % 2), seed, 14, 0.1}));
}

START_TEST(features_and_pixels_count_together)
{
    nlds_recognizer *recognizer = small_recognizer();
    for (size_t i = 0; i < 12; i++) {
        add_once(recognizer, film_class(recognizer, i % 4, i / 2), class_label(i % 4));
    }
    assert_ok(nlds_recognizer_train(recognizer, NULL));
    ck_assert_uint_eq(nlds_recognizer_get_channel_count(recognizer), 1);
    for (size_t label = 0; label < 4; label++) {
        ck_assert_uint_eq(judge_clip(recognizer, film_class(recognizer, label, 20)).class_index,
                          label);
        const double *samples = play_tone((tone){(double)(label % 2), 21, 14, 0.1});
        const verdict still =
            judge_clip(recognizer, film_with_features(recognizer, STILL, samples));
        ck_assert_uint_eq(still.class_index % 2, label % 2);
    }
    nlds_prediction *prediction = NULL;
    nlds_clip *bare = film_clip(recognizer, NULL, short_take(FIGURE_WALK, 1));
    assert_fails(nlds_recognizer_predict(recognizer, NULL, bare, &prediction), NLDS_ERROR_MISMATCH,
                 "has 0 channels");
    assert_fails(nlds_recognizer_add_clip(recognizer, bare, "a"), NLDS_ERROR_MISMATCH,
                 "has 0 channels");
    nlds_clip_destroy(bare);
    nlds_recognizer_destroy(recognizer);
}
END_TEST

START_TEST(pixels_need_one_row_of_features_a_frame)
{
    static const double rows[8] = {0};
    nlds_recognizer *recognizer = small_recognizer();
    nlds_clip *clip = NULL;
    nlds_image frame;
    nlds_flow flow;
    film *reel = film_create((take){.frames = 5});
    assert_ok(nlds_clip_create(recognizer, &clip));
    assert_ok(nlds_clip_add_features(clip, rows, 4, 2));
    while (film_advance(reel, &frame, &flow)) {
        assert_ok(nlds_clip_add_frame(clip, NULL, &frame, &flow));
    }
    assert_fails(nlds_clip_finish(clip, NULL), NLDS_ERROR_MISMATCH, "5 frames, but features for 4");
    assert_fails(nlds_clip_add_features(clip, rows, 1, 3), NLDS_ERROR_MISMATCH, "had 2");
    assert_ok(nlds_clip_add_features(clip, rows, 1, 2));
    assert_ok(nlds_clip_finish(clip, NULL));
    nlds_clip_destroy(clip);
    film_destroy(reel);
    nlds_recognizer_destroy(recognizer);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_still_clip_gets_the_commonest_label_of_still_ones);
    tcase_add_test(tests, training_needs_one_clip_with_motion_and_no_more);
    tcase_add_loop_test(tests, nothing_under_a_mask_has_any_effect, 0, 5);
    tcase_add_test(tests, a_mask_must_fit_the_frames_and_can_be_lifted);
    tcase_add_loop_test(tests, stored_clips_give_the_same_model, 0, 2);
    tcase_add_test(tests, a_stored_clip_holds_only_the_options_that_shaped_it);
    tcase_add_loop_test(tests, a_cue_that_is_off_takes_no_room_and_has_no_say, 0, 4);
    tcase_add_test(tests, the_flow_description_is_kept_and_untrains_nothing);
    tcase_add_test(tests, features_and_pixels_count_together);
    tcase_add_test(tests, pixels_need_one_row_of_features_a_frame);
}
