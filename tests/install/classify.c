/* A user's program: it trains on synthetic clips, and fails unless it names unseen ones rightly.
 * `classify save` also stores the model, and `classify load` takes that one instead of training. */
#include "check.h"
#include "demo/figures.h"

#include <nlds/nlds.h>

#include <string.h>

static const char MODEL_PATH[] = "modèle 動作.nlds";
static const figure_action ACTIONS[] = {FIGURE_WALK, FIGURE_WAVE, FIGURE_JUMP};

enum {
    ACTION_COUNT = sizeof ACTIONS / sizeof *ACTIONS,
    CLIP_COUNT = 4 * ACTION_COUNT
};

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

static nlds_recognizer *train(void)
{
    nlds_recognizer *recognizer = NULL;
    CHECK(nlds_recognizer_create(&recognizer));
    for (size_t seed = 0; seed < CLIP_COUNT; seed++) {
        const figure_action action = ACTIONS[seed % ACTION_COUNT];
        nlds_clip *clip = film(recognizer, action, seed);
        CHECK(nlds_recognizer_add_clip(recognizer, clip, figure_action_name(action)));
        nlds_clip_destroy(clip);
    }
    CHECK(nlds_recognizer_train(recognizer, NULL));
    return recognizer;
}

int main(int argc, char **argv)
{
    const char *mode = argc > 1 ? argv[1] : "";
    nlds_recognizer *recognizer = NULL;
    if (strcmp(mode, "load") == 0) {
        CHECK(nlds_recognizer_load_file(MODEL_PATH, &recognizer));
    } else {
        recognizer = train();
    }
    if (strcmp(mode, "save") == 0) {
        CHECK(nlds_recognizer_save_file(recognizer, MODEL_PATH));
    }

    int right = 0;
    printf("libnlds %s:", nlds_version_string());
    for (size_t i = 0; i < CLIP_COUNT; i++) {
        const figure_action action = ACTIONS[i % ACTION_COUNT];
        nlds_clip *clip = film(recognizer, action, 100 + i);
        nlds_prediction *prediction = NULL;
        CHECK(nlds_recognizer_predict(recognizer, NULL, clip, &prediction));
        printf(" %s", nlds_prediction_get_label(prediction));
        right += strcmp(nlds_prediction_get_label(prediction), figure_action_name(action)) == 0;
        nlds_prediction_destroy(prediction);
        nlds_clip_destroy(clip);
    }
    nlds_recognizer_destroy(recognizer);
    printf("; %d of %d are right\n", right, CLIP_COUNT);
    return right == CLIP_COUNT ? EXIT_SUCCESS : EXIT_FAILURE;
}
