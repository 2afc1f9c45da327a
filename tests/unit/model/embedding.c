#include "support/recognizing.h"

enum {
    SIZE = NLDS_EMBEDDING_SIZE,
    MOST_WINDOWS = 32
};

/* Destroys the clip. The vector lasts until the test ends. */
static double *embed_once(const nlds_embedder *embedder, nlds_clip *clip)
{
    double *vector = scratch(SIZE, sizeof *vector);
    assert_ok(nlds_embedder_embed(embedder, NULL, clip, vector, SIZE));
    nlds_clip_destroy(clip);
    return vector;
}

static double dot(const double *a, const double *b)
{
    double sum = 0;
    for (size_t i = 0; i < SIZE; i++) {
        sum += a[i] * b[i];
    }
    return sum;
}

static nlds_embedder *make_embedder(nlds_recognizer *recognizer)
{
    nlds_embedder *embedder = NULL;
    if (!nlds_recognizer_is_trained(recognizer)) {
        assert_ok(nlds_recognizer_train(recognizer, NULL));
    }
    assert_ok(nlds_embedder_create(recognizer, NULL, &embedder));
    return embedder;
}

static tone tone_number(size_t i)
{
    return (tone){(double)(i % 4), i, 16, 0.2};
}

static nlds_recognizer *add_tones(nlds_purpose purpose, size_t count)
{
    nlds_recognizer *recognizer = NULL;
    assert_ok(nlds_recognizer_create(&recognizer));
    assert_ok(nlds_recognizer_set_purpose(recognizer, purpose));
    for (size_t i = 0; i < count; i++) {
        add_once(recognizer, tone_clip(recognizer, tone_number(i)), class_label(i % 4));
    }
    return recognizer;
}

/* The vectors' products are the kernel, which predictions tell too; without labels, centred. */
START_TEST(the_training_clips_vectors_are_the_kernels_principal_components)
{
    enum {
        COUNT = 12
    };
    nlds_recognizer *recognizer = add_tones(NLDS_PURPOSE_CLASSIFY, COUNT);
    nlds_recognizer *unlabelled = add_tones(NLDS_PURPOSE_EMBED, COUNT);
    nlds_embedder *embedders[] = {make_embedder(recognizer), make_embedder(unlabelled)};
    double kernel[COUNT][COUNT];
    double means[COUNT] = {0};
    double mean = 0;
    for (size_t i = 0; i < COUNT; i++) {
        nlds_prediction *found = predict_once(recognizer, tone_clip(recognizer, tone_number(i)));
        assert_ok(nlds_prediction_get_distances(found, NLDS_CUE_FEATURES, kernel[i], COUNT));
        nlds_prediction_destroy(found);
        for (size_t j = 0; j < COUNT; j++) {
            kernel[i][j] = exp(-kernel[i][j]);
            means[i] += _i == 1 ? kernel[i][j] / COUNT : 0;
        }
        mean += means[i] / COUNT;
    }
    const double *vectors[COUNT];
    for (size_t i = 0; i < COUNT; i++) {
        vectors[i] = embed_once(embedders[_i], tone_clip(recognizer, tone_number(i)));
        assert_close(vectors[i][COUNT], 0, 0);
        for (size_t j = 0; j <= i; j++) {
            assert_close(dot(vectors[i], vectors[j]),
                         (kernel[i][j] - means[i] - means[j] + mean) /
                             sqrt((1 - 2 * means[i] + mean) * (1 - 2 * means[j] + mean)),
                         1e-4);
        }
    }
    nlds_embedder_destroy(embedders[0]);
    nlds_embedder_destroy(embedders[1]);
    nlds_recognizer_destroy(unlabelled);
    nlds_recognizer_destroy(recognizer);
}
END_TEST

