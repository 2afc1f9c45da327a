/* Learning from whole recordings, and scanning with what was learnt. */
#include "recognizer/recognizer.h"
#include "support/feeding.h"
#include "support/filming.h"
#include "support/suite.h"

#include <string.h>

enum {
    RATE = 25,
    ROWS = 1500,
    PAUSE = 1000, /* seconds */
    WIDTH = 64,
    HEIGHT = 48,
    FRAMES = 384,
    MOST_CLASSES = 3
};

/* What a scanner told. */
typedef struct findings {
    nlds_intervals *spans;
    size_t unknown_count;
    size_t traced;
    double areas[MOST_CLASSES + 1]; /* under each curve of the trace, in frames */
} findings;

static void note_span(void *user_data, const nlds_span *span)
{
    findings *found = user_data;
    found->unknown_count += nlds_span_is_unknown(span);
    assert_ok(nlds_intervals_add(found->spans, nlds_span_get_start_seconds(span),
                                 nlds_span_get_end_seconds(span), nlds_span_get_label(span)));
}

static void note_trace(void *user_data, const nlds_span *stretch, const double *probabilities,
                       size_t count)
{
    findings *found = user_data;
    double total = 0;
    ck_assert_uint_eq(nlds_span_get_start(stretch), found->traced);
    assert_true(nlds_span_get_end_seconds(stretch) - nlds_span_get_start_seconds(stretch) < PAUSE);
    for (size_t i = 0; i < count; i++) {
        found->areas[i] += probabilities[i] * (double)(nlds_span_get_end(stretch) - found->traced);
        total += probabilities[i];
    }
    assert_close(total, 1, 1e-9);
    found->traced = nlds_span_get_end(stretch);
}

static nlds_intervals *no_intervals(void)
{
    nlds_intervals *intervals = NULL;
    assert_ok(nlds_intervals_create(&intervals));
    return intervals;
}

static nlds_scanner *scanner_for(const nlds_recognizer *recognizer, findings *found)
{
    nlds_scanner *scanner = NULL;
    *found = (findings){.spans = no_intervals()};
    assert_ok(nlds_scanner_create_with_listener(recognizer, note_span, found, &scanner));
    assert_ok(nlds_scanner_set_trace_listener(scanner, note_trace, found));
    return scanner;
}

static findings scan_stored(const nlds_recognizer *recognizer, const nlds_clip *recording)
{
    findings found;
    nlds_scanner *scanner = scanner_for(recognizer, &found);
    assert_ok(nlds_scanner_scan_recording(scanner, NULL, recording));
    assert_fails(nlds_scanner_scan_recording(scanner, NULL, recording), NLDS_ERROR_STATE,
                 "no frames");
    nlds_scanner_destroy(scanner);
    ck_assert_uint_eq(found.traced, nlds_clip_get_frame_count(recording));
    return found;
}

/* Every event is found, and nothing else. */
static void assert_found(const nlds_intervals *truth, const findings *found,
                         const nlds_clip *recording, double least_accuracy)
{
    nlds_scorer *scorer = NULL;
    assert_ok(nlds_scorer_create(0.5, &scorer));
    assert_ok(nlds_scorer_add(scorer, truth, found->spans, nlds_clip_get_start_seconds(recording),
                              nlds_clip_get_end_seconds(recording)));
    ck_assert_double_eq(nlds_scorer_get_event_f1(scorer), 1);
    ck_assert_double_ge(nlds_scorer_get_frame_accuracy(scorer), least_accuracy);
    nlds_scorer_destroy(scorer);
}

static void assert_same(findings a, findings b)
{
    assert_all_close(a.areas, b.areas, MOST_CLASSES + 1, 0);
    ck_assert_uint_eq(nlds_intervals_get_count(a.spans), nlds_intervals_get_count(b.spans));
    for (size_t i = 0; i < nlds_intervals_get_count(a.spans); i++) {
        assert_close(nlds_intervals_get_end(a.spans, i), nlds_intervals_get_end(b.spans, i), 1e-9);
    }
    nlds_intervals_destroy(a.spans);
    nlds_intervals_destroy(b.spans);
}

