/* Trains on labelled clips, saves the model, and asks it about a new clip. The clips are synthetic
 * figures: put your own frames and flow in their place. */
#include "check.h"
#include "demo/figures.h"

#include <nlds/nlds.h>

static nlds_clip *film(const nlds_recognizer *recognizer, figure_action action, uint64_t seed)
{
    nlds_clip *clip = NULL;
    figure *actor = figure_create(action, seed, 96, 72, false);
    CHECK(nlds_clip_create(recognizer, &clip));
    for (size_t t = 0; t < 30; t++) {
        CHECK(nlds_clip_add_frame(clip, NULL, figure_frame(actor, t), figure_flow(actor, t)));
    }
    CHECK(nlds_clip_finish(clip, NULL));
    figure_destroy(actor);
    return clip;
}

int main(void)
{
    nlds_recognizer *recognizer = NULL;
    nlds_prediction *prediction = NULL;
    CHECK(nlds_recognizer_create(&recognizer));
    for (unsigned i = 0; i < 12; i++) {
        nlds_clip *clip = film(recognizer, i % 4, i);
        CHECK(nlds_recognizer_add_clip(recognizer, clip, figure_action_name(i % 4)));
        nlds_clip_destroy(clip);
    }
    CHECK(nlds_recognizer_train(recognizer, NULL));
    CHECK(nlds_recognizer_save_file(recognizer, "actions.nlds"));

    nlds_clip *clip = film(recognizer, FIGURE_WAVE, 99);
    CHECK(nlds_recognizer_predict(recognizer, NULL, clip, &prediction));
    printf("%s\n", nlds_prediction_get_label(prediction));
    nlds_prediction_destroy(prediction);
    nlds_clip_destroy(clip);
    nlds_recognizer_destroy(recognizer);
}
