/* Clips and scanners that are filled from a feed: wide views, close-ups, seconds and boxes. */
#include "support/feeding.h"
#include "support/fixtures.h"
#include "support/recognizing.h"

enum {
    WIDTH = 240,
    HEIGHT = 180
};

typedef struct heard_span {
    size_t count;
    const char *label;
    double start, end, box[NLDS_BOX_SIZE];
} heard_span;

static nlds_recognizer *recognizer;

/* Frames before `still` repeat the first. The clock starts at 100 s. */
static void play(nlds_feed *feed, crowd *people, size_t still, size_t frames)
{
    for (size_t t = 0; t < still + frames; t++) {
        assert_ok(nlds_feed_add_frame(feed, NULL, crowd_frame(people, t > still ? t - still : 0),
                                      100 + (double)t / 25));
    }
    assert_ok(nlds_feed_finish(feed, NULL));
    nlds_feed_destroy(feed);
    crowd_destroy(people);
}

static crowd *alone(figure_action action, uint64_t seed, size_t enlargement, size_t width,
                    size_t height)
{
    crowd *people = crowd_create(width, height);
    const size_t own_width = enlargement * FILM_WIDTH;
    const size_t own_height = enlargement * FILM_HEIGHT;
    crowd_add(people, figure_create(action, seed, own_width, own_height, false),
              (long)(width - own_width), (long)(height - own_height));
    return people;
}

static crowd *large_view(figure_action action, bool is_close_up)
{
    return alone(action, 9, is_close_up ? 3 : 1, WIDTH, HEIGHT);
}

static void train(void)
{
    recognizer = small_recognizer();
    for (size_t i = 0; i < 4; i++) {
        const figure_action action = i % 2 == 0 ? FIGURE_WAVE : FIGURE_JUMP;
        nlds_clip *clip = NULL;
        nlds_feed *feed = NULL;
        assert_ok(nlds_clip_create(recognizer, &clip));
        assert_ok(nlds_clip_set_flow_description(clip, "blocks"));
        assert_ok(nlds_feed_create_for_clip(clip, block_flow, NULL, &feed));
        play(feed, alone(action, i, 1, FILM_WIDTH, FILM_HEIGHT), 0, 30);
        add_once(recognizer, load_clip(store_clip(clip)), figure_action_name(action));
        assert_fails(nlds_feed_create_for_clip(clip, block_flow, NULL, &feed), NLDS_ERROR_STATE,
                     "no frames yet");
        nlds_clip_destroy(clip);
    }
    assert_ok(nlds_recognizer_train(recognizer, NULL));
}

static void forget(void)
{
    nlds_recognizer_destroy(recognizer);
}

static void hear_span(void *user_data, const nlds_span *span)
{
    heard_span *heard = user_data;
    heard->count++;
    heard->label = nlds_span_get_label(span);
    heard->start = nlds_span_get_start_seconds(span);
    heard->end = nlds_span_get_end_seconds(span);
    assert_ok(nlds_span_get_box(span, nlds_span_get_end(span) - 1, heard->box, NLDS_BOX_SIZE));
}

START_TEST(a_recognizer_takes_the_description_of_the_flow_from_its_clips)
{
    ck_assert_str_eq(nlds_recognizer_get_flow_description(recognizer), "blocks");
}
END_TEST

START_TEST(clips_and_scanners_get_the_same_frames_shrunk_only_for_a_close_up)
{
    const bool is_close_up = _i % 2 == 1;
    const size_t still = _i < 2 ? 0 : 20;
    nlds_clip *clip = NULL;
    nlds_scanner *scanner = NULL;
    nlds_feed *feed = NULL;
    heard_span span = {0};
    size_t flow_pixels = 0;
    assert_ok(nlds_clip_create(recognizer, &clip));
    assert_ok(nlds_feed_create_for_clip(clip, block_flow, &flow_pixels, &feed));
    const hearing *by_clip = listen_to(feed);
    play(feed, large_view(FIGURE_JUMP, is_close_up), still, 36);
    ck_assert_str_eq(
        nlds_recognizer_get_label(recognizer, judge_clip(recognizer, clip).class_index), "jump");
    assert_true(flow_pixels < 36 * WIDTH * HEIGHT / 6);

    assert_ok(nlds_scanner_create_with_listener(recognizer, hear_span, &span, &scanner));
    assert_ok(nlds_feed_create_for_scanner(scanner, block_flow, NULL, &feed));
    const hearing *by_scanner = listen_to(feed);
    play(feed, large_view(FIGURE_JUMP, is_close_up), still, 36);
    assert_true(by_clip->count == still + 36 && by_scanner->count == by_clip->count);
    for (size_t t = 1; t < by_clip->count; t++) {
        const heard_frame *frame = &by_clip->frames[t];
        ck_assert_uint_eq(frame->height, is_close_up || t < still ? FILM_HEIGHT : HEIGHT);
        assert_true(memcmp(frame->u, by_scanner->frames[t].u,
                           frame->width * frame->height * sizeof(float)) == 0);
    }
    assert_true(span.count == 1 && strcmp(span.label, "jump") == 0);
    assert_true(fabs(span.start - 100 - (double)still / 25) < 0.4);
    assert_true(span.end <= 100.001 + (double)(still + 36) / 25 && span.end > span.start + 1);
    assert_all_close(span.box, ((double[]){0, 0, WIDTH, HEIGHT}), NLDS_BOX_SIZE, 1e-5);
    nlds_scanner_destroy(scanner);
}
END_TEST

