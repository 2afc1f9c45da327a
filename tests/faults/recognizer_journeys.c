#include "faults/trip.h"
#include "recognizer/recognizer.h"
#include "support/filming.h"
#include "support/fixtures.h"
#include "support/suite.h"

#include <stdlib.h>
#include <unistd.h>

/* It comes back from storage. */
static nlds_clip *make_clip(journey *trip, const nlds_recognizer *recognizer, take plan)
{
    nlds_image frame;
    nlds_flow flow;
    nlds_clip *clip = NULL;
    film *reel = film_create(plan);
    STEP(nlds_clip_create(recognizer, &clip));
    for (size_t t = 0; film_advance(reel, &frame, &flow); t++) {
        if (t == 3 || t == 4) {
            STEP(nlds_clip_set_mask(clip, &frame));
        }
        STEP(nlds_clip_add_frame(clip, trip->context, &frame, &flow));
    }
    STEP(nlds_clip_finish(clip, trip->context));
    film_destroy(reel);
    const size_t size = nlds_clip_get_saved_size(clip);
    STEP(nlds_clip_save(clip, trip->saved, SAVED_ROOM));
    digest_bytes(trip, trip->saved, size);
    nlds_clip_destroy(clip);
    STEP(nlds_clip_load(trip->saved, size, &clip));
    return clip;
}

static void digest_span(void *trip, size_t start, size_t end, const char *label, double score)
{
    digest_bytes(trip, (double[]){(double)start, (double)end, label[1], score}, 4 * sizeof score);
}

static void use_model(journey *trip, const nlds_recognizer *recognizer)
{
    const take plan = {.action = FIGURE_JUMP, .seed = 9, .frames = 22, .pan = 0.7};
    nlds_prediction *prediction = NULL;
    nlds_clip *clip = make_clip(trip, recognizer, plan);
    STEP(nlds_recognizer_predict(recognizer, trip->context, clip, &prediction));
    RESULT(nlds_prediction_get_scores(prediction, trip->out, ROOM), 2);
    nlds_prediction_destroy(prediction);
    nlds_clip_destroy(clip);

    nlds_image frame;
    nlds_flow flow;
    nlds_scanner *scanner = NULL;
    film *reel = film_create(plan);
    STEP(nlds_scanner_create(recognizer, digest_span, trip, &scanner));
    STEP(nlds_scanner_set_window(scanner, 12));
    while (film_advance(reel, &frame, &flow)) {
        STEP(nlds_scanner_add_frame(scanner, trip->context, &frame, &flow));
    }
    STEP(nlds_scanner_finish(scanner, trip->context));
    nlds_scanner_destroy(scanner);
    film_destroy(reel);
}

static void deflicker_frames(journey *trip)
{
    nlds_image frame;
    nlds_flow flow;
    nlds_deflicker *deflicker = NULL;
    film *reel = film_create((take){.frames = 2});
    STEP(nlds_deflicker_create(FILM_WIDTH, FILM_HEIGHT, &deflicker));
    while (film_advance(reel, &frame, &flow)) {
        RESULT(nlds_deflicker_add_frame(deflicker, &frame, trip->out, ROOM), FILM_HEIGHT);
    }
    nlds_deflicker_destroy(deflicker);
    film_destroy(reel);
}

static void use_old_model(journey *trip)
{
    nlds_recognizer *loaded = NULL;
    size_t size = 0;
    const unsigned char *bytes = read_fixture("recognizer-1.nlds", &size);
    STEP(nlds_recognizer_load(bytes, size, &loaded));
    STEP(nlds_recognizer_save(loaded, trip->saved, SAVED_ROOM));
    digest_bytes(trip, trip->saved, nlds_recognizer_get_saved_size(loaded));
    nlds_recognizer_destroy(loaded);
}

/* Training is repeated for each of its faults. Every kind of descriptor takes the same path, so the
 * longest ones can go. */
static void shrink_vocabularies(nlds_recognizer *recognizer)
{
    static const struct {
        const char *path;
        double value;
    } OPTIONS[] = {
        {"dense/components", 3},   {"dense/gaussians", 3},  {"dense/hof weight", 0},
        {"dense/mbh weight", 0},   {"side/components", 2},  {"side/gaussians", 2},
        {"side/hof weight", 0},    {"edges/components", 3}, {"edges/gaussians", 3},
        {"edges/clip blocks", 50},
    };
    for (size_t i = 0; i < COUNT_OF(OPTIONS); i++) {
        assert_ok(nlds_options_set(&recognizer->options, OPTIONS[i].path, OPTIONS[i].value));
    }
}

