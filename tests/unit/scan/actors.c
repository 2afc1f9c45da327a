/* Scanners that follow actors, and clips of wide views. */
#include "support/filming.h"
#include "support/suite.h"

#include <math.h>
#include <string.h>

enum {
    WIDTH = 240,
    HEIGHT = 150,
    FRAMES = 70,
    MOST_SPANS = 8
};

typedef struct heard_span {
    size_t actor, start, end;
    const char *label;
    double first_box[NLDS_BOX_SIZE];
    double last_box[NLDS_BOX_SIZE];
} heard_span;

static nlds_recognizer *recognizer;
static nlds_scanner *scanner;
static crowd *people;
static heard_span spans[MOST_SPANS];
static size_t span_count;

static void hear(void *user_data, const nlds_span *span)
{
    assert_true(user_data == spans && span_count < MOST_SPANS);
    heard_span *heard = &spans[span_count++];
    heard->actor = nlds_span_get_actor(span);
    heard->start = nlds_span_get_start(span);
    heard->end = nlds_span_get_end(span);
    heard->label = nlds_span_get_label(span);
    assert_ok(nlds_span_get_box(span, heard->start, heard->first_box, NLDS_BOX_SIZE));
    assert_ok(nlds_span_get_box(span, heard->end - 1, heard->last_box, NLDS_BOX_SIZE));
    assert_fails(nlds_span_get_box(span, heard->end, heard->last_box, NLDS_BOX_SIZE),
                 NLDS_ERROR_ARGUMENT, "ends before");
    assert_true(nlds_span_get_probability(span) > 1.0 / 3 && nlds_span_get_probability(span) <= 1);
}

static void train(void)
{
    recognizer = small_recognizer();
    add_figures(recognizer, 3, 3);
    assert_ok(nlds_recognizer_train(recognizer, NULL));
}

static void forget(void)
{
    nlds_recognizer_destroy(recognizer);
}

static void start(void)
{
    span_count = 0;
    people = crowd_create(WIDTH, HEIGHT);
    assert_ok(nlds_scanner_create_with_listener(recognizer, hear, spans, &scanner));
}

static void stop(void)
{
    nlds_scanner_destroy(scanner);
    crowd_destroy(people);
}

static void add_figure(figure_action action, uint64_t seed, long left, long top)
{
    const size_t width = action == FIGURE_WALK ? WIDTH : FILM_WIDTH;
    crowd_add(people, figure_create(action, seed, width, FILM_HEIGHT, false), left, top);
}

static void play(size_t first, size_t end)
{
    for (size_t t = first; t < end; t++) {
        assert_ok(
            nlds_scanner_add_frame(scanner, NULL, crowd_frame(people, t), crowd_flow(people, t)));
    }
}

static const heard_span *only_span_of(const char *label)
{
    const heard_span *found = NULL;
    for (size_t i = 0; i < span_count; i++) {
        if (strcmp(spans[i].label, label) == 0) {
            assert_true(found == NULL);
            found = &spans[i];
        }
    }
    assert_true(found != NULL);
    return found;
}

START_TEST(each_actor_gets_its_own_number_boxes_and_label_at_any_size)
{
    add_figure(FIGURE_WALK, 50, 0, 88);
    add_figure(FIGURE_WAVE, 51, 0, 5);
    crowd_add(people, figure_create(FIGURE_JUMP, 52, 120, 110, false), 130, 0);
    assert_ok(nlds_scanner_set_subjects(scanner, NLDS_SUBJECTS_ACTORS));
    ck_assert_int_eq(nlds_scanner_get_subjects(scanner), NLDS_SUBJECTS_ACTORS);
    play(0, 25);
    ck_assert_uint_eq(nlds_scanner_get_actor_count(scanner), 3);
    for (size_t i = 0; i < 3; i++) {
        assert_true(nlds_span_get_label(nlds_scanner_get_actor(scanner, i)) != NULL);
    }
    assert_true(nlds_scanner_get_actor(scanner, 3) == NULL &&
                nlds_span_get_label(nlds_scanner_get_scene(scanner)) == NULL);
    play(25, FRAMES);
    assert_ok(nlds_scanner_finish(scanner, NULL));
    ck_assert_uint_eq(nlds_scanner_get_actor_count(scanner), 0);
    ck_assert_uint_eq(span_count, 3);
    const heard_span *walk = only_span_of("walk");
    const heard_span *wave = only_span_of("wave");
    const heard_span *jump = only_span_of("jump");
    ck_assert_uint_eq((1U << walk->actor) | (1U << wave->actor) | (1U << jump->actor), 14);
    assert_true(walk->start < 6 && walk->end == FRAMES && walk->first_box[1] > 88);
    assert_true(walk->last_box[0] > walk->first_box[0] + 30);
    assert_true(wave->last_box[0] + wave->last_box[2] < FILM_WIDTH && jump->last_box[0] > 130);
}
END_TEST

