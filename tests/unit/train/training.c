/* What training chooses from held-out scores, and training through landmarks. */
#include "recognizer/recognizer.h"
#include "support/recognizing.h"

enum {
    TONE_FRAMES = 16
};

static nlds_clip *class_tone(const nlds_recognizer *recognizer, size_t label, uint64_t seed)
{
    return tone_clip(recognizer, (tone){(double)label, seed, TONE_FRAMES, 0.1});
}

static void add_tones(nlds_recognizer *recognizer, size_t classes, size_t each)
{
    for (size_t i = 0; i < classes * each; i++) {
        add_once(recognizer, class_tone(recognizer, i % classes, i), class_label(i % classes));
    }
}

static nlds_recognizer *with_landmarks(size_t count)
{
    nlds_recognizer *recognizer = small_recognizer();
    assert_ok(nlds_recognizer_set_landmark_count(recognizer, count));
    return recognizer;
}

START_TEST(the_nearest_clips_are_those_of_a_sort)
{
    enum {
        CLIPS = 13
    };
    nlds_recognizer *recognizer = small_recognizer();
    add_tones(recognizer, 3, 4);
    add_once(recognizer, class_tone(recognizer, 1, 4), "b");
    assert_ok(nlds_recognizer_train(recognizer, NULL));
    nlds_prediction *prediction = predict_once(recognizer, class_tone(recognizer, 1, 50));
    double all[CLIPS];
    double distances[CLIPS];
    size_t clips[CLIPS];
    assert_ok(nlds_prediction_get_distances(prediction, NLDS_CUE_FEATURES, all, CLIPS));
    for (size_t count = 1; count <= CLIPS; count++) {
        assert_ok(nlds_prediction_get_nearest_clips(prediction, count, clips, distances, count));
        for (size_t rank = 0; rank < count; rank++) {
            size_t nearer = 0;
            for (size_t other = 0; other < CLIPS; other++) {
                const double distance = all[clips[rank]];
                nearer += all[other] < distance || (all[other] == distance && other < clips[rank]);
            }
            ck_assert_uint_eq(nearer, rank);
            assert_close(distances[rank], all[clips[rank]], 1e-15);
        }
    }
    ck_assert_uint_eq(clips[0], nlds_prediction_get_nearest_clip(prediction));
    assert_fails(nlds_prediction_get_nearest_clips(prediction, CLIPS + 1, clips, distances, 99),
                 NLDS_ERROR_ARGUMENT, "count is 14");
    assert_fails(nlds_prediction_get_nearest_clips(prediction, 3, clips, distances, 2),
                 NLDS_ERROR_CAPACITY, "needs 3");
    nlds_prediction_destroy(prediction);
    nlds_recognizer_destroy(recognizer);
}
END_TEST

/* Exact copies, mirror images, and copies with new noise. */
START_TEST(copies_of_the_training_clips_leave_familiarity_as_it_was)
{
    nlds_recognizer *plain = small_recognizer();
    nlds_recognizer *doubled = small_recognizer();
    for (nlds_cue cue = 0; cue <= NLDS_CUE_DENSE; cue++) {
        assert_ok(nlds_recognizer_set_cue(plain, cue, true));
        assert_ok(nlds_recognizer_set_cue(doubled, cue, true));
    }
    for (size_t i = 0; i < 10; i++) {
        take plan = short_take(i % 2, i);
        nlds_clip *clip = film_clip(plain, NULL, plan);
        assert_ok(nlds_recognizer_add_clip(plain, clip, take_label(plan)));
        add_once(doubled, clip, take_label(plan));
        plan.mirrored = _i == 1;
        plan.noise = _i == 2 ? 1 : 0;
        add_take(doubled, plan);
    }
    assert_ok(nlds_recognizer_train(plain, NULL));
    assert_ok(nlds_recognizer_train(doubled, NULL));
    size_t familiar = 0;
    double mean_change = 0;
    for (size_t i = 0; i < 8; i++) {
        const take plan = short_take(i % 2, 100 + i);
        const verdict found = judge_take(doubled, plan);
        familiar += found.class_index == i % 2 && found.familiarity >= NLDS_UNFAMILIAR;
        mean_change += (found.familiarity - judge_take(plain, plan).familiarity) / 8;
    }
    assert_close(mean_change, 0, 0.15);
    ck_assert_uint_ge(familiar, 6);
    nlds_recognizer_destroy(plain);
    nlds_recognizer_destroy(doubled);
}
END_TEST

