/* How training on whole recordings grows with their length: recordings [HOURS], then ten times as
 * many, of video and of six channels of features. A few recordings are added again and again, so
 * the times are those of adding and training, without the flow. */
#include "bench/timing.h"
#include "core/random.h"
#include "figures.h"

#include <nlds/nlds.h>

enum {
    WIDTH = 96,
    HEIGHT = 72,
    CHANNELS = 6,
    RATE = 25,
    BOUT_FRAMES = 4 * RATE,
    BOUTS = 45,
    FRAMES = BOUTS * BOUT_FRAMES,
    DISTINCT_RECORDINGS = 4
};

/* Two bouts in three are background. */
static figure_action action_of(size_t bout)
{
    return bout % 3 == 1 ? (figure_action)(1 + bout / 3 % 3) : FIGURE_WALK;
}

static void add_video(nlds_clip *recording, size_t bout, uint64_t seed)
{
    figure *actor = figure_create(action_of(bout), seed, WIDTH, HEIGHT, false);
    for (size_t t = 1; t <= BOUT_FRAMES; t++) {
        require_ok(
            nlds_clip_add_frame(recording, NULL, figure_frame(actor, t), figure_flow(actor, t)));
    }
    figure_destroy(actor);
}

static void add_features(nlds_clip *recording, size_t bout, uint64_t seed)
{
    nlds_random random = {seed};
    for (size_t t = 0; t < BOUT_FRAMES; t++) {
        double row[CHANNELS];
        for (size_t i = 0; i < CHANNELS; i++) {
            row[i] = sin(0.4 * action_of(bout) * (double)(t + i)) + nlds_random_normal(&random);
        }
        require_ok(nlds_clip_add_features(recording, row, 1, CHANNELS));
    }
}

static nlds_recognizer *make_recognizer(void)
{
    nlds_recognizer *recognizer = NULL;
    require_ok(nlds_recognizer_create(&recognizer));
    require_ok(nlds_recognizer_set_working_height(recognizer, HEIGHT));
    return recognizer;
}

static nlds_clip *record(bool is_video, size_t number)
{
    nlds_recognizer *recognizer = make_recognizer();
    nlds_clip *recording = NULL;
    require_ok(nlds_clip_create_recording(recognizer, &recording));
    for (size_t bout = 0; bout < BOUTS; bout++) {
        (is_video ? add_video : add_features)(recording, bout, number * BOUTS + bout);
    }
    require_ok(nlds_clip_finish(recording, NULL));
    nlds_recognizer_destroy(recognizer);
    return recording;
}

static void time_training(nlds_clip *const *recordings, const nlds_intervals *marked, double hours)
{
    nlds_recognizer *recognizer = make_recognizer();
    const clock_t start = clock();
    for (size_t i = 0; (double)(i * FRAMES) < hours * 3600 * RATE; i++) {
        const size_t which = i % DISTINCT_RECORDINGS;
        require_ok(nlds_recognizer_add_recording(recognizer, recordings[which], marked, which));
    }
    require_ok(nlds_recognizer_train(recognizer, NULL));
    printf("%g hours: training %.1f s, peak memory %.2f GB, model %.1f MB\n", hours,
           (double)(clock() - start) / CLOCKS_PER_SEC, peak_resident_bytes() / 1e9,
           (double)nlds_recognizer_get_saved_size(recognizer) / 1e6);
    fflush(stdout);
    nlds_recognizer_destroy(recognizer);
}

int main(int count, char **arguments)
{
    const double hours = count > 1 ? strtod(arguments[1], NULL) : 1;
    nlds_intervals *marked = NULL;
    require_ok(nlds_intervals_create(&marked));
    for (size_t bout = 1; bout < BOUTS; bout += 3) {
        const double seconds = (double)BOUT_FRAMES / RATE;
        require_ok(nlds_intervals_add(marked, (double)bout * seconds, (double)(bout + 1) * seconds,
                                      figure_action_name(action_of(bout))));
    }
    for (int is_video = 0; is_video < 2; is_video++) {
        nlds_clip *recordings[DISTINCT_RECORDINGS];
        for (size_t i = 0; i < DISTINCT_RECORDINGS; i++) {
            recordings[i] = record(is_video, i);
        }
        puts(is_video ? "video" : "features");
        time_training(recordings, marked, hours);
        time_training(recordings, marked, 10 * hours);
        for (size_t i = 0; i < DISTINCT_RECORDINGS; i++) {
            nlds_clip_destroy(recordings[i]);
        }
    }
    nlds_intervals_destroy(marked);
}
