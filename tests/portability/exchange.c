/* `exchange train` saves a model under a name that is not ASCII. `exchange predict`, perhaps on
 * another system, prints its labels for unseen clips, and fails unless most are right. */
#include "check.h"
#include "demo/figures.h"

#include <nlds/nlds.h>

#include <string.h>

enum {
    TRAINING_CLIPS = 4 * FIGURE_ACTION_COUNT,
    UNSEEN_CLIPS = 4 * FIGURE_ACTION_COUNT
};

static const char PATH[] = "modèle 動作.nlds";

static figure_action action_of(size_t index)
{
    return (figure_action)(index % FIGURE_ACTION_COUNT);
}

static nlds_clip *film(const nlds_recognizer *recognizer, size_t index)
{
    nlds_clip *clip = NULL;
    figure *actor = figure_create(action_of(index), index, 96, 72, false);
    CHECK(nlds_clip_create(recognizer, &clip));
    for (size_t t = 0; t < 40; t++) {
        CHECK(nlds_clip_add_frame(clip, NULL, figure_frame(actor, t), figure_flow(actor, t)));
    }
    CHECK(nlds_clip_finish(clip, NULL));
    figure_destroy(actor);
    return clip;
}

static int train(void)
{
    nlds_recognizer *recognizer = NULL;
    CHECK(nlds_recognizer_create(&recognizer));
    for (size_t i = 0; i < TRAINING_CLIPS; i++) {
        nlds_clip *clip = film(recognizer, i);
        CHECK(nlds_recognizer_add_clip(recognizer, clip, figure_action_name(action_of(i))));
        nlds_clip_destroy(clip);
    }
    CHECK(nlds_recognizer_train(recognizer, NULL));
    CHECK(nlds_recognizer_save_file(recognizer, PATH));
    nlds_recognizer_destroy(recognizer);
    return EXIT_SUCCESS;
}

static int predict(void)
{
    size_t right = 0;
    nlds_recognizer *recognizer = NULL;
    CHECK(nlds_recognizer_load_file(PATH, &recognizer));
    for (size_t i = TRAINING_CLIPS; i < TRAINING_CLIPS + UNSEEN_CLIPS; i++) {
        nlds_clip *clip = film(recognizer, i);
        nlds_prediction *prediction = NULL;
        CHECK(nlds_recognizer_predict(recognizer, NULL, clip, &prediction));
        const char *label = nlds_prediction_get_label(prediction);
        puts(label);
        right += strcmp(label, figure_action_name(action_of(i))) == 0;
        nlds_prediction_destroy(prediction);
        nlds_clip_destroy(clip);
    }
    nlds_recognizer_destroy(recognizer);
    return right > UNSEEN_CLIPS * 3 / 4 ? EXIT_SUCCESS : EXIT_FAILURE;
}

int main(int argc, char **argv)
{
    return argc > 1 && strcmp(argv[1], "train") == 0 ? train() : predict();
}