static nlds_clip *long_tone(const nlds_recognizer *recognizer, size_t label, uint64_t seed)
{
    return tone_clip(recognizer, (tone){3 * (double)label, seed, 64, 0.3});
}

/* Beside the stranger, the class's other clips are as near to each other as copies. */
START_TEST(one_wrong_label_in_a_small_class_leaves_the_probabilities_sure)
{
    nlds_recognizer *recognizer = small_recognizer();
    for (size_t i = 0; i < 16; i++) {
        add_once(recognizer, long_tone(recognizer, i % 2, i), class_label(i % 2));
    }
    add_once(recognizer, long_tone(recognizer, 1, 16), class_label(0));
    assert_ok(nlds_recognizer_train(recognizer, NULL));
    double mean = 0;
    for (size_t i = 0; i < 10; i++) {
        nlds_clip *clip = long_tone(recognizer, i % 2, 100 + i);
        mean += judge_clip(recognizer, clip).probabilities[i % 2] / 10;
    }
    ck_assert_double_gt(mean, 0.8);
    nlds_recognizer_destroy(recognizer);
}
END_TEST

static nlds_clip *noisy_tone(const nlds_recognizer *recognizer, bool is_rare, uint64_t seed)
{
    return tone_clip(recognizer, (tone){is_rare ? 0.8 : 0, seed, TONE_FRAMES, 0.3});
}

/* Plain ridge on the same distances is the measure. */
START_TEST(a_rare_class_is_found)
{
    enum {
        CLIPS = 52,
        TRIALS = 20
    };
    nlds_recognizer *recognizer = small_recognizer();
    assert_ok(nlds_recognizer_set_penalty(recognizer, 1));
    size_t labels[CLIPS];
    for (size_t i = 0; i < CLIPS; i++) {
        labels[i] = i >= CLIPS - 2;
        add_once(recognizer, noisy_tone(recognizer, labels[i], i), class_label(labels[i]));
    }
    assert_ok(nlds_recognizer_train(recognizer, NULL));
    double *rows = scratch((size_t)(CLIPS + 2 * TRIALS) * CLIPS, sizeof *rows);
    size_t right[2] = {0};
    for (size_t i = 0; i < CLIPS + 2 * TRIALS; i++) {
        const bool is_rare = i >= CLIPS - 2 && i < CLIPS + TRIALS;
        nlds_prediction *prediction = predict_once(recognizer, noisy_tone(recognizer, is_rare, i));
        assert_ok(
            nlds_prediction_get_distances(prediction, NLDS_CUE_FEATURES, rows + i * CLIPS, CLIPS));
        for (size_t j = i * CLIPS; j < (i + 1) * CLIPS; j++) {
            rows[j] = exp(-rows[j]);
        }
        right[is_rare] += i >= CLIPS && nlds_prediction_get_class(prediction) == is_rare;
        nlds_prediction_destroy(prediction);
    }
    nlds_ridge *ridge = NULL;
    double scores[TRIALS][2];
    size_t plainly_found = 0;
    assert_ok(nlds_ridge_fit(NULL, rows, CLIPS, labels, 2, 1, &ridge));
    assert_ok(nlds_ridge_scores(ridge, NULL, rows + (size_t)CLIPS * CLIPS, TRIALS, *scores,
                                (size_t)2 * TRIALS));
    for (size_t i = 0; i < TRIALS; i++) {
        plainly_found += scores[i][1] > scores[i][0];
    }
    assert_true(right[0] >= 19 && right[1] >= 18 && right[1] >= plainly_found + 3);
    nlds_ridge_destroy(ridge);
    nlds_recognizer_destroy(recognizer);
}
END_TEST

