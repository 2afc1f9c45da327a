/* A feed with a queue gives what one without gives, whenever and wherever its frames are delivered.
 */
#include "support/feeding.h"
#include "support/recognizing.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

enum {
    FRAMES = 24,
    LONGEST_QUEUE = 16
};

static nlds_recognizer *recognizer;
static crowd *people;
static atomic_bool has_added_all;

static void start(void)
{
    recognizer = small_recognizer();
    people = crowd_create(FILM_WIDTH, FILM_HEIGHT);
    crowd_add(people, figure_create(FIGURE_JUMP, 1, FILM_WIDTH, FILM_HEIGHT, false), 0, 0);
}

static void stop(void)
{
    crowd_destroy(people);
    nlds_recognizer_destroy(recognizer);
}

static nlds_feed *create_feed(bool is_queueing)
{
    const nlds_image mask = nlds_image_u8((const unsigned char[]){0, 1, 1, 1}, 4, 1, 0);
    nlds_feed *feed = NULL;
    assert_ok(nlds_feed_create(recognizer, block_flow, NULL, &feed));
    assert_ok(nlds_feed_set_mask(feed, &mask));
    assert_ok(nlds_feed_set_queueing(feed, is_queueing));
    return feed;
}

/* So slow that each frame makes several working frames, and a note. */
static nlds_status offer(nlds_feed *feed, size_t t)
{
    return nlds_feed_add_frame(feed, NULL, crowd_frame(people, t), (double)t / 6);
}

static void *add_all(void *feed)
{
    for (size_t t = 0; t < FRAMES; t++) {
        while (offer(feed, t) == NLDS_ERROR_CAPACITY) {
            sched_yield();
        }
    }
    has_added_all = true;
    return NULL;
}

static void assert_same(const heard_frame *a, const heard_frame *b)
{
    const size_t count = a->width * a->height;
    assert_true(a->width == b->width && a->height == b->height && a->seconds == b->seconds);
    ck_assert_mem_eq(a->pixels, b->pixels, count);
    ck_assert_mem_eq(a->mask, b->mask, count);
    assert_true((a->u == NULL) == (b->u == NULL));
    if (a->u != NULL) {
        ck_assert_mem_eq(a->u, b->u, count * sizeof *a->u);
    }
}

START_TEST(another_thread_may_add_while_this_one_delivers)
{
    nlds_feed *direct = create_feed(false);
    nlds_feed *queued = create_feed(true);
    const hearing *expected = listen_to(direct);
    const hearing *heard = listen_to(queued);
    add_all(direct);
    assert_ok(nlds_feed_finish(direct, NULL));

    pthread_t adder;
    has_added_all = false;
    ck_assert_int_eq(pthread_create(&adder, NULL, add_all, queued), 0);
    while (!has_added_all) {
        if (nlds_feed_deliver(queued, NULL) == NLDS_ERROR_STATE) {
            sched_yield();
        }
    }
    pthread_join(adder, NULL);
    assert_ok(nlds_feed_finish(queued, NULL));
    assert_true(heard->count == expected->count && heard->count > (size_t)4 * LONGEST_QUEUE);
    for (size_t i = 0; i < heard->count; i++) {
        assert_same(&heard->frames[i], &expected->frames[i]);
    }
    ck_assert_str_eq(nlds_feed_get_note(queued, 0), nlds_feed_get_note(direct, 0));
    nlds_feed_destroy(direct);
    nlds_feed_destroy(queued);
}
END_TEST

START_TEST(a_queue_is_bounded_and_its_notes_keep_pace_with_delivery)
{
    nlds_feed *feed = create_feed(true);
    const hearing *heard = listen_to(feed);
    assert_fails(nlds_feed_deliver(feed, NULL), NLDS_ERROR_STATE, "no working frame");
    size_t t = 0;
    while (t < FRAMES && offer(feed, t) == NLDS_OK) {
        t++;
    }
    assert_fails(offer(feed, t), NLDS_ERROR_CAPACITY, "queue is full");
    assert_fails(nlds_feed_set_queueing(feed, false), NLDS_ERROR_STATE, "first frame");
    ck_assert_uint_eq(nlds_feed_get_frame_count(feed), LONGEST_QUEUE);
    assert_true(heard->count == 0 && nlds_feed_get_note(feed, 0) == NULL);
    for (size_t i = 0; i < LONGEST_QUEUE; i++) {
        assert_ok(nlds_feed_deliver(feed, NULL));
    }
    assert_true(heard->count == LONGEST_QUEUE && nlds_feed_get_note(feed, 0) != NULL);
    assert_ok(offer(feed, t));
    nlds_feed_destroy(feed);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, start, stop);
    tcase_add_test(tests, another_thread_may_add_while_this_one_delivers);
    tcase_add_test(tests, a_queue_is_bounded_and_its_notes_keep_pace_with_delivery);
}
