/* The recognizer on the caller's own features alone. */
#include "clip/options.h"
#include "cues/sequence/channels.h"
#include "support/generate.h"
#include "support/suite.h"

#include <nlds/nlds.h>

#include <string.h>

enum {
    CLASSES = 3
};

static const char *const LABELS[CLASSES] = {"slow", "brisk", "fast"};

typedef struct units {
    size_t channels;
    double scale, offset; /* of the first channel */
} units;

/* An oscillation of a random phase. Of three channels or more, the last is constant. */
static double *make_rows(units given, size_t kind, uint64_t seed, size_t length)
{
    nlds_random random = {seed};
    double *rows = scratch(length * given.channels, sizeof *rows);
    const double phase = 7 * nlds_random_uniform(&random);
    for (size_t t = 0; t < length; t++) {
        for (size_t j = 0; j < given.channels; j++) {
            const double value = sin(0.3 * pow(2, (double)kind) * (double)t + phase + (double)j) +
                                 0.1 * random_normal(&random);
            rows[t * given.channels + j] = j == 0 ? given.scale * value + given.offset
                                           : j > 1 && j == given.channels - 1 ? 0.1
                                                                              : value;
        }
    }
    return rows;
}

static nlds_clip *make_clip(const nlds_recognizer *recognizer, units given, size_t kind,
                            uint64_t seed, size_t length)
{
    nlds_clip *clip = NULL;
    assert_ok(nlds_clip_create(recognizer, &clip));
    assert_ok(
        nlds_clip_add_features(clip, make_rows(given, kind, seed, length), length, given.channels));
    assert_ok(nlds_clip_finish(clip, NULL));
    return clip;
}

static nlds_recognizer *train(nlds_context *context, units given, size_t count, size_t shortest)
{
    nlds_recognizer *recognizer = NULL;
    assert_ok(nlds_recognizer_create(&recognizer));
    for (size_t i = 0; i < count; i++) {
        nlds_clip *clip = make_clip(recognizer, given, i % CLASSES, i, shortest + i * 7 % shortest);
        assert_ok(nlds_recognizer_add_clip(recognizer, clip, LABELS[i % CLASSES]));
        nlds_clip_destroy(clip);
    }
    assert_ok(nlds_recognizer_train(recognizer, context));
    return recognizer;
}

/* The probabilities, and then the familiarity. */
static double *ask(const nlds_recognizer *recognizer, units given, size_t kind, size_t length)
{
    double *out = scratch(CLASSES + 1, sizeof *out);
    nlds_clip *clip = make_clip(recognizer, given, kind, 1000 + length, length);
    nlds_prediction *prediction = NULL;
    assert_ok(nlds_recognizer_predict(recognizer, NULL, clip, &prediction));
    assert_ok(nlds_prediction_get_probabilities(prediction, out, CLASSES));
    out[CLASSES] = nlds_prediction_get_familiarity(prediction);
    nlds_prediction_destroy(prediction);
    nlds_clip_destroy(clip);
    return out;
}

START_TEST(one_channel_or_many_of_any_length_are_classified_stored_and_doubted)
{
    static const size_t channels[] = {1, 3, 16, 17, 300};
    const units given = {channels[_i], 1, 0};
    nlds_recognizer *recognizer = train(NULL, given, 15, 30);
    nlds_recognizer *loaded = NULL;
    const size_t size = nlds_recognizer_get_saved_size(recognizer);
    void *saved = scratch(size, 1);
    assert_ok(nlds_recognizer_save(recognizer, saved, size));
    assert_ok(nlds_recognizer_load(saved, size, &loaded));
    for (size_t kind = 0; kind < CLASSES; kind++) {
        for (size_t length = 21; length < 400; length *= 4) {
            const double *answer = ask(recognizer, given, kind, length);
            assert_true(answer[kind] > 0.5);
            assert_all_close(ask(loaded, given, kind, length), answer, CLASSES + 1, 0);
        }
    }
    assert_true(ask(recognizer, given, 1, 45)[CLASSES] > NLDS_UNFAMILIAR);
    assert_true(ask(recognizer, given, 3, 45)[CLASSES] < NLDS_UNFAMILIAR);
    nlds_recognizer_destroy(recognizer);
    nlds_recognizer_destroy(loaded);
}
END_TEST

START_TEST(neither_units_nor_threads_change_the_answer)
{
    const units plain = {3, 1, 0};
    const units others[] = {{3, 1e-150, 0}, {3, 1e90, -1e91}, {3, 1000, 1.7e12}, plain};
    nlds_context *context = make_context(3, NLDS_SIMD_AVX512);
    nlds_recognizer *first = train(NULL, plain, 70, 12);
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        nlds_recognizer *other = train(context, others[i], 70, 12);
        assert_all_close(ask(other, others[i], 1, 20), ask(first, plain, 1, 20), CLASSES + 1,
                         others[i].scale == 1 ? 0 : 1e-3);
        nlds_recognizer_destroy(other);
    }
    nlds_recognizer_destroy(first);
    nlds_context_destroy(context);
}
END_TEST

