/* Clips and recognizers of today's format, with crafted fields. If NLDS_SEED_FOLDER is set, the
 * sound ones are also written there, for the fuzzer to start from. */
#include "fuzz/loader.h"
#include "motion/options.h"
#include "recognizer/recognizer.h"
#include "support/fixtures.h"
#include "support/recognizing.h"

#include <stdio.h>
#include <stdlib.h>

typedef enum seed_kind {
    PIXEL_CLIP,
    MIXED_CLIP,
    PIXEL_MODEL, /* with windows, a still clip and an index */
    MIXED_MODEL,
    EMBEDDING_MODEL,
    NORMAL_PIXEL_MODEL,
    NORMAL_FEATURE_MODEL,
    SEED_COUNT
} seed_kind;

static nlds_recognizer *tiny_recognizer(void)
{
    nlds_recognizer *recognizer = small_recognizer();
    assert_ok(nlds_recognizer_set_working_height(recognizer, 32));
    assert_ok(nlds_recognizer_set_word_count(recognizer, 3));
    assert_ok(nlds_recognizer_set_bins(recognizer, 4));
    assert_ok(nlds_recognizer_set_order(recognizer, 2));
    assert_ok(nlds_recognizer_set_window(recognizer, 8));
    assert_ok(nlds_recognizer_set_landmark_count(recognizer, 2));
    assert_ok(nlds_options_set(&recognizer->options, "dense/components", 2));
    assert_ok(nlds_options_set(&recognizer->options, "dense/gaussians", 2));
    return recognizer;
}

static nlds_clip *tiny_clip(const nlds_recognizer *recognizer, size_t number, bool has_features)
{
    const take plan = {.action = number % 2 == 1 ? FIGURE_WALK : FIGURE_JUMP,
                       .seed = number,
                       .frames = number == 1 && !has_features ? 12 : 8,
                       .enlargement = -0.45};
    return has_features ? film_with_features(recognizer, plan, play_tone((tone){0, number, 8, 0.1}))
                        : film_clip(recognizer, NULL, plan);
}

static void train_without_labels(nlds_recognizer *recognizer, seed_kind kind)
{
    assert_ok(nlds_recognizer_set_purpose(
        recognizer, kind == EMBEDDING_MODEL ? NLDS_PURPOSE_EMBED : NLDS_PURPOSE_FIND_UNUSUAL));
    for (size_t i = 0; i < 3; i++) {
        add_once(recognizer,
                 kind == NORMAL_FEATURE_MODEL ? tone_clip(recognizer, (tone){0, i, 8, 0.1})
                                              : tiny_clip(recognizer, i, false),
                 NULL);
    }
    assert_ok(nlds_recognizer_train(recognizer, NULL));
}

static stored_form make_seed(seed_kind kind)
{
    nlds_recognizer *recognizer = tiny_recognizer();
    stored_form form;
    if (kind <= MIXED_CLIP) {
        nlds_clip *clip = tiny_clip(recognizer, 1, kind == MIXED_CLIP);
        form = store_clip(clip);
        nlds_clip_destroy(clip);
    } else if (kind >= EMBEDDING_MODEL) {
        train_without_labels(recognizer, kind);
        form = store_recognizer(recognizer);
    } else {
        for (size_t i = 0; i < 3; i++) {
            add_once(recognizer, tiny_clip(recognizer, i, kind == MIXED_MODEL), class_label(i % 2));
        }
        if (kind == PIXEL_MODEL) {
            add_once(recognizer, film_clip(recognizer, NULL, (take){.frames = 1, .lead_in = 4}),
                     "still");
        }
        assert_ok(nlds_recognizer_set_clip_name(recognizer, 1, "a walk"));
        assert_ok(nlds_recognizer_train(recognizer, NULL));
        form = store_recognizer(recognizer);
    }
    nlds_recognizer_destroy(recognizer);
    return form;
}

static void write_seed(stored_form form, int number)
{
    const char *folder = getenv("NLDS_SEED_FOLDER");
    if (folder != NULL) {
        char path[4096];
        snprintf(path, sizeof path, "%s/seed-%d", folder, number);
        FILE *file = fopen(path, "wb");
        assert_true(file != NULL && fwrite(form.bytes, form.size, 1, file) == 1);
        assert_true(fclose(file) == 0);
    }
}

static size_t size_at(const unsigned char *bytes)
{
    uint64_t value = 0;
    assert_ok(nlds_read_u64(&(nlds_reader){bytes, sizeof value}, "a size", &value));
    return value;
}

/* Tells whether the object still loads. */
static bool try_field(stored_form form, size_t at, uint64_t value)
{
    unsigned char kept[sizeof value];
    memcpy(kept, form.bytes + at, sizeof kept);
    nlds_write_u64(&(nlds_writer){form.bytes, at}, value);
    const bool loads = load_and_use(form.bytes, form.size);
    memcpy(form.bytes + at, kept, sizeof kept);
    return loads;
}

