/* Embeddings and unusual events, of frames and of features. */
#include "faults/trip.h"
#include "support/recognizing.h"
#include "support/street.h"

enum {
    ROWS = 10,
    FRAMES = 22
};

static void hear_span(void *trip, const nlds_span *span)
{
    const double numbers[] = {(double)nlds_span_get_end(span), nlds_span_get_score(span)};
    digest_bytes(trip, numbers, sizeof numbers);
}

static void hear_row(void *trip, const nlds_span *stretch, const double *row, size_t count)
{
    hear_span(trip, stretch);
    digest_bytes(trip, row, count * sizeof *row);
}

/* Trains, and gives a loaded copy in the recognizer's place. */
static nlds_recognizer *train_and_reload(journey *trip, nlds_recognizer *recognizer)
{
    nlds_recognizer *loaded = NULL;
    STEP(nlds_recognizer_train(recognizer, trip->context));
    const size_t size = nlds_recognizer_get_saved_size(recognizer);
    STEP(nlds_recognizer_save(recognizer, trip->saved, SAVED_ROOM));
    STEP(nlds_recognizer_load(trip->saved, size, &loaded));
    nlds_recognizer_destroy(recognizer);
    return loaded;
}

static nlds_recognizer *learn_tones(journey *trip, nlds_purpose purpose)
{
    nlds_recognizer *recognizer = NULL;
    STEP(nlds_recognizer_create(&recognizer));
    STEP(nlds_recognizer_set_purpose(recognizer, purpose));
    STEP(nlds_recognizer_set_window(recognizer, ROWS));
    STEP(nlds_recognizer_set_option(recognizer, "features/filter groups", 1));
    STEP(nlds_recognizer_set_option(recognizer, "features/normalised filter groups", 0));
    STEP(nlds_recognizer_set_option(recognizer, "features/warps", 0));
    for (size_t i = 0; i < 3; i++) {
        nlds_clip *clip = tone_clip(recognizer, (tone){0, i, ROWS, 0.2});
        STEP(nlds_recognizer_add_clip_in_group(recognizer, clip, class_label(i % 2), i));
        nlds_clip_destroy(clip);
    }
    return train_and_reload(trip, recognizer);
}

static void scan_tone(journey *trip, nlds_scanner *scanner)
{
    const double *samples = play_tone((tone){2, 7, ROWS + 3, 0.2});
    STEP(nlds_scanner_add_features(scanner, trip->context, samples, ROWS + 3, 1));
    STEP(nlds_scanner_finish(scanner, trip->context));
    nlds_scanner_destroy(scanner);
}

static void embed_tones(journey *trip, nlds_purpose purpose)
{
    nlds_recognizer *recognizer = learn_tones(trip, purpose);
    nlds_clip *clip = tone_clip(recognizer, (tone){1, 5, ROWS, 0.2});
    nlds_embedder *embedder = NULL;
    nlds_scanner *scanner = NULL;
    STEP(nlds_embedder_create(recognizer, trip->context, &embedder));
    RESULT(nlds_embedder_embed(embedder, trip->context, clip, trip->out, ROOM),
           NLDS_EMBEDDING_SIZE);
    STEP(nlds_scanner_create_for_vectors(embedder, hear_row, trip, &scanner));
    scan_tone(trip, scanner);
    nlds_embedder_destroy(embedder);
    nlds_clip_destroy(clip);
    nlds_recognizer_destroy(recognizer);
}

/* Scores the clip and destroys both. Gives a scanner of the model. */
static nlds_scanner *score(journey *trip, nlds_recognizer *recognizer, nlds_clip *clip)
{
    nlds_scanner *scanner = NULL;
    RESULT(nlds_recognizer_score_novelty(recognizer, trip->context, clip, trip->out), 1);
    STEP(nlds_scanner_create_with_listener(recognizer, hear_span, trip, &scanner));
    STEP(nlds_scanner_set_trace_listener(scanner, hear_row, trip));
    nlds_clip_destroy(clip);
    nlds_recognizer_destroy(recognizer);
    return scanner;
}

static void watch_street(journey *trip)
{
    const street_plan odd = {1, FRAMES, false, {0, FRAMES, 60, 60, -2, false}};
    nlds_recognizer *recognizer = street_recognizer();
    nlds_clip *clip = street_clip(recognizer, (street_plan){.frames = FRAMES});
    STEP(nlds_recognizer_add_clip(recognizer, clip, NULL));
    nlds_clip_destroy(clip);
    recognizer = train_and_reload(trip, recognizer);
    nlds_scanner *scanner = score(trip, recognizer, street_clip(recognizer, odd));
    for (size_t t = 0; t < FRAMES; t++) {
        nlds_image frame;
        nlds_flow flow;
        draw_street(odd, t, &frame, &flow);
        STEP(nlds_scanner_add_frame(scanner, trip->context, &frame, &flow));
    }
    STEP(nlds_scanner_finish(scanner, trip->context));
    nlds_scanner_destroy(scanner);
}

void unlabelled(journey *trip)
{
    embed_tones(trip, NLDS_PURPOSE_EMBED);
    embed_tones(trip, NLDS_PURPOSE_CLASSIFY);
    nlds_recognizer *recognizer = learn_tones(trip, NLDS_PURPOSE_FIND_UNUSUAL);
    scan_tone(trip, score(trip, recognizer, tone_clip(recognizer, (tone){1, 5, ROWS + 3, 0.2})));
    watch_street(trip);
}