START_TEST(single_frames_and_wild_values_get_probabilities)
{
    for (size_t channels = 1; channels < 30; channels += 19) {
        const units given = {channels, 1, 0};
        for (size_t shortest = 1; shortest < 40; shortest *= 5) {
            nlds_recognizer *recognizer = train(NULL, given, 3, shortest);
            const double *answers[] = {ask(recognizer, given, 0, 1), ask(recognizer, given, 0, 2),
                                       ask(recognizer, (units){channels, 1e99, 0}, 0, 50)};
            for (size_t i = 0; i < COUNT_OF(answers); i++) {
                assert_close(answers[i][0] + answers[i][1] + answers[i][2], 1, 1e-12);
            }
            assert_true(answers[2][CLASSES] < NLDS_UNFAMILIAR);
            nlds_recognizer_destroy(recognizer);
        }
    }
}
END_TEST

START_TEST(glitches_do_not_set_a_channels_units_but_rare_events_do)
{
    double rows[2000][2] = {{0}};
    for (size_t t = 0; t < COUNT_OF(rows); t++) {
        rows[t][0] = t % 2 == 0 ? 3 : 7;
    }
    rows[0][0] = 1e30;
    rows[501][0] = -9999;
    rows[7][1] = 1;
    nlds_segment segments[20];
    for (size_t i = 0; i < COUNT_OF(segments); i++) {
        segments[i] = (nlds_segment){.observations = {.size = sizeof *rows,
                                                      .count = 100,
                                                      .bytes = (unsigned char *)rows[100 * i]}};
    }
    nlds_channel_units found = {0};
    assert_ok(nlds_channel_units_fit(&found, 2, true, segments, COUNT_OF(segments)));
    assert_all_close(found.means, ((double[]){5, 1.0 / 2000}), 2, 1e-12);
    assert_all_close(found.factors, ((double[]){0.5, 2000 / sqrt(1999)}), 2, 1e-12);
    nlds_channel_units_release(&found);
}
END_TEST

/* Each field in turn is overwritten, as in a crafted file whose checksums are right. */
START_TEST(a_crafted_vocabulary_is_refused_or_harmless)
{
    const nlds_cue_methods *cue = nlds_cues[NLDS_CUE_FEATURES];
    const size_t channels = _i == 0 ? 1 : 17;
    const nlds_options options = nlds_options_default();
    const nlds_cue_settings settings = {.options = nlds_cue_options(&options, NLDS_CUE_FEATURES),
                                        .numbers = channels};
    const nlds_segment segment = {
        {.size = channels * sizeof(double),
         .count = 6,
         .bytes = (unsigned char *)make_rows((units){channels, 1, 0}, 0, 0, 6)},
        6,
        NULL};
    void *vocabulary = NULL;
    assert_ok(cue->fit(&settings, NULL, &segment, 1, &vocabulary));
    nlds_writer writer = {scratch(1 << 17, 1), 0};
    cue->write_vocabulary(&writer, vocabulary);
    cue->destroy_vocabulary(vocabulary);

    const double doubles[] = {NAN, 1e200, -999, 1.9};
    uint64_t fields[COUNT_OF(doubles) + 3] = {0, 31, 99999999};
    memcpy(fields + 3, doubles, sizeof doubles);
    size_t refused = 0;
    for (size_t at = 0; at + 8 <= writer.size; at += at < 400 ? 8 : 488) {
        uint64_t kept = 0;
        memcpy(&kept, writer.data + at, 8);
        for (size_t i = 0; i < COUNT_OF(fields); i++) {
            memcpy(writer.data + at, &fields[i], 8);
            const nlds_status status = cue->read_vocabulary(
                &(nlds_reader){writer.data, writer.size}, &settings, &vocabulary);
            refused += status == NLDS_ERROR_FORMAT;
            if (status != NLDS_ERROR_FORMAT) {
                void *encoding = NULL;
                double distance = NAN;
                assert_ok(status);
                assert_ok(cue->encode(&settings, vocabulary, NULL, &segment, &encoding));
                assert_ok(cue->compare(&encoding, NULL, encoding, false, NULL, 1, &distance));
                assert_true(distance == 0);
                cue->destroy_encoding(encoding);
                cue->destroy_vocabulary(vocabulary);
            }
        }
        memcpy(writer.data + at, &kept, 8);
    }
    assert_true(refused > 0);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, one_channel_or_many_of_any_length_are_classified_stored_and_doubted,
                        0, 5);
    tcase_add_test(tests, neither_units_nor_threads_change_the_answer);
    tcase_add_test(tests, single_frames_and_wild_values_get_probabilities);
    tcase_add_test(tests, glitches_do_not_set_a_channels_units_but_rare_events_do);
    tcase_add_loop_test(tests, a_crafted_vocabulary_is_refused_or_harmless, 0, 2);
}
