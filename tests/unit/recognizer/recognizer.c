/* The recognizer's interface: options, states, predictions and refusals. */
#include "support/filming.h"
#include "support/suite.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const take WAVE = {.action = FIGURE_WAVE, .seed = 70, .frames = 24};

START_TEST(options_have_defaults_and_keep_them_on_refusal)
{
    nlds_recognizer *recognizer = NULL;
    assert_ok(nlds_recognizer_create(&recognizer));
    assert_fails(nlds_recognizer_set_working_height(recognizer, 15), NLDS_ERROR_ARGUMENT,
                 "working height is 15");
    assert_fails(nlds_recognizer_set_bins(recognizer, (size_t)-3), NLDS_ERROR_LIMIT, "bins");
    assert_fails(nlds_recognizer_set_bands(recognizer, 0), NLDS_ERROR_ARGUMENT, "bands is 0");
    assert_fails(nlds_recognizer_set_order(recognizer, 33), NLDS_ERROR_LIMIT, "order is 33");
    assert_fails(nlds_recognizer_set_word_count(recognizer, 0), NLDS_ERROR_ARGUMENT, "word count");
    assert_fails(nlds_recognizer_set_frame_rate(recognizer, NAN), NLDS_ERROR_ARGUMENT,
                 "frame rate");
    assert_fails(nlds_recognizer_set_weight(recognizer, NLDS_CUE_MEAN, -1), NLDS_ERROR_ARGUMENT,
                 "weight");
    assert_fails(nlds_recognizer_set_weight(recognizer, 30, 1), NLDS_ERROR_ARGUMENT, "no nlds_cue");
    assert_fails(nlds_recognizer_set_remedy(recognizer, 60, true), NLDS_ERROR_ARGUMENT,
                 "no nlds_remedy");
    assert_fails(nlds_recognizer_set_seed(NULL, 1), NLDS_ERROR_ARGUMENT, "recognizer is NULL");
    ck_assert_uint_eq(nlds_recognizer_get_working_height(recognizer), 144);
    ck_assert_uint_eq(nlds_recognizer_get_bins(recognizer), 16);
    ck_assert_uint_eq(nlds_recognizer_get_bands(recognizer), 3);
    ck_assert_uint_eq(nlds_recognizer_get_order(recognizer), 5);
    ck_assert_uint_eq(nlds_recognizer_get_word_count(recognizer), 300);
    ck_assert_uint_eq(nlds_recognizer_get_seed(recognizer), 0);
    assert_close(nlds_recognizer_get_frame_rate(recognizer), 25, 0);
    assert_close(nlds_recognizer_get_weight(recognizer, NLDS_CUE_MEAN), 0.5, 0);
    assert_close(nlds_recognizer_get_weight(recognizer, 30), 0, 0);
    for (nlds_remedy remedy = 0; remedy <= NLDS_REMEDY_CLUTTER + 1; remedy++) {
        ck_assert_int_eq(nlds_recognizer_get_remedy(recognizer, remedy),
                         remedy <= NLDS_REMEDY_CLUTTER);
    }
    nlds_recognizer_destroy(recognizer);
}
END_TEST

START_TEST(the_working_size_keeps_proportions)
{
    static const size_t sizes[][4] = {{1920, 1080, 256, 144},
                                      {90, 72, 180, 144},
                                      {1080, 1920, 81, 144},
                                      {16000, 10, 1152, 1},
                                      {1, 16000, 1, 144}};
    nlds_recognizer *recognizer = NULL;
    size_t width = 0;
    size_t height = 0;
    assert_ok(nlds_recognizer_create(&recognizer));
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        assert_ok(nlds_recognizer_fit_size(recognizer, sizes[i][0], sizes[i][1], &width, &height));
        assert_true(width == sizes[i][2] && height == sizes[i][3]);
    }
    assert_ok(nlds_recognizer_set_remedy(recognizer, NLDS_REMEDY_SIZE, false));
    assert_ok(nlds_recognizer_fit_size(recognizer, 33, 44, &width, &height));
    assert_true(width == 33 && height == 44);
    assert_fails(nlds_recognizer_fit_size(recognizer, 0, 44, &width, &height), NLDS_ERROR_ARGUMENT,
                 "width is 0");
    nlds_recognizer_destroy(recognizer);
}
END_TEST