static nlds_recognizer *quick_recognizer(void)
{
    nlds_recognizer *recognizer = NULL;
    assert_ok(nlds_recognizer_create(&recognizer));
    assert_ok(nlds_recognizer_set_landmark_count(recognizer, 96));
    assert_ok(nlds_recognizer_set_working_height(recognizer, HEIGHT));
    return recognizer;
}

static nlds_recognizer *reload(const nlds_recognizer *recognizer)
{
    nlds_recognizer *loaded = NULL;
    const size_t size = nlds_recognizer_get_saved_size(recognizer);
    void *bytes = scratch(size, 1);
    assert_ok(nlds_recognizer_save(recognizer, bytes, size));
    assert_ok(nlds_recognizer_load(bytes, size, &loaded));
    return loaded;
}

/* Noise, with a burst of a quick wave in every 250 rows. */
static double *draw_signal(uint64_t seed, double loudness, nlds_intervals *bursts)
{
    nlds_random random = {seed};
    double *rows = scratch(ROWS, sizeof *rows);
    for (size_t t = 0; t < ROWS; t++) {
        rows[t] = 0.3 * nlds_random_normal(&random);
    }
    for (size_t block = 0; block < ROWS; block += 250) {
        const size_t start = block + 40 + nlds_random_index(&random, 80);
        const size_t end = start + 50 + nlds_random_index(&random, 30);
        for (size_t t = start; t < end; t++) {
            rows[t] += loudness * sin(1.1 * (double)t);
        }
        assert_ok(nlds_intervals_add(bursts, (double)start / RATE, (double)end / RATE, "buzz"));
    }
    return rows;
}

static nlds_clip *record_signal(const nlds_recognizer *recognizer, const double *rows)
{
    nlds_clip *recording = NULL;
    assert_ok(nlds_clip_create_recording(recognizer, &recording));
    assert_ok(nlds_clip_add_features(recording, rows, ROWS, 1));
    assert_ok(nlds_clip_finish(recording, NULL));
    return recording;
}

static void add_signal(nlds_recognizer *recognizer, uint64_t seed, double loudness)
{
    nlds_intervals *bursts = no_intervals();
    nlds_clip *recording = record_signal(recognizer, draw_signal(seed, loudness, bursts));
    assert_ok(
        nlds_recognizer_add_recording(recognizer, recording, loudness > 0 ? bursts : NULL, seed));
    nlds_clip_destroy(recording);
    nlds_intervals_destroy(bursts);
}

static nlds_recognizer *learn_bursts(void)
{
    nlds_recognizer *recognizer = quick_recognizer();
    add_signal(recognizer, 1, 1);
    assert_ok(nlds_recognizer_train(recognizer, NULL));
    return recognizer;
}

START_TEST(one_behaviour_is_learnt_from_one_recording_and_found_by_every_route)
{
    nlds_recognizer *recognizer = learn_bursts();
    nlds_recognizer *loaded = reload(recognizer);
    nlds_intervals *truth = no_intervals();
    const double *rows = draw_signal(2, 1, truth);
    nlds_clip *recording = record_signal(loaded, rows);
    const findings stored = scan_stored(recognizer, recording);
    assert_found(truth, &stored, recording, 0.92);
    ck_assert_uint_eq(nlds_recognizer_get_class_count(loaded), 1);
    ck_assert_uint_eq(nlds_recognizer_get_recording_count(loaded), 1);

    findings live;
    size_t labelled = 0;
    nlds_scanner *scanner = scanner_for(loaded, &live);
    for (size_t t = 0; t < ROWS; t++) {
        assert_ok(nlds_scanner_add_features(scanner, NULL, rows + t, 1, 1));
        ck_assert_uint_le(t, live.traced + 350); /* the delay is bounded */
        labelled += nlds_span_get_label(nlds_scanner_get_scene(scanner)) != NULL;
    }
    assert_ok(nlds_scanner_finish(scanner, NULL));
    assert_true(labelled > 250 && labelled < 500);
    assert_same(stored, live);
    nlds_scanner_destroy(scanner);
    nlds_clip_destroy(recording);
    nlds_intervals_destroy(truth);
    nlds_recognizer_destroy(loaded);
    nlds_recognizer_destroy(recognizer);
}
END_TEST

