/* The public calls on video, on hostile arguments. A handle that could not be made goes on as NULL.
 */
#include "faults/hostility.h"
#include "support/suite.h"

#include <math.h>

enum {
    FRAMES = 14
};

static unsigned char saved[1 << 20];

static nlds_detector *any_detector(void)
{
    nlds_detector *detector = NULL;
    JUDGE(nlds_detector_create(OR_NULL(&detector)));
    JUDGE(nlds_detector_set_sigma(detector, number_or_worse(1.2)));
    JUDGE(nlds_detector_set_tau(detector, number_or_worse(1.1)));
    JUDGE(nlds_detector_set_threshold(detector, number_or_worse(0.1)));
    JUDGE(nlds_detector_set_max_points(detector, size_or_worse(7)));
    assert_true(isfinite(nlds_detector_get_sigma(detector) + nlds_detector_get_tau(detector) +
                         nlds_detector_get_threshold(detector)));
    return detector;
}

static void cuboid_round(void)
{
    double points[8];
    nlds_detector *detector = any_detector();
    nlds_cuboids *cuboids = NULL;
    JUDGE(nlds_cuboids_create(detector, OR_NULL(&cuboids)));
    JUDGE(nlds_cuboids_set_ridge(cuboids, number_or_worse(0)));
    JUDGE(nlds_cuboids_set_mirror_rule(cuboids, !nlds_cuboids_get_mirror_rule(cuboids)));
    JUDGE(nlds_cuboids_set_even_contrast(cuboids,
                                         pick(2) || nlds_cuboids_get_even_contrast(cuboids)));
    assert_true(nlds_cuboids_get_ridge(cuboids) >= 0);
    for (size_t i = 0; i < COUNT_OF(points); i++) {
        points[i] = i == 5 ? number_or_worse(1) : (double)pick(4);
    }
    if (pick(3) == 0) {
        JUDGE(nlds_cuboids_set_points(cuboids, OR_NULL(points), size_or_worse(2)));
    }
    const size_t seed = pick(1000);
    for (size_t t = pick(FRAMES); t < FRAMES; t++) {
        nlds_image frame;
        nlds_flow flow;
        views_or_worse(seed, t, &frame, &flow);
        JUDGE(nlds_detector_add_frame(detector, NULL, OR_NULL(&frame), pick(2) ? &frame : NULL));
        JUDGE(nlds_cuboids_add_frame(cuboids, NULL, OR_NULL(&frame), OR_NULL(&flow),
                                     pick(2) ? &frame : NULL));
    }
    JUDGE(nlds_detector_finish(OR_NULL(detector), NULL));
    JUDGE(nlds_cuboids_finish(OR_NULL(cuboids), NULL));
    assert_true(nlds_detector_get_point_count(detector) <= nlds_detector_get_max_points(detector));
    assert_true(nlds_cuboids_get_point_count(cuboids) <= 100);
    JUDGE(nlds_detector_get_points(detector, OUTPUT));
    JUDGE(nlds_cuboids_get_points(cuboids, OUTPUT));
    JUDGE(nlds_cuboids_get_covariances(cuboids, OUTPUT));
    JUDGE(nlds_cuboids_get_descriptors(cuboids, OUTPUT));
    JUDGE(nlds_detector_reset(detector));
    JUDGE(nlds_cuboids_reset(cuboids));
    nlds_detector_destroy(detector);
    nlds_cuboids_destroy(cuboids);
}

static void deflicker_round(void)
{
    const size_t seed = pick(1000);
    nlds_image frame;
    nlds_flow flow;
    nlds_deflicker *deflicker = NULL;
    views_or_worse(seed, 0, &frame, &flow);
    JUDGE(nlds_deflicker_create(size_or_worse(frame.width), frame.height, OR_NULL(&deflicker)));
    for (size_t t = 0; t < 4; t++) {
        views_or_worse(seed, t, &frame, &flow);
        if (JUDGE(nlds_deflicker_add_frame(deflicker, OR_NULL(&frame), OUTPUT))) {
            for (size_t row = 0; row < frame.height; row++) {
                assert_true(out[row] > 0.666 && out[row] <= 1.5);
            }
        }
    }
    nlds_deflicker_destroy(deflicker);
}