START_TEST(training_that_cannot_work_names_the_cause_and_loses_nothing)
{
    nlds_recognizer *recognizer = small_recognizer();
    assert_fails(nlds_recognizer_train(recognizer, NULL), NLDS_ERROR_STATE, "no clips");
    add_figures(recognizer, 1, 2);
    assert_fails(nlds_recognizer_train(recognizer, NULL), NLDS_ERROR_STATE, "one class, \"walk\"");

    nlds_clip *still = film_clip(recognizer, NULL, (take){.frames = 1, .lead_in = 30, .noise = 4});
    assert_true(!nlds_clip_has_motion(still));
    nlds_clip *brief = film_clip(recognizer, NULL, (take){.frames = 3});
    assert_fails(nlds_recognizer_add_clip(recognizer, brief, "blink"), NLDS_ERROR_DATA,
                 "clip 2, labelled \"blink\": the clip is too short");
    ck_assert_uint_eq(nlds_recognizer_get_class_count(recognizer), 1);

    add_take(recognizer, WAVE);
    for (nlds_cue cue = 0; cue <= NLDS_CUE_DENSE; cue++) {
        assert_ok(nlds_recognizer_set_weight(recognizer, cue, 0));
    }
    assert_fails(nlds_recognizer_train(recognizer, NULL), NLDS_ERROR_STATE, "weights");
    assert_ok(nlds_recognizer_set_weight(recognizer, NLDS_CUE_MEAN, 1));
    assert_ok(nlds_recognizer_train(recognizer, NULL));
    ck_assert_uint_eq(nlds_recognizer_get_clip_count(recognizer), 3);
    ck_assert_str_eq(nlds_recognizer_get_label(recognizer, 1), "wave");
    ck_assert_ptr_null(nlds_recognizer_get_label(recognizer, 2));
    nlds_prediction *prediction = NULL;
    assert_fails(nlds_recognizer_predict(recognizer, NULL, still, &prediction), NLDS_ERROR_DATA,
                 "no motion");
    nlds_clip_destroy(still);
    nlds_clip_destroy(brief);
    nlds_recognizer_destroy(recognizer);
}
END_TEST

START_TEST(a_clip_refuses_bad_frames_and_goes_on)
{
    nlds_recognizer *recognizer = small_recognizer();
    nlds_clip *clip = NULL;
    float *zeros = scratch((size_t)2 * 20 * 20, sizeof *zeros);
    const float bright = 200;
    const nlds_image frame = nlds_image_f32(zeros, 20, 20, 0);
    const nlds_image narrow = nlds_image_f32(zeros, 19, 20, 0);
    const nlds_image unscaled = {&bright, 20, 20, 0, 0, NLDS_PIXEL_F32};
    const nlds_flow flow = nlds_flow_interleaved(zeros, 20, 20, 0);
    const nlds_flow low = nlds_flow_interleaved(zeros, 20, 19, 0);
    assert_ok(nlds_clip_create(recognizer, &clip));
    assert_fails(nlds_clip_add_frame(clip, NULL, NULL, NULL), NLDS_ERROR_ARGUMENT, "frame is NULL");
    assert_ok(nlds_clip_add_frame(clip, NULL, &frame, NULL));
    assert_fails(nlds_clip_add_frame(clip, NULL, &frame, NULL), NLDS_ERROR_ARGUMENT,
                 "flow is NULL");
    assert_fails(nlds_clip_add_frame(clip, NULL, &narrow, &flow), NLDS_ERROR_MISMATCH,
                 "frame 1 is 19 x 20");
    assert_fails(nlds_clip_add_frame(clip, NULL, &frame, &low), NLDS_ERROR_MISMATCH,
                 "flow is 20 x 19");
    assert_fails(nlds_clip_add_frame(clip, NULL, &unscaled, &flow), NLDS_ERROR_DATA, "holds 200");
    assert_ok(nlds_clip_add_frame(clip, NULL, &frame, &flow));
    assert_fails(nlds_recognizer_add_clip(recognizer, clip, "a"), NLDS_ERROR_STATE, "not finished");
    assert_ok(nlds_clip_finish(clip, NULL));
    assert_ok(nlds_clip_finish(clip, NULL));
    assert_fails(nlds_clip_add_frame(clip, NULL, &frame, &flow), NLDS_ERROR_STATE, "finished");
    ck_assert_uint_eq(nlds_clip_get_frame_count(clip), 2);
    nlds_clip_destroy(clip);
    nlds_recognizer_destroy(recognizer);
}
END_TEST

