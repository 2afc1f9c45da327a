#include "figures.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const double pi = 3.14159265358979323846;

/* In the order of drawing, far side first. */
enum {
    FAR_ARM,
    FAR_LEG,
    TORSO,
    HEAD,
    NEAR_LEG,
    NEAR_ARM,
    LIMB_COUNT
};

struct figure {
    figure_action action;
    bool leftward;
    double stature; /* pixels */
    double tempo, phase, start, time_step;
    double texture_shift;
    unsigned char *background, *grey;
    float *pairs;
    nlds_image image;
    nlds_flow flow;
};

/* Lengths are in statures. An angle is 0 for a limb that hangs, and rises as it swings forward. */
typedef struct pose {
    double advance, lift;
    double lean;
    double far_arm, near_arm, far_leg, near_leg;
} pose;

/* A rounded bar from a joint along a unit vector, in pixels. */
typedef struct limb {
    double x, y, along_x, along_y, length, radius;
} limb;

static pose walk(double cycles)
{
    double swing = 0.5 * sin(2 * pi * cycles);
    return (pose){0.5 * cycles, 0, 0, swing, -swing, -swing, swing};
}

static pose wave(double cycles)
{
    double raised = 1.9 + 0.8 * sin(2 * pi * cycles);
    return (pose){0, 0, 0, -raised, raised, -0.15, 0.15};
}

static pose jump(double cycles)
{
    return (pose){0, 0.1 * (1 - cos(2 * pi * cycles)), 0, -0.3, 0.3, -0.1, 0.1};
}

static pose bend(double cycles)
{
    return (pose){0, 0, 0.65 * (1 - cos(2 * pi * cycles)), 0.1, 0.3, -0.1, 0.1};
}

static pose hop(double cycles)
{
    double turn = 2 * pi * cycles;
    double legs = 0.2 * sin(turn);
    return (pose){0.4 * cycles, 0.08 * (1 - cos(turn)), 0.2, 0.9, 1.1, legs, legs + 0.1};
}

static pose cartwheel(double cycles)
{
    double turn = pi * cycles;
    return (pose){0.5 * cycles, 0.1, turn, -2.3 - turn, 2.3 - turn, -0.5 - turn, 0.5 - turn};
}

static const struct {
    const char *name;
    pose (*pose_at)(double cycles);
    double period; /* frames */
    bool travels;
} actions[FIGURE_ACTION_COUNT] = {
    {"walk", walk, 18, true},  {"wave", wave, 16, false}, {"jump", jump, 12, false},
    {"bend", bend, 26, false}, {"hop", hop, 12, true},    {"cartwheel", cartwheel, 22, true},
};

const char *figure_action_name(figure_action action)
{
    return actions[action].name;
}

static double random_between(uint64_t *state, double low, double high)
{
    *state = *state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    *state ^= *state >> 29;
    return low + (high - low) * (double)(*state >> 11) * 0x1p-53;
}

/* In [-1, 1], at a place given in statures. */
static double texture(const figure *actor, double x, double y)
{
    double shift = actor->texture_shift;
    return 0.5 * (sin(31 * x + 11 * y + shift) + sin(13 * x - 29 * y + 2 * shift));
}

static size_t pixel_index(const figure *actor, size_t x, size_t y)
{
    size_t width = actor->image.width;
    return y * width + (actor->leftward ? width - 1 - x : x);
}

static void paint_background(figure *actor)
{
    for (size_t y = 0; y < actor->image.height; y++) {
        for (size_t x = 0; x < actor->image.width; x++) {
            double shade = texture(actor, ((double)x + 0.5) / actor->stature,
                                   ((double)y + 0.5) / actor->stature);
            actor->background[pixel_index(actor, x, y)] = (unsigned char)lround(60 + 20 * shade);
        }
    }
}

