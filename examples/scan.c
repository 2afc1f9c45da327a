/* Finds the actions in an untrimmed video as its frames arrive. The clips are synthetic. */
#include "check.h"
#include "demo/figures.h"

#include <nlds/nlds.h>

static void learn(nlds_recognizer *recognizer, figure_action action, uint64_t seed)
{
    nlds_clip *clip = NULL;
    figure *actor = figure_create(action, seed, 96, 72, false);
    CHECK(nlds_clip_create(recognizer, &clip));
    for (size_t t = 0; t < 40; t++) {
        CHECK(nlds_clip_add_frame(clip, NULL, figure_frame(actor, t), figure_flow(actor, t)));
    }
    CHECK(nlds_clip_finish(clip, NULL));
    CHECK(nlds_recognizer_add_clip(recognizer, clip, figure_action_name(action)));
    nlds_clip_destroy(clip);
    figure_destroy(actor);
}

static void print_span(void *user_data, size_t start, size_t end, const char *label, double score)
{
    fprintf(user_data, "frames %zu to %zu: %s (%.2f)\n", start, end - 1, label, score);
}

int main(void)
{
    nlds_recognizer *recognizer = NULL;
    CHECK(nlds_recognizer_create(&recognizer));
    CHECK(nlds_recognizer_set_working_height(recognizer, 72));
    for (unsigned i = 0; i < 6; i++) {
        learn(recognizer, i % 3, i);
    }
    CHECK(nlds_recognizer_train(recognizer, NULL));

    figure *actors[] = {figure_create(FIGURE_JUMP, 98, 96, 72, false),
                        figure_create(FIGURE_WALK, 99, 96, 72, true)};
    nlds_scanner *scanner = NULL;
    CHECK(nlds_scanner_create(recognizer, print_span, stdout, &scanner));
    for (size_t t = 0; t < 120; t++) {
        figure *actor = actors[t / 60];
        CHECK(nlds_scanner_add_frame(scanner, NULL, figure_frame(actor, t), figure_flow(actor, t)));
    }
    CHECK(nlds_scanner_finish(scanner, NULL));
    nlds_scanner_destroy(scanner);
    figure_destroy(actors[0]);
    figure_destroy(actors[1]);
    nlds_recognizer_destroy(recognizer);
}
