/* Sets whose classes differ only in what a remedy takes out. Training names that remedy and no
 * other, and without it the classes are told apart. */
#include "support/recognizing.h"

#include <nlds/training.h>

enum {
    CLIPS = 16,
    FRAMES = 32,
    MOST_PIXELS = 160 * 120
};

/* A textured square swings before a textured ground. Zeros mean none of the rest. */
typedef struct staging {
    size_t height;
    double swing;        /* in pixels */
    double belt_speed;   /* of the ground */
    double flicker_rate; /* in radians a frame */
    size_t blink_frames; /* of a lamp, whose changes get false flow */
    size_t pause_frames; /* after every eight */
} staging;

static staging stage(nlds_remedy remedy, size_t number)
{
    const bool is_second = number % 2 == 1;
    const double variety = 1 + 0.02 * (double)(number / 2 % 5);
    staging plan = {.height = FILM_HEIGHT, .swing = 6 * variety};
    if (remedy == NLDS_REMEDY_PAN) {
        plan.belt_speed = (is_second ? -1 : 1) * variety;
    } else if (remedy == NLDS_REMEDY_LIGHTING) {
        plan.flicker_rate = (is_second ? 1.5 : 0.2) * variety;
    } else if (remedy == NLDS_REMEDY_CLUTTER) {
        plan.blink_frames = is_second ? 1 : 8;
    } else if (remedy == NLDS_REMEDY_STILL_FRAMES) {
        plan.pause_frames = is_second ? 5 : 0;
    } else {
        plan.height = 48 + 8 * (number / 2 * 3 % 8);
        plan.swing *= is_second ? 1.4 : 1;
    }
    return plan;
}

static double texture(double x, double y, size_t seed)
{
    return 0.45 + 0.12 * sin(0.5 * x + 0.2 * y + (double)seed) +
           0.12 * sin(0.55 * y - 0.3 * x + 2 * (double)seed);
}

static double square_at(staging plan, double time, size_t seed)
{
    return 30 + plan.swing * sin(0.4 * time + (double)seed);
}

static double time_at(staging plan, size_t frame)
{
    const size_t cycle = 8 + plan.pause_frames;
    const size_t within = frame % cycle;
    const size_t time = frame / cycle * 8 + (within < 8 ? within : 8);
    return (double)time;
}

/* Frame `frame`, and the flow that leads to it. */
static void paint(staging plan, size_t seed, size_t frame, float *grey, float *flow)
{
    const size_t width = plan.height * 4 / 3;
    const double time = time_at(plan, frame);
    const double before = time_at(plan, frame - (frame > 0));
    const double left = square_at(plan, time, seed);
    const double left_before = square_at(plan, before, seed);
    const double gain = 1 + 0.2 * sin(plan.flicker_rate * time);
    const bool is_lit = plan.blink_frames > 0 && (frame + seed) / plan.blink_frames % 2 == 1;
    const bool blinks = plan.blink_frames > 0 && (frame + seed) % plan.blink_frames == 0;
    nlds_random random = {seed * 1000 + frame};
    for (size_t i = 0; i < width * plan.height; i++) {
        const size_t row = i / width;
        const double x = (double)(i % width), y = (double)row;
        const bool is_in_rows = y >= 24 && y < 42;
        const bool is_lamp = x >= 6 && x < 18 && y >= 4 && y < 16;
        double value = is_in_rows && x >= left && x < left + 18
                           ? texture(1.5 * (x - left), 1.5 * y, seed + 7)
                           : texture(x - plan.belt_speed * time, y, seed);
        flow[2 * i] =
            (float)(is_in_rows && x >= left_before && x < left_before + 18 ? left - left_before
                                                                           : plan.belt_speed);
        flow[2 * i + 1] = 0;
        value += is_lamp && is_lit ? 0.3 : 0;
        if (is_lamp && blinks) {
            flow[2 * i] = (float)(1 + random_normal(&random));
            flow[2 * i + 1] = (float)random_normal(&random);
        }
        grey[i] = (float)(gain * value);
    }
}

static nlds_clip *staged_clip(const nlds_recognizer *recognizer, staging plan, size_t seed)
{
    static float grey[MOST_PIXELS];
    static float flow[2 * MOST_PIXELS];
    const size_t width = plan.height * 4 / 3;
    const nlds_image frame = nlds_image_f32(grey, width, plan.height, 0);
    const nlds_flow field = nlds_flow_interleaved(flow, width, plan.height, 0);
    nlds_clip *clip = NULL;
    assert_ok(nlds_clip_create(recognizer, &clip));
    for (size_t t = 0; time_at(plan, t) < FRAMES; t++) {
        paint(plan, seed, t, grey, flow);
        assert_ok(nlds_clip_add_frame(clip, NULL, &frame, &field));
    }
    assert_ok(nlds_clip_finish(clip, NULL));
    const stored_form form = store_clip(clip);
    nlds_clip_destroy(clip);
    return load_clip(form);
}

