/* A model that libnlds 1.1 stored gives 1.1's answers, on close-ups, wide views and actors. */
#include "support/fixtures.h"
#include "support/recognizing.h"

enum {
    CLASSES = 3,
    WIDTH = 320,
    HEIGHT = 200,
    MOST_SPANS = 4
};

/* Scores differ this much between SIMD levels, since the dense cue rounds to bytes. */
static const double TOLERANCE = 5e-3;

typedef struct placed_figure {
    figure_action action;
    size_t width, height;
    long left, top;
} placed_figure;

typedef struct clip_answer {
    placed_figure figure;
    double scores[CLASSES];
    double familiarity;
} clip_answer;

typedef struct span_answer {
    size_t actor, start, end;
    const char *label;
    double box[NLDS_BOX_SIZE];
} span_answer;

/* Two close-ups that fill the frame, and then small figures in a wide view. */
static const clip_answer CLIP_ANSWERS[] = {
    {{FIGURE_WAVE, WIDTH, HEIGHT, 0, 0}, {0.1661, 0.4888, 0.2038}, 0.7589},
    {{FIGURE_WALK, WIDTH, HEIGHT, 0, 0}, {0.5572, 0.1542, 0.1522}, 0.8089},
    {{FIGURE_JUMP, 80, 60, 200, 120}, {0.1622, 0.2300, 0.4663}, 0.8197},
    {{FIGURE_WAVE, 80, 60, 10, 20}, {0.1846, 0.5012, 0.1670}, 0.7745},
    {{FIGURE_WALK, WIDTH, 60, 0, 70}, {0.4624, 0.2138, 0.1725}, 0.7828},
};

static const placed_figure ACTORS[] = {{FIGURE_WALK, WIDTH, 60, 0, 130},
                                       {FIGURE_WAVE, 80, 60, 10, 10},
                                       {FIGURE_JUMP, 120, 110, 180, 0}};

static const span_answer SPAN_ANSWERS[] = {
    {1, 2, 70, "jump", {218.00, 14.00, 24.00, 92.00}},
    {2, 5, 70, "walk", {58.59, 150.00, 22.30, 36.00}},
    {3, 9, 70, "wave", {26.00, 22.00, 32.00, 24.00}},
};

static span_answer spans[MOST_SPANS];
static size_t span_count;

static nlds_recognizer *load_released_model(void)
{
    stored_form form;
    form.bytes = read_fixture("recognizer-figures-2.nlds", &form.size);
    return load_recognizer(form);
}

static crowd *assemble(const placed_figure *figures, size_t count)
{
    crowd *people = crowd_create(WIDTH, HEIGHT);
    for (const placed_figure *each = figures; each < figures + count; each++) {
        crowd_add(people, figure_create(each->action, 50, each->width, each->height, false),
                  each->left, each->top);
    }
    return people;
}

START_TEST(close_ups_and_wide_views_get_their_old_scores)
{
    const clip_answer *expected = &CLIP_ANSWERS[_i];
    nlds_recognizer *recognizer = load_released_model();
    crowd *people = assemble(&expected->figure, 1);
    nlds_clip *clip = NULL;
    assert_ok(nlds_clip_create(recognizer, &clip));
    for (size_t t = 0; t < 40; t++) {
        assert_ok(nlds_clip_add_frame(clip, NULL, crowd_frame(people, t), crowd_flow(people, t)));
    }
    assert_ok(nlds_clip_finish(clip, NULL));
    const verdict found = judge_clip(recognizer, clip);
    assert_all_close(found.scores, expected->scores, CLASSES, TOLERANCE);
    assert_close(found.familiarity, expected->familiarity, TOLERANCE);
    crowd_destroy(people);
    nlds_recognizer_destroy(recognizer);
}
END_TEST

static void hear(void *user_data, const nlds_span *span)
{
    assert_true(user_data == spans && span_count < MOST_SPANS);
    span_answer *heard = &spans[span_count++];
    *heard = (span_answer){.actor = nlds_span_get_actor(span),
                           .start = nlds_span_get_start(span),
                           .end = nlds_span_get_end(span),
                           .label = nlds_span_get_label(span)};
    assert_ok(nlds_span_get_box(span, 40, heard->box, NLDS_BOX_SIZE));
}

START_TEST(actors_get_their_old_numbers_spans_and_boxes)
{
    nlds_recognizer *recognizer = load_released_model();
    crowd *people = assemble(ACTORS, COUNT_OF(ACTORS));
    nlds_scanner *scanner = NULL;
    span_count = 0;
    assert_ok(nlds_scanner_create_with_listener(recognizer, hear, spans, &scanner));
    assert_ok(nlds_scanner_set_subjects(scanner, NLDS_SUBJECTS_ACTORS));
    for (size_t t = 0; t < 70; t++) {
        assert_ok(
            nlds_scanner_add_frame(scanner, NULL, crowd_frame(people, t), crowd_flow(people, t)));
    }
    assert_ok(nlds_scanner_finish(scanner, NULL));
    ck_assert_uint_eq(span_count, COUNT_OF(SPAN_ANSWERS));
    for (size_t i = 0; i < span_count; i++) {
        const span_answer *expected = &SPAN_ANSWERS[i];
        ck_assert_uint_eq(spans[i].actor, expected->actor);
        ck_assert_uint_eq(spans[i].start, expected->start);
        ck_assert_uint_eq(spans[i].end, expected->end);
        ck_assert_str_eq(spans[i].label, expected->label);
        assert_all_close(spans[i].box, expected->box, NLDS_BOX_SIZE, TOLERANCE);
    }
    nlds_scanner_destroy(scanner);
    crowd_destroy(people);
    nlds_recognizer_destroy(recognizer);
}
END_TEST

/* The model learnt sequences 0 to 3. For it, 0 and -9999 in the last one are readings. */
START_TEST(sequences_get_the_released_scores)
{
    enum {
        FRAMES = 24,
        CHANNELS = 17
    };
    /* Two scores, and the familiarity. */
    static const double answers[][3] = {{0.23873, 0.04189, 0.01330}, {0.07970, 0.22949, 0.02498}};
    stored_form form;
    form.bytes = read_fixture("recognizer-sequences-2.nlds", &form.size);
    nlds_recognizer *recognizer = load_recognizer(form);
    double rows[FRAMES][CHANNELS];
    for (size_t t = 0; t < FRAMES; t++) {
        for (size_t j = 0; j < CHANNELS; j++) {
            rows[t][j] = sin((0.3 + 0.4 * _i) * (double)t + (4 + _i) + (double)(j * j));
        }
    }
    if (_i == 1) {
        rows[3][0] = 0;
        rows[9][1] = -9999;
    }
    nlds_clip *clip = NULL;
    assert_ok(nlds_clip_create(recognizer, &clip));
    assert_ok(nlds_clip_add_features(clip, *rows, FRAMES, CHANNELS));
    assert_ok(nlds_clip_finish(clip, NULL));
    const verdict found = judge_clip(recognizer, clip);
    assert_all_close(found.scores, answers[_i], 2, 1e-4);
    assert_close(found.familiarity, answers[_i][2], 1e-4);
    nlds_recognizer_destroy(recognizer);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, sequences_get_the_released_scores, 0, 2);
    tcase_add_loop_test(tests, close_ups_and_wide_views_get_their_old_scores, 0,
                        COUNT_OF(CLIP_ANSWERS));
    tcase_add_test(tests, actors_get_their_old_numbers_spans_and_boxes);
}
