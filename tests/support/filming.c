#include "support/filming.h"

#include "support/generate.h"
#include "support/suite.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct point {
    double x;
    double y;
} point;

struct film {
    take plan;
    size_t width;
    size_t height;
    figure *actor;
    nlds_random random;
    size_t shown;
    size_t time;
    float *scene_grey; /* before the flaws */
    float *scene_flow;
    float *grey;
    float *flow;
};

film *film_create(take plan)
{
    film *reel = calloc(1, sizeof *reel);
    assert_true(reel != NULL);
    const size_t width = (size_t)(FILM_WIDTH * (1 + plan.enlargement));
    const size_t height = (size_t)(FILM_HEIGHT * (1 + plan.enlargement));
    const size_t pixels = width * height;
    float *planes = calloc(6 * pixels, sizeof *planes);
    figure *actor = figure_create(plan.action, plan.seed, width, height, plan.mirrored);
    assert_true(planes != NULL && actor != NULL);
    *reel = (film){plan,
                   width,
                   height,
                   actor,
                   {plan.seed},
                   0,
                   0,
                   planes,
                   planes + pixels,
                   planes + 3 * pixels,
                   planes + 4 * pixels};
    return reel;
}

void film_destroy(film *reel)
{
    figure_destroy(reel->actor);
    free(reel->scene_grey);
    free(reel);
}

/* How far the texture at a place has been carried by time t. */
static point displacement(take plan, point at, double t)
{
    const double pace = (1 + 0.05 * (double)(plan.seed % 5)) * t;
    const double phase = 0.4 * pace + (double)plan.seed;
    switch (plan.scene) {
    case SCENERY_RIPPLES:
        return (point){0.5 * pace, 2 * sin(0.2 * at.x + phase)};
    case SCENERY_SWIRL:
        return (point){-0.1 * (at.y - FILM_HEIGHT / 2.0) * sin(phase),
                       0.1 * (at.x - FILM_WIDTH / 2.0) * sin(phase)};
    case SCENERY_CROWD:
        return (point){sin(0.3 * at.y + (double)plan.seed) > 0 ? pace : -pace, 0};
    default:
        return (point){0, plan.scene == SCENERY_RISING ? -pace : pace};
    }
}

static void draw_texture(film *reel)
{
    const double phase = (double)reel->plan.seed;
    for (size_t i = 0; i < reel->width * reel->height; i++) {
        const size_t row = i / reel->width;
        const point at = {(double)(i % reel->width), (double)row};
        const point now = displacement(reel->plan, at, (double)reel->time);
        const point before = displacement(reel->plan, at, (double)reel->time - 1);
        const double x = at.x - now.x;
        const double y = at.y - now.y;
        reel->scene_grey[i] = (float)(0.5 + 0.15 * sin(0.5 * x + 0.2 * y + phase) +
                                      0.15 * sin(0.55 * y - 0.3 * x + 2 * phase));
        reel->scene_flow[2 * i] = (float)(now.x - before.x);
        reel->scene_flow[2 * i + 1] = (float)(now.y - before.y);
    }
}

static void draw_figure(film *reel)
{
    const size_t pixels = reel->width * reel->height;
    const unsigned char *grey = figure_frame(reel->actor, reel->time)->data;
    for (size_t i = 0; i < pixels; i++) {
        reel->scene_grey[i] = (float)grey[i] / 255;
    }
    if (reel->time > 0) {
        memcpy(reel->scene_flow, figure_flow(reel->actor, reel->time)->u,
               2 * pixels * sizeof(float));
    }
}

/* The scene wraps round under a pan. */
static double panned(const film *reel, const float *values, size_t channels, size_t pixel,
                     double offset)
{
    const size_t x = pixel % reel->width;
    const double place = (double)x - offset + 1000.0 * (double)reel->width;
    const double part = place - floor(place);
    const float *row = values + (pixel - x) * channels;
    return (1 - part) * row[(size_t)place % reel->width * channels] +
           part * row[((size_t)place + 1) % reel->width * channels];
}

static double noise(film *reel, double deviation)
{
    return deviation > 0 ? deviation * random_normal(&reel->random) : 0;
}

static void spoil(film *reel, bool is_still)
{
    const take plan = reel->plan;
    const double offset = plan.pan * (double)reel->shown;
    for (size_t i = 0; i < reel->width * reel->height; i++) {
        const double grey =
            0.5 + (1 - plan.dimming) * (panned(reel, reel->scene_grey, 1, i, offset) - 0.5);
        reel->grey[i] = (float)(grey + noise(reel, plan.noise / 255));
        for (size_t part = 0; part < 2; part++) {
            const double own =
                is_still ? 0 : panned(reel, reel->scene_flow + part, 2, i, offset - plan.pan);
            reel->flow[2 * i + part] =
                (float)(own + (part == 0 ? plan.pan : 0) + noise(reel, plan.noise / 10));
        }
    }
}

bool film_advance(film *reel, nlds_image *frame, nlds_flow *flow)
{
    const take plan = reel->plan;
    const bool is_still = reel->shown <= plan.lead_in ||
                          (plan.repeat_every > 0 && reel->shown % (plan.repeat_every + 1) == 0);
    if (!is_still && reel->time + 1 >= plan.frames) {
        return false;
    }
    reel->time += !is_still;
    if (plan.scene == SCENERY_FIGURE) {
        draw_figure(reel);
    } else {
        draw_texture(reel);
    }
    spoil(reel, is_still);
    reel->shown++;
    *frame = nlds_image_f32(reel->grey, reel->width, reel->height, 0);
    *flow = nlds_flow_interleaved(reel->flow, reel->width, reel->height, 0);
    return true;
}

nlds_clip *film_clip(const nlds_recognizer *recognizer, nlds_context *context, take plan)
{
    nlds_clip *clip = NULL;
    nlds_image frame;
    nlds_flow flow;
    film *reel = film_create(plan);
    assert_ok(nlds_clip_create(recognizer, &clip));
    while (film_advance(reel, &frame, &flow)) {
        assert_ok(nlds_clip_add_frame(clip, context, &frame, &flow));
    }
    assert_ok(nlds_clip_finish(clip, context));
    film_destroy(reel);
    return clip;
}

const char *take_label(take plan)
{
    static const char *const scenes[] = {"", "ripples", "swirl", "crowd", "rising", "falling"};
    return plan.scene == SCENERY_FIGURE ? figure_action_name(plan.action) : scenes[plan.scene];
}

void add_take(nlds_recognizer *recognizer, take plan)
{
    nlds_clip *clip = film_clip(recognizer, NULL, plan);
    assert_ok(nlds_recognizer_add_clip(recognizer, clip, take_label(plan)));
    nlds_clip_destroy(clip);
}

nlds_recognizer *small_recognizer(void)
{
    nlds_recognizer *recognizer = NULL;
    assert_ok(nlds_recognizer_create(&recognizer));
    assert_ok(nlds_recognizer_set_working_height(recognizer, FILM_HEIGHT));
    assert_ok(nlds_recognizer_set_word_count(recognizer, 24));
    return recognizer;
}

void add_figures(nlds_recognizer *recognizer, size_t actions, size_t each)
{
    for (size_t i = 0; i < actions * each; i++) {
        add_take(recognizer,
                 (take){.action = (figure_action)(i % actions), .seed = i, .frames = 40});
    }
}