START_TEST(pauses_just_within_a_span_are_left_out_of_it_and_of_the_trace)
{
    nlds_recognizer *recognizer = learn_bursts();
    nlds_intervals *bursts = no_intervals();
    nlds_clip *recording = record_signal(recognizer, draw_signal(9, 1, bursts));
    const findings steady = scan_stored(recognizer, recording);
    const double start = nlds_intervals_get_start(steady.spans, 1);
    const double end = nlds_intervals_get_end(steady.spans, 1);
    for (size_t t = 0; t < ROWS; t++) {
        const double now = (double)t / RATE;
        const int pauses = (now > start + 0.5 / RATE) + (now > end - 1.5 / RATE);
        assert_ok(nlds_clock_add(&recording->clock, t, now + pauses * PAUSE));
    }
    const findings paused = scan_stored(recognizer, recording);
    assert_close(nlds_intervals_get_start(paused.spans, 1), start + PAUSE + 1.0 / RATE, 1e-6);
    assert_close(nlds_intervals_get_end(paused.spans, 1), end + PAUSE - 1.0 / RATE, 1e-6);
    nlds_intervals_destroy(steady.spans);
    nlds_intervals_destroy(paused.spans);
    nlds_intervals_destroy(bursts);
    nlds_clip_destroy(recording);
    nlds_recognizer_destroy(recognizer);
}
END_TEST

START_TEST(sensitivity_gaps_and_the_least_familiarity_change_what_is_found)
{
    nlds_recognizer *recognizer = learn_bursts();
    nlds_intervals *truth = no_intervals();
    double *rows = draw_signal(3, 0.8, truth);
    for (size_t t = 500; t < 1000; t++) {
        rows[t] = NAN;
    }
    nlds_clip *recording = record_signal(recognizer, rows);
    double seconds[3];
    for (size_t i = 0; i < 3; i++) {
        findings found;
        size_t count = 0;
        double onset = 0;
        nlds_scanner *scanner = scanner_for(recognizer, &found);
        assert_ok(nlds_scanner_set_sensitivity(scanner, "buzz", pow(10, (double)i - 1)));
        assert_ok(nlds_scanner_scan_recording(scanner, NULL, recording));
        assert_ok(nlds_intervals_count_bouts(found.spans, "buzz", &count, &seconds[i], &onset));
        for (size_t j = 0; j < count; j++) {
            assert_true(nlds_intervals_get_end(found.spans, j) * RATE < 600 ||
                        nlds_intervals_get_start(found.spans, j) * RATE > 900);
        }
        nlds_intervals_destroy(found.spans);
        nlds_scanner_destroy(scanner);
    }
    ck_assert_double_lt(seconds[0], seconds[1]);
    ck_assert_double_lt(seconds[1], seconds[2]);

    for (size_t i = 0; i < 2; i++) {
        findings found;
        nlds_scanner *scanner = scanner_for(recognizer, &found);
        assert_ok(
            nlds_scanner_set_least_familiarity(scanner, i == 0 ? NLDS_SCANNER_UNFAMILIAR : 1));
        assert_ok(nlds_scanner_set_unknown_label(scanner, "unknown"));
        assert_ok(nlds_scanner_add_features(scanner, NULL, draw_signal(3, 1, truth), ROWS, 1));
        assert_ok(nlds_scanner_finish(scanner, NULL));
        ck_assert_uint_gt(nlds_intervals_get_count(found.spans), 0);
        ck_assert_uint_eq(found.unknown_count, i * nlds_intervals_get_count(found.spans));
        nlds_intervals_destroy(found.spans);
        nlds_scanner_destroy(scanner);
    }
    nlds_clip_destroy(recording);
    nlds_intervals_destroy(truth);
    nlds_recognizer_destroy(recognizer);
}
END_TEST

