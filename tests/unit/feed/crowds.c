/* Many small actors in one view. */
#include "support/feeding.h"
#include "support/recognizing.h"

enum {
    TILE_WIDTH = 48,
    TILE_HEIGHT = 44,
    FIGURE_WIDTH = 40,
    FIGURE_HEIGHT = 30
};

/* All jump in step. */
static void play_grid(nlds_feed *feed, size_t columns, size_t rows, size_t frames)
{
    const size_t width = columns * TILE_WIDTH;
    unsigned char *pixels = scratch(width, rows * TILE_HEIGHT);
    figure *actor = figure_create(FIGURE_JUMP, 3, FIGURE_WIDTH, FIGURE_HEIGHT, false);
    const nlds_image frame = nlds_image_u8(pixels, width, rows * TILE_HEIGHT, 0);
    for (size_t t = 0; t < frames; t++) {
        const unsigned char *tile = figure_frame(actor, t)->data;
        for (size_t y = 0; y < frame.height; y++) {
            for (size_t x = 0; x < width; x++) {
                const size_t row = y % TILE_HEIGHT;
                const size_t column = x % TILE_WIDTH;
                if (row < FIGURE_HEIGHT && column < FIGURE_WIDTH) {
                    pixels[y * width + x] = tile[row * FIGURE_WIDTH + column];
                }
            }
        }
        assert_ok(nlds_feed_add_frame(feed, NULL, &frame, (double)t / 25));
    }
    figure_destroy(actor);
}

static void ignore_span(void *user_data, const nlds_span *span)
{
    (void)user_data, (void)span;
}

static nlds_feed *feed_actors(nlds_scanner **scanner)
{
    nlds_feed *feed = NULL;
    nlds_recognizer *recognizer = small_recognizer();
    assert_ok(nlds_recognizer_set_working_height(recognizer, FIGURE_HEIGHT));
    add_take(recognizer, short_take(FIGURE_JUMP, 1));
    add_take(recognizer, short_take(FIGURE_WAVE, 1));
    assert_ok(nlds_recognizer_train(recognizer, NULL));
    assert_ok(nlds_scanner_create_with_listener(recognizer, ignore_span, NULL, scanner));
    assert_ok(nlds_scanner_set_subjects(*scanner, NLDS_SUBJECTS_ACTORS));
    assert_ok(nlds_feed_create_for_scanner(*scanner, block_flow, NULL, &feed));
    nlds_recognizer_destroy(recognizer);
    return feed;
}

static const hearing *hear_grid(size_t columns, size_t rows)
{
    nlds_scanner *scanner = NULL;
    nlds_feed *feed = feed_actors(&scanner);
    const hearing *heard = listen_to(feed);
    play_grid(feed, columns, rows, 5);
    assert_ok(nlds_feed_finish(feed, NULL));
    nlds_feed_destroy(feed);
    nlds_scanner_destroy(scanner);
    return heard;
}

START_TEST(each_of_a_crowd_gets_as_fine_flow_as_one_of_a_few)
{
    const hearing *few = hear_grid(1, 2);
    const hearing *many = hear_grid(10, 6);
    double energy = 0;
    double error = 0;
    for (size_t t = 1; t < few->count; t++) {
        for (size_t i = 0; i < (size_t)TILE_WIDTH * TILE_HEIGHT; i++) {
            const double alone = few->frames[t].u[i];
            const double among =
                many->frames[t].u[i / TILE_WIDTH * many->frames[t].width + i % TILE_WIDTH];
            energy += alone * alone;
            error += (alone - among) * (alone - among);
        }
    }
    assert_true(energy > 1 && error < 0.25 * energy);
}
END_TEST

START_TEST(only_a_crowd_past_the_limit_gets_a_note)
{
    nlds_scanner *scanner = NULL;
    nlds_feed *feed = feed_actors(&scanner);
    play_grid(feed, 9, _i == 0 ? 4 : 8, 20);
    ck_assert_uint_eq(nlds_scanner_get_actor_count(scanner),
                      _i == 0 ? 36 : NLDS_SCANNER_MAX_ACTORS);
    const char *note = nlds_feed_get_note(feed, 0);
    assert_true(_i == 0 ? note == NULL : strstr(note, "limit of 64 actors") != NULL);
    nlds_feed_destroy(feed);
    nlds_scanner_destroy(scanner);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, each_of_a_crowd_gets_as_fine_flow_as_one_of_a_few);
    tcase_add_loop_test(tests, only_a_crowd_past_the_limit_gets_a_note, 0, 2);
}
