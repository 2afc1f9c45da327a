/* Sequences with missing values, and training sets with an odd sequence. */
#include "cues/sequence/missing.h"
#include "support/recognizing.h"

#include <nlds/nlds.h>

enum {
    CLASSES = 3,
    JOINTS = 3,
    CHANNELS = 2 * JOINTS,
    FRAMES = 48,
    VALUES = FRAMES * CHANNELS,
    TRAINING = 24,
    TESTS = 30,
    ODD = 7, /* the number of the odd training sequence */
    MOST_SPANS = 8
};

/* Joints in pixels, which circle at nearly the same pace in all classes. */
static double *make_pose(size_t number, size_t frames)
{
    nlds_random random = {number};
    double *rows = scratch(frames * CHANNELS, sizeof *rows);
    const double phase = 7 * nlds_random_uniform(&random);
    const double pace = 0.2 + 0.05 * (double)(number % CLASSES);
    for (size_t i = 0; i < frames * CHANNELS; i++) {
        const size_t t = i / CHANNELS;
        const double channel = (double)(i % CHANNELS);
        rows[i] = 200 + 40 * channel + 30 * sin(pace * (double)t + phase + channel) +
                  random_normal(&random);
    }
    return rows;
}

static void fill(double *values, size_t count, double value)
{
    for (size_t i = 0; i < count; i++) {
        values[i] = value;
    }
}

static nlds_clip *make_clip(const nlds_recognizer *recognizer, const double *rows, size_t frames)
{
    nlds_clip *clip = NULL;
    assert_ok(nlds_clip_create(recognizer, &clip));
    assert_ok(nlds_clip_add_features(clip, rows, frames, CHANNELS));
    assert_ok(nlds_clip_finish(clip, NULL));
    return clip;
}

/* What is wrong with a set. */
typedef struct damage {
    double lost_share; /* of joints, in each frame */
    double code;
    double odd_scale; /* of the odd sequence, unless 0 */
    size_t dead_frames;
    size_t padding;
} damage;

static nlds_clip *make_damaged_clip(const nlds_recognizer *recognizer, size_t number, damage done)
{
    nlds_random random = {~number};
    const size_t frames = FRAMES + 2 * done.padding;
    double *padded = scratch(frames * CHANNELS, sizeof *padded);
    double *rows = padded + done.padding * CHANNELS;
    fill(padded, frames * CHANNELS, done.code);
    memcpy(rows, make_pose(number, FRAMES), VALUES * sizeof *rows);
    for (size_t i = 0; i < VALUES; i += 2) {
        fill(rows + i, nlds_random_uniform(&random) < done.lost_share ? 2 : 0, done.code);
    }
    if (number == ODD) {
        for (size_t i = 0; done.odd_scale != 0 && i < VALUES; i++) {
            rows[i] *= done.odd_scale;
        }
        fill(rows + (FRAMES - done.dead_frames) / 2 * CHANNELS, done.dead_frames * CHANNELS,
             done.code);
    }
    return make_clip(recognizer, padded, frames);
}

static nlds_recognizer *train(damage done, bool on_windows)
{
    nlds_recognizer *recognizer = NULL;
    assert_ok(nlds_recognizer_create(&recognizer));
    assert_ok(nlds_recognizer_set_remedy(recognizer, NLDS_REMEDY_SHORT_CLIPS, on_windows));
    for (size_t i = 0; i < TRAINING; i++) {
        add_once(recognizer, make_damaged_clip(recognizer, i, done), class_label(i % CLASSES));
    }
    assert_ok(nlds_recognizer_train(recognizer, NULL));
    return recognizer;
}

/* The mean probability of the right class. */
static double examine(const nlds_recognizer *recognizer, damage done)
{
    double sum = 0;
    for (size_t i = TRAINING; i < TRAINING + TESTS; i++) {
        sum += judge_clip(recognizer, make_damaged_clip(recognizer, i, done))
                   .probabilities[i % CLASSES];
    }
    return sum / TESTS;
}