START_TEST(with_more_clips_than_numbers_new_ones_still_lie_with_their_kind)
{
    nlds_recognizer *recognizer = add_tones(NLDS_PURPOSE_EMBED, (size_t)2 * SIZE);
    nlds_embedder *embedder = make_embedder(recognizer);
    const double *vectors[8];
    for (size_t i = 0; i < 8; i++) {
        vectors[i] = embed_once(embedder, tone_clip(recognizer, tone_number(1000 + i)));
        assert_true(vectors[i][SIZE - 2] != 0 && vectors[i][SIZE - 1] == 0);
    }
    for (size_t i = 0; i < 4; i++) {
        for (size_t j = 0; j < 4; j++) {
            assert_true(dot(vectors[i], vectors[4 + i]) >= dot(vectors[i], vectors[4 + j]));
        }
    }
    nlds_embedder_destroy(embedder);
    nlds_recognizer_destroy(recognizer);
}
END_TEST

START_TEST(a_reloaded_model_gives_the_same_vectors_and_has_no_labels)
{
    nlds_recognizer *recognizer = add_tones(NLDS_PURPOSE_EMBED, 5);
    nlds_embedder *embedder = make_embedder(recognizer);
    const stored_form form = store_recognizer(recognizer);
    nlds_recognizer_destroy(recognizer);
    nlds_recognizer *loaded = load_recognizer(form);
    nlds_embedder *again = make_embedder(loaded);
    assert_true(are_same_bytes(store_recognizer(loaded), form));
    assert_all_close(embed_once(again, tone_clip(loaded, tone_number(9))),
                     embed_once(embedder, tone_clip(loaded, tone_number(9))), SIZE, 0);
    assert_true(nlds_recognizer_get_purpose(loaded) == NLDS_PURPOSE_EMBED &&
                nlds_recognizer_get_class_count(loaded) == 0 &&
                nlds_recognizer_get_clip_count(loaded) == 5);
    nlds_clip *clip = tone_clip(loaded, tone_number(9));
    nlds_prediction *prediction = NULL;
    double out[SIZE];
    assert_fails(nlds_recognizer_predict(loaded, NULL, clip, &prediction), NLDS_ERROR_STATE,
                 "to give vectors");
    assert_fails(nlds_recognizer_score_novelty(loaded, NULL, clip, out), NLDS_ERROR_STATE,
                 "not to find what is unusual");
    assert_fails(nlds_embedder_embed(again, NULL, clip, out, SIZE - 1), NLDS_ERROR_CAPACITY, "out");
    nlds_clip_destroy(clip);
    nlds_embedder_destroy(again);
    nlds_embedder_destroy(embedder);
    nlds_recognizer_destroy(loaded);
}
END_TEST

START_TEST(one_short_clip_is_refused_and_copies_of_it_give_zeros)
{
    nlds_recognizer *recognizer = add_tones(NLDS_PURPOSE_EMBED, 1);
    assert_fails(nlds_recognizer_train(recognizer, NULL), NLDS_ERROR_STATE, "two clips");
    add_once(recognizer, tone_clip(recognizer, tone_number(0)), NULL);
    assert_ok(nlds_recognizer_train(recognizer, NULL));
    nlds_recognizer *loaded = load_recognizer(store_recognizer(recognizer));
    nlds_embedder *embedder = make_embedder(loaded);
    const double *vector = embed_once(embedder, tone_clip(loaded, tone_number(1)));
    assert_close(dot(vector, vector), 0, 0);
    nlds_embedder_destroy(embedder);
    nlds_recognizer_destroy(loaded);
    nlds_recognizer_destroy(recognizer);
}
END_TEST

typedef struct moments {
    const double *query;
    size_t count;
    size_t starts[MOST_WINDOWS];
    size_t ends[MOST_WINDOWS];
    double likenesses[MOST_WINDOWS];
} moments;

static void note_moment(void *user_data, const nlds_span *window, const double *vector, size_t size)
{
    moments *found = user_data;
    assert_true(size == SIZE && found->count < MOST_WINDOWS);
    found->starts[found->count] = nlds_span_get_start(window);
    found->ends[found->count] = nlds_span_get_end(window);
    found->likenesses[found->count++] = dot(vector, found->query);
}

