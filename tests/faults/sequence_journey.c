#include "faults/fault.h"
#include "faults/journeys.h"
#include "support/generate.h"
#include "support/suite.h"

#include <nlds/nlds.h>

enum {
    CHANNELS = 17, /* so many that they are projected */
    FRAMES = 9
};

static nlds_clip *make_clip(const nlds_recognizer *recognizer, nlds_context *context, uint64_t seed)
{
    double rows[FRAMES * CHANNELS];
    fill_normal(&(nlds_random){seed}, rows, COUNT_OF(rows));
    nlds_clip *clip = NULL;
    STEP(nlds_clip_create(recognizer, &clip));
    STEP(nlds_clip_add_features(clip, rows, FRAMES, CHANNELS));
    STEP(nlds_clip_finish(clip, context));
    return clip;
}

uint64_t run_sequence_journey(nlds_context *context)
{
    nlds_recognizer *recognizer = NULL;
    nlds_recognizer *loaded = NULL;
    nlds_prediction *prediction = NULL;
    STEP(nlds_recognizer_create(&recognizer));
    for (size_t i = 0; i < 2; i++) {
        nlds_clip *clip = make_clip(recognizer, context, i);
        STEP(nlds_recognizer_add_clip(recognizer, clip, i == 0 ? "one" : "other"));
        nlds_clip_destroy(clip);
    }
    STEP(nlds_recognizer_train(recognizer, context));
    const size_t size = nlds_recognizer_get_saved_size(recognizer);
    void *saved = scratch(size, 1);
    STEP(nlds_recognizer_save(recognizer, saved, size));
    STEP(nlds_recognizer_load(saved, size, &loaded));
    nlds_clip *clip = make_clip(loaded, context, 2);
    STEP(nlds_recognizer_predict(loaded, context, clip, &prediction));
    const uint64_t digest = (uint64_t)(1e15 * nlds_prediction_get_familiarity(prediction));
    nlds_prediction_destroy(prediction);
    nlds_clip_destroy(clip);
    nlds_recognizer_destroy(loaded);
    nlds_recognizer_destroy(recognizer);
    return digest;
}
