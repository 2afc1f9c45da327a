/* The recognizer's cost for each frame, and a scanner's memory. */
#include "bench/timing.h"
#include "figures.h"

#include <nlds/nlds.h>

#include <string.h>

enum {
    WIDTH = 180,
    HEIGHT = 144,
    PIXELS = WIDTH * HEIGHT,
    FRAMES = 60
};

typedef struct video {
    nlds_recognizer *recognizer;
    nlds_context *context;
    unsigned char frames[FRAMES][PIXELS];
    float flows[FRAMES][2 * PIXELS];
} video;

static void extract_features(void *argument)
{
    const video *input = argument;
    nlds_clip *clip = NULL;
    require_ok(nlds_clip_create(input->recognizer, &clip));
    for (size_t t = 0; t < FRAMES; t++) {
        const nlds_image frame = nlds_image_u8(input->frames[t], WIDTH, HEIGHT, 0);
        const nlds_flow flow = nlds_flow_interleaved(input->flows[t], WIDTH, HEIGHT, 0);
        require_ok(nlds_clip_add_frame(clip, input->context, &frame, &flow));
    }
    require_ok(nlds_clip_finish(clip, input->context));
    nlds_clip_destroy(clip);
}

static void time_features(nlds_context *context)
{
    video *input = require_memory(1, sizeof *input);
    figure *actor = figure_create(FIGURE_WALK, 0, WIDTH, HEIGHT, false);
    for (size_t t = 0; t < FRAMES; t++) {
        memcpy(input->frames[t], figure_frame(actor, t + 1)->data, sizeof input->frames[t]);
        memcpy(input->flows[t], figure_flow(actor, t + 1)->u, sizeof input->flows[t]);
    }
    input->context = context;
    require_ok(nlds_recognizer_create(&input->recognizer));
    for (int level = 0; level <= (int)nlds_context_get_simd(NULL); level++) {
        require_ok(nlds_context_set_simd(context, (nlds_simd)level));
        printf("features, %d x %d, %-8s %6.0f us a frame\n", WIDTH, HEIGHT, simd_name(level),
               1e6 * best_seconds(extract_features, input) / FRAMES);
    }
    nlds_recognizer_destroy(input->recognizer);
    figure_destroy(actor);
    free(input);
}

static void add_clips(nlds_recognizer *recognizer, size_t total)
{
    for (size_t i = nlds_recognizer_get_clip_count(recognizer); i < total; i++) {
        const figure_action action = (figure_action)(i % FIGURE_ACTION_COUNT);
        figure *actor = figure_create(action, i, WIDTH / 2, HEIGHT / 2, false);
        nlds_clip *clip = NULL;
        require_ok(nlds_clip_create(recognizer, &clip));
        for (size_t t = 0; t < FRAMES; t++) {
            require_ok(
                nlds_clip_add_frame(clip, NULL, figure_frame(actor, t), figure_flow(actor, t)));
        }
        require_ok(nlds_clip_finish(clip, NULL));
        require_ok(nlds_recognizer_add_clip(recognizer, clip, figure_action_name(action)));
        nlds_clip_destroy(clip);
        figure_destroy(actor);
    }
}

static void ignore_span(void *user_data, size_t start, size_t end, const char *label, double score)
{
    (void)user_data, (void)start, (void)end, (void)label, (void)score;
}

static void weigh_scanner(const nlds_recognizer *recognizer)
{
    nlds_scanner *scanner = NULL;
    figure *actor = figure_create(FIGURE_WALK, 0, WIDTH / 2, HEIGHT / 2, false);
    require_ok(nlds_scanner_create(recognizer, ignore_span, NULL, &scanner));
    for (size_t t = 0; t <= 20000; t++) {
        require_ok(
            nlds_scanner_add_frame(scanner, NULL, figure_frame(actor, t), figure_flow(actor, t)));
        if (t == 200 || t == 20000) {
            printf("scanning, peak memory after %5zu frames: %.0f KiB\n", t,
                   peak_resident_bytes() / 1024);
        }
    }
    nlds_scanner_destroy(scanner);
    figure_destroy(actor);
}

int main(void)
{
    nlds_context *context = NULL;
    nlds_recognizer *recognizer = NULL;
    require_ok(nlds_context_create(&context));
    require_ok(nlds_context_set_threads(context, 1));
    require_ok(nlds_recognizer_create(&recognizer));
    require_ok(nlds_recognizer_set_working_height(recognizer, HEIGHT / 2));
    /* First, while nothing larger has set the peak. */
    add_clips(recognizer, FIGURE_ACTION_COUNT);
    require_ok(nlds_recognizer_train(recognizer, NULL));
    weigh_scanner(recognizer);
    time_features(context);
    nlds_recognizer_destroy(recognizer);
    nlds_context_destroy(context);
}
