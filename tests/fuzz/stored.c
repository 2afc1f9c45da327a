/* Stored recognizers, systems and codebooks, and the released files in tests/formats. */
#include "fuzz/loader.h"
#include "support/filming.h"
#include "support/fit.h"
#include "support/fixtures.h"
#include "support/suite.h"

#include <string.h>

static const char *const FIXTURES[] = {
    "recognizer-1.nlds", "system-geodesic-1.nlds", "system-chi2-1.nlds",
    "codebook-1.nlds",   "ridge-2.nlds",           "mixture-2.nlds",
    "fisher-2.nlds",     "system-given-2.nlds",    "system-delays-2.nlds"};

static void score(const nlds_recognizer *recognizer, nlds_context *context, take plan, double *out)
{
    nlds_prediction *prediction = NULL;
    nlds_clip *clip = film_clip(recognizer, context, plan);
    assert_ok(nlds_recognizer_predict(recognizer, context, clip, &prediction));
    ck_assert_str_eq(nlds_prediction_get_label(prediction), take_label(plan));
    assert_ok(nlds_prediction_get_scores(prediction, out, 2));
    out[2] = nlds_prediction_get_familiarity(prediction);
    out[3] = (double)nlds_prediction_get_nearest_clip(prediction);
    nlds_prediction_destroy(prediction);
    nlds_clip_destroy(clip);
}

START_TEST(a_reloaded_model_has_the_same_options_and_predicts_the_same_bits)
{
    nlds_context *context = make_context(2, _i);
    nlds_recognizer *recognizer = small_recognizer();
    nlds_recognizer *loaded = NULL;
    assert_ok(nlds_recognizer_set_bins(recognizer, 12));
    assert_ok(nlds_recognizer_set_seed(recognizer, UINT64_MAX));

    assert_ok(nlds_recognizer_set_weight(recognizer, NLDS_CUE_CUBOIDS, 0.3));
    assert_ok(nlds_recognizer_set_remedy(recognizer, NLDS_REMEDY_CONTRAST, false));
    add_figures(recognizer, 2, 2);
    ck_assert_uint_eq(nlds_recognizer_get_saved_size(recognizer), 0);
    assert_ok(nlds_recognizer_train(recognizer, context));
    assert_ok(nlds_recognizer_set_frame_rate(recognizer, 29.97));
    const size_t size = nlds_recognizer_get_saved_size(recognizer);
    unsigned char *bytes = scratch(2, size);
    assert_fails(nlds_recognizer_save(recognizer, bytes, size - 1), NLDS_ERROR_CAPACITY, "buffer");
    assert_ok(nlds_recognizer_save(recognizer, bytes, size));
    assert_ok(nlds_recognizer_load(bytes, size, &loaded));
    assert_ok(nlds_recognizer_save(loaded, bytes + size, size));
    assert_true(memcmp(bytes, bytes + size, size) == 0);
    assert_true(nlds_recognizer_get_seed(loaded) == UINT64_MAX &&
                nlds_recognizer_get_frame_rate(loaded) == 29.97);
    ck_assert_uint_eq(nlds_recognizer_get_clip_count(loaded), 4);
    ck_assert_str_eq(nlds_recognizer_get_label(loaded, 1), "wave");
    for (size_t clip = 0; clip <= 4; clip++) {
        ck_assert_uint_eq(nlds_recognizer_get_clip_class(recognizer, clip),
                          clip < 4 ? clip % 2 : SIZE_MAX);
        ck_assert_uint_eq(nlds_recognizer_get_clip_class(loaded, clip),
                          clip < 4 ? clip % 2 : SIZE_MAX);
    }

    double before[4];
    double after[4];
    const take plan = {.action = FIGURE_WAVE, .seed = 60, .frames = 30};
    score(recognizer, context, plan, before);
    assert_fails(nlds_recognizer_train(loaded, NULL), NLDS_ERROR_STATE, "was loaded");
    assert_fails(nlds_recognizer_set_order(loaded, 2), NLDS_ERROR_STATE, "was loaded");
    score(loaded, context, plan, after);
    assert_true(memcmp(before, after, sizeof before) == 0);
    nlds_recognizer_destroy(recognizer);
    nlds_recognizer_destroy(loaded);
    nlds_context_destroy(context);
}
END_TEST