START_TEST(one_odd_sequence_is_named_and_does_no_harm)
{
    static const damage kinds[] = {{.code = -9999, .dead_frames = FRAMES},
                                   {.code = -9999, .dead_frames = 23},
                                   {.code = 0, .dead_frames = FRAMES},
                                   {.odd_scale = 1000},
                                   {.odd_scale = 0.001}};
    nlds_recognizer *clean = train((damage){0}, false);
    nlds_recognizer *flawed = train(kinds[_i], false);
    assert_true(nlds_recognizer_get_note_count(clean) == 0);
    assert_true(nlds_recognizer_get_note_count(flawed) == 1);
    assert_true(nlds_recognizer_get_note_kind(flawed, 0) == NLDS_NOTE_OUTLIER);
    assert_true(nlds_recognizer_get_note_subject(flawed, 0) == ODD);
    assert_true(examine(clean, (damage){0}) > 0.9);
    assert_close(examine(flawed, (damage){0}), examine(clean, (damage){0}), 0.02);
    if (kinds[_i].dead_frames != 23) {
        assert_true(judge_clip(flawed, make_damaged_clip(flawed, ODD, kinds[_i])).familiarity <
                    NLDS_UNFAMILIAR);
    }
    nlds_recognizer_destroy(clean);
    nlds_recognizer_destroy(flawed);
}
END_TEST

START_TEST(lost_joints_count_as_nan_whatever_their_code_and_cost_little)
{
    static const double codes[] = {0, -1, -9999, -999.9F, 65535, 1e20};
    nlds_recognizer *clean = train((damage){0}, false);
    for (int i = 0; i < 3; i++) {
        const double share = 0.01 * pow(5, i);
        const damage as_nan = {.lost_share = share, .code = NAN};
        const damage coded = {.lost_share = share, .code = codes[_i]};
        nlds_recognizer *with_nan = train(as_nan, false);
        nlds_recognizer *with_code = train(coded, false);
        assert_close(examine(with_nan, as_nan), examine(clean, (damage){0}), 0.03);
        assert_close(examine(with_code, coded), examine(with_nan, as_nan), 0);
        assert_close(examine(clean, coded), examine(clean, as_nan), 0);
        nlds_recognizer_destroy(with_nan);
        nlds_recognizer_destroy(with_code);
    }
    nlds_recognizer_destroy(clean);
}
END_TEST

START_TEST(padding_changes_nothing_and_stored_clips_keep_it)
{
    const damage padded = {.code = NAN, .padding = 37};
    nlds_recognizer *plain = train((damage){0}, true);
    nlds_recognizer *other = train(padded, true);
    nlds_clip *clip = make_damaged_clip(other, TRAINING, padded);
    nlds_clip *loaded = load_clip(store_clip(clip));
    const verdict expected = judge_clip(plain, make_damaged_clip(plain, TRAINING, (damage){0}));
    assert_same_verdict(judge_clip(other, clip), expected);
    assert_same_verdict(judge_clip(other, loaded), expected);
    nlds_recognizer_destroy(plain);
    nlds_recognizer_destroy(other);
}
END_TEST