figure *figure_create(figure_action action, uint64_t seed, size_t width, size_t height,
                      bool leftward)
{
    figure *actor = calloc(1, sizeof *actor);
    if (!actor) {
        return NULL;
    }
    actor->background = calloc(width, height);
    actor->grey = calloc(width, height);
    actor->pairs = calloc(width * height, 2 * sizeof(float));
    if (!actor->background || !actor->grey || !actor->pairs) {
        figure_destroy(actor);
        return NULL;
    }
    uint64_t state = (seed + 1) * UINT64_C(0x9e3779b97f4a7c15) + (uint64_t)action;
    actor->action = action;
    actor->leftward = leftward;
    actor->stature = (double)height * random_between(&state, 0.56, 0.68);
    actor->tempo = random_between(&state, 0.88, 1.12) / actions[action].period;
    actor->phase = random_between(&state, 0, 1);
    actor->start =
        (double)width * (random_between(&state, 0.4, 0.6) - (actions[action].travels ? 0.3 : 0));
    actor->texture_shift = random_between(&state, 0, 2 * pi);
    actor->time_step = 1;
    actor->image = nlds_image_u8(actor->grey, width, height, 0);
    actor->flow = nlds_flow_interleaved(actor->pairs, width, height, 0);
    paint_background(actor);
    return actor;
}

void figure_destroy(figure *actor)
{
    if (actor) {
        free(actor->background);
        free(actor->grey);
        free(actor->pairs);
        free(actor);
    }
}

void figure_set_time_step(figure *actor, double step)
{
    actor->time_step = step;
}

static limb make_limb(double x, double y, double angle, double length, double radius)
{
    return (limb){x, y, sin(angle), cos(angle), length, radius};
}

static void place_limbs(const figure *actor, size_t t, limb *limbs)
{
    pose (*pose_at)(double) = actions[actor->action].pose_at;
    pose now = pose_at(actor->phase + actor->tempo * actor->time_step * (double)t);
    double size = actor->stature;
    double hip_x = actor->start + size * (now.advance - pose_at(actor->phase).advance);
    double hip_y = 0.93 * (double)actor->image.height - size * (0.48 + now.lift);
    double up = pi - now.lean;
    double neck_x = hip_x + 0.3 * size * sin(up);
    double neck_y = hip_y + 0.3 * size * cos(up);

    limbs[FAR_ARM] = make_limb(neck_x, neck_y, now.far_arm, 0.36 * size, 0.05 * size);
    limbs[NEAR_ARM] = make_limb(neck_x, neck_y, now.near_arm, 0.36 * size, 0.05 * size);
    limbs[FAR_LEG] = make_limb(hip_x, hip_y, now.far_leg, 0.44 * size, 0.06 * size);
    limbs[NEAR_LEG] = make_limb(hip_x, hip_y, now.near_leg, 0.44 * size, 0.06 * size);
    limbs[TORSO] = make_limb(hip_x, hip_y, up, 0.26 * size, 0.1 * size);
    limbs[HEAD] =
        make_limb(hip_x + 0.44 * size * sin(up), hip_y + 0.44 * size * cos(up), up, 0, 0.08 * size);
}

/* A pixel as its limb sees it. */
typedef struct spot {
    size_t index;
    double along, across; /* pixels from the joint */
    double cover;         /* the share of the pixel that the limb hides */
} spot;

typedef void spot_painter(figure *actor, const spot *place, const limb *now, const limb *next);

static void paint_grey(figure *actor, const spot *place, const limb *now, const limb *next)
{
    (void)next;
    double size = actor->stature;
    double shade =
        185 + 50 * texture(actor, place->along / size, (place->across + now->length) / size);
    unsigned char *pixel = &actor->grey[place->index];
    *pixel = (unsigned char)lround(*pixel + place->cover * (shade - *pixel));
}

static void paint_flow(figure *actor, const spot *place, const limb *now, const limb *next)
{
    if (place->cover < 0.5) {
        return;
    }
    double turn_x = next->along_x - now->along_x;
    double turn_y = next->along_y - now->along_y;
    double u = next->x - now->x + place->along * turn_x - place->across * turn_y;
    double v = next->y - now->y + place->along * turn_y + place->across * turn_x;
    actor->pairs[2 * place->index] = (float)(actor->leftward ? -u : u);
    actor->pairs[2 * place->index + 1] = (float)v;
}