/* The pixels tell the class, and the features are tones at random. */
START_TEST(a_useless_cue_loses_weight_unless_it_is_fixed)
{
    nlds_recognizer *recognizer = small_recognizer();
    assert_ok(nlds_recognizer_set_cue(recognizer, NLDS_CUE_DENSE, false));
    assert_ok(nlds_recognizer_set_cue(recognizer, NLDS_CUE_CUBOIDS, false));
    assert_ok(nlds_recognizer_set_cue(recognizer, NLDS_CUE_DYNAMICS, false));
    nlds_random random = {1};
    for (size_t i = 0; i < 24; i++) {
        const tone sound = {4 * nlds_random_uniform(&random), i, 14, 0.1};
        add_once(recognizer, film_with_features(recognizer, short_take(i % 6, i), play_tone(sound)),
                 class_label(i % 6));
    }
    const double mean = nlds_recognizer_get_weight(recognizer, NLDS_CUE_MEAN);
    const double features = nlds_recognizer_get_weight(recognizer, NLDS_CUE_FEATURES);
    const double first_share = features / (mean + features);
    assert_ok(nlds_recognizer_train(recognizer, NULL));
    const double share = nlds_recognizer_get_trained_weight(recognizer, NLDS_CUE_FEATURES);
    assert_true(share < 0.8 * first_share);
    assert_close(share + nlds_recognizer_get_trained_weight(recognizer, NLDS_CUE_MEAN), 1, 1e-15);

    assert_ok(nlds_recognizer_set_weight(recognizer, NLDS_CUE_MEAN, mean));
    assert_ok(nlds_recognizer_set_weight(recognizer, NLDS_CUE_FEATURES, features));
    assert_ok(nlds_recognizer_train(recognizer, NULL));
    assert_close(nlds_recognizer_get_trained_weight(recognizer, NLDS_CUE_FEATURES), first_share,
                 1e-15);
    nlds_recognizer_destroy(recognizer);
}
END_TEST

/* Each group has a pitch of its own and one class, which the pitch does not tell. Only holding out
 * whole groups shows that nothing carries over to a new one. */
START_TEST(groups_keep_the_probabilities_from_claiming_too_much)
{
    double probabilities[2];
    for (size_t has_groups = 0; has_groups < 2; has_groups++) {
        nlds_recognizer *recognizer = small_recognizer();
        for (size_t i = 0; i < 72; i++) {
            nlds_clip *clip = class_tone(recognizer, i % 6, i);
            const char *label = class_label(i % 2);
            assert_ok(has_groups ? nlds_recognizer_add_clip_in_group(recognizer, clip, label,
                                                                     UINT64_MAX - i % 6)
                                 : nlds_recognizer_add_clip(recognizer, clip, label));
            nlds_clip_destroy(clip);
        }
        assert_ok(nlds_recognizer_train(recognizer, NULL));
        probabilities[has_groups] =
            judge_clip(recognizer, class_tone(recognizer, 2, 99)).probabilities[0];
        nlds_recognizer_destroy(recognizer);
    }
    assert_true(probabilities[0] > 0.9 && probabilities[1] < 0.6);
}
END_TEST

