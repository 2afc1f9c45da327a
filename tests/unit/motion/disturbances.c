/* Flicker, rolling bands, rain and burnt-in clocks, each with the false flow that it causes. */
#include "support/recognizing.h"

enum {
    /* Clutter is told by its size, so these films are nearer the default working height. */
    WIDTH = 2 * FILM_WIDTH,
    HEIGHT = 2 * FILM_HEIGHT,
    PIXELS = WIDTH * HEIGHT,
    FRAMES = 30
};

typedef enum disturbance {
    FLICKER,
    BANDS,
    RAIN,
    CLOCK,
    DISTURBANCE_COUNT
} disturbance;

static const double BAND_SPEED = 3; /* rows a frame */

static double light_of_row(disturbance kind, size_t t, size_t row)
{
    return kind == FLICKER ? 1 + 0.12 * sin(2.3 * (double)t)
           : kind == BANDS ? 1 + 0.12 * sin(((double)row - BAND_SPEED * (double)t) / 4)
                           : 1;
}

/* Once the first frame's light is forgotten, gain times light is 1. Steady light gets no gain. */
START_TEST(deflicker_undoes_known_gains)
{
    const disturbance kind = (disturbance)_i;
    nlds_deflicker *deflicker = NULL;
    nlds_image frame;
    nlds_flow flow;
    float *grey = scratch(PIXELS, sizeof *grey);
    double worst = 0, squares = 0;
    double gains[HEIGHT];
    film *reel = film_create((take){.action = FIGURE_WAVE, .frames = 80, .enlargement = 1});
    assert_ok(nlds_deflicker_create(WIDTH, HEIGHT, &deflicker));
    for (size_t t = 0; film_advance(reel, &frame, &flow); t++) {
        for (size_t i = 0; i < PIXELS; i++) {
            grey[i] = (float)(((const float *)frame.data)[i] * light_of_row(kind, t, i / WIDTH));
        }
        frame = nlds_image_f32(grey, WIDTH, HEIGHT, 0);
        assert_ok(nlds_deflicker_add_frame(deflicker, &frame, gains, HEIGHT));
        for (size_t row = 0; row < HEIGHT && (t >= 60 || kind > BANDS); row++) {
            const double error = fabs(gains[row] * light_of_row(kind, t, row) - 1);
            worst = fmax(worst, error);
            squares += error * error / (20 * HEIGHT);
        }
    }
    assert_true(kind > BANDS ? worst == 0 : worst < 0.05 && sqrt(squares) < 0.015);
    assert_fails(nlds_deflicker_add_frame(deflicker, &frame, gains, HEIGHT - 1),
                 NLDS_ERROR_CAPACITY, "gains");
    frame.width--;
    assert_fails(nlds_deflicker_add_frame(deflicker, &frame, gains, HEIGHT), NLDS_ERROR_MISMATCH,
                 "159 x 120");
    nlds_deflicker_destroy(deflicker);
    film_destroy(reel);
}
END_TEST

typedef struct picture {
    float grey[PIXELS];
    float flow[PIXELS][2];
} picture;

/* Paints a patch, and gives it and its surroundings the flow of a false match. */
static void blot(picture *out, nlds_random *random, size_t left, size_t top, size_t width,
                 size_t height, bool is_lit)
{
    const float false_flow[2] = {(float)random_normal(random), (float)random_normal(random)};
    for (size_t y = top - 2; y < top + height + 2; y++) {
        for (size_t x = left - 2; x < left + width + 2; x++) {
            memcpy(out->flow[y * WIDTH + x], false_flow, sizeof false_flow);
            if (y - top < height && x - left < width) {
                out->grey[y * WIDTH + x] = is_lit ? 0.95F : 0.05F;
            }
        }
    }
}

static void disturb(picture *out, disturbance kind, size_t t, nlds_random *random)
{
    for (size_t i = 0; i < PIXELS && kind <= BANDS; i++) {
        const size_t row = i / WIDTH;
        const double change = light_of_row(kind, t, row) - light_of_row(kind, t + 1, row);
        out->grey[i] *= (float)light_of_row(kind, t, row);
        /* Changing light is taken for sliding texture, and on a plain wall bands for motion. */
        out->flow[i][0] += (float)(2 * change * sin(0.3 * (double)(i % WIDTH)));
        out->flow[i][1] += (float)(2 * change * cos(0.2 * (double)row));
        if (kind == BANDS) {
            out->flow[i][1] += (float)(i % WIDTH < WIDTH / 4 ? BAND_SPEED : 0);
        }
    }
    for (size_t drop = 0; kind == RAIN && drop < 10; drop++) {
        const size_t left = 2 + nlds_random_index(random, WIDTH - 5);
        blot(out, random, left, 2 + nlds_random_index(random, HEIGHT - 10), 1, 6, true);
    }
    for (size_t segment = 0; kind == CLOCK && segment < 6; segment++) {
        blot(out, random, 140 + 4 * (segment / 2), 4 + 4 * (segment % 2), 3, 4,
             nlds_random_index(random, 2) == 0);
    }
}

typedef struct spans {
    size_t count;
    const char *label;
} spans;

static void note_span(void *user_data, size_t start, size_t end, const char *label, double score)
{
    (void)start, (void)end, (void)score;
    spans *found = user_data;
    *found = (spans){found->count + 1, label};
}