/* It was trained on these two takes. Features that drift from the released ones would show as a
 * familiarity below 1. */
START_TEST(the_version_1_recognizer_still_knows_its_training_clips)
{
    nlds_recognizer *recognizer = NULL;
    size_t size = 0;
    const unsigned char *bytes = read_fixture(FIXTURES[0], &size);
    assert_ok(nlds_recognizer_load(bytes, size, &recognizer));
    for (size_t i = 0; i < 2; i++) {
        double results[4];
        score(recognizer, NULL, (take){.action = (figure_action)i, .seed = i, .frames = 14},
              results);
        assert_close(results[i], 0.8976, 0.01);
        assert_close(results[2], 1, 1e-3);
        assert_close(results[3], (double)i, 0);
    }
    nlds_recognizer_destroy(recognizer);
}
END_TEST

/* The systems are of the series (1 + t, 1 + t % 3, 2) for t below 9, at order 2. */
START_TEST(the_version_1_systems_equal_fresh_ones)
{
    double frames[9][3];
    for (size_t t = 0; t < 9; t++) {
        memcpy(frames[t], (double[]){1 + (double)t, 1 + (double)(t % 3), 2}, sizeof frames[t]);
    }
    nlds_kernel *kernel = NULL;
    nlds_identifier *identifier = NULL;
    nlds_system *systems[2];
    size_t size = 0;
    double distance = 1;
    const unsigned char *bytes = read_fixture(FIXTURES[1 + _i], &size);
    assert_ok(nlds_system_load(bytes, size, &systems[0]));
    assert_ok(nlds_kernel_create((nlds_kernel_type)_i, &kernel));
    assert_ok(nlds_identifier_create(kernel, 2, &identifier));
    assert_ok(nlds_identifier_fit(identifier, NULL, 3, (const double *)frames, 9, &systems[1]));
    assert_ok(nlds_martin_distances(NULL, systems, 1, systems + 1, 1, &distance, 1));
    assert_close(distance, 0, 1e-5);
    assert_close(nlds_system_get_output_noise(systems[0]), nlds_system_get_output_noise(systems[1]),
                 1e-12);
    assert_fails(nlds_system_forecast(systems[0], NULL, NULL, 0, 1, *frames, 3), NLDS_ERROR_STATE,
                 _i == 0 ? "1.0 stored none" : "neither the geodesic");
    nlds_system *again = NULL;
    assert_ok(
        nlds_system_load(saved_system(systems[0]), nlds_system_get_saved_size(systems[0]), &again));
    assert_same_system(again, systems[0]);
    nlds_system_destroy(again);
    nlds_system_destroy(systems[0]);
    nlds_system_destroy(systems[1]);
    nlds_identifier_destroy(identifier);
    nlds_kernel_destroy(kernel);
}
END_TEST

/* The given one halves its state, from 8, about a mean of 1. The other is of 5, 6, 5, 4, 5, 6 and
 * so on to 13 frames, with two delays. */
START_TEST(the_version_2_systems_give_their_forecasts)
{
    static const double expected[2][3] = {{5, 3, 2}, {6, 5, 4}};
    nlds_system *system = NULL;
    size_t size = 0;
    double out[3];
    const unsigned char *bytes =
        read_fixture(_i == 0 ? "system-given-2.nlds" : "system-delays-2.nlds", &size);
    assert_ok(nlds_system_load(bytes, size, &system));
    assert_ok(nlds_system_forecast(system, NULL, NULL, 0, 3, out, 3));
    assert_all_close(out, expected[_i], 3, 1e-3);
    nlds_system_destroy(system);
}
END_TEST

START_TEST(the_version_1_codebook_has_its_words)
{
    nlds_codebook *codebook = NULL;
    size_t size = 0;
    double words[6];
    const unsigned char *bytes = read_fixture(FIXTURES[3], &size);
    assert_ok(nlds_codebook_load(bytes, size, &codebook));
    ck_assert_uint_eq(nlds_codebook_get_dimension(codebook), 2);
    assert_ok(nlds_codebook_get_words(codebook, words, 6));
    assert_all_close(words, ((double[]){1, 2, 3, 4, 5, 6}), 6, 0);
    nlds_codebook_destroy(codebook);
}
END_TEST