typedef struct outcome {
    size_t right;   /* of CLIPS / 2 new clips */
    unsigned noted; /* a bit for each remedy */
} outcome;

static outcome try_set(nlds_remedy remedy, bool is_on)
{
    outcome found = {0};
    nlds_recognizer *recognizer = small_recognizer();
    assert_ok(nlds_recognizer_set_remedy(recognizer, NLDS_REMEDY_SHORT_CLIPS, false));
    assert_ok(nlds_recognizer_set_remedy(recognizer, remedy, is_on));
    for (size_t i = 0; i < CLIPS; i++) {
        add_once(recognizer, staged_clip(recognizer, stage(remedy, i), i * i / 3),
                 class_label(i % 2));
    }
    assert_ok(nlds_recognizer_train(recognizer, NULL));
    nlds_recognizer *loaded = load_recognizer(store_recognizer(recognizer));
    for (size_t i = 0; i < nlds_recognizer_get_note_count(loaded); i++) {
        if (nlds_recognizer_get_note_kind(loaded, i) == NLDS_NOTE_REMEDY) {
            found.noted |= 1U << nlds_recognizer_get_note_subject(loaded, i);
        }
    }
    for (size_t i = CLIPS; i < CLIPS + CLIPS / 2; i++) {
        found.right +=
            judge_clip(loaded, staged_clip(loaded, stage(remedy, i), i * i / 3)).class_index ==
            i % 2;
    }
    nlds_recognizer_destroy(recognizer);
    nlds_recognizer_destroy(loaded);
    return found;
}

static const nlds_remedy REMEDIES[] = {NLDS_REMEDY_PAN, NLDS_REMEDY_LIGHTING, NLDS_REMEDY_CLUTTER,
                                       NLDS_REMEDY_STILL_FRAMES, NLDS_REMEDY_SIZE};

START_TEST(the_defaults_are_right_or_the_remedy_in_the_way_is_named)
{
    const outcome with = try_set(REMEDIES[_i], true);
    const outcome without = try_set(REMEDIES[_i], false);
    assert_true(with.noted == 1U << REMEDIES[_i] || (with.noted == 0 && with.right == CLIPS / 2));
    assert_true(without.noted == 0 && without.right >= CLIPS / 2 - 1);
}
END_TEST

/* The actor rides on the belt, so nothing but the belt's speed differs. */
START_TEST(a_belt_that_carries_the_whole_scene_is_named_too)
{
    nlds_recognizer *recognizer = small_recognizer();
    for (size_t i = 0; i < CLIPS; i++) {
        const take plan = {.action = FIGURE_WAVE, .seed = i, .frames = 14, .pan = i % 2 ? 1 : 2};
        add_once(recognizer, film_clip(recognizer, NULL, plan), class_label(i % 2));
    }
    assert_ok(nlds_recognizer_train(recognizer, NULL));
    ck_assert_uint_eq(nlds_recognizer_get_note_count(recognizer), 1);
    ck_assert_int_eq(nlds_recognizer_get_note_kind(recognizer, 0), NLDS_NOTE_REMEDY);
    ck_assert_uint_eq(nlds_recognizer_get_note_subject(recognizer, 0), NLDS_REMEDY_PAN);
    nlds_recognizer_destroy(recognizer);
}
END_TEST

START_TEST(a_set_that_a_remedy_leaves_still_is_refused_with_its_name)
{
    const nlds_remedy remedy = _i == 0 ? NLDS_REMEDY_LIGHTING : NLDS_REMEDY_CLUTTER;
    nlds_recognizer *recognizer = small_recognizer();
    for (size_t i = 0; i < 4; i++) {
        staging plan = stage(remedy, i);
        plan.swing = 0;
        add_once(recognizer, staged_clip(recognizer, plan, i), class_label(i % 2));
    }
    assert_fails(nlds_recognizer_train(recognizer, NULL), NLDS_ERROR_STATE,
                 _i == 0 ? "the remedy for lighting" : "the remedy for clutter");
    nlds_recognizer_destroy(recognizer);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, the_defaults_are_right_or_the_remedy_in_the_way_is_named, 0,
                        COUNT_OF(REMEDIES));
    tcase_add_test(tests, a_belt_that_carries_the_whole_scene_is_named_too);
    tcase_add_loop_test(tests, a_set_that_a_remedy_leaves_still_is_refused_with_its_name, 0, 2);
}