START_TEST(clips_and_labels_must_suit_the_recognizer)
{
    nlds_recognizer *recognizer = small_recognizer();
    nlds_clip *clip = film_clip(recognizer, NULL, WAVE);
    char *label = scratch(NLDS_RECOGNIZER_MAX_LABEL + 2, 1);
    assert_fails(nlds_recognizer_add_clip(recognizer, clip, label), NLDS_ERROR_ARGUMENT,
                 "label is empty");
    memset(label, 'x', NLDS_RECOGNIZER_MAX_LABEL + 1);
    assert_fails(nlds_recognizer_add_clip(recognizer, clip, label), NLDS_ERROR_LIMIT,
                 "label is longer");
    assert_ok(nlds_recognizer_set_bands(recognizer, 4));
    assert_fails(nlds_recognizer_add_clip(recognizer, clip, "a"), NLDS_ERROR_MISMATCH,
                 "number of bands");
    assert_ok(nlds_recognizer_set_bands(recognizer, 3));
    assert_ok(nlds_recognizer_add_clip(recognizer, clip, label + 1));
    assert_fails(nlds_recognizer_set_bins(recognizer, 8), NLDS_ERROR_STATE, "number of bins");
    nlds_clip_destroy(clip);
    nlds_recognizer_destroy(recognizer);
}
END_TEST

START_TEST(a_change_needs_training_again)
{
    nlds_recognizer *recognizer = small_recognizer();
    nlds_clip *clip = film_clip(recognizer, NULL, WAVE);
    nlds_prediction *prediction = NULL;
    add_figures(recognizer, 2, 1);
    assert_ok(nlds_recognizer_train(recognizer, NULL));
    assert_ok(nlds_recognizer_set_order(recognizer, 5));
    assert_true(nlds_recognizer_is_trained(recognizer));
    assert_ok(nlds_recognizer_set_order(recognizer, 4));
    assert_fails(nlds_recognizer_predict(recognizer, NULL, clip, &prediction), NLDS_ERROR_STATE,
                 "not trained");
    assert_ok(nlds_recognizer_train(recognizer, NULL));
    assert_ok(nlds_recognizer_add_clip(recognizer, clip, "wave"));
    assert_true(!nlds_recognizer_is_trained(recognizer));
    nlds_clip_destroy(clip);
    nlds_recognizer_destroy(recognizer);
}
END_TEST

START_TEST(a_training_clip_is_its_own_nearest_and_the_prediction_outlives_all)
{
    nlds_recognizer *recognizer = small_recognizer();
    add_figures(recognizer, 3, 1);
    add_take(recognizer, WAVE);
    assert_ok(nlds_recognizer_train(recognizer, NULL));
    nlds_clip *clip = film_clip(recognizer, NULL, WAVE);
    nlds_prediction *prediction = NULL;
    assert_ok(nlds_recognizer_predict(recognizer, NULL, clip, &prediction));
    nlds_clip_destroy(clip);
    nlds_recognizer_destroy(recognizer);

    double scores[3];
    double distances[4];
    ck_assert_str_eq(nlds_prediction_get_label(prediction), "wave");
    ck_assert_uint_eq(nlds_prediction_get_class(prediction), 1);
    ck_assert_uint_eq(nlds_prediction_get_class_count(prediction), 3);
    ck_assert_uint_eq(nlds_prediction_get_clip_count(prediction), 4);
    ck_assert_uint_eq(nlds_prediction_get_nearest_clip(prediction), 3);
    assert_close(nlds_prediction_get_familiarity(prediction), 1, 1e-9);
    assert_fails(nlds_prediction_get_scores(prediction, scores, 2), NLDS_ERROR_CAPACITY, "needs 3");
    assert_ok(nlds_prediction_get_scores(prediction, scores, 3));
    assert_all_close(scores, ((double[]){0, sqrt(4.0 / 3 / 2), 0}), 3, 0.1);
    assert_close(nlds_prediction_get_score(prediction), scores[1], 0);
    for (nlds_cue cue = 0; cue <= NLDS_CUE_CUBOIDS; cue++) {
        assert_ok(nlds_prediction_get_distances(prediction, cue, distances, 4));
        assert_close(distances[3], 0, 1e-9);
        assert_true(distances[0] > 0.3 && distances[2] > 0.3);
    }
    assert_fails(nlds_prediction_get_distances(prediction, 0, distances, 3), NLDS_ERROR_CAPACITY,
                 "needs 4");
    nlds_prediction_destroy(prediction);
}
END_TEST

