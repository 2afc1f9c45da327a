/* The affine camera against a known pan, zoom and roll. */
#include "clip/options.h"
#include "support/generate.h"
#include "support/suite.h"

#include <math.h>

enum {
    WIDTH = 128,
    HEIGHT = 96,
    PIXELS = WIDTH * HEIGHT
};

/* In pixels from the frame's centre. */
typedef struct point {
    double x;
    double y;
} point;

/* For each frame. */
typedef struct movement {
    point pan;
    double zoom;
    double roll;
} movement;

static const movement MOVEMENTS[] = {{{0, 0}, 0, 0},       {{1.3, -0.6}, 0, 0},
                                     {{0, 0}, 0.015, 0},   {{0, 0}, 0, -0.02},
                                     {{0.1, 0}, 0.001, 0}, {{-0.8, 0.4}, -0.01, 0.012}};

/* The actor is a disc, which moves by a step of its own besides the camera's. */
static const point ACTOR = {-24, 10};
static const double ACTOR_RADIUS = 22;
static const point ACTOR_STEP = {1.2, -0.9};

static double texture(point at)
{
    return 0.5 + 0.15 * sin(0.35 * at.x + 0.15 * at.y) + 0.15 * sin(0.4 * at.y - 0.2 * at.x + 1);
}

static point camera_flow(movement camera, point at)
{
    return (point){camera.pan.x + camera.zoom * at.x - camera.roll * at.y,
                   camera.pan.y + camera.roll * at.x + camera.zoom * at.y};
}

static point place_of(size_t pixel)
{
    const size_t row = pixel / WIDTH;
    return (point){(double)(pixel % WIDTH) - (WIDTH - 1) / 2.0, (double)row - (HEIGHT - 1) / 2.0};
}

static double beyond_actor(point at)
{
    return hypot(at.x - ACTOR.x, at.y - ACTOR.y) - ACTOR_RADIUS;
}

/* The later frame is the plain texture, and each earlier pixel shows the place that it flows to. */
static nlds_motion analyse(movement camera, bool has_actor, nlds_analyser **analyser)
{
    float *before = scratch((size_t)4 * PIXELS, sizeof *before);
    float *after = before + PIXELS;
    float *pairs = after + PIXELS;
    nlds_random random = {8};
    for (size_t i = 0; i < PIXELS; i++) {
        const point at = place_of(i);
        point flow = camera_flow(camera, at);
        if (has_actor && beyond_actor(at) < 0) {
            flow = (point){flow.x + ACTOR_STEP.x, flow.y + ACTOR_STEP.y};
        }
        before[i] = (float)texture((point){at.x + flow.x, at.y + flow.y});
        after[i] = (float)texture(at);
        pairs[2 * i] = (float)(flow.x + 0.05 * random_normal(&random));
        pairs[2 * i + 1] = (float)(flow.y + 0.05 * random_normal(&random));
    }
    nlds_options options = nlds_options_default();
    assert_ok(nlds_options_set(&options, "motion/working height", HEIGHT));
    const nlds_image first = nlds_image_f32(before, WIDTH, HEIGHT, 0);
    const nlds_image second = nlds_image_f32(after, WIDTH, HEIGHT, 0);
    const nlds_flow flow = nlds_flow_interleaved(pairs, WIDTH, HEIGHT, 0);
    assert_ok(nlds_analyser_create(options.values[NLDS_MOTION_OPTIONS], &first, NULL, analyser));
    return nlds_analyser_measure(*analyser, NULL, &second, &flow, NULL);
}

START_TEST(the_camera_is_found_and_the_actor_is_left)
{
    const movement truth = MOVEMENTS[_i];
    nlds_analyser *analyser = NULL;
    const nlds_motion motion = analyse(truth, true, &analyser);
    ck_assert_int_eq(motion.kind, NLDS_STEP_ACTION);
    for (size_t corner = 0; corner < 4; corner++) {
        const size_t x = corner % 2 * (WIDTH - 1);
        const size_t y = corner / 2 * (HEIGHT - 1);
        const point expected = camera_flow(truth, place_of(y * WIDTH + x));
        const nlds_shift found =
            nlds_camera_flow(&motion.camera, (nlds_shift){(float)x - 0.5F * (WIDTH - 1),
                                                          (float)y - 0.5F * (HEIGHT - 1)});
        assert_close(hypot(found.x - expected.x, found.y - expected.y), 0, 0.05);
    }
    for (size_t i = 0; i < PIXELS; i++) {
        const point own = beyond_actor(place_of(i)) < 0 ? ACTOR_STEP : (point){0, 0};
        assert_close(hypot(motion.u[i] - own.x, motion.v[i] - own.y), 0, 0.3);
    }
    const nlds_cells *grid = motion.grid;
    for (size_t i = 0; i < grid->rows * grid->columns; i++) {
        const size_t pixel = nlds_cells_first_pixel(grid, i / grid->columns, i % grid->columns);
        assert_true(grid->cells[i].weight == 0 || beyond_actor(place_of(pixel)) < 5);
    }
    const double actor_cells = M_PI * pow(ACTOR_RADIUS / NLDS_CELL_SIDE, 2);
    assert_true((double)motion.moving_cells > 0.8 * actor_cells);
    nlds_analyser_destroy(analyser);
}
END_TEST

START_TEST(the_camera_alone_is_no_action)
{
    nlds_analyser *analyser = NULL;
    const bool is_slow = _i == 0 || _i == 4;
    ck_assert_int_eq(analyse(MOVEMENTS[_i], false, &analyser).kind,
                     is_slow ? NLDS_STEP_STILL : NLDS_STEP_DRIFT);
    nlds_analyser_destroy(analyser);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, the_camera_is_found_and_the_actor_is_left, 0, COUNT_OF(MOVEMENTS));
    tcase_add_loop_test(tests, the_camera_alone_is_no_action, 0, COUNT_OF(MOVEMENTS));
}
