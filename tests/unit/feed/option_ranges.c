/* A stored model may give any value in its range to an option of the feed or of the actors. */
#include "feed/options.h"
#include "recognizer/recognizer.h"
#include "support/feeding.h"
#include "support/recognizing.h"

enum {
    FRAMES = 12
};

static void ignore_span(void *user_data, const nlds_span *span)
{
    (void)user_data, (void)span;
}

static void scan(const nlds_recognizer *recognizer, nlds_subjects subjects,
                 const nlds_image *frames)
{
    nlds_scanner *scanner = NULL;
    nlds_feed *feed = NULL;
    assert_ok(nlds_scanner_create_with_listener(recognizer, ignore_span, NULL, &scanner));
    assert_ok(nlds_scanner_set_subjects(scanner, subjects));
    assert_ok(nlds_feed_create_for_scanner(scanner, block_flow, NULL, &feed));
    for (size_t t = 0; t < FRAMES; t++) {
        assert_ok(nlds_feed_add_frame(feed, NULL, &frames[t], (double)t / 22));
    }
    assert_ok(nlds_feed_finish(feed, NULL));
    assert_true(nlds_feed_get_frame_count(feed) >= FRAMES);
    nlds_feed_destroy(feed);
    nlds_scanner_destroy(scanner);
}

START_TEST(every_option_works_at_both_ends_of_its_range)
{
    const nlds_option_table table = _i == 0 ? nlds_feed_options : nlds_actor_options;
    nlds_image frames[FRAMES];
    crowd *people = crowd_create(64, 56);
    crowd_add(people, figure_create(FIGURE_JUMP, 1, 28, 22, false), 30, 30);
    for (size_t t = 0; t < FRAMES; t++) {
        frames[t] = *crowd_frame(people, t);
        frames[t].data = memcpy(scratch(64, 56), frames[t].data, (size_t)64 * 56);
    }
    crowd_destroy(people);
    nlds_recognizer *recognizer = small_recognizer();
    assert_ok(nlds_recognizer_set_working_height(recognizer, 24));
    assert_ok(nlds_recognizer_set_option(recognizer, "feed/least noise", 5));
    add_take(recognizer, short_take(FIGURE_JUMP, 1));
    add_take(recognizer, short_take(FIGURE_WAVE, 1));
    assert_ok(nlds_recognizer_train(recognizer, NULL));
    double *values =
        recognizer->model->options.values[_i == 0 ? NLDS_FEED_OPTIONS : NLDS_ACTOR_OPTIONS];
    for (size_t i = 0; i < 2 * table.count; i++) {
        const double usual = values[i / 2];
        values[i / 2] = i % 2 == 0 ? table.rows[i / 2].least : table.rows[i / 2].most;
        scan(recognizer, _i == 0 ? NLDS_SUBJECTS_SCENE : NLDS_SUBJECTS_BOTH, frames);
        values[i / 2] = usual;
    }
    nlds_recognizer_destroy(recognizer);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, every_option_works_at_both_ends_of_its_range, 0, 2);
}