/* The scanner may be NULL. */
static nlds_clip *film_disturbed(const nlds_recognizer *recognizer, nlds_scanner *scanner,
                                 take plan, disturbance kind)
{
    picture *shown = scratch(1, sizeof *shown);
    nlds_random random = {plan.seed};
    nlds_clip *clip = NULL;
    nlds_image frame;
    nlds_flow flow;
    film *reel = film_create(plan);
    assert_ok(nlds_clip_create(recognizer, &clip));
    for (size_t t = 0; film_advance(reel, &frame, &flow); t++) {
        memcpy(shown->grey, frame.data, sizeof shown->grey);
        memcpy(shown->flow, flow.u, sizeof shown->flow);
        disturb(shown, kind, t, &random);
        frame = nlds_image_f32(shown->grey, WIDTH, HEIGHT, 0);
        flow = nlds_flow_interleaved(*shown->flow, WIDTH, HEIGHT, 0);
        assert_ok(nlds_clip_add_frame(clip, NULL, &frame, &flow));
        assert_ok(scanner != NULL ? nlds_scanner_add_frame(scanner, NULL, &frame, &flow) : NLDS_OK);
    }
    assert_ok(nlds_clip_finish(clip, NULL));
    assert_ok(scanner != NULL ? nlds_scanner_finish(scanner, NULL) : NLDS_OK);
    film_destroy(reel);
    return clip;
}

static nlds_recognizer *tall_recognizer(void)
{
    nlds_recognizer *recognizer = small_recognizer();
    assert_ok(nlds_recognizer_set_working_height(recognizer, HEIGHT));
    return recognizer;
}

static const take EMPTY = {.seed = 5, .frames = 1, .lead_in = FRAMES, .enlargement = 1, .noise = 1};

START_TEST(a_disturbance_changes_no_label_and_makes_no_span)
{
    enum {
        ACTIONS = 2
    };
    nlds_recognizer *recognizer = tall_recognizer();
    for (size_t i = 0; i < (size_t)2 * ACTIONS; i++) {
        add_take(recognizer, (take){.action = (figure_action)(i % ACTIONS),
                                    .seed = i,
                                    .frames = FRAMES,
                                    .enlargement = 1});
    }
    assert_ok(nlds_recognizer_train(recognizer, NULL));
    for (disturbance kind = 0; kind < DISTURBANCE_COUNT; kind++) {
        for (size_t action = 0; action <= ACTIONS; action++) {
            const take plan = {.action = (figure_action)action,
                               .seed = 50 + kind,
                               .frames = FRAMES,
                               .enlargement = 1};
            spans found = {0};
            nlds_scanner *scanner = NULL;
            assert_ok(nlds_scanner_create(recognizer, note_span, &found, &scanner));
            nlds_clip *clip =
                film_disturbed(recognizer, scanner, action < ACTIONS ? plan : EMPTY, kind);
            if (action < ACTIONS) {
                ck_assert_uint_eq(judge_clip(recognizer, clip).class_index, action);
                ck_assert_uint_eq(found.count, 1);
                ck_assert_str_eq(found.label, take_label(plan));
            } else {
                assert_true(!nlds_clip_has_motion(clip) && found.count == 0);
                nlds_clip_destroy(clip);
            }
            nlds_scanner_destroy(scanner);
        }
    }
    nlds_recognizer_destroy(recognizer);
}
END_TEST

/* Bands alone pass for noise even then, since they change every row. */
START_TEST(without_the_remedies_a_disturbance_is_motion)
{
    static const disturbance kinds[] = {FLICKER, RAIN, CLOCK};
    nlds_recognizer *recognizer = tall_recognizer();
    assert_ok(nlds_recognizer_set_remedy(recognizer, NLDS_REMEDY_LIGHTING, false));
    assert_ok(nlds_recognizer_set_remedy(recognizer, NLDS_REMEDY_CLUTTER, false));
    nlds_clip *clip = film_disturbed(recognizer, NULL, EMPTY, kinds[_i]);
    assert_true(nlds_clip_has_motion(clip));
    nlds_clip_destroy(clip);
    nlds_recognizer_destroy(recognizer);
}
END_TEST

/* It leaps further than its own size, and turns within a frame or two. */
START_TEST(a_small_square_that_darts_to_and_fro_is_no_clutter)
{
    enum {
        SIDE = 5,
        TOP = 20,
        AREA = FILM_WIDTH * FILM_HEIGHT
    };
    const double period = (double[]){3, 4, 6, 10}[_i];
    nlds_recognizer *recognizer = small_recognizer();
    nlds_clip *clip = NULL;
    assert_ok(nlds_clip_create(recognizer, &clip));
    for (long t = 0, before = 0; t < 20; t++) {
        const long left = 36 + lround(12 * sin(0.7 + 2 * M_PI * (double)t / period));
        unsigned char pixels[AREA] = {0};
        float u[AREA] = {0};
        const float v[AREA] = {0};
        for (long i = 0; i < (long)SIDE * SIDE; i++) {
            const long corner = (TOP + i / SIDE) * FILM_WIDTH + i % SIDE;
            pixels[corner + left] = (unsigned char)(100 + i * 37 % 150);
            u[corner + before] = (float)(left - before);
        }
        const nlds_image frame = nlds_image_u8(pixels, FILM_WIDTH, FILM_HEIGHT, 0);
        const nlds_flow flow = nlds_flow_planar(u, v, FILM_WIDTH, FILM_HEIGHT, 0);
        assert_ok(nlds_clip_add_frame(clip, NULL, &frame, &flow));
        before = left;
    }
    assert_ok(nlds_clip_finish(clip, NULL));
    assert_true(nlds_clip_has_motion(clip));
    nlds_clip_destroy(clip);
    nlds_recognizer_destroy(recognizer);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_small_square_that_darts_to_and_fro_is_no_clutter, 0, 4);
    tcase_add_loop_test(tests, deflicker_undoes_known_gains, 0, RAIN + 1);
    tcase_add_test(tests, a_disturbance_changes_no_label_and_makes_no_span);
    tcase_add_loop_test(tests, without_the_remedies_a_disturbance_is_motion, 0, 3);
}