START_TEST(nothing_but_nan_is_refused_unless_there_are_frames)
{
    nlds_recognizer *recognizer = NULL;
    nlds_clip *clip = NULL;
    double rows[FRAMES];
    fill(rows, FRAMES, NAN);
    assert_ok(nlds_recognizer_create(&recognizer));
    assert_ok(nlds_clip_create(recognizer, &clip));
    assert_ok(nlds_clip_add_features(clip, rows, FRAMES / 2, 2));
    assert_fails(nlds_clip_finish(clip, NULL), NLDS_ERROR_DATA, "all values are missing");
    assert_fails(nlds_clip_add_features(clip, (double[]){1, INFINITY}, 1, 2), NLDS_ERROR_DATA,
                 "inf in row 0, column 1");
    assert_ok(nlds_clip_add_features(clip, (double[]){NAN, 1}, 1, 2));
    assert_ok(nlds_clip_finish(clip, NULL));
    nlds_clip_destroy(clip);

    for (size_t i = 0; i < 4; i++) {
        const double *samples = i == 0 ? rows : play_tone((tone){0, i, FRAMES, 0.1});
        add_once(recognizer, film_with_features(recognizer, short_take(i % 2, i), samples),
                 class_label(i % 2));
    }
    assert_ok(nlds_recognizer_train(recognizer, NULL));
    assert_true(judge_clip(recognizer, film_with_features(recognizer, short_take(0, 9), rows))
                    .class_index == 0);
    nlds_recognizer_destroy(recognizer);
}
END_TEST

typedef struct spans {
    size_t count;
    size_t starts[MOST_SPANS];
    size_t ends[MOST_SPANS];
    const char *labels[MOST_SPANS];
} spans;

static void keep_span(void *user_data, size_t start, size_t end, const char *label, double score)
{
    (void)score;
    spans *found = user_data;
    assert_true(found->count < MOST_SPANS);
    found->starts[found->count] = start;
    found->ends[found->count] = end;
    found->labels[found->count++] = label;
}

START_TEST(a_scanner_bridges_short_gaps_and_stops_at_long_ones)
{
    const size_t row = CHANNELS;
    nlds_recognizer *recognizer = train((damage){0}, true);
    nlds_scanner *scanner = NULL;
    spans found = {0};
    double *rows = make_pose(TRAINING + 2, 400);
    fill(rows, 30 * row, NAN);
    fill(rows + 90 * row, 3 * row, NAN);
    fill(rows + 150 * row, 100 * row, NAN);
    for (size_t t = 260; t < 400; t += 9) {
        fill(rows + t * row + 2, 2, t % 2 == 0 ? 0 : -9999);
    }
    assert_ok(nlds_scanner_create(recognizer, keep_span, &found, &scanner));
    assert_ok(nlds_scanner_add_features(scanner, NULL, rows, 400, CHANNELS));
    assert_ok(nlds_scanner_finish(scanner, NULL));
    assert_true(found.count == 2);
    assert_true(strcmp(found.labels[0], "c") == 0 && strcmp(found.labels[1], "c") == 0);
    assert_true(found.starts[0] >= 29 && found.starts[0] <= 30 && found.ends[0] == 150);
    assert_true(found.starts[1] >= 249 && found.starts[1] <= 250 && found.ends[1] == 400);
    nlds_scanner_destroy(scanner);
    nlds_recognizer_destroy(recognizer);
}
END_TEST

/* Each has true zeros or extremes, but for the last. */
static double make_reading(size_t kind, size_t t, double wave, double noise)
{
    const double values[] = {
        round(5 * wave),                     /* whole numbers */
        fmax(wave + noise, 0),               /* rectified */
        t % 25 != 3,                         /* a switch */
        t % 25 == 3 ? 255 : 0,               /* a byte that is a switch */
        wave > 0.5 ? 0 : 2000 + noise,       /* a machine that is often off */
        fmin(round(900 + 200 * wave), 1023), /* saturated */
        t == 9 ? 500 + noise : noise,        /* a spike */
        t % 25 == 3 ? 0 : 70 + wave,         /* a pulse meter that drops out */
    };
    return values[kind];
}