START_TEST(the_scene_is_labelled_beside_its_actors)
{
    add_figure(FIGURE_JUMP, 53, 150, 70);
    assert_ok(nlds_scanner_set_subjects(scanner, NLDS_SUBJECTS_BOTH));
    play(0, 25);
    ck_assert_pstr_eq(nlds_span_get_label(nlds_scanner_get_scene(scanner)), "jump");
    unsigned char *moving = scratch((size_t)WIDTH * HEIGHT, 1);
    assert_fails(nlds_scanner_get_foreground(scanner, moving, WIDTH), NLDS_ERROR_CAPACITY, "out");
    assert_ok(nlds_scanner_get_foreground(scanner, moving, (size_t)WIDTH * HEIGHT));
    size_t area = 0;
    for (size_t i = 0; i < (size_t)WIDTH * HEIGHT; i++) {
        assert_true(moving[i] == 0 || (i % WIDTH > 150 && i / WIDTH > 70));
        area += moving[i] == 255;
    }
    ck_assert_uint_gt(area, 100);
    assert_ok(nlds_scanner_finish(scanner, NULL));
    assert_true(span_count == 2 && spans[0].actor == NLDS_SCENE && spans[1].actor == 1);
    assert_all_close(spans[0].first_box, ((double[]){0, 0, WIDTH, HEIGHT}), NLDS_BOX_SIZE, 0);
    assert_true(nlds_span_get_label(nlds_scanner_get_scene(scanner)) == NULL);
}
END_TEST

/* The walker crosses a view of one film's width. For the scene, and then for actors. */
START_TEST(entering_and_leaving_get_no_spans_of_their_own)
{
    crowd_destroy(people);
    people = crowd_create(FILM_WIDTH, FILM_HEIGHT);
    add_figure(FIGURE_WALK, 54, -90, 0);
    assert_ok(nlds_scanner_set_subjects(scanner, (nlds_subjects)_i));
    play(0, 190);
    ck_assert_uint_eq(span_count, 1);
    assert_true(only_span_of("walk")->end > spans[0].start + 40);
}
END_TEST

START_TEST(a_masked_actor_is_not_found)
{
    unsigned char *counts = scratch((size_t)WIDTH * HEIGHT, 1);
    for (size_t y = 0; y < HEIGHT; y++) {
        memset(counts + y * WIDTH, 1, 75);
    }
    const nlds_image mask = nlds_image_u8(counts, WIDTH, HEIGHT, 0);
    add_figure(FIGURE_WAVE, 55, 0, 40);
    add_figure(FIGURE_JUMP, 56, 60, 40);
    assert_ok(nlds_scanner_set_subjects(scanner, (nlds_subjects)_i));
    assert_ok(nlds_scanner_set_mask(scanner, &mask));
    play(0, FRAMES);
    const nlds_image small = nlds_image_u8(counts, 9, 9, 0);
    assert_fails(nlds_scanner_set_mask(scanner, &small), NLDS_ERROR_MISMATCH, "mask");
    assert_ok(nlds_scanner_finish(scanner, NULL));
    assert_true(span_count == 1 && only_span_of("wave")->end > 60);
}
END_TEST

/* The boxes jitter and drop out, and a third figure, close by, has none. */
START_TEST(the_callers_boxes_and_numbers_stand_in_for_the_tracker)
{
    add_figure(FIGURE_WAVE, 57, 0, 40);
    add_figure(FIGURE_JUMP, 58, 40, 40);
    add_figure(FIGURE_JUMP, 59, 150, 40);
    assert_ok(nlds_scanner_set_subjects(scanner, NLDS_SUBJECTS_ACTORS));
    for (size_t t = 0; t < FRAMES; t++) {
        const double jitter = (double)(t * 7 % 5);
        const double boxes[] = {20, 50 + jitter, 38, 44 - jitter, 172 - jitter, 48, 38, 48};
        assert_ok(nlds_scanner_set_boxes(scanner, (size_t[]){7, 900}, boxes, t % 9 == 8 ? 1 : 2));
        play(t, t + 1);
    }
    assert_ok(nlds_scanner_finish(scanner, NULL));
    assert_true(span_count == 2 && only_span_of("wave")->actor == 7);
    assert_true(only_span_of("jump")->actor == 900 && only_span_of("jump")->start == 0);
    assert_all_close(only_span_of("jump")->first_box, ((double[]){172, 48, 38, 48}), 4, 0);
}
END_TEST

static void ignore(void *user_data, size_t start, size_t end, const char *label, double score)
{
    (void)user_data, (void)start, (void)end, (void)label, (void)score;
}