void recognition(journey *trip)
{
    nlds_recognizer *recognizer = NULL;
    nlds_recognizer *loaded = NULL;
    STEP(nlds_recognizer_create(&recognizer));
    STEP(nlds_recognizer_set_working_height(recognizer, 48));
    STEP(nlds_recognizer_set_word_count(recognizer, 8));
    shrink_vocabularies(recognizer);
    for (size_t i = 0; i < 3; i++) {
        const take plan = {
            .action = i == 0 ? FIGURE_WALK : FIGURE_JUMP, .seed = i, .frames = i == 0 ? 28 : 12};
        nlds_clip *clip = make_clip(trip, recognizer, plan);
        STEP(nlds_recognizer_add_clip(recognizer, clip, take_label(plan)));
        nlds_clip_destroy(clip);
    }
    STEP(nlds_recognizer_set_clip_name(recognizer, 1, "second"));
    STEP(nlds_recognizer_set_metadata(recognizer, "filmed indoors"));
    STEP(nlds_recognizer_train(recognizer, trip->context));
    char path[] = "/tmp/nlds-journey-XXXXXX";
    assert_true(close(mkstemp(path)) == 0);
    STEP(nlds_recognizer_save_file(recognizer, path));
    STEP(nlds_recognizer_load_file(path, &loaded));
    unlink(path);
    STEP(nlds_recognizer_save(loaded, trip->saved, SAVED_ROOM));
    digest_bytes(trip, trip->saved, nlds_recognizer_get_saved_size(loaded));
    use_model(trip, loaded);
    nlds_recognizer_destroy(recognizer);
    nlds_recognizer_destroy(loaded);
    use_old_model(trip);
    deflicker_frames(trip);
}

/* More clips than landmarks, in groups, and some of them still. One quick cue is enough. */
void landmarks(journey *trip)
{
    enum {
        CLIPS = 10
    };
    nlds_recognizer *recognizer = NULL;
    nlds_recognizer *loaded = NULL;
    nlds_clip *clips[CLIPS];
    STEP(nlds_recognizer_create(&recognizer));
    STEP(nlds_recognizer_set_working_height(recognizer, 48));
    STEP(nlds_recognizer_set_landmark_count(recognizer, 6));
    STEP(nlds_recognizer_set_window(recognizer, 8));
    STEP(nlds_recognizer_set_flow_description(recognizer, "exact"));
    for (nlds_cue cue = 0; cue <= NLDS_CUE_DENSE; cue++) {
        STEP(nlds_recognizer_set_cue(recognizer, cue, cue == NLDS_CUE_MEAN));
    }
    for (size_t i = 0; i < CLIPS; i++) {
        const take plan = {.action = i < 2        ? FIGURE_BEND
                                     : i % 2 == 0 ? FIGURE_WALK
                                                  : FIGURE_JUMP,
                           .seed = i,
                           .frames = i < 2 ? 1 : 12,
                           .lead_in = i < 2 ? 4 : 0};
        clips[i] = make_clip(trip, recognizer, plan);
        STEP(nlds_recognizer_add_clip_in_group(recognizer, clips[i], take_label(plan), i / 2));
    }
    STEP(nlds_recognizer_train(recognizer, trip->context));
    const size_t size = nlds_recognizer_get_saved_size(recognizer);
    STEP(nlds_recognizer_save(recognizer, trip->saved, SAVED_ROOM));
    digest_bytes(trip, trip->saved, size);
    STEP(nlds_recognizer_load(trip->saved, size, &loaded));
    for (size_t i = 0; i < CLIPS; i++) {
        nlds_prediction *prediction = NULL;
        size_t nearest[3];
        STEP(nlds_recognizer_predict(loaded, trip->context, clips[i], &prediction));
        RESULT(nlds_prediction_get_probabilities(prediction, trip->out, ROOM), 2);
        RESULT(nlds_prediction_get_nearest_clips(prediction, 3, nearest, trip->out, 3), 3);
        nlds_prediction_destroy(prediction);
        nlds_clip_destroy(clips[i]);
    }
    nlds_recognizer_destroy(recognizer);
    nlds_recognizer_destroy(loaded);
}
