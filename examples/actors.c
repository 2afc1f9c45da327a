/* Follows two figures in a wide view, with a model of close clips of one. All are synthetic. */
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

static void print_span(void *user_data, const nlds_span *span)
{
    double box[NLDS_BOX_SIZE];
    CHECK(nlds_span_get_box(span, nlds_span_get_start(span), box, NLDS_BOX_SIZE));
    fprintf(user_data, "actor %zu, from (%.0f, %.0f), frames %zu to %zu: %s (%.0f%%)\n",
            nlds_span_get_actor(span), box[0], box[1], nlds_span_get_start(span),
            nlds_span_get_end(span) - 1, nlds_span_get_label(span),
            100 * nlds_span_get_probability(span));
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

    crowd *people = crowd_create(320, 180);
    crowd_add(people, figure_create(FIGURE_WALK, 98, 320, 72, false), 0, 100);
    crowd_add(people, figure_create(FIGURE_JUMP, 99, 96, 72, false), 200, 10);
    nlds_scanner *scanner = NULL;
    CHECK(nlds_scanner_create_with_listener(recognizer, print_span, stdout, &scanner));
    CHECK(nlds_scanner_set_subjects(scanner, NLDS_SUBJECTS_ACTORS));
    for (size_t t = 0; t < 75; t++) {
        CHECK(nlds_scanner_add_frame(scanner, NULL, crowd_frame(people, t), crowd_flow(people, t)));
    }
    for (size_t i = 0; i < nlds_scanner_get_actor_count(scanner); i++) {
        const nlds_span *now = nlds_scanner_get_actor(scanner, i);
        const char *label = nlds_span_get_label(now);
        printf("actor %zu, now: %s\n", nlds_span_get_actor(now), label ? label : "nothing");
    }
    CHECK(nlds_scanner_finish(scanner, NULL));
    nlds_scanner_destroy(scanner);
    crowd_destroy(people);
    nlds_recognizer_destroy(recognizer);
}
