#include "support/street.h"

#include "core/random.h"
#include "support/suite.h"

#include <math.h>

enum {
    PIXELS = STREET_WIDTH * STREET_HEIGHT,
    WALKERS = 2
};

static double texture(double x, double y)
{
    return sin(0.9 * x + sin(0.5 * y)) * cos(0.7 * y);
}

/* A textured square, and its shift since the frame before. */
typedef struct thing {
    double x;
    double y;
    double shift;
} thing;

static void draw_thing(thing seen, unsigned char *grey, float *pairs)
{
    const double half = WALKER_SIDE / 2.0;
    for (size_t y = (size_t)(seen.y - half); y < (size_t)(seen.y + half); y++) {
        for (size_t x = 0; x < STREET_WIDTH; x++) {
            const double within = (double)x - seen.x;
            if (fabs(within) < half) {
                grey[y * STREET_WIDTH + x] = (unsigned char)(90 + 80 * texture(within, (double)y));
            }
            if (fabs(within + seen.shift) < half) {
                pairs[2 * (y * STREET_WIDTH + x)] = (float)seen.shift;
            }
        }
    }
}

static thing sway(double x, double y, double reach, double rate, double time)
{
    const double now = reach * sin(rate * time);
    return (thing){x + now, y, now - reach * sin(rate * (time - 1))};
}

void draw_street(street_plan plan, size_t t, nlds_image *frame, nlds_flow *flow)
{
    static unsigned char ground[PIXELS];
    static unsigned char grey[PIXELS];
    static float pairs[2 * PIXELS];
    for (size_t i = 0; i < PIXELS; i++) {
        const size_t y = i / STREET_WIDTH;
        if (ground[i] == 0) {
            ground[i] = (unsigned char)(170 + 25 * texture((double)y, (double)(i % STREET_WIDTH)));
        }
        grey[i] = ground[i];
        pairs[2 * i] = 0;
    }
    nlds_random random = {plan.seed};
    for (size_t i = 0; i < WALKERS && !plan.is_deserted; i++) {
        const double pace = 0.85 + 0.3 * nlds_random_uniform(&random);
        const double walked = 200 * nlds_random_uniform(&random) + pace * (double)t;
        draw_thing((thing){fmod(walked, STREET_WIDTH + 2 * WALKER_SIDE) - WALKER_SIDE,
                           STREET_LANE - 3 + 6 * nlds_random_uniform(&random), pace},
                   grey, pairs);
    }
    if (!plan.is_deserted) {
        const double reach = 2 + nlds_random_uniform(&random);
        draw_thing(sway(78, 10, reach, 0.8, (double)(t + plan.seed)), grey, pairs);
    }
    const stranger odd = plan.stranger;
    if (t >= odd.start && t < odd.end) {
        const double time = (double)(t - odd.start);
        draw_thing(odd.struggles ? sway(odd.x, odd.y, 2, 0.8, time)
                                 : (thing){odd.x + odd.pace * time, odd.y, odd.pace},
                   grey, pairs);
    }
    *frame = nlds_image_u8(grey, STREET_WIDTH, STREET_HEIGHT, 0);
    *flow = nlds_flow_interleaved(pairs, STREET_WIDTH, STREET_HEIGHT, 0);
}

nlds_clip *street_clip(const nlds_recognizer *recognizer, street_plan plan)
{
    nlds_clip *clip = NULL;
    assert_ok(nlds_clip_create(recognizer, &clip));
    for (size_t t = 0; t < plan.frames; t++) {
        nlds_image frame;
        nlds_flow flow;
        draw_street(plan, t, &frame, &flow);
        assert_ok(nlds_clip_add_frame(clip, NULL, &frame, &flow));
    }
    assert_ok(nlds_clip_finish(clip, NULL));
    return clip;
}

nlds_recognizer *street_recognizer(void)
{
    nlds_recognizer *recognizer = NULL;
    assert_ok(nlds_recognizer_create(&recognizer));
    assert_ok(nlds_recognizer_set_purpose(recognizer, NLDS_PURPOSE_FIND_UNUSUAL));
    assert_ok(nlds_recognizer_set_working_height(recognizer, STREET_HEIGHT));
    return recognizer;
}