START_TEST(memory_is_bounded_and_a_rare_class_survives)
{
    enum {
        BUDGET = 100000
    };
    nlds_recognizer *recognizer = quick_recognizer();
    assert_ok(nlds_recognizer_set_option(recognizer, "recognizer/sample bytes", BUDGET));
    for (uint64_t seed = 0; seed < 60; seed++) {
        add_signal(recognizer, seed, seed == 7);
    }
    size_t bytes = 0;
    for (size_t i = 0; i < recognizer->recordings.excerpt_count; i++) {
        bytes += nlds_timeline_count_bytes(&recognizer->recordings.excerpts[i].timeline);
    }
    assert_true(bytes > BUDGET / 2 && bytes <= BUDGET);
    assert_ok(nlds_recognizer_train(recognizer, NULL));
    nlds_intervals *truth = no_intervals();
    nlds_clip *recording = record_signal(recognizer, draw_signal(99, 1, truth));
    const findings found = scan_stored(recognizer, recording);
    assert_found(truth, &found, recording, 0.9);
    nlds_intervals_destroy(found.spans);
    nlds_intervals_destroy(truth);
    nlds_clip_destroy(recording);
    nlds_recognizer_destroy(recognizer);
}
END_TEST

/* A patterned box that by turns slides, stands upright, slides, and lies flat. Sliding is not
 * marked. The video starts at 100 s. */
static void film_box(nlds_feed *feed, uint64_t seed, nlds_intervals *postures)
{
    nlds_random random = {seed};
    unsigned char pixels[HEIGHT][WIDTH];
    size_t left = 4;
    for (size_t t = 0, part = 0; t < FRAMES; part++) {
        const size_t end = nlds_min(t + 40 + nlds_random_index(&random, 16), FRAMES);
        const bool is_flat = (part + seed) % 4 == 3;
        const bool is_still = (part + seed) % 2 == 1;
        if (is_still && end - t >= 40) {
            assert_ok(nlds_intervals_add(postures, 100 + (double)t / RATE, 100 + (double)end / RATE,
                                         is_flat ? "lie" : "stand"));
        }
        for (const bool moves = !is_still || end - t < 40; t < end; t++) {
            left += moves;
            const size_t x0 = 4 + (left / 24 % 2 == 0 ? left % 24 : 24 - left % 24);
            const size_t width = is_flat && !moves ? 32 : 12;
            memset(pixels, 60, sizeof pixels);
            for (size_t y = width; y < 44; y++) {
                for (size_t x = 0; x < width; x++) {
                    pixels[y][x0 + x] =
                        (unsigned char)(170 + 40 * sin((double)x) + 40 * sin((double)y));
                }
            }
            const nlds_image frame = nlds_image_u8(&pixels[0][0], WIDTH, HEIGHT, 0);
            assert_ok(nlds_feed_add_frame(feed, NULL, &frame, 100 + (double)t / RATE));
        }
    }
    assert_ok(nlds_feed_finish(feed, NULL));
    nlds_feed_destroy(feed);
}

/* It goes through its stored form. */
static nlds_clip *record_box(const nlds_recognizer *recognizer, uint64_t seed,
                             nlds_intervals *postures)
{
    nlds_clip *recording = NULL;
    nlds_feed *feed = NULL;
    assert_ok(nlds_clip_create_recording(recognizer, &recording));
    assert_ok(nlds_feed_create_for_clip(recording, block_flow, NULL, &feed));
    film_box(feed, seed, postures);
    const size_t size = nlds_clip_get_saved_size(recording);
    void *bytes = scratch(size, 1);
    assert_ok(nlds_clip_save(recording, bytes, size));
    nlds_clip_destroy(recording);
    assert_ok(nlds_clip_load(bytes, size, &recording));
    return recording;
}