START_TEST(few_landmarks_learn_from_all_clips_on_any_threads)
{
    enum {
        CLASSES = 3,
        EACH = 20,
        CLIPS = CLASSES * EACH
    };
    nlds_recognizer *recognizer = with_landmarks(9);
    nlds_context *context = make_context(3, simd_level_count() - 1);
    add_tones(recognizer, CLASSES, EACH);
    assert_ok(nlds_recognizer_train(recognizer, context));
    const stored_form form = store_recognizer(recognizer);
    assert_ok(nlds_recognizer_train(recognizer, NULL));
    assert_true(are_same_bytes(store_recognizer(recognizer), form));

    nlds_recognizer *loaded = load_recognizer(form);
    assert_true(are_same_bytes(store_recognizer(loaded), form));
    ck_assert_uint_eq(nlds_recognizer_get_clip_count(loaded), CLIPS);
    for (size_t i = 0; i < CLIPS + 12; i++) {
        const verdict found = judge_clip(loaded, class_tone(loaded, i % CLASSES, i));
        ck_assert_uint_eq(found.class_index, i % CLASSES);
        ck_assert_uint_eq(i < CLIPS ? found.nearest_clip : found.nearest_clip % CLASSES,
                          i < CLIPS ? i : i % CLASSES);
        assert_same_verdict(judge_clip(recognizer, class_tone(loaded, i % CLASSES, i)), found);
    }
    assert_ok(nlds_recognizer_set_landmark_count(recognizer, CLIPS));
    assert_ok(nlds_recognizer_train(recognizer, NULL));
    assert_true(nlds_recognizer_get_saved_size(recognizer) > 2 * form.size);
    nlds_recognizer_destroy(recognizer);
    nlds_recognizer_destroy(loaded);
    nlds_context_destroy(context);
}
END_TEST

/* The clips are long enough for windows, and are asked about at both lengths. */
START_TEST(a_class_without_a_landmark_is_found_too)
{
    enum {
        CLASSES = 5
    };
    nlds_recognizer *recognizer = with_landmarks(CLASSES - 1);
    assert_ok(nlds_recognizer_set_window(recognizer, 24));
    for (size_t i = 0; i < (size_t)8 * CLASSES; i++) {
        /* The last class lies between two others. */
        const double pitch = i % CLASSES == CLASSES - 1 ? 1.5 : (double)(i % CLASSES);
        add_once(recognizer, tone_clip(recognizer, (tone){pitch, i, 30, 0.05}),
                 class_label(i % CLASSES));
    }
    assert_ok(nlds_recognizer_train(recognizer, NULL));
    for (size_t frames = 24; frames <= 40; frames += 16) {
        const verdict found =
            judge_clip(recognizer, tone_clip(recognizer, (tone){1.5, 99, frames, 0.05}));
        assert_true(found.scores[CLASSES - 1] > 0.1);
    }
    nlds_recognizer_destroy(recognizer);
}
END_TEST

START_TEST(still_clips_stay_apart_in_the_index)
{
    enum {
        CLIPS = 12
    };
    const take still = {.frames = 1, .lead_in = 5};
    nlds_recognizer *trained = with_landmarks(4);
    for (size_t i = 0; i < CLIPS; i++) {
        add_once(trained, film_clip(trained, NULL, i % 3 == 0 ? still : short_take(i % 3 - 1, i)),
                 class_label(i % 3));
    }
    assert_ok(nlds_recognizer_train(trained, NULL));
    nlds_recognizer *loaded = load_recognizer(store_recognizer(trained));
    for (size_t label = 0; label < 3; label++) {
        nlds_prediction *prediction = predict_once(
            loaded, film_clip(loaded, NULL, label == 0 ? still : short_take(label - 1, 30)));
        size_t clips[CLIPS];
        double distances[CLIPS];
        ck_assert_uint_eq(nlds_prediction_get_class(prediction), label);
        assert_ok(nlds_prediction_get_nearest_clips(prediction, CLIPS, clips, distances, CLIPS));
        for (size_t rank = 0; rank < CLIPS; rank++) {
            assert_true(rank == 0 || distances[rank] >= distances[rank - 1]);
            assert_true(rank >= (label == 0 ? 4 : 1) || clips[rank] % 3 == label);
            assert_true(rank < 8 || label == 0 || clips[rank] % 3 == 0);
        }
        nlds_prediction_destroy(prediction);
    }
    nlds_recognizer_destroy(trained);
    nlds_recognizer_destroy(loaded);
}
END_TEST