/* Each chunk starts with its counts. Those get every value, and a few later places get one. */
START_TEST(crafted_chunks_are_refused_or_harmless)
{
    static const uint64_t values[] = {0, 1, 1000000, UINT64_MAX, UINT64_C(0x4600000070000000)};
    const stored_form form = make_seed((seed_kind)_i);
    write_seed(form, _i);
    assert_true(load_and_use(form.bytes, form.size));
    size_t outcomes[2] = {0};
    for (size_t at = NLDS_RECORD_HEADER_SIZE; at + 4 < form.size;) {
        at += 8 + size_at(form.bytes + at) + 16;
        const size_t fields = size_at(form.bytes + at - 8) / 8;
        for (size_t i = 0; i < 4 * COUNT_OF(values) && i / COUNT_OF(values) < fields; i++) {
            outcomes[try_field(form, at + i / COUNT_OF(values) * 8,
                               values[i % COUNT_OF(values)])]++;
        }
        for (size_t field = 4; field < fields; field += 1 + field) {
            outcomes[try_field(form, at + field * 8, values[field % COUNT_OF(values)])]++;
        }
        at += size_at(form.bytes + at - 8);
    }
    assert_true(outcomes[false] > 40 && outcomes[true] > 10);
}
END_TEST

/* A stored object may give any value in its range to an option that has no setter. */
START_TEST(every_option_works_at_both_ends_of_its_range)
{
    const size_t table = _i == 0 ? NLDS_MOTION_OPTIONS : NLDS_CUE_OPTIONS + (size_t)_i - 1;
    const nlds_option_table options =
        _i == 0 ? nlds_motion_options : nlds_cues[table - NLDS_CUE_OPTIONS]->options;
    for (size_t i = 0; i < 2 * options.count; i++) {
        const nlds_option *option = &options.rows[i / 2];
        if (option == &nlds_motion_options.rows[NLDS_MOTION_WORKING_HEIGHT] && i % 2 == 1) {
            continue; /* which only takes long */
        }
        nlds_recognizer *recognizer = tiny_recognizer();
        recognizer->options.values[table][i / 2] = i % 2 == 0 ? option->least : option->most;
        bool has_motion = false;
        for (size_t number = 0; number < 2; number++) {
            nlds_clip *clip = tiny_clip(recognizer, number, false);
            has_motion |= nlds_clip_has_motion(clip);
            add_once(recognizer, load_clip(store_clip(clip)), class_label(number));
            nlds_clip_destroy(clip);
        }
        if (has_motion) {
            assert_ok(nlds_recognizer_train(recognizer, NULL));
            const stored_form form = store_recognizer(recognizer);
            assert_true(load_and_use(form.bytes, form.size));
        }
        nlds_recognizer_destroy(recognizer);
    }
}
END_TEST

/* They were a PIXEL_CLIP and a PIXEL_MODEL, whose clip 1 that is. Features or encodings that drift
 * from the released ones would put the clip at a distance from itself. */
START_TEST(the_version_2_recognizer_knows_its_clip_stored_or_filmed_again)
{
    stored_form form;
    form.bytes = read_fixture("recognizer-2.nlds", &form.size);
    nlds_recognizer *recognizer = load_recognizer(form);
    form.bytes = read_fixture("clip-2.nlds", &form.size);
    nlds_clip *clips[] = {load_clip(form), tiny_clip(recognizer, 1, false)};
    for (size_t i = 0; i < COUNT_OF(clips); i++) {
        nlds_prediction *prediction = predict_once(recognizer, clips[i]);
        ck_assert_str_eq(nlds_prediction_get_label(prediction), "b");
        ck_assert_str_eq(
            nlds_recognizer_get_clip_name(recognizer, nlds_prediction_get_nearest_clip(prediction)),
            "a walk");
        for (nlds_cue cue = 0; cue <= NLDS_CUE_DENSE; cue++) {
            double distances[4];
            assert_ok(nlds_prediction_get_distances(prediction, cue, distances, 4));
            assert_close(distances[1], 0, 0.02);
            assert_true(cue == NLDS_CUE_FEATURES || distances[0] > 0.2);
        }
        nlds_prediction_destroy(prediction);
    }
    nlds_recognizer_destroy(recognizer);
}
END_TEST

/* They were an EMBEDDING_MODEL and a NORMAL_PIXEL_MODEL. */
START_TEST(the_version_2_models_without_labels_give_their_answers)
{
    stored_form form;
    nlds_embedder *embedder = NULL;
    double out[NLDS_EMBEDDING_SIZE];
    form.bytes = read_fixture(_i == 0 ? "recognizer-embedding-2.nlds" : "recognizer-normal-2.nlds",
                              &form.size);
    nlds_recognizer *recognizer = load_recognizer(form);
    nlds_clip *clip = film_clip(recognizer, NULL,
                                (take){.action = FIGURE_WALK,
                                       .seed = 7,
                                       .frames = 20,
                                       .mirrored = true,
                                       .enlargement = -0.45});
    if (_i == 0) {
        assert_ok(nlds_embedder_create(recognizer, NULL, &embedder));
        assert_ok(nlds_embedder_embed(embedder, NULL, clip, out, COUNT_OF(out)));
    } else {
        assert_ok(nlds_recognizer_score_novelty(recognizer, NULL, clip, out));
    }
    assert_close(out[0], _i == 0 ? -0.712 : 0.536, 0.02);
    nlds_embedder_destroy(embedder);
    nlds_clip_destroy(clip);
    nlds_recognizer_destroy(recognizer);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, crafted_chunks_are_refused_or_harmless, 0, SEED_COUNT);
    tcase_add_loop_test(tests, every_option_works_at_both_ends_of_its_range, 0, 1 + NLDS_CUE_COUNT);
    tcase_add_test(tests, the_version_2_recognizer_knows_its_clip_stored_or_filmed_again);
    tcase_add_loop_test(tests, the_version_2_models_without_labels_give_their_answers, 0, 2);
}