START_TEST(bad_boxes_and_subjects_are_refused)
{
    const size_t numbers[] = {1, 1, 0};
    const double boxes[] = {0, 0, 9, 9, 0, 0, 9, 9, 0, 0, -1, 9, NAN, 0, 9, 9, 0, 2e6, 9, 9};
    assert_fails(nlds_scanner_set_boxes(scanner, numbers, boxes, 1), NLDS_ERROR_STATE, "subjects");
    assert_fails(nlds_scanner_set_subjects(scanner, 3), NLDS_ERROR_ARGUMENT, "subjects is 3");
    assert_ok(nlds_scanner_set_subjects(scanner, NLDS_SUBJECTS_BOTH));
    assert_fails(nlds_scanner_set_boxes(scanner, numbers, boxes, 2), NLDS_ERROR_ARGUMENT,
                 "actors[1] is 1");
    assert_fails(nlds_scanner_set_boxes(scanner, numbers + 2, boxes, 1), NLDS_ERROR_ARGUMENT,
                 "actors[0] is 0");
    assert_fails(nlds_scanner_set_boxes(scanner, numbers, boxes + 8, 1), NLDS_ERROR_DATA,
                 "the width of box 0 is -1");
    assert_fails(nlds_scanner_set_boxes(scanner, numbers, boxes + 12, 1), NLDS_ERROR_DATA, "boxes");
    assert_fails(nlds_scanner_set_boxes(scanner, numbers, boxes + 16, 1), NLDS_ERROR_DATA, "the y");
    assert_fails(nlds_scanner_set_boxes(scanner, numbers, boxes, NLDS_SCANNER_MAX_ACTORS + 1),
                 NLDS_ERROR_LIMIT, "count");
    play(0, 1);
    assert_fails(nlds_scanner_set_boxes(scanner, NULL, NULL, 0), NLDS_ERROR_STATE, "its own");

    nlds_scanner *plain = NULL;
    assert_ok(nlds_scanner_create(recognizer, ignore, NULL, &plain));
    assert_fails(nlds_scanner_set_subjects(plain, NLDS_SUBJECTS_ACTORS), NLDS_ERROR_STATE,
                 "listener");
    nlds_scanner_destroy(plain);
}
END_TEST

START_TEST(actors_who_come_and_go_leave_nothing_behind)
{
    assert_ok(nlds_scanner_set_subjects(scanner, NLDS_SUBJECTS_ACTORS));
    for (size_t t = 0; t < 150; t++) {
        const double boxes[] = {10, 10, 20, 30, 100, 10, 20, 30};
        assert_ok(nlds_scanner_set_boxes(scanner, (size_t[]){2 * t + 1, 2 * t + 2}, boxes, 2));
        play(t, t + 1);
        assert_true(nlds_scanner_get_actor_count(scanner) <= NLDS_SCANNER_MAX_ACTORS);
    }
    assert_ok(nlds_scanner_set_boxes(scanner, NULL, NULL, 0));
    play(150, 150 + 76);
    assert_true(nlds_scanner_get_actor_count(scanner) == 0 && span_count == 0);
}
END_TEST

static nlds_clip *clip_of_crowd(const nlds_recognizer *maker)
{
    nlds_clip *clip = NULL;
    assert_ok(nlds_clip_create(maker, &clip));
    for (size_t t = 0; t < 45; t++) {
        assert_ok(nlds_clip_add_frame(clip, NULL, crowd_frame(people, t), crowd_flow(people, t)));
    }
    assert_ok(nlds_clip_finish(clip, NULL));
    return clip;
}

START_TEST(a_small_actor_in_a_large_frame_is_found)
{
    nlds_prediction *prediction = NULL;
    crowd_destroy(people);
    people = crowd_create(960, 600);
    add_figure((figure_action)_i, 60, 500, 300);
    nlds_clip *clip = clip_of_crowd(recognizer);
    assert_ok(nlds_recognizer_predict(recognizer, NULL, clip, &prediction));
    ck_assert_str_eq(nlds_prediction_get_label(prediction), figure_action_name((figure_action)_i));
    nlds_prediction_destroy(prediction);
    nlds_clip_destroy(clip);

    nlds_recognizer *without = small_recognizer();
    ck_assert_uint_eq(nlds_recognizer_get_wide_height(without), 134);
    assert_ok(nlds_recognizer_set_remedy(without, NLDS_REMEDY_SMALL_ACTORS, false));
    ck_assert_uint_eq(nlds_recognizer_get_wide_height(without), SIZE_MAX);
    clip = clip_of_crowd(without);
    assert_true(!nlds_clip_has_motion(clip));
    nlds_clip_destroy(clip);
    nlds_recognizer_destroy(without);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_unchecked_fixture(tests, train, forget);
    tcase_add_checked_fixture(tests, start, stop);
    tcase_add_test(tests, each_actor_gets_its_own_number_boxes_and_label_at_any_size);
    tcase_add_test(tests, the_scene_is_labelled_beside_its_actors);
    tcase_add_loop_test(tests, entering_and_leaving_get_no_spans_of_their_own, 0, 2);
    tcase_add_loop_test(tests, a_masked_actor_is_not_found, 0, 2);
    tcase_add_test(tests, the_callers_boxes_and_numbers_stand_in_for_the_tracker);
    tcase_add_test(tests, bad_boxes_and_subjects_are_refused);
    tcase_add_test(tests, actors_who_come_and_go_leave_nothing_behind);
    tcase_add_loop_test(tests, a_small_actor_in_a_large_frame_is_found, 0, 3);
}