START_TEST(the_version_2_mixture_has_its_numbers)
{
    nlds_mixture *mixture = NULL;
    size_t size = 0;
    double out[4];
    const unsigned char *bytes = read_fixture("mixture-2.nlds", &size);
    assert_ok(nlds_mixture_load(bytes, size, &mixture));
    assert_ok(nlds_mixture_get_weights(mixture, out, 4));
    assert_all_close(out, ((double[]){0.25, 0.75}), 2, 1e-6);
    assert_ok(nlds_mixture_get_means(mixture, out, 4));
    assert_all_close(out, ((double[]){1, 2, 3, 4}), 4, 1e-6);
    assert_ok(nlds_mixture_get_variances(mixture, out, 4));
    assert_all_close(out, ((double[]){5, 6, 7, 8}), 4, 1e-6);
    nlds_mixture_destroy(mixture);
}
END_TEST

/* One Gaussian on (5 +- 2, 1) and (5, 1 +- 1). The query whitens to (sqrt(2), -sqrt(2)), which
 * gives the gradients sqrt(2), -sqrt(2), 1 / sqrt(2) and 1 / sqrt(2). */
START_TEST(the_version_2_fisher_encoder_gives_its_vector)
{
    nlds_fisher_encoder *encoder = NULL;
    size_t size = 0;
    double out[4];
    const unsigned char *bytes = read_fixture("fisher-2.nlds", &size);
    assert_ok(nlds_fisher_encoder_load(bytes, size, &encoder));
    assert_ok(nlds_fisher_encoder_encode(encoder, NULL, (double[]){7, 0}, 1, out, 4));
    assert_all_close(out, ((double[]){0.57735, -0.57735, 0.40825, 0.40825}), 4, 1e-5);
    nlds_fisher_encoder_destroy(encoder);
}
END_TEST

/* It was fitted to the kernel [[2, 1], [1, 2]] with a penalty of 1, and the labels 0 and 2 of 3. */
START_TEST(the_version_2_ridge_has_its_scores_and_saves_to_the_same_bytes)
{
    nlds_ridge *ridge = NULL;
    size_t size = 0;
    double scores[6];
    const unsigned char *bytes = read_fixture("ridge-2.nlds", &size);
    unsigned char *saved = scratch(size, 1);
    assert_fails(nlds_ridge_load(bytes, size - 1, &ridge), NLDS_ERROR_FORMAT, "truncated");
    assert_ok(nlds_ridge_load(bytes, size, &ridge));
    assert_ok(nlds_ridge_scores(ridge, NULL, (double[]){2, 1}, 1, scores, 3));
    assert_all_close(scores, ((double[]){5.0 / 8, 0, 1.0 / 8}), 3, 1e-15);
    assert_ok(nlds_ridge_get_held_out_scores(ridge, scores, 6));
    assert_all_close(scores, ((double[]){0, 0, 1.0 / 3, 1.0 / 3, 0, 0}), 6, 1e-15);
    assert_fails(nlds_ridge_save(ridge, saved, size - 1), NLDS_ERROR_CAPACITY, "buffer");
    assert_ok(nlds_ridge_save(ridge, saved, size));
    assert_true(memcmp(saved, bytes, size) == 0);
    nlds_ridge_destroy(ridge);
    bytes = read_fixture("codebook-1.nlds", &size);
    assert_fails(nlds_ridge_load(bytes, size, &ridge), NLDS_ERROR_FORMAT,
                 "a codebook, not a ridge classifier");
}
END_TEST