/* Some of the groups are held out to calibrate on. If each has a class to itself, as when a camera
 * films one action, their scores tell nothing. */
START_TEST(landmarks_are_calibrated_whether_or_not_groups_share_classes)
{
    enum {
        CLASSES = 6
    };
    nlds_recognizer *recognizer = with_landmarks((size_t)4 * CLASSES);
    for (size_t i = 0; i < (size_t)55 * CLASSES; i++) {
        nlds_clip *clip = class_tone(recognizer, i % CLASSES, i);
        assert_ok(nlds_recognizer_add_clip_in_group(recognizer, clip, class_label(i % CLASSES),
                                                    _i == 0 ? i / CLASSES : i % CLASSES));
        nlds_clip_destroy(clip);
    }
    for (uint64_t seed = 0; seed < 4; seed++) {
        assert_ok(nlds_recognizer_set_seed(recognizer, seed));
        assert_ok(nlds_recognizer_train(recognizer, NULL));
        for (size_t label = 0; label < CLASSES; label++) {
            const verdict found = judge_clip(recognizer, class_tone(recognizer, label, 1000));

            assert_true(found.probabilities[label] > 0.8);
        }
    }
    nlds_recognizer_destroy(recognizer);
}
END_TEST

START_TEST(samples_are_thinned_alike_once_they_outgrow_their_memory)
{
    nlds_recognizer *recognizer = small_recognizer();
    const size_t allowed = 500000;
    assert_ok(nlds_options_set(&recognizer->options, "recognizer/sample bytes", (double)allowed));
    for (size_t i = 0; i < 6; i++) {
        add_take(recognizer,
                 (take){.scene = i % 2 ? SCENERY_CROWD : SCENERY_RIPPLES, .seed = i, .frames = 30});
    }
    size_t bytes = 0;
    for (size_t i = 0; i < 6; i++) {
        const nlds_observations *blocks =
            &recognizer->set.clips[i].timeline.observations[NLDS_CUE_DENSE];
        ck_assert_uint_eq(blocks->count, recognizer->set.sample_limit);
        const nlds_observations *edges =
            &recognizer->set.clips[i].timeline.observations[NLDS_CUE_EDGES];
        ck_assert_uint_eq(edges->count, recognizer->set.sample_limit);
        bytes += blocks->count * blocks->size + edges->count * edges->size;
    }
    assert_true(bytes <= allowed && bytes > allowed / 2);
    assert_ok(nlds_recognizer_train(recognizer, NULL));
    nlds_prediction *prediction = NULL;
    nlds_clip *clip =
        film_clip(recognizer, NULL, (take){.scene = SCENERY_CROWD, .seed = 9, .frames = 30});
    assert_ok(nlds_recognizer_predict(recognizer, NULL, clip, &prediction));
    ck_assert_str_eq(nlds_prediction_get_label(prediction), "crowd");
    nlds_prediction_destroy(prediction);
    nlds_clip_destroy(clip);
    nlds_recognizer_destroy(recognizer);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, samples_are_thinned_alike_once_they_outgrow_their_memory);
    tcase_add_test(tests, the_nearest_clips_are_those_of_a_sort);
    tcase_add_loop_test(tests, copies_of_the_training_clips_leave_familiarity_as_it_was, 0, 3);
    tcase_add_test(tests, one_wrong_label_in_a_small_class_leaves_the_probabilities_sure);
    tcase_add_test(tests, a_rare_class_is_found);
    tcase_add_test(tests, a_useless_cue_loses_weight_unless_it_is_fixed);
    tcase_add_test(tests, groups_keep_the_probabilities_from_claiming_too_much);
    tcase_add_test(tests, few_landmarks_learn_from_all_clips_on_any_threads);
    tcase_add_test(tests, a_class_without_a_landmark_is_found_too);
    tcase_add_test(tests, still_clips_stay_apart_in_the_index);
    tcase_add_loop_test(tests, landmarks_are_calibrated_whether_or_not_groups_share_classes, 0, 2);
}