START_TEST(a_scanner_gives_each_window_the_vector_that_it_has_as_a_clip)
{
    nlds_recognizer *recognizer = add_tones(NLDS_PURPOSE_EMBED, 8);
    nlds_embedder *embedder = make_embedder(recognizer);
    double *samples = play_tone((tone){0, 1, 62, 0.2});
    memcpy(samples + 24, play_tone(tone_number(51)), 16 * sizeof *samples);
    moments found = {.query = embed_once(embedder, tone_clip(recognizer, tone_number(51)))};
    nlds_scanner *scanner = NULL;
    assert_ok(nlds_scanner_create_for_vectors(embedder, note_moment, &found, &scanner));
    nlds_embedder_destroy(embedder);
    nlds_recognizer_destroy(recognizer);
    assert_ok(nlds_scanner_set_window(scanner, 16));
    assert_ok(nlds_scanner_add_features(scanner, NULL, samples, 62, 1));
    assert_ok(nlds_scanner_finish(scanner, NULL));
    ck_assert_uint_eq(found.count, 13);
    for (size_t i = 0; i < found.count; i++) {
        assert_true(found.starts[i] == (i < 12 ? 4 * i : 46) &&
                    found.ends[i] == found.starts[i] + 16);
        assert_true((found.likenesses[i] > 1 - 1e-9) == (found.starts[i] == 24));
    }
    nlds_scanner_destroy(scanner);
}
END_TEST

START_TEST(footage_is_found_by_its_action_and_stillness_lies_apart)
{
    nlds_recognizer *recognizer = small_recognizer();
    assert_ok(nlds_recognizer_set_purpose(recognizer, NLDS_PURPOSE_EMBED));
    add_figures(recognizer, 3, 2);
    nlds_embedder *embedder = make_embedder(recognizer);
    const double *still =
        embed_once(embedder, film_clip(recognizer, NULL, (take){.frames = 1, .lead_in = 9}));
    assert_true(still[SIZE - 1] == 1 && dot(still, still) == 1);
    const take query = {.action = FIGURE_WAVE, .seed = 70, .frames = 20};
    const double *vector = embed_once(embedder, film_clip(recognizer, NULL, query));
    for (size_t action = 0; action < 3; action++) {
        moments found = {.query = vector};
        nlds_scanner *scanner = NULL;
        nlds_image frame;
        nlds_flow flow;
        film *reel = film_create(
            (take){.action = (figure_action)action, .seed = 80, .frames = 30, .lead_in = 40});
        assert_ok(nlds_scanner_create_for_vectors(embedder, note_moment, &found, &scanner));
        while (film_advance(reel, &frame, &flow)) {
            assert_ok(nlds_scanner_add_frame(scanner, NULL, &frame, &flow));
        }
        assert_ok(nlds_scanner_finish(scanner, NULL));
        assert_true(found.count > 0 && found.ends[0] > 40 && found.ends[found.count - 1] == 70);
        assert_true((found.likenesses[found.count - 1] > 0.5) == (action == FIGURE_WAVE));
        nlds_scanner_destroy(scanner);
        film_destroy(reel);
    }
    nlds_embedder_destroy(embedder);
    nlds_recognizer_destroy(recognizer);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, the_training_clips_vectors_are_the_kernels_principal_components, 0,
                        2);
    tcase_add_test(tests, with_more_clips_than_numbers_new_ones_still_lie_with_their_kind);
    tcase_add_test(tests, a_reloaded_model_gives_the_same_vectors_and_has_no_labels);
    tcase_add_test(tests, one_short_clip_is_refused_and_copies_of_it_give_zeros);
    tcase_add_test(tests, a_scanner_gives_each_window_the_vector_that_it_has_as_a_clip);
    tcase_add_test(tests, footage_is_found_by_its_action_and_stillness_lies_apart);
}