static void set_training_options(nlds_recognizer *recognizer)
{
    const nlds_cue cue = enum_or_worse(NLDS_CUE_EDGES + 1);
    JUDGE(nlds_recognizer_set_cue(recognizer, cue, !nlds_recognizer_get_cue(recognizer, cue)));
    JUDGE(nlds_recognizer_set_penalty(recognizer,
                                      number_or_worse(nlds_recognizer_get_penalty(recognizer))));
    JUDGE(nlds_recognizer_set_landmark_count(
        recognizer, size_or_worse(pick(2) ? 2 : nlds_recognizer_get_landmark_count(recognizer))));
    JUDGE(nlds_recognizer_set_window(
        recognizer, size_or_worse(pick(2) ? 8 : nlds_recognizer_get_window(recognizer))));
    JUDGE(nlds_recognizer_set_flow_description(
        recognizer,
        pick(2) ? "%n\xff" : nlds_recognizer_get_flow_description(OR_NULL(recognizer))));
    assert_true(nlds_recognizer_get_wide_height(recognizer) > 16);
}

static nlds_recognizer *any_recognizer(void)
{
    nlds_recognizer *recognizer = NULL;
    size_t width = 0;
    size_t height = 0;
    const nlds_remedy remedy = enum_or_worse(NLDS_REMEDY_CLUTTER + 1);
    const nlds_cue cue = enum_or_worse(NLDS_CUE_EDGES + 1);
    JUDGE(nlds_recognizer_create(OR_NULL(&recognizer)));
    JUDGE(nlds_recognizer_set_remedy(recognizer, remedy,
                                     !nlds_recognizer_get_remedy(recognizer, remedy)));
    JUDGE(nlds_recognizer_set_weight(recognizer, cue,
                                     number_or_worse(nlds_recognizer_get_weight(recognizer, cue))));
    JUDGE(nlds_recognizer_set_working_height(recognizer, size_or_worse(16 + pick(20))));
    JUDGE(nlds_recognizer_set_bins(recognizer,
                                   size_or_worse(nlds_recognizer_get_bins(recognizer) / 4)));
    JUDGE(nlds_recognizer_set_bands(recognizer,
                                    size_or_worse(nlds_recognizer_get_bands(recognizer))));
    JUDGE(nlds_recognizer_set_order(recognizer,
                                    size_or_worse(nlds_recognizer_get_order(recognizer))));
    JUDGE(nlds_recognizer_set_word_count(
        recognizer, size_or_worse(nlds_recognizer_get_word_count(recognizer))));
    JUDGE(
        nlds_recognizer_set_seed(recognizer, size_or_worse(nlds_recognizer_get_seed(recognizer))));
    JUDGE(nlds_recognizer_set_frame_rate(
        recognizer, number_or_worse(nlds_recognizer_get_frame_rate(recognizer))));
    set_training_options(recognizer);
    if (JUDGE(nlds_recognizer_fit_size(recognizer, size_or_worse(9), size_or_worse(9),
                                       OR_NULL(&width), OR_NULL(&height)))) {
        assert_true(width == height &&
                    (height == 9 || height == nlds_recognizer_get_working_height(recognizer)));
    }
    return recognizer;
}

static void check_span(void *user_data, size_t start, size_t end, const char *label, double score)
{
    assert_true(user_data == NULL && start < end && end <= FRAMES && label[0] != '\0' &&
                isfinite(score));
}

/* A scanner, if there is one, gets the same frames. */
static nlds_clip *any_clip(const nlds_recognizer *recognizer, nlds_scanner *scanner)
{
    nlds_clip *clip = NULL;
    const size_t seed = pick(1000);
    JUDGE(nlds_clip_create(recognizer, OR_NULL(&clip)));
    for (size_t t = 0; t < FRAMES; t++) {
        nlds_image frame;
        nlds_flow flow;
        views_or_worse(seed, t, &frame, &flow);
        if (pick(10) == 0) {
            JUDGE(nlds_clip_set_mask(OR_NULL(clip), pick(2) ? &frame : NULL));
        }
        JUDGE(nlds_clip_add_frame(clip, NULL, OR_NULL(&frame), OR_NULL(&flow)));
        JUDGE(nlds_scanner_add_frame(scanner, NULL, OR_NULL(&frame), OR_NULL(&flow)));
    }
    JUDGE(nlds_clip_finish(OR_NULL(clip), NULL));
    JUDGE(nlds_scanner_finish(scanner, NULL));
    assert_true(!nlds_clip_has_motion(clip) || nlds_clip_get_frame_count(clip) >= 4);
    if (JUDGE(nlds_clip_save(clip, OR_NULL(saved), pick(20) ? sizeof saved : 0))) {
        const size_t size = nlds_clip_get_saved_size(clip);
        nlds_clip_destroy(clip);
        clip = NULL;
        JUDGE(nlds_clip_load(OR_NULL(saved), pick(20) ? size : pick(size), OR_NULL(&clip)));
        nlds_clip_destroy(clip);
        assert_ok(nlds_clip_load(saved, size, &clip));
    }
    return clip;
}