START_TEST(true_zeros_and_extremes_are_no_codes)
{
    enum {
        CLIPS = 10
    };
    nlds_random random = {1};
    nlds_segment clips[CLIPS];
    double values[CLIPS][FRAMES];
    for (size_t i = 0; i < CLIPS; i++) {
        for (size_t t = 0; t < FRAMES; t++) {
            values[i][t] = make_reading((size_t)_i, t, sin(0.3 * (double)(t + 5 * i)),
                                        0.1 * random_normal(&random));
        }
        clips[i].observations = (nlds_observations){
            .size = sizeof(double), .count = FRAMES, .bytes = (unsigned char *)values[i]};
    }
    const nlds_readings readings = nlds_readings_fit(clips, CLIPS, 0, (double[2 * CLIPS]){0});
    for (size_t i = 0; i < CLIPS; i++) {
        double read[FRAMES];
        nlds_copy_channel(&clips[i].observations, 0, &readings, read);
        for (size_t t = 0; t < FRAMES; t++) {
            assert_true(_i == 7 && values[i][t] == 0 ? isnan(read[t]) : read[t] == values[i][t]);
        }
    }
}
END_TEST

START_TEST(gaps_are_filled_by_straight_lines)
{
    float values[] = {NAN, NAN, 1, NAN, NAN, 7, 8, NAN};
    float nothing[] = {NAN, NAN};
    const float expected[] = {1, 1, 1, 3, 5, 7, 8, 8};
    nlds_fill_gaps(values, COUNT_OF(values));
    nlds_fill_gaps(nothing, COUNT_OF(nothing));
    for (size_t t = 0; t < COUNT_OF(values); t++) {
        assert_close(values[t], expected[t], 1e-6);
    }
    assert_true(nothing[0] == 0 && nothing[1] == 0);
}
END_TEST

START_TEST(a_class_of_dead_sensors_is_learnt)
{
    nlds_recognizer *recognizer = train((damage){0}, false);
    double rows[VALUES];
    fill(rows, VALUES, _i == 0 ? 0 : -9999);
    for (size_t i = 0; i < 3; i++) {
        add_once(recognizer, make_clip(recognizer, rows, FRAMES - i), class_label(CLASSES));
    }
    assert_ok(nlds_recognizer_train(recognizer, NULL));
    const verdict found = judge_clip(recognizer, make_clip(recognizer, rows, FRAMES));
    assert_true(found.class_index == CLASSES && found.familiarity > NLDS_UNFAMILIAR);
    assert_true(nlds_recognizer_get_note_count(recognizer) == 0);
    assert_true(examine(recognizer, (damage){0}) > 0.9);
    nlds_recognizer_destroy(recognizer);
}
END_TEST

/* The promise holds for sequences that are drawn as those of training were. */
START_TEST(about_92_in_100_new_sequences_are_familiar)
{
    nlds_recognizer *recognizer = train((damage){0}, false);
    for (size_t i = TRAINING; i < 180; i++) {
        add_once(recognizer, make_clip(recognizer, make_pose(i, FRAMES), FRAMES),
                 class_label(i % CLASSES));
    }
    assert_ok(nlds_recognizer_train(recognizer, NULL));
    double familiar = 0;
    for (size_t i = 1000; i < 1400; i++) {
        familiar += judge_clip(recognizer, make_clip(recognizer, make_pose(i, FRAMES), FRAMES))
                        .familiarity >= NLDS_UNFAMILIAR;
    }
    assert_close(familiar / 400, 0.92, 0.05);
    nlds_recognizer_destroy(recognizer);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, one_odd_sequence_is_named_and_does_no_harm, 0, 5);
    tcase_add_loop_test(tests, lost_joints_count_as_nan_whatever_their_code_and_cost_little, 0, 6);
    tcase_add_test(tests, padding_changes_nothing_and_stored_clips_keep_it);
    tcase_add_test(tests, nothing_but_nan_is_refused_unless_there_are_frames);
    tcase_add_test(tests, a_scanner_bridges_short_gaps_and_stops_at_long_ones);
    tcase_add_loop_test(tests, true_zeros_and_extremes_are_no_codes, 0, 8);
    tcase_add_test(tests, gaps_are_filled_by_straight_lines);
    tcase_add_loop_test(tests, a_class_of_dead_sensors_is_learnt, 0, 2);
    tcase_add_test(tests, about_92_in_100_new_sequences_are_familiar);
}