START_TEST(what_moves_under_the_mask_makes_no_close_up_and_costs_no_flow)
{
    const unsigned char right_third[] = {0, 0, 1};
    const nlds_image mask = nlds_image_u8(right_third, 3, 1, 0);
    size_t flow_pixels[2] = {0};
    for (size_t has_screen = 0; has_screen < 2; has_screen++) {
        nlds_clip *clip = NULL;
        nlds_feed *feed = NULL;
        crowd *people = large_view(FIGURE_JUMP, false);
        if (has_screen) {
            crowd_add(people, figure_create(FIGURE_JUMP, 3, 2 * WIDTH / 3, HEIGHT, false), 0, 0);
        }
        assert_ok(nlds_clip_create(recognizer, &clip));
        assert_ok(nlds_feed_create_for_clip(clip, block_flow, &flow_pixels[has_screen], &feed));
        assert_ok(nlds_feed_set_mask(feed, &mask));
        const hearing *heard = listen_to(feed);
        play(feed, people, 0, 20);
        ck_assert_uint_eq(heard->frames[10].height, HEIGHT);
        nlds_clip_destroy(clip);
    }
    assert_true(flow_pixels[0] > 0 && flow_pixels[1] == flow_pixels[0]);
}
END_TEST

START_TEST(a_view_is_judged_again_when_its_large_actor_has_long_gone)
{
    nlds_clip *clip = NULL;
    nlds_feed *feed = NULL;
    nlds_recognizer *quick = small_recognizer();
    assert_ok(nlds_recognizer_set_option(quick, "feed/view memory", 15));
    assert_ok(nlds_clip_create(quick, &clip));
    assert_ok(nlds_feed_create_for_clip(clip, block_flow, NULL, &feed));
    const hearing *heard = listen_to(feed);
    crowd *near = large_view(FIGURE_JUMP, true);
    for (size_t t = 0; t < 12; t++) {
        assert_ok(
            nlds_feed_add_frame(feed, NULL, crowd_frame(near, t), 100 - (double)(12 - t) / 25));
    }
    crowd_destroy(near);
    play(feed, large_view(FIGURE_JUMP, false), 0, 30);
    assert_true(heard->count == 42 && heard->frames[20].height == FILM_HEIGHT &&
                heard->frames[35].height == HEIGHT);
    nlds_clip_destroy(clip);
    nlds_recognizer_destroy(quick);
}
END_TEST

START_TEST(actors_boxes_are_in_the_callers_pixels)
{
    nlds_scanner *scanner = NULL;
    nlds_feed *feed = NULL;
    heard_span span = {0};
    assert_ok(nlds_scanner_create_with_listener(recognizer, hear_span, &span, &scanner));
    assert_ok(nlds_scanner_set_subjects(scanner, NLDS_SUBJECTS_ACTORS));
    assert_ok(nlds_feed_create_for_scanner(scanner, block_flow, NULL, &feed));
    assert_fails(nlds_scanner_set_subjects(scanner, NLDS_SUBJECTS_BOTH), NLDS_ERROR_STATE, "feed");
    play(feed, large_view(FIGURE_WAVE, false), 0, 40);
    assert_true(span.count == 1 && strcmp(span.label, "wave") == 0);
    assert_true(span.box[0] > WIDTH - FILM_WIDTH && span.box[1] > HEIGHT - FILM_HEIGHT);
    nlds_scanner_destroy(scanner);
}
END_TEST

START_TEST(a_new_recognizer_trains_on_clips_that_an_older_release_stored)
{
    stored_form model, old_clip;
    model.bytes = read_fixture("recognizer-2.nlds", &model.size);
    old_clip.bytes = read_fixture("clip-2.nlds", &old_clip.size);
    nlds_recognizer *old = load_recognizer(model);
    nlds_recognizer *fresh = NULL;
    double value = 0;
    assert_ok(nlds_recognizer_create(&fresh));
    for (size_t i = 0; i < nlds_option_get_count(); i++) {
        const char *name = nlds_option_get_name(i);
        assert_ok(nlds_recognizer_get_option(old, name, &value));
        if (strncmp(name, "feed/", 5) != 0) {
            assert_ok(nlds_recognizer_set_option(fresh, name, value));
        }
    }
    add_once(fresh, load_clip(old_clip), "old");
    assert_ok(nlds_recognizer_get_option(fresh, "feed/denoises", &value));
    assert_close(value, 0, 0);
    nlds_recognizer_destroy(fresh);
    nlds_recognizer_destroy(old);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_unchecked_fixture(tests, train, forget);
    tcase_add_test(tests, a_recognizer_takes_the_description_of_the_flow_from_its_clips);
    tcase_add_loop_test(tests, clips_and_scanners_get_the_same_frames_shrunk_only_for_a_close_up, 0,
                        4);
    tcase_add_test(tests, what_moves_under_the_mask_makes_no_close_up_and_costs_no_flow);
    tcase_add_test(tests, a_view_is_judged_again_when_its_large_actor_has_long_gone);
    tcase_add_test(tests, actors_boxes_are_in_the_callers_pixels);
    tcase_add_test(tests, a_new_recognizer_trains_on_clips_that_an_older_release_stored);
}
