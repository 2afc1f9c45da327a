#include "faults/trip.h"
#include "support/feeding.h"
#include "support/recognizing.h"

static nlds_status digest_frame(void *user_data, const nlds_image *frame, const nlds_flow *flow,
                                const nlds_image *mask, double seconds)
{
    digest_bytes(user_data, frame->data, frame->width * frame->height);
    digest_bytes(user_data, mask->data, mask->width * mask->height);
    digest_bytes(user_data, &seconds, sizeof seconds);
    if (flow != NULL) {
        digest_bytes(user_data, flow->u, flow->width * flow->height * sizeof(float));
    }
    return NLDS_OK;
}

/* A still, dim lead-in and then a small actor, at a rate that needs interpolation. */
static void feed_clip(journey *trip, const nlds_recognizer *recognizer, bool gives_flow)
{
    const nlds_image mask = nlds_image_u8((const unsigned char[]){0, 1, 1, 1, 1, 1}, 6, 1, 0);
    nlds_clip *clip = NULL;
    nlds_feed *feed = NULL;
    crowd *people = crowd_create(80, 64);
    crowd_add(people, figure_create(FIGURE_JUMP, 1, 20, 16, false), 50, 40);
    STEP(nlds_clip_create(recognizer, &clip));
    STEP(nlds_feed_create_for_clip(clip, gives_flow ? NULL : block_flow, NULL, &feed));
    STEP(nlds_feed_set_mask(feed, &mask));
    assert_ok(nlds_feed_set_queueing(feed, gives_flow));
    assert_ok(nlds_feed_set_listener(feed, digest_frame, trip));
    for (size_t t = 0; t < (gives_flow ? 3 : 12); t++) {
        const nlds_image *frame = crowd_frame(people, t > 3 ? t - 3 : 0);
        const double seconds = (double)t / 20;
        STEP(gives_flow ? nlds_feed_add_frame_with_flow(feed, trip->context, frame,
                                                        crowd_flow(people, 1), seconds)
                        : nlds_feed_add_frame(feed, trip->context, frame, seconds));
    }
    STEP(gives_flow ? nlds_feed_deliver(feed, trip->context) : NLDS_OK);
    STEP(nlds_feed_finish(feed, trip->context));
    nlds_feed_destroy(feed);
    nlds_clip_destroy(clip);
    crowd_destroy(people);
}

void feeding(journey *trip)
{
    nlds_recognizer *recognizer = small_recognizer();
    assert_ok(nlds_recognizer_set_working_height(recognizer, 24));
    assert_ok(nlds_recognizer_set_option(recognizer, "feed/clean ratio", 1e-4));
    feed_clip(trip, recognizer, false);
    feed_clip(trip, recognizer, true);
    nlds_recognizer_destroy(recognizer);
}
