#include "faults/fault.h"
#include "faults/journeys.h"
#include "support/generate.h"
#include "support/suite.h"

#include <nlds/nlds.h>

enum {
    SIDE = 24,
    FRAMES = 16
};

static void add_span(void *user_data, const nlds_span *span)
{
    *(uint64_t *)user_data += nlds_span_get_end(span);
}

static void add_trace(void *user_data, const nlds_span *stretch, const double *probabilities,
                      size_t count)
{
    *(uint64_t *)user_data +=
        nlds_span_get_end(stretch) * (uint64_t)(1e15 * probabilities[count - 1]);
}

/* Into the recording, or else the scanner: a still picture, and features that get louder halfway.
 */
static void fill(nlds_clip *recording, nlds_scanner *scanner, nlds_context *context)
{
    static const unsigned char pixels[SIDE * SIDE] = {[SIDE * SIDE / 2 + SIDE / 2] = 255};
    static const float pairs[2 * SIDE * SIDE];
    const nlds_image frame = nlds_image_u8(pixels, SIDE, SIDE, 0);
    const nlds_flow flow = nlds_flow_interleaved(pairs, SIDE, SIDE, 0);
    double rows[FRAMES];
    fill_normal(&(nlds_random){1}, rows, FRAMES);
    for (size_t t = 0; t < FRAMES; t++) {
        rows[t] *= t < FRAMES / 2 ? 1 : 10;
        STEP(recording != NULL ? nlds_clip_add_frame(recording, context, &frame, &flow)
                               : nlds_scanner_add_frame(scanner, context, &frame, &flow));
    }
    STEP(recording != NULL ? nlds_clip_add_features(recording, rows, FRAMES, 1)
                           : nlds_scanner_add_features(scanner, context, rows, FRAMES, 1));
    STEP(recording != NULL ? nlds_clip_finish(recording, context)
                           : nlds_scanner_finish(scanner, context));
}

static nlds_clip *record(const nlds_recognizer *recognizer, nlds_context *context)
{
    nlds_clip *recording = NULL;
    STEP(nlds_clip_create_recording(recognizer, &recording));
    fill(recording, NULL, context);
    const size_t size = nlds_clip_get_saved_size(recording);
    void *saved = scratch(size, 1);
    STEP(nlds_clip_save(recording, saved, size));
    nlds_clip_destroy(recording);
    STEP(nlds_clip_load(saved, size, &recording));
    return recording;
}

static uint64_t score(const nlds_intervals *truth)
{
    nlds_intervals *found = NULL;
    nlds_scorer *scorer = NULL;
    STEP(nlds_intervals_create(&found));
    STEP(nlds_intervals_add(found, 0, 0.1, "quiet"));
    STEP(nlds_intervals_add(found, 0.4, 1, "loud"));
    STEP(nlds_scorer_create(0.5, &scorer));
    STEP(nlds_scorer_add(scorer, truth, found, 0, 1));
    const uint64_t digest = nlds_scorer_get_class_count(scorer) +
                            (uint64_t)(1e9 * nlds_scorer_get_frame_accuracy(scorer));
    nlds_scorer_destroy(scorer);
    nlds_intervals_destroy(found);
    return digest;
}

uint64_t run_recording_journey(nlds_context *context)
{
    nlds_recognizer *recognizer = NULL;
    nlds_intervals *truth = NULL;
    STEP(nlds_recognizer_create(&recognizer));
    STEP(nlds_recognizer_set_working_height(recognizer, SIDE));
    STEP(nlds_intervals_create(&truth));
    STEP(nlds_intervals_add(truth, 0.32, 1, "loud"));
    nlds_clip *recording = record(recognizer, context);
    STEP(nlds_recognizer_add_recording(recognizer, recording, truth, 0));
    STEP(nlds_recognizer_train(recognizer, context));
    const size_t size = nlds_recognizer_get_saved_size(recognizer);
    void *saved = scratch(size, 1);
    STEP(nlds_recognizer_save(recognizer, saved, size));
    nlds_recognizer_destroy(recognizer);
    STEP(nlds_recognizer_load(saved, size, &recognizer));

    uint64_t digest = score(truth);
    for (int is_live = 0; is_live < 2; is_live++) {
        nlds_scanner *scanner = NULL;
        STEP(nlds_scanner_create_with_listener(recognizer, add_span, &digest, &scanner));
        STEP(nlds_scanner_set_unknown_label(scanner, "unknown"));
        STEP(nlds_scanner_set_sensitivity(scanner, "loud", 2));
        STEP(nlds_scanner_set_trace_listener(scanner, add_trace, &digest));
        if (is_live) {
            fill(NULL, scanner, context);
        } else {
            STEP(nlds_scanner_scan_recording(scanner, context, recording));
        }
        nlds_scanner_destroy(scanner);
    }
    nlds_clip_destroy(recording);
    nlds_intervals_destroy(truth);
    nlds_recognizer_destroy(recognizer);
    return digest;
}