/* With two examples at distance 1, the kernel is [[1, 1/e], [1/e, 1]] and the ridge is 0.1.
 * Each is alone in its class, so the familiar distance is 0.5. */
START_TEST(scores_follow_from_the_weighted_distances)
{
    const double weights[] = {0.5, 3, 1.5};
    nlds_recognizer *recognizer = small_recognizer();
    assert_ok(nlds_recognizer_set_remedy(recognizer, NLDS_REMEDY_SHORT_CLIPS, false));
    for (nlds_cue cue = 0; cue <= NLDS_CUE_CUBOIDS; cue++) {
        assert_ok(nlds_recognizer_set_weight(recognizer, cue, weights[cue]));
    }
    assert_ok(nlds_recognizer_set_cue(recognizer, NLDS_CUE_DENSE, false));
    assert_ok(nlds_recognizer_set_penalty(recognizer, 0.1));
    add_figures(recognizer, 2, 1);
    assert_ok(nlds_recognizer_train(recognizer, NULL));
    nlds_clip *clip = film_clip(recognizer, NULL, WAVE);
    nlds_prediction *prediction = NULL;
    assert_ok(nlds_recognizer_predict(recognizer, NULL, clip, &prediction));

    double row[2] = {0};
    double novelty = 0;
    for (nlds_cue cue = 0; cue <= NLDS_CUE_CUBOIDS; cue++) {
        double distances[2];
        assert_ok(nlds_prediction_get_distances(prediction, cue, distances, 2));
        row[0] += weights[cue] / 5 * exp(-distances[0]);
        row[1] += weights[cue] / 5 * exp(-distances[1]);
        novelty += sqrt(weights[cue]) * distances[1] / (sqrt(0.5) + sqrt(3) + sqrt(1.5));
    }
    const double determinant = 1.1 * 1.1 - exp(-2);
    const double expected[] = {(1.1 * row[0] - exp(-1) * row[1]) / determinant,
                               (1.1 * row[1] - exp(-1) * row[0]) / determinant};
    double scores[2];
    assert_ok(nlds_prediction_get_scores(prediction, scores, 2));
    assert_all_close(scores, expected, 2, 1e-12);
    assert_close(nlds_prediction_get_familiarity(prediction), exp2(-pow(novelty / 0.5, 2)), 1e-6);
    nlds_prediction_destroy(prediction);
    nlds_clip_destroy(clip);
    nlds_recognizer_destroy(recognizer);
}
END_TEST

