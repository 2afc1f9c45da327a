/* How training, a model and a prediction grow with the clips: scale [CLIPS], then ten times as
 * many. */
#include "bench/timing.h"
#include "figures.h"

#include <nlds/nlds.h>

enum {
    WIDTH = 90,
    HEIGHT = 72,
    FRAMES = 24,
    TESTED_CLIPS = 100
};

static figure_action action_of(size_t seed)
{
    return (figure_action)(seed % FIGURE_ACTION_COUNT);
}

static nlds_clip *film(const nlds_recognizer *recognizer, size_t seed)
{
    figure *actor = figure_create(action_of(seed), seed, WIDTH, HEIGHT, false);
    nlds_clip *clip = NULL;
    require_ok(nlds_clip_create(recognizer, &clip));
    for (size_t t = 0; t < FRAMES; t++) {
        require_ok(nlds_clip_add_frame(clip, NULL, figure_frame(actor, t), figure_flow(actor, t)));
    }
    require_ok(nlds_clip_finish(clip, NULL));
    figure_destroy(actor);
    return clip;
}

static double processor_seconds(void)
{
    return (double)clock() / CLOCKS_PER_SEC;
}

static void time_predictions(const nlds_recognizer *recognizer, size_t first_seed)
{
    double seconds = 0;
    size_t correct = 0;
    for (size_t seed = first_seed; seed < first_seed + TESTED_CLIPS; seed++) {
        nlds_clip *clip = film(recognizer, seed);
        nlds_prediction *prediction = NULL;
        const double start = processor_seconds();
        require_ok(nlds_recognizer_predict(recognizer, NULL, clip, &prediction));
        seconds += processor_seconds() - start;
        correct += nlds_prediction_get_class(prediction) == (size_t)action_of(seed);
        nlds_prediction_destroy(prediction);
        nlds_clip_destroy(clip);
    }
    printf("a prediction %.2f ms, %zu of %d correct\n", 1e3 * seconds / TESTED_CLIPS, correct,
           TESTED_CLIPS);
}

static void time_training(nlds_recognizer *recognizer, size_t total)
{
    for (size_t seed = nlds_recognizer_get_clip_count(recognizer); seed < total; seed++) {
        nlds_clip *clip = film(recognizer, seed);
        require_ok(nlds_recognizer_add_clip(recognizer, clip, figure_action_name(action_of(seed))));
        nlds_clip_destroy(clip);
    }
    const double start = processor_seconds();
    require_ok(nlds_recognizer_train(recognizer, NULL));
    printf("%zu clips: training %.1f s, peak memory %.2f GB, model %.1f MB, ", total,
           processor_seconds() - start, peak_resident_bytes() / 1e9,
           (double)nlds_recognizer_get_saved_size(recognizer) / 1e6);
    time_predictions(recognizer, total);
    fflush(stdout);
}

int main(int count, char **arguments)
{
    const size_t clips = count > 1 ? strtoul(arguments[1], NULL, 10) : 3000;
    nlds_recognizer *recognizer = NULL;
    require_ok(nlds_recognizer_create(&recognizer));
    require_ok(nlds_recognizer_set_working_height(recognizer, HEIGHT));
    time_training(recognizer, clips);
    time_training(recognizer, 10 * clips);
    nlds_recognizer_destroy(recognizer);
}
