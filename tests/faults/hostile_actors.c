/* Scanners of actors, on hostile boxes, masks, frames and flow. */
#include "faults/hostility.h"
#include "support/filming.h"
#include "support/suite.h"

#include <math.h>

enum {
    FRAMES = 30,
    BOXES = 3
};

static nlds_recognizer *recognizer;

static void check_span(void *user_data, const nlds_span *span)
{
    double box[NLDS_BOX_SIZE];
    assert_true(user_data == NULL && nlds_span_get_end(span) <= FRAMES);
    assert_true(isfinite(nlds_span_get_score(span)) && nlds_span_get_probability(span) <= 1);
    for (size_t t = nlds_span_get_start(span); t < nlds_span_get_end(span); t++) {
        assert_ok(nlds_span_get_box(span, t, box, NLDS_BOX_SIZE));
        assert_true(box[0] >= 0 && box[1] >= 0 && box[0] + box[2] < 33 && box[1] + box[3] < 33);
    }
}

/* From specks to giants, and from far outside the frame to all over it. */
static void give_boxes(nlds_scanner *scanner)
{
    static const double scales[] = {1e-30, 0.3, 10, 30, 30, 30, 100, 1e6};
    size_t numbers[BOXES];
    double boxes[BOXES * NLDS_BOX_SIZE];
    numbers_or_worse(boxes, COUNT_OF(boxes));
    for (size_t i = 0; i < COUNT_OF(boxes); i++) {
        boxes[i] = (boxes[i] - (i % NLDS_BOX_SIZE < 2 ? 0.4 : 0)) * scales[pick(COUNT_OF(scales))];
        numbers[i % BOXES] = size_or_worse(1 + i % BOXES);
    }
    JUDGE(nlds_scanner_set_boxes(scanner, OR_NULL(numbers), OR_NULL(boxes),
                                 size_or_worse(pick(BOXES + 1))));
}

static void scanner_round(void)
{
    static unsigned char pixels[HOSTILE_ROOM];
    nlds_scanner *scanner = NULL;
    const size_t seed = pick(1000);
    const bool has_boxes = pick(3) > 0;
    JUDGE(nlds_scanner_create_with_listener(recognizer, OR_NULL(check_span), NULL,
                                            OR_NULL(&scanner)));
    JUDGE(nlds_scanner_set_window(scanner, 8));
    JUDGE(nlds_scanner_set_subjects(scanner, enum_or_worse(3)));
    for (size_t t = 0; t < FRAMES; t++) {
        nlds_image frame;
        nlds_flow flow;
        views_or_worse(seed, t, &frame, &flow);
        if (has_boxes && (t == 0 || pick(4) == 0)) {
            give_boxes(scanner);
        }
        if (pick(20) == 0) {
            JUDGE(nlds_scanner_set_mask(scanner, OR_NULL(&frame)));
        }
        JUDGE(nlds_scanner_add_frame(scanner, NULL, OR_NULL(&frame), OR_NULL(&flow)));
        JUDGE(nlds_scanner_get_foreground(scanner, OR_NULL(pixels), capacity_or_less()));
        check_span(NULL, nlds_scanner_get_scene(scanner));
        const nlds_span *actor = nlds_scanner_get_actor(scanner, size_or_worse(pick(BOXES)));
        check_span(NULL, actor);
        JUDGE(nlds_span_get_box(actor, size_or_worse(t), OUTPUT));
    }
    JUDGE(nlds_scanner_finish(scanner, NULL));
    nlds_scanner_destroy(scanner);
}

START_TEST(calls_on_actors_give_an_answer_or_a_status)
{
    recognizer = small_recognizer();
    assert_ok(nlds_recognizer_set_working_height(recognizer, 24));
    add_figures(recognizer, 2, 1);
    assert_ok(nlds_recognizer_train(recognizer, NULL));
    play_rounds(scanner_round, 200);
    nlds_recognizer_destroy(recognizer);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, calls_on_actors_give_an_answer_or_a_status);
}