START_TEST(metadata_is_only_recorded_and_is_stored)
{
    nlds_recognizer *recognizer = NULL;
    nlds_recognizer *loaded = NULL;
    assert_ok(nlds_recognizer_create(&recognizer));
    ck_assert_str_eq(nlds_recognizer_get_metadata(recognizer), "");
    add_figures(recognizer, 2, 1);
    assert_ok(nlds_recognizer_train(recognizer, NULL));
    const size_t bare_size = nlds_recognizer_get_saved_size(recognizer);
    assert_ok(nlds_recognizer_set_metadata(recognizer, "left, right"));
    assert_ok(nlds_recognizer_set_metadata(recognizer, nlds_recognizer_get_metadata(recognizer)));
    assert_fails(nlds_recognizer_set_metadata(recognizer, NULL), NLDS_ERROR_ARGUMENT, "text");

    const size_t size = nlds_recognizer_get_saved_size(recognizer);
    void *bytes = malloc(size);
    assert_ok(nlds_recognizer_save(recognizer, bytes, size));
    assert_ok(nlds_recognizer_load(bytes, size, &loaded));
    ck_assert_str_eq(nlds_recognizer_get_metadata(loaded), "left, right");
    assert_ok(nlds_recognizer_set_metadata(loaded, ""));
    ck_assert_uint_eq(nlds_recognizer_get_saved_size(loaded), bare_size);
    ck_assert_ptr_null(nlds_recognizer_get_metadata(NULL));
    free(bytes);
    nlds_recognizer_destroy(loaded);
    nlds_recognizer_destroy(recognizer);
}
END_TEST

START_TEST(clip_names_are_only_recorded_and_are_stored)
{
    static char too_long[NLDS_RECOGNIZER_MAX_CLIP_NAME + 2];
    memset(too_long, 'x', sizeof too_long - 1);
    nlds_recognizer *recognizer = NULL;
    nlds_recognizer *loaded = NULL;
    assert_ok(nlds_recognizer_create(&recognizer));
    add_figures(recognizer, 2, 2);
    assert_ok(nlds_recognizer_set_clip_name(recognizer, 2, "first try"));
    assert_ok(nlds_recognizer_set_clip_name(recognizer, 2, ""));
    assert_ok(nlds_recognizer_train(recognizer, NULL));
    const size_t nameless_size = nlds_recognizer_get_saved_size(recognizer);
    assert_ok(nlds_recognizer_set_clip_name(recognizer, 2, too_long + 1));
    assert_ok(nlds_recognizer_set_clip_name(recognizer, 0, "hall.mp4"));
    assert_fails(nlds_recognizer_set_clip_name(recognizer, 0, too_long), NLDS_ERROR_LIMIT, "name");
    assert_fails(nlds_recognizer_set_clip_name(recognizer, 0, NULL), NLDS_ERROR_ARGUMENT, "name");
    assert_fails(nlds_recognizer_set_clip_name(recognizer, 4, "a"), NLDS_ERROR_ARGUMENT,
                 "clip is 4");

    const size_t size = nlds_recognizer_get_saved_size(recognizer);
    void *bytes = malloc(size);
    assert_ok(nlds_recognizer_save(recognizer, bytes, size));
    assert_ok(nlds_recognizer_load(bytes, size, &loaded));
    const char *const names[] = {"hall.mp4", "", too_long + 1, ""};
    for (size_t i = 0; i < 4; i++) {
        ck_assert_str_eq(nlds_recognizer_get_clip_name(loaded, i), names[i]);
        assert_ok(nlds_recognizer_set_clip_name(loaded, i, ""));
    }
    ck_assert_ptr_null(nlds_recognizer_get_clip_name(loaded, 4));
    ck_assert_ptr_null(nlds_recognizer_get_clip_name(NULL, 0));
    ck_assert_uint_eq(nlds_recognizer_get_saved_size(loaded), nameless_size);
    free(bytes);
    nlds_recognizer_destroy(loaded);
    nlds_recognizer_destroy(recognizer);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, options_have_defaults_and_keep_them_on_refusal);
    tcase_add_test(tests, the_working_size_keeps_proportions);
    tcase_add_test(tests, training_that_cannot_work_names_the_cause_and_loses_nothing);
    tcase_add_test(tests, a_clip_refuses_bad_frames_and_goes_on);
    tcase_add_test(tests, clips_and_labels_must_suit_the_recognizer);
    tcase_add_test(tests, a_change_needs_training_again);
    tcase_add_test(tests, a_training_clip_is_its_own_nearest_and_the_prediction_outlives_all);
    tcase_add_test(tests, scores_follow_from_the_weighted_distances);
    tcase_add_test(tests, metadata_is_only_recorded_and_is_stored);
    tcase_add_test(tests, clip_names_are_only_recorded_and_are_stored);
}