START_TEST(still_postures_are_told_apart_on_the_videos_own_clock)
{
    nlds_recognizer *recognizer = quick_recognizer();
    for (uint64_t seed = 1; seed < 4; seed++) {
        nlds_intervals *postures = no_intervals();
        nlds_clip *recording = record_box(recognizer, seed, postures);
        assert_ok(nlds_recognizer_add_recording(recognizer, recording, postures, seed));
        nlds_clip_destroy(recording);
        nlds_intervals_destroy(postures);
    }
    assert_ok(nlds_recognizer_train(recognizer, NULL));
    assert_close(nlds_recognizer_get_trained_weight(recognizer, NLDS_CUE_DENSE), 1, 0);
    nlds_recognizer *loaded = reload(recognizer);
    nlds_intervals *truth = no_intervals();
    nlds_clip *recording = record_box(loaded, 7, truth);
    assert_close(nlds_clip_get_end_seconds(recording), 100 + (double)FRAMES / RATE, 1e-9);
    const findings stored = scan_stored(recognizer, recording);
    assert_found(truth, &stored, recording, 0.9);

    findings live;
    nlds_feed *feed = NULL;
    nlds_scanner *scanner = scanner_for(loaded, &live);
    assert_ok(nlds_feed_create_for_scanner(scanner, block_flow, NULL, &feed));
    film_box(feed, 7, truth);
    assert_same(stored, live);
    nlds_scanner_destroy(scanner);
    nlds_clip_destroy(recording);
    nlds_intervals_destroy(truth);
    nlds_recognizer_destroy(loaded);
    nlds_recognizer_destroy(recognizer);
}
END_TEST

START_TEST(misuse_is_refused_and_changes_nothing)
{
    nlds_recognizer *recognizer = quick_recognizer();
    nlds_intervals *bursts = no_intervals();
    nlds_clip *recording = record_signal(recognizer, draw_signal(1, 1, bursts));
    nlds_clip *clip = film_clip(recognizer, NULL, (take){.frames = 10});
    assert_fails(nlds_recognizer_add_clip(recognizer, recording, "a"), NLDS_ERROR_MISMATCH,
                 "whole recording");
    assert_fails(nlds_recognizer_add_recording(recognizer, clip, NULL, 0), NLDS_ERROR_MISMATCH,
                 "no recording");
    assert_ok(nlds_recognizer_add_recording(recognizer, recording, NULL, 0));
    assert_fails(nlds_recognizer_add_clip(recognizer, clip, "a"), NLDS_ERROR_STATE, "no clips");
    assert_fails(nlds_recognizer_train(recognizer, NULL), NLDS_ERROR_STATE, "nothing to learn");
    assert_ok(nlds_intervals_add(bursts, 61, 62, "late"));
    assert_fails(nlds_recognizer_add_recording(recognizer, recording, bursts, 0), NLDS_ERROR_DATA,
                 "\"late\" lasts from 61 to 62 s, but the recording from 0 to 60 s");
    ck_assert_uint_eq(nlds_recognizer_get_class_count(recognizer), 0);
    ck_assert_uint_eq(nlds_recognizer_get_recording_count(recognizer), 1);
    nlds_recognizer_destroy(recognizer);

    findings found;
    nlds_prediction *prediction = NULL;
    recognizer = learn_bursts();
    nlds_scanner *scanner = scanner_for(recognizer, &found);
    assert_fails(nlds_recognizer_predict(recognizer, NULL, clip, &prediction), NLDS_ERROR_STATE,
                 "scan");
    assert_fails(nlds_scanner_set_window(scanner, 20), NLDS_ERROR_STATE, "of its own");
    assert_ok(nlds_scanner_add_features(scanner, NULL, (double[]){0}, 1, 1));
    assert_fails(nlds_scanner_scan_recording(scanner, NULL, recording), NLDS_ERROR_STATE,
                 "no frames");
    assert_ok(nlds_scanner_finish(scanner, NULL));
    ck_assert_uint_eq(found.traced, 1);
    nlds_scanner_destroy(scanner);
    nlds_intervals_destroy(found.spans);
    nlds_intervals_destroy(bursts);
    nlds_clip_destroy(clip);
    nlds_clip_destroy(recording);
    nlds_recognizer_destroy(recognizer);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, one_behaviour_is_learnt_from_one_recording_and_found_by_every_route);
    tcase_add_test(tests, pauses_just_within_a_span_are_left_out_of_it_and_of_the_trace);
    tcase_add_test(tests, sensitivity_gaps_and_the_least_familiarity_change_what_is_found);
    tcase_add_test(tests, memory_is_bounded_and_a_rare_class_survives);
    tcase_add_test(tests, still_postures_are_told_apart_on_the_videos_own_clock);
    tcase_add_test(tests, misuse_is_refused_and_changes_nothing);
}