START_TEST(damage_is_called_by_its_name)
{
    nlds_recognizer *recognizer = NULL;
    size_t size = 0;
    unsigned char *bytes = read_fixture(FIXTURES[0], &size);
    for (size_t at = 0; at < size; at += 1 + at / 16) {
        assert_fails(nlds_recognizer_load(bytes, at, &recognizer), NLDS_ERROR_FORMAT, "truncated");
        bytes[at] ^= 0x10;
        assert_fails(nlds_recognizer_load(bytes, size, &recognizer), NLDS_ERROR_FORMAT, "altered");
        bytes[at] ^= 0x10;
    }
    bytes[8] = 3;
    assert_fails(nlds_recognizer_load(bytes, size, &recognizer), NLDS_ERROR_FORMAT, "newer");
    bytes = read_fixture(FIXTURES[3], &size);
    assert_fails(nlds_recognizer_load(bytes, size, &recognizer), NLDS_ERROR_FORMAT,
                 "a codebook, not a recognizer");
    ck_assert_ptr_null(recognizer);
}
END_TEST

/* Every field is 8 bytes, and the fixture's two labels are 4 each. */
START_TEST(crafted_fields_are_refused_or_harmless)
{
    static const uint64_t values[] = {0, 1, 3, 40, UINT64_MAX, UINT64_C(0x7fe0000000000000)};
    size_t size = 0;
    unsigned char *bytes = read_fixture(FIXTURES[_i], &size);
    assert_true(load_and_use(bytes, size));
    size_t refused = 0;
    for (size_t at = 28, try = 0; at + 12 <= size;
         at += at < 260 || size - at < 160 ? 4 : 8 * (1 + size / 4096)) {
        for (size_t repeat = 0; repeat < (at < 260 ? COUNT_OF(values) : 1); repeat++) {
            unsigned char kept[8];
            memcpy(kept, bytes + at, 8);
            memcpy(bytes + at, &values[try++ % COUNT_OF(values)], 8);
            refused += !load_and_use(bytes, size);
            memcpy(bytes + at, kept, 8);
        }
    }
    ck_assert_uint_gt(refused, 10);
}
END_TEST

/* The names end the model: their count, then a length and 8 bytes for each. */
START_TEST(crafted_clip_names_are_refused)
{
    nlds_recognizer *recognizer = small_recognizer();
    add_figures(recognizer, 2, 1);
    assert_ok(nlds_recognizer_set_clip_name(recognizer, 0, "walk.mp4"));
    assert_ok(nlds_recognizer_set_clip_name(recognizer, 1, "wave.mp4"));
    assert_ok(nlds_recognizer_train(recognizer, NULL));
    const size_t size = nlds_recognizer_get_saved_size(recognizer);
    unsigned char *bytes = scratch(size, 1);
    static const uint64_t values[] = {0, 1, 3, NLDS_RECOGNIZER_MAX_CLIP_NAME + 1};
    for (size_t field = 1; field <= 5; field++) {
        for (size_t i = 0; i < COUNT_OF(values); i++) {
            assert_ok(nlds_recognizer_save(recognizer, bytes, size));
            memcpy(bytes + size - 8 * field, &values[i], 8);
            assert_true(!load_and_use(bytes, size));
        }
    }
    assert_ok(nlds_recognizer_save(recognizer, bytes, size));
    bytes[size - 1] = '5';
    assert_true(load_and_use(bytes, size));
    nlds_recognizer_destroy(recognizer);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_reloaded_model_has_the_same_options_and_predicts_the_same_bits, 0,
                        simd_level_count());
    tcase_add_test(tests, the_version_1_recognizer_still_knows_its_training_clips);
    tcase_add_loop_test(tests, the_version_1_systems_equal_fresh_ones, 0, 2);
    tcase_add_loop_test(tests, the_version_2_systems_give_their_forecasts, 0, 2);
    tcase_add_test(tests, the_version_1_codebook_has_its_words);
    tcase_add_test(tests, the_version_2_mixture_has_its_numbers);
    tcase_add_test(tests, the_version_2_fisher_encoder_gives_its_vector);
    tcase_add_test(tests, the_version_2_ridge_has_its_scores_and_saves_to_the_same_bytes);
    tcase_add_test(tests, damage_is_called_by_its_name);
    tcase_add_test(tests, crafted_clip_names_are_refused);
    tcase_add_loop_test(tests, crafted_fields_are_refused_or_harmless, 0, COUNT_OF(FIXTURES));
}
