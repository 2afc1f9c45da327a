#include "faults/fault.h"
#include "faults/journeys.h"
#include "support/filming.h"
#include "support/suite.h"

enum {
    WIDTH = 150,
    HEIGHT = 110,
    FRAMES = 22
};

static void digest_span(void *user_data, const nlds_span *span)
{
    uint64_t *digest = user_data;
    double box[NLDS_BOX_SIZE];
    assert_ok(nlds_span_get_box(span, nlds_span_get_end(span) - 1, box, NLDS_BOX_SIZE));
    const double numbers[] = {(double)nlds_span_get_actor(span), (double)nlds_span_get_start(span),
                              nlds_span_get_probability(span), box[0], box[3]};
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        *digest = *digest * UINT64_C(0x100000001b3) + (uint64_t)(1e9 * numbers[i]);
    }
}

static nlds_recognizer *train(bool on_features)
{
    nlds_recognizer *recognizer = small_recognizer();
    assert_ok(nlds_recognizer_set_working_height(recognizer, 40));
    for (size_t i = 0; i < 2; i++) {
        nlds_clip *clip = NULL;
        if (on_features) {
            assert_ok(nlds_clip_create(recognizer, &clip));
            assert_ok(nlds_clip_add_features(clip, (double[]){0, 1, 2, (double)i, 4, 1}, 6, 1));
            assert_ok(nlds_clip_finish(clip, NULL));
        } else {
            clip = film_clip(recognizer, NULL,
                             (take){.action = (figure_action)(FIGURE_WAVE + i), .frames = 14});
        }
        assert_ok(nlds_recognizer_add_clip(recognizer, clip, i == 0 ? "one" : "other"));
        nlds_clip_destroy(clip);
    }
    assert_ok(nlds_recognizer_train(recognizer, NULL));
    return recognizer;
}

static uint64_t scan_crowd(const nlds_recognizer *recognizer, nlds_context *context,
                           bool gives_boxes)
{
    static const unsigned char counts = 1;
    const nlds_image mask = {&counts, WIDTH, HEIGHT, 0, 0, NLDS_PIXEL_U8};
    const double boxes[] = {14, 15, 22, 28, 48, 15, 22, 28};
    uint64_t digest = 0;
    nlds_scanner *scanner = NULL;
    crowd *people = crowd_create(WIDTH, HEIGHT);
    crowd_add(people, figure_create(FIGURE_JUMP, 1, 48, 36, false), 0, 8);
    crowd_add(people, figure_create(FIGURE_JUMP, 2, 48, 36, false), 36, 8);
    STEP(nlds_scanner_create_with_listener(recognizer, digest_span, &digest, &scanner));
    STEP(nlds_scanner_set_window(scanner, 12));
    STEP(nlds_scanner_set_mask(scanner, &mask));
    assert_ok(nlds_scanner_set_subjects(scanner, NLDS_SUBJECTS_BOTH));
    for (size_t t = 0; t < FRAMES; t++) {
        const nlds_image *frame = crowd_frame(people, t);
        const nlds_flow *flow = crowd_flow(people, t);
        if (gives_boxes) {
            assert_ok(nlds_scanner_set_boxes(scanner, (size_t[]){4, 2}, boxes, 2));
        }
        STEP(nlds_scanner_add_frame(scanner, context, frame, flow));
    }
    ck_assert_uint_eq(nlds_scanner_get_actor_count(scanner), 2);
    STEP(nlds_scanner_finish(scanner, context));
    nlds_scanner_destroy(scanner);

    nlds_clip *clip = NULL;
    STEP(nlds_clip_create(recognizer, &clip));
    for (size_t t = 0; t < FRAMES / 2; t++) {
        STEP(nlds_clip_add_frame(clip, context, crowd_frame(people, t), crowd_flow(people, t)));
    }
    nlds_clip_destroy(clip);
    crowd_destroy(people);
    assert_true(digest != 0);
    return digest;
}

uint64_t run_actor_journey(nlds_context *context)
{
    static const double rows[30] = {0, 1, 2, 0, 4, 1, 3, 1, 2, 5, 4, 1, 0, 1, 2, 1, 4, 1};
    nlds_recognizer *recognizer = train(false);
    uint64_t digest =
        scan_crowd(recognizer, context, false) ^ scan_crowd(recognizer, context, true);
    nlds_recognizer_destroy(recognizer);

    nlds_scanner *scanner = NULL;
    recognizer = train(true);
    STEP(nlds_scanner_create_with_listener(recognizer, digest_span, &digest, &scanner));
    STEP(nlds_scanner_add_features(scanner, context, rows, COUNT_OF(rows), 1));
    STEP(nlds_scanner_finish(scanner, context));
    nlds_scanner_destroy(scanner);
    nlds_recognizer_destroy(recognizer);
    return digest;
}