static void use_recognizer(const nlds_recognizer *recognizer)
{
    nlds_scanner *scanner = NULL;
    nlds_prediction *prediction = NULL;
    JUDGE(nlds_scanner_create(recognizer, OR_NULL(check_span), NULL, OR_NULL(&scanner)));
    JUDGE(nlds_scanner_set_window(scanner, size_or_worse(nlds_scanner_get_window(scanner) - 12)));
    JUDGE(nlds_scanner_set_least_familiarity(
        scanner, number_or_worse(nlds_scanner_get_least_familiarity(scanner))));
    nlds_clip *clip = any_clip(recognizer, scanner);
    JUDGE(nlds_recognizer_predict(recognizer, NULL, clip, OR_NULL(&prediction)));
    JUDGE(nlds_prediction_get_scores(prediction, OUTPUT));
    if (JUDGE(nlds_prediction_get_probabilities(prediction, OUTPUT))) {
        assert_close(out[0] + out[1] + out[2], 1, 1e-12);
        assert_close(out[nlds_prediction_get_class(prediction)],
                     nlds_prediction_get_probability(prediction), 0);
    }
    size_t nearest[HOSTILE_ROOM];
    JUDGE(
        nlds_prediction_get_nearest_clips(prediction, size_or_worse(2), OR_NULL(nearest), OUTPUT));
    JUDGE(nlds_prediction_get_distances(prediction, enum_or_worse(NLDS_CUE_EDGES + 1), OUTPUT));
    ck_assert_pstr_eq(nlds_prediction_get_label(prediction),
                      nlds_recognizer_get_label(prediction != NULL ? recognizer : NULL,
                                                nlds_prediction_get_class(prediction)));
    assert_true(isfinite(nlds_prediction_get_score(prediction)) &&
                nlds_prediction_get_familiarity(prediction) <= 1);
    assert_true(nlds_prediction_get_clip_count(prediction) <=
                nlds_recognizer_get_clip_count(recognizer));
    assert_true(
        prediction == NULL ||
        nlds_recognizer_get_clip_class(recognizer, nlds_prediction_get_nearest_clip(prediction)) <
            nlds_prediction_get_class_count(prediction));
    nlds_prediction_destroy(prediction);
    nlds_clip_destroy(clip);
    nlds_scanner_destroy(scanner);
}

static void recognizer_round(void)
{
    nlds_recognizer *recognizer = any_recognizer();
    nlds_recognizer *loaded = NULL;
    for (size_t i = 0; i < 3; i++) {
        nlds_clip *clip = any_clip(recognizer, NULL);
        const char *label = OR_NULL(&"%n\xff"[pick(4)]);
        if (pick(2)) {
            JUDGE(nlds_recognizer_add_clip(recognizer, clip, label));
        } else {
            JUDGE(nlds_recognizer_add_clip_in_group(recognizer, clip, label, size_or_worse(1)));
        }
        nlds_clip_destroy(clip);
    }
    const size_t named = size_or_worse(pick(3));
    if (JUDGE(nlds_recognizer_set_clip_name(recognizer, named, OR_NULL("%n\xff")))) {
        assert_true(nlds_recognizer_get_clip_name(recognizer, named) != NULL);
    }
    JUDGE(nlds_recognizer_train(recognizer, NULL));
    assert_true(!nlds_recognizer_is_trained(recognizer) ||
                nlds_recognizer_get_class_count(recognizer) > 1);
    if (JUDGE(nlds_recognizer_save(recognizer, OR_NULL(saved), pick(20) ? sizeof saved : 0))) {
        assert_ok(nlds_recognizer_load(saved, nlds_recognizer_get_saved_size(recognizer), &loaded));
    }
    assert_true(nlds_recognizer_get_trained_weight(loaded, enum_or_worse(NLDS_CUE_EDGES + 1)) <= 1);
    ck_assert_uint_eq(nlds_recognizer_get_channel_count(loaded), 0);
    use_recognizer(loaded);
    nlds_recognizer_destroy(loaded);
    assert_true(nlds_recognizer_save_file(recognizer, pick(2) ? NULL : "/") != NLDS_OK);
    assert_true(nlds_recognizer_load_file(pick(2) ? NULL : "/", OR_NULL(&loaded)) != NLDS_OK);
    nlds_recognizer_destroy(recognizer);
}

START_TEST(calls_on_video_give_an_answer_or_a_status)
{
    static void (*const rounds[])(void) = {cuboid_round, recognizer_round, deflicker_round};
    play_rounds(rounds[_i], _i == 1 ? 200 : 400);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, calls_on_video_give_an_answer_or_a_status, 0, 3);
}