static void paint_limb(figure *actor, const limb *now, const limb *next, spot_painter *paint)
{
    long width = (long)actor->image.width;
    double tip_x = now->x + now->length * now->along_x;
    double tip_y = now->y + now->length * now->along_y;
    double margin = now->radius + 1;
    long left = lround(fmin(now->x, tip_x) - margin);
    long right = lround(fmax(now->x, tip_x) + margin);
    long top = lround(fmax(fmin(now->y, tip_y) - margin, 0));
    long bottom = lround(fmin(fmax(now->y, tip_y) + margin, (double)actor->image.height));

    for (long y = top; y < bottom; y++) {
        for (long x = left; x < right; x++) {
            double dx = (double)x + 0.5 - now->x;
            double dy = (double)y + 0.5 - now->y;
            spot place = {.along = dx * now->along_x + dy * now->along_y,
                          .across = dy * now->along_x - dx * now->along_y};
            double beyond = place.along - fmin(fmax(place.along, 0), now->length);
            double distance = sqrt(beyond * beyond + place.across * place.across);
            place.cover = fmin(now->radius + 0.5 - distance, 1);
            if (place.cover > 0) {
                place.index = pixel_index(actor, (size_t)((x % width + width) % width), (size_t)y);
                paint(actor, &place, now, next);
            }
        }
    }
}

static void paint_figure(figure *actor, size_t t, spot_painter *paint)
{
    limb now[LIMB_COUNT];
    limb next[LIMB_COUNT];
    place_limbs(actor, t, now);
    place_limbs(actor, t + 1, next);
    for (size_t i = 0; i < LIMB_COUNT; i++) {
        paint_limb(actor, &now[i], &next[i], paint);
    }
}

const nlds_image *figure_frame(figure *actor, size_t t)
{
    memcpy(actor->grey, actor->background, actor->image.width * actor->image.height);
    paint_figure(actor, t, paint_grey);
    return &actor->image;
}

const nlds_flow *figure_flow(figure *actor, size_t t)
{
    if (t == 0) {
        return NULL;
    }
    memset(actor->pairs, 0, actor->flow.width * actor->flow.height * 2 * sizeof(float));
    paint_figure(actor, t - 1, paint_flow);
    return &actor->flow;
}

struct crowd {
    figure *backdrop; /* for its background and buffers */
    size_t count;
    struct {
        figure *actor;
        long left, top;
    } members[8];
};

crowd *crowd_create(size_t width, size_t height)
{
    crowd *people = calloc(1, sizeof *people);
    figure *backdrop = figure_create(FIGURE_WALK, 0, width, height, false);
    if (!people || !backdrop) {
        free(people);
        figure_destroy(backdrop);
        return NULL;
    }
    people->backdrop = backdrop;
    return people;
}

void crowd_destroy(crowd *people)
{
    if (people) {
        for (size_t i = 0; i < people->count; i++) {
            figure_destroy(people->members[i].actor);
        }
        figure_destroy(people->backdrop);
        free(people);
    }
}

void crowd_add(crowd *people, figure *actor, long left, long top)
{
    people->members[people->count].actor = actor;
    people->members[people->count].left = left;
    people->members[people->count++].top = top;
}

/* Copies the pixels that the members cover in frame t, or the flow that leads on from them. */
static void gather(crowd *people, size_t t, bool takes_flow)
{
    figure *whole = people->backdrop;
    for (size_t member = 0; member < people->count; member++) {
        figure *actor = people->members[member].actor;
        const size_t width = figure_frame(actor, t)->width;
        if (takes_flow) {
            figure_flow(actor, t + 1);
        }
        for (size_t i = 0; i < width * actor->image.height; i++) {
            const size_t x = i % width + (size_t)people->members[member].left;
            const size_t y = i / width + (size_t)people->members[member].top;
            const size_t place = y * whole->image.width + x;
            if (actor->grey[i] == actor->background[i] || x >= whole->image.width ||
                y >= whole->image.height) {
                continue;
            }
            if (takes_flow) {
                memcpy(whole->pairs + 2 * place, actor->pairs + 2 * i, 2 * sizeof(float));
            } else {
                whole->grey[place] = actor->grey[i];
            }
        }
    }
}

const nlds_image *crowd_frame(crowd *people, size_t t)
{
    figure *whole = people->backdrop;
    memcpy(whole->grey, whole->background, whole->image.width * whole->image.height);
    gather(people, t, false);
    return &whole->image;
}

const nlds_flow *crowd_flow(crowd *people, size_t t)
{
    figure *whole = people->backdrop;
    if (t == 0) {
        return NULL;
    }
    memset(whole->pairs, 0, whole->flow.width * whole->flow.height * 2 * sizeof(float));
    gather(people, t - 1, true);
    return &whole->flow;
}
