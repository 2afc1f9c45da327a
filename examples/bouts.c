/* From a table of intervals to a table of bouts. The videos are synthetic: a figure walks about,
 * and now and then waves or jumps. */
#include "check.h"
#include "demo/figures.h"

#include <nlds/nlds.h>

enum {
    RATE = 25,
    SECONDS = 20,
    NEW_VIDEO = 2
};

/* The observer's spreadsheet, and what the new video will show. */
static const struct row {
    unsigned video;
    figure_action action;
    double start, end;
} ROWS[] = {
    {0, FIGURE_WAVE, 2, 5},           {0, FIGURE_JUMP, 8, 10},
    {0, FIGURE_WAVE, 14, 17},         {1, FIGURE_JUMP, 3, 6},
    {1, FIGURE_WAVE, 9, 12},          {1, FIGURE_JUMP, 15, 17},
    {NEW_VIDEO, FIGURE_WAVE, 3, 6},   {NEW_VIDEO, FIGURE_JUMP, 9, 12},
    {NEW_VIDEO, FIGURE_WAVE, 15, 18},
};
static const struct row *const END = ROWS + sizeof ROWS / sizeof *ROWS;

static figure_action action_at(unsigned video, double seconds)
{
    for (const struct row *row = ROWS; row < END; row++) {
        if (row->video == video && row->start <= seconds && seconds < row->end) {
            return row->action;
        }
    }
    return FIGURE_WALK;
}

static nlds_clip *record(const nlds_recognizer *recognizer, unsigned video)
{
    nlds_clip *recording = NULL;
    CHECK(nlds_clip_create_recording(recognizer, &recording));
    for (size_t second = 0; second < SECONDS; second++) {
        figure *actor = figure_create(action_at(video, (double)second), video, 64, 48, false);
        for (size_t t = second * RATE; t < (second + 1) * RATE; t++) {
            CHECK(nlds_clip_add_frame(recording, NULL, figure_frame(actor, t),
                                      figure_flow(actor, t)));
        }
        figure_destroy(actor);
    }
    CHECK(nlds_clip_finish(recording, NULL));
    return recording;
}

static void learn(nlds_recognizer *recognizer, unsigned video)
{
    nlds_intervals *marked = NULL;
    CHECK(nlds_intervals_create(&marked));
    for (const struct row *row = ROWS; row < END; row++) {
        if (row->video == video) {
            CHECK(
                nlds_intervals_add(marked, row->start, row->end, figure_action_name(row->action)));
        }
    }
    nlds_clip *recording = record(recognizer, video);
    CHECK(nlds_recognizer_add_recording(recognizer, recording, marked, video));
    nlds_clip_destroy(recording);
    nlds_intervals_destroy(marked);
}

static void keep_span(void *found, const nlds_span *span)
{
    CHECK(nlds_intervals_add(found, nlds_span_get_start_seconds(span),
                             nlds_span_get_end_seconds(span), nlds_span_get_label(span)));
}

int main(void)
{
    nlds_recognizer *recognizer = NULL;
    CHECK(nlds_recognizer_create(&recognizer));
    CHECK(nlds_recognizer_set_working_height(recognizer, 48));
    learn(recognizer, 0);
    learn(recognizer, 1);
    CHECK(nlds_recognizer_train(recognizer, NULL));

    nlds_intervals *found = NULL;
    nlds_scanner *scanner = NULL;
    nlds_clip *recording = record(recognizer, NEW_VIDEO);
    CHECK(nlds_intervals_create(&found));
    CHECK(nlds_scanner_create_with_listener(recognizer, keep_span, found, &scanner));
    CHECK(nlds_scanner_scan_recording(scanner, NULL, recording));
    for (size_t i = 0; i < nlds_recognizer_get_class_count(recognizer); i++) {
        const char *label = nlds_recognizer_get_label(recognizer, i);
        size_t bouts = 0;
        double total = 0;
        double onset = 0;
        CHECK(nlds_intervals_count_bouts(found, label, &bouts, &total, &onset));
        printf("%s: bouts %zu, total %.1f s, first at %.1f s\n", label, bouts, total, onset);
    }
    nlds_scanner_destroy(scanner);
    nlds_intervals_destroy(found);
    nlds_clip_destroy(recording);
    nlds_recognizer_destroy(recognizer);
}
