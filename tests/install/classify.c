/* A user's program: it trains on synthetic clips, and fails unless it names unseen ones rightly. */
#include "check.h"
#include "demo/figures.h"

#include <nlds/nlds.h>

#include <string.h>

static nlds_clip *film(const nlds_recognizer *recognizer, figure_action action, uint64_t seed)
{
    figure *actor = figure_create(action, seed, 96, 72, false);
    if (actor == NULL) {
        exit(EXIT_FAILURE);
    }
    nlds_clip *clip = NULL;
    CHECK(nlds_clip_create(recognizer, &clip));
    for (size_t t = 0; t < 40; t++) {
        CHECK(nlds_clip_add_frame(clip, NULL, figure_frame(actor, t), figure_flow(actor, t)));
    }
    CHECK(nlds_clip_finish(clip, NULL));
    figure_destroy(actor);
    return clip;
}

int main(void)
{
    const figure_action actions[] = {FIGURE_WALK, FIGURE_WAVE, FIGURE_JUMP};
    const size_t action_count = sizeof actions / sizeof *actions;
    nlds_recognizer *recognizer = NULL;
    CHECK(nlds_recognizer_create(&recognizer));
    for (size_t seed = 0; seed < 4 * action_count; seed++) {
        const figure_action action = actions[seed % action_count];
        nlds_clip *clip = film(recognizer, action, seed);
        CHECK(nlds_recognizer_add_clip(recognizer, clip, figure_action_name(action)));
        nlds_clip_destroy(clip);
    }
    CHECK(nlds_recognizer_train(recognizer, NULL));

    size_t right = 0;
    for (size_t i = 0; i < action_count; i++) {
        nlds_clip *clip = film(recognizer, actions[i], 100 + i);
        nlds_prediction *prediction = NULL;
        CHECK(nlds_recognizer_predict(recognizer, NULL, clip, &prediction));
        right += strcmp(nlds_prediction_get_label(prediction), figure_action_name(actions[i])) == 0;
        nlds_prediction_destroy(prediction);
        nlds_clip_destroy(clip);
    }
    nlds_recognizer_destroy(recognizer);
    printf("libnlds %s named %zu of %zu clips\n", nlds_version_string(), right, action_count);
    return right == action_count ? EXIT_SUCCESS : EXIT_FAILURE;
}
