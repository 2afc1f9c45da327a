/* What a feed makes of frames: their size, times, levels and noise, against closed forms. */
#include "support/feeding.h"
#include "support/recognizing.h"

enum {
    WIDTH = 48,
    HEIGHT = 32,
    PIXELS = WIDTH * HEIGHT
};

static nlds_recognizer *recognizer;
static nlds_feed *feed;
static hearing *heard;

static void start_with(nlds_flow_function *function)
{
    nlds_feed_destroy(feed);
    assert_ok(nlds_feed_create(recognizer, function, NULL, &feed));
    heard = listen_to(feed);
}

static void start(void)
{
    assert_ok(nlds_recognizer_create(&recognizer));
    assert_ok(nlds_recognizer_set_working_height(recognizer, HEIGHT));
    feed = NULL;
    start_with(block_flow);
}

static void stop(void)
{
    nlds_feed_destroy(feed);
    nlds_recognizer_destroy(recognizer);
}

/* From 20 to 220: a still pattern, whose lower half slides right by `shift`. */
static double scene(size_t x, size_t y, double shift)
{
    const double place = (double)x - (2 * y >= HEIGHT ? shift : 0);
    return 120 + 60 * sin(place / 3) + 40 * cos((double)y / 2.5);
}

static unsigned char *draw(double shift)
{
    unsigned char *pixels = scratch(PIXELS, 1);
    for (size_t i = 0; i < PIXELS; i++) {
        pixels[i] = (unsigned char)lround(scene(i % WIDTH, i / WIDTH, shift));
    }
    return pixels;
}

static void add(nlds_image frame, double seconds)
{
    assert_ok(nlds_feed_add_frame(feed, NULL, &frame, seconds));
}

/* The pattern slides by 25 pixels a second. */
static void play(double rate, size_t count)
{
    for (size_t t = 0; t < count; t++) {
        add(nlds_image_u8(draw(25 * (double)t / rate), WIDTH, HEIGHT, 0),
            round(1000 * (double)t / rate) / 1000);
    }
    assert_ok(nlds_feed_finish(feed, NULL));
}

/* The share of a frame's variance that no straight line from the scene's values explains. */
static double unexplained(const heard_frame *frame, double shift)
{
    double x = 0, y = 0, xx = 0, xy = 0, yy = 0;
    for (size_t i = 0; i < PIXELS; i++) {
        const double truth = scene(i % WIDTH, i / WIDTH, shift);
        const double value = frame->pixels[i];
        x += truth, y += value, xx += truth * truth, xy += truth * value, yy += value * value;
    }
    return 1 - pow(PIXELS * xy - x * y, 2) / (PIXELS * xx - x * x) / (PIXELS * yy - y * y);
}

START_TEST(clean_frames_near_the_working_rate_pass_one_by_one_and_unchanged)
{
    const double rate = (double[]){25, 23.976, 26}[_i];
    play(rate, 60);
    ck_assert_uint_eq(heard->count, 60);
    ck_assert_uint_eq(nlds_feed_get_frame_count(feed), 60);
    for (size_t t = 0; t < 60; t++) {
        assert_true(memcmp(heard->frames[t].pixels, draw(25 * (double)t / rate), PIXELS) == 0);
        assert_close(heard->frames[t].seconds, (double)t / rate, 1e-3);
    }
    assert_close(heard->frames[9].u[26 * WIDTH + 20], 25 / rate, 0.1);
    assert_true(nlds_feed_get_note(feed, 0) == NULL);
}
END_TEST

START_TEST(other_rates_give_the_frames_that_the_working_rate_would_have_filmed)
{
    const double rate = (double[]){10, 15, 30, 50, 60, 240}[_i];
    play(rate, (size_t)rate + 1);
    ck_assert_uint_eq(heard->count, 26);
    for (size_t t = 0; t < 26; t++) {
        assert_close(heard->frames[t].seconds, (double)t / 25, 1e-9);
        assert_true(unexplained(&heard->frames[t], (double)t) < 0.004);
        assert_true(t == 0 || fabsf(heard->frames[t].u[26 * WIDTH + 20] - 1) < 0.25);
    }
    assert_true(nlds_feed_get_note(feed, 0) == NULL);
}
END_TEST

START_TEST(a_far_slower_video_gets_a_note_with_both_rates)
{
    play(5, 6);
    assert_true(strstr(nlds_feed_get_note(feed, 0), "has 5 frames a second") != NULL);
    assert_true(strstr(nlds_feed_get_note(feed, 0), "at 25") != NULL);
    assert_true(nlds_feed_get_note(feed, 1) == NULL);
}
END_TEST

START_TEST(flow_is_not_computed_for_still_frames_or_for_those_between_two_pictures)
{
    size_t pixels = 0;
    nlds_clip *clip = NULL;
    nlds_feed_destroy(feed);
    assert_ok(nlds_clip_create(recognizer, &clip));
    assert_ok(nlds_feed_create_for_clip(clip, block_flow, &pixels, &feed));
    for (size_t t = 0; t < 10; t++) {
        unsigned char *frame = draw(0);
        frame[t] = 0;
        frame[0]++;
        add(nlds_image_u8(frame, WIDTH, HEIGHT, 0), -1 + (double)t / 25);
    }
    ck_assert_uint_eq(pixels, 0);
    for (size_t t = 1; t <= 3; t++) {
        add(nlds_image_u8(draw((double)t), WIDTH, HEIGHT, 0), -0.64 + (double)t / 5);
    }
    assert_true(nlds_feed_get_frame_count(feed) == 25 && pixels == (size_t)3 * PIXELS);
    nlds_clip_destroy(clip);
}
END_TEST

START_TEST(only_the_columns_around_a_change_get_flow)
{
    enum {
        WIDE = 4 * WIDTH
    };
    size_t pixels = 0;
    nlds_clip *clip = NULL;
    unsigned char *frame = scratch(WIDE, HEIGHT);
    nlds_feed_destroy(feed);
    assert_ok(nlds_clip_create(recognizer, &clip));
    assert_ok(nlds_feed_create_for_clip(clip, block_flow, &pixels, &feed));
    heard = listen_to(feed);
    for (size_t t = 0; t < 2; t++) {
        const unsigned char *patch = draw((double)t);
        for (size_t y = 0; y < HEIGHT; y++) {
            memcpy(frame + y * WIDE + 100, patch + y * WIDTH, WIDTH);
        }
        add(nlds_image_u8(frame, WIDE, HEIGHT, 0), (double)t / 25);
    }
    assert_ok(nlds_feed_finish(feed, NULL));
    assert_true(pixels >= PIXELS && pixels <= (size_t)WIDE * HEIGHT / 3);
    assert_close(heard->frames[1].u[26 * WIDE + 120], 1, 0.1);
    nlds_clip_destroy(clip);
}
END_TEST

START_TEST(slow_motion_is_sped_up_and_keeps_the_callers_seconds)
{
    assert_ok(nlds_feed_set_slow_motion(feed, 4));
    play(25, 41);
    ck_assert_uint_eq(heard->count, 11);
    assert_close(heard->frames[10].seconds, 1.6, 1e-9);
    assert_true(memcmp(heard->frames[10].pixels, draw(40), PIXELS) == 0);
}
END_TEST

START_TEST(a_pause_is_held_for_a_while_and_then_skipped_without_flow)
{
    const double times[] = {0, 0.04, 1000, 1000.04};
    for (size_t t = 0; t < 4; t++) {
        add(nlds_image_u8(draw((double)t), WIDTH, HEIGHT, 0), times[t]);
    }
    assert_ok(nlds_feed_finish(feed, NULL));
    ck_assert_uint_eq(heard->count, 54);
    assert_true(memcmp(heard->frames[51].pixels, draw(1), PIXELS) == 0);
    assert_close(heard->frames[52].seconds, 1000, 0);
    assert_close(heard->frames[52].u[26 * WIDTH + 20], 0, 0);
    assert_close(heard->frames[53].u[26 * WIDTH + 20], 1, 0.1);
}
END_TEST

START_TEST(large_frames_are_averaged_alike_in_any_type_and_orientation)
{
    enum {
        LARGE_WIDTH = 2 * WIDTH,
        LARGE_HEIGHT = 2 * HEIGHT,
        COUNT = 4 * PIXELS
    };
    const unsigned char *small = draw(0);
    unsigned char *turned = scratch(COUNT, 1);
    uint16_t *words = scratch(COUNT, sizeof *words);
    float *floats = scratch(COUNT, sizeof *floats);
    for (size_t i = 0; i < COUNT; i++) {
        const size_t x = i % LARGE_WIDTH;
        const size_t y = i / LARGE_WIDTH;
        const int value = small[y / 2 * WIDTH + x / 2] + ((x + y) % 2 == 0 ? 9 : -9);
        turned[x * LARGE_HEIGHT + LARGE_HEIGHT - 1 - y] = (unsigned char)value;
        words[COUNT - 1 - i] = (uint16_t)(257 * value);
        floats[i] = (float)value / 255;
    }
    add((nlds_image){turned + LARGE_HEIGHT - 1, LARGE_WIDTH, LARGE_HEIGHT, LARGE_HEIGHT, -1,
                     NLDS_PIXEL_U8},
        0);
    add((nlds_image){words + COUNT - 1, LARGE_WIDTH, LARGE_HEIGHT, -2, (ptrdiff_t)-2 * LARGE_WIDTH,
                     NLDS_PIXEL_U16},
        0.04);
    add(nlds_image_f32(floats, LARGE_WIDTH, LARGE_HEIGHT, 0), 0.08);
    assert_ok(nlds_feed_finish(feed, NULL));
    ck_assert_uint_eq(heard->count, 3);
    for (size_t t = 0; t < 3; t++) {
        assert_true(heard->frames[t].width == WIDTH &&
                    memcmp(heard->frames[t].pixels, small, PIXELS) == 0);
    }
}
END_TEST

START_TEST(a_frame_of_other_proportions_gets_bars_and_a_range_sets_black_and_white)
{
    const unsigned char *pixels = draw(0);
    assert_ok(nlds_feed_set_deflickering(feed, false));
    add(nlds_image_u8(pixels, WIDTH, HEIGHT, 0), 0);
    add(nlds_image_u8(pixels, WIDTH, HEIGHT, 0), 0.04);
    add(nlds_image_u8(pixels, WIDTH, HEIGHT, 0), 0.08);
    assert_ok(nlds_feed_set_range(feed, 16.0 / 255, 235.0 / 255));
    add(nlds_image_u8(pixels, WIDTH / 2, HEIGHT, WIDTH), 0.12);
    assert_ok(nlds_feed_finish(feed, NULL));
    for (size_t x = 0; x < WIDTH; x++) {
        const bool is_bar = x < WIDTH / 4 || x >= 3 * WIDTH / 4;
        const int above_black = is_bar ? 0 : pixels[x - WIDTH / 4] - 16;
        const double expected = above_black * 255.0 / 219;
        assert_true(fabs(heard->frames[3].pixels[x] - expected) <= 0.51);
    }
}
END_TEST

START_TEST(deep_frames_that_use_a_sliver_of_their_range_lose_nothing)
{
    const double black = (double[]){0, 7900, 60000}[_i];
    const double gain = (double[]){4, 1.5, 16}[_i];
    uint16_t words[PIXELS];
    for (size_t t = 0; t < 8; t++) {
        for (size_t i = 0; i < PIXELS; i++) {
            words[i] = (uint16_t)lround(black + gain * scene(i % WIDTH, i / WIDTH, (double)t));
        }
        add(nlds_image_u16(words, WIDTH, HEIGHT, 0), (double)t / 25);
    }
    assert_ok(nlds_feed_finish(feed, NULL));
    for (size_t t = 0; t < 8; t++) {
        assert_true(unexplained(&heard->frames[t], (double)t) < 2e-4);
    }
}
END_TEST

/* The scene in 300 of 65,535 levels. */
static uint16_t *draw_thermal(double shift)
{
    uint16_t *words = scratch(PIXELS, sizeof *words);
    for (size_t i = 0; i < PIXELS; i++) {
        words[i] = (uint16_t)lround(7900 + 1.5 * scene(i % WIDTH, i / WIDTH, shift));
    }
    return words;
}

START_TEST(dead_pixels_and_a_dead_row_take_no_levels_from_a_deep_frame)
{
    for (size_t t = 0; t < 8; t++) {
        uint16_t *words = draw_thermal((double)t);
        for (size_t i = 0; i < 12; i++) {
            words[(i / 4 + 1) * 6 * WIDTH + 11 * (i % 4) + 3] = i % 2 == 0 ? 5 : 16383;
        }
        memset(words + (size_t)26 * WIDTH, 1, WIDTH * sizeof *words);
        add(nlds_image_u16(words, WIDTH, HEIGHT, 0), (double)t / 25);
    }
    assert_ok(nlds_feed_finish(feed, NULL));
    /* The scene's 200 fill a byte but for a tenth of headroom at each end. */
    const unsigned char *pixels = heard->frames[4].pixels;
    assert_close((pixels[5] - pixels[14]) / (scene(5, 0, 4) - scene(14, 0, 4)), 255.0 / 240, 0.1);
}
END_TEST

START_TEST(a_flash_in_deep_frames_spoils_none_after_it)
{
    const unsigned char *flash = draw(0);
    assert_ok(nlds_feed_set_deflickering(feed, false));
    for (size_t t = 0; t < 12; t++) {
        add(t == (size_t)_i ? nlds_image_u8(flash, WIDTH, HEIGHT, 0)
                            : nlds_image_u16(draw_thermal((double)t), WIDTH, HEIGHT, 0),
            (double)t / 25);
    }
    assert_ok(nlds_feed_finish(feed, NULL));
    for (size_t t = (size_t)_i + 1; t < 12; t++) {
        assert_true(unexplained(&heard->frames[t], (double)t) < 2e-4);
    }
}
END_TEST

static void play_with_noise(double gain, double deviation)
{
    nlds_random random = {1};
    unsigned char pixels[PIXELS];
    for (size_t t = 0; t < 12; t++) {
        for (size_t i = 0; i < PIXELS; i++) {
            const double value = 30 + gain * scene(i % WIDTH, i / WIDTH, 0.5 * (double)t) +
                                 deviation * random_normal(&random);
            pixels[i] = (unsigned char)lround(fmax(value, 0));
        }
        add(nlds_image_u8(pixels, WIDTH, HEIGHT, 0), (double)t / 25);
    }
    assert_ok(nlds_feed_finish(feed, NULL));
    ck_assert_uint_eq(heard->count, 12);
}

START_TEST(noise_is_smoothed_away_unless_the_option_is_off)
{
    /* The scene's deviation is 51, so this noise is a third of all variance. */
    play_with_noise(0.2, 7);
    assert_true(unexplained(&heard->frames[6], 3) < 0.06);
    assert_true(nlds_feed_get_note(feed, 0) == NULL);
    assert_ok(nlds_recognizer_set_option(recognizer, "feed/denoises", 0));
    start_with(block_flow);
    play_with_noise(0.2, 7);
    assert_true(unexplained(&heard->frames[6], 3) > 0.25);
}
END_TEST

START_TEST(a_lamp_does_not_keep_a_dark_scene_from_being_smoothed)
{
    const bool knows_lamps = _i == 0;
    assert_ok(knows_lamps ? NLDS_OK : nlds_recognizer_set_option(recognizer, "feed/lamp share", 0));
    start_with(block_flow);
    nlds_random random = {1};
    unsigned char pixels[PIXELS];
    for (size_t t = 0; t < 12; t++) {
        for (size_t i = 0; i < PIXELS; i++) {
            const bool is_lamp = i % WIDTH < 8 && i / WIDTH < 6;
            const double dark = 10 + 0.1 * scene(i % WIDTH, i / WIDTH, 0);
            pixels[i] = is_lamp ? 240 : (unsigned char)lround(dark + 1.5 * random_normal(&random));
        }
        add(nlds_image_u8(pixels, WIDTH, HEIGHT, 0), (double)t / 25);
    }
    assert_ok(nlds_feed_finish(feed, NULL));
    /* As they came, the frames differ by 1.7 on average. */
    double change = 0;
    for (size_t i = 0; i < PIXELS; i++) {
        change += fabs((double)heard->frames[7].pixels[i] - heard->frames[6].pixels[i]);
    }
    assert_true(knows_lamps ? change / PIXELS < 0.9 : change / PIXELS > 1.5);
}
END_TEST

START_TEST(noise_that_hides_all_gets_a_note)
{
    play_with_noise(0, 7);
    assert_true(strstr(nlds_feed_get_note(feed, 0), "noise hides") != NULL);
}
END_TEST

START_TEST(a_small_actor_on_a_plain_ground_is_neither_smoothed_nor_cut_off)
{
    unsigned char pixels[10][PIXELS];
    for (size_t t = 0; t < 10; t++) {
        memset(pixels[t], (int[]){0, 6, 128, 250}[_i], PIXELS);
        for (size_t y = 6; y < 18; y++) {
            memset(pixels[t] + y * WIDTH + 3 * t, _i < 2 ? 200 : 10, 2);
        }
        add(nlds_image_u8(pixels[t], WIDTH, HEIGHT, 0), (double)t / 25);
    }
    assert_ok(nlds_feed_finish(feed, NULL));
    for (size_t t = 0; t < 10; t++) {
        assert_true(memcmp(heard->frames[t].pixels, pixels[t], PIXELS) == 0);
    }
}
END_TEST

START_TEST(levels_leap_once_when_the_light_comes_on)
{
    unsigned char pixels[PIXELS];
    const unsigned char *bright = draw(0);
    assert_ok(nlds_feed_set_deflickering(feed, false));
    for (size_t t = 0; t < 80; t++) {
        for (size_t i = 0; i < PIXELS; i++) {
            pixels[i] = t < 10 ? bright[i] / 3 : bright[i];
        }
        add(nlds_image_u8(pixels, WIDTH, HEIGHT, 0), (double)t / 25);
    }
    assert_true(heard->frames[5].pixels[5] > 200);
    assert_true(unexplained(&heard->frames[14], 0) < 0.01);
    assert_true(memcmp(heard->frames[70].pixels, bright, PIXELS) == 0);
}
END_TEST

START_TEST(a_mask_of_any_size_is_stretched_and_ready_made_flow_is_scaled)
{
    const float pairs[] = {0.25F, 0, 0.25F, 0};
    const nlds_flow flow = nlds_flow_interleaved(pairs, 2, 1, 0);
    const nlds_image frame = nlds_image_u8(draw(0), WIDTH, HEIGHT, 0);
    uint16_t counts[5 * WIDTH] = {0};
    for (size_t x = 52; x < COUNT_OF(counts); x++) {
        counts[x] = 1;
    }
    const nlds_image mask = nlds_image_u16(counts, COUNT_OF(counts), 1, 0);
    start_with(NULL);
    assert_ok(nlds_feed_set_mask(feed, &mask));
    assert_fails(nlds_feed_add_frame(feed, NULL, &frame, 0), NLDS_ERROR_STATE, "no flow function");
    assert_ok(nlds_feed_add_frame_with_flow(feed, NULL, &frame, NULL, 0));
    assert_fails(nlds_feed_add_frame_with_flow(feed, NULL, &frame, NULL, 7), NLDS_ERROR_ARGUMENT,
                 "flow is NULL");
    assert_ok(nlds_feed_add_frame_with_flow(feed, NULL, &frame, &flow, 7));
    ck_assert_uint_eq(heard->count, 2);
    assert_close(heard->frames[1].u[99], 0.25 * WIDTH / 2, 1e-6);
    assert_true(heard->frames[1].mask[WIDTH + 10] == 0 && heard->frames[1].mask[WIDTH + 11] > 0);
}
END_TEST

static size_t calls;

static nlds_status fail_now_and_then(void *user_data, const nlds_image *earlier,
                                     const nlds_image *later, float *flow)
{
    if (++calls % 6 == 0) {
        nlds_set_last_error("the card is busy");
    }
    return calls % 3 == 0 ? NLDS_ERROR_NUMERIC : block_flow(user_data, earlier, later, flow);
}

START_TEST(after_a_failure_of_the_flow_the_same_frame_goes_on_where_it_stopped)
{
    play(10, 8);
    const hearing *expected = heard;
    calls = 0;
    start_with(fail_now_and_then);
    for (size_t t = 0; t < 8; t++) {
        const nlds_image frame = nlds_image_u8(draw(2.5 * (double)t), WIDTH, HEIGHT, 0);
        while (nlds_feed_add_frame(feed, NULL, &frame, (double)t / 10) != NLDS_OK) {
            ck_assert_str_eq(nlds_last_error(),
                             calls % 6 == 0 ? "the card is busy"
                                            : "the flow function failed with NLDS_ERROR_NUMERIC");
        }
    }
    assert_ok(nlds_feed_finish(feed, NULL));
    assert_true(calls > 6 && heard->count == expected->count);
    for (size_t t = 1; t < heard->count; t++) {
        assert_true(memcmp(heard->frames[t].u, expected->frames[t].u, PIXELS * sizeof(float)) == 0);
    }
}
END_TEST

START_TEST(bad_input_is_refused_and_changes_nothing)
{
    const float unscaled = 200;
    const nlds_image frame = nlds_image_u8(draw(0), WIDTH, HEIGHT, 0);
    const nlds_image floats = nlds_image_f32(&unscaled, 1, 1, 0);
    nlds_feed *none = feed;
    assert_fails(nlds_feed_create(NULL, block_flow, NULL, &none), NLDS_ERROR_ARGUMENT,
                 "recognizer");
    assert_true(none == NULL && nlds_feed_get_note(NULL, 0) == NULL);
    assert_fails(nlds_feed_set_range(feed, 0.5, 0.5), NLDS_ERROR_ARGUMENT, "white");
    assert_fails(nlds_feed_set_slow_motion(feed, 0), NLDS_ERROR_ARGUMENT, "factor");
    add(frame, -3);
    assert_fails(nlds_feed_add_frame(feed, NULL, &frame, -3), NLDS_ERROR_DATA, "not after");
    assert_fails(nlds_feed_add_frame(feed, NULL, &frame, NAN), NLDS_ERROR_ARGUMENT, "seconds");
    assert_fails(nlds_feed_add_frame(feed, NULL, &floats, 0), NLDS_ERROR_DATA, "0 to 1");
    assert_fails(nlds_feed_add_frame(feed, NULL, NULL, 0), NLDS_ERROR_ARGUMENT, "frame");
    assert_fails(nlds_feed_add_frame_with_flow(feed, NULL, &frame, NULL, 0), NLDS_ERROR_STATE,
                 "has a flow function");
    assert_fails(nlds_feed_set_mask(feed, &frame), NLDS_ERROR_STATE, "first frame");
    add(frame, -2.96);
    assert_ok(nlds_feed_finish(feed, NULL));
    assert_fails(nlds_feed_add_frame(feed, NULL, &frame, 0), NLDS_ERROR_STATE, "finished");
    ck_assert_uint_eq(heard->count, 2);
}
END_TEST

START_TEST(frames_of_any_small_size_are_safe)
{
    nlds_random random = {(uint64_t)_i};
    unsigned char pixels[400];
    const size_t sides[] = {1, 2, 3, 5, 200};
    for (size_t t = 0; t < 12; t++) {
        const size_t width = sides[(t / 4 + (size_t)_i) % 5];
        for (size_t i = 0; i < sizeof pixels; i++) {
            pixels[i] = (unsigned char)nlds_random_index(&random, 40);
        }
        add(nlds_image_u8(pixels, width, _i < 5 ? 1 : sizeof pixels / width, 0), (double)t / 15);
    }
    assert_ok(nlds_feed_finish(feed, NULL));
    ck_assert_uint_eq(heard->count, 19);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, start, stop);
    tcase_add_loop_test(tests, clean_frames_near_the_working_rate_pass_one_by_one_and_unchanged, 0,
                        3);
    tcase_add_loop_test(tests, other_rates_give_the_frames_that_the_working_rate_would_have_filmed,
                        0, 6);
    tcase_add_test(tests, a_far_slower_video_gets_a_note_with_both_rates);
    tcase_add_test(tests, flow_is_not_computed_for_still_frames_or_for_those_between_two_pictures);
    tcase_add_test(tests, only_the_columns_around_a_change_get_flow);
    tcase_add_test(tests, slow_motion_is_sped_up_and_keeps_the_callers_seconds);
    tcase_add_test(tests, a_pause_is_held_for_a_while_and_then_skipped_without_flow);
    tcase_add_test(tests, large_frames_are_averaged_alike_in_any_type_and_orientation);
    tcase_add_test(tests, a_frame_of_other_proportions_gets_bars_and_a_range_sets_black_and_white);
    tcase_add_loop_test(tests, deep_frames_that_use_a_sliver_of_their_range_lose_nothing, 0, 3);
    tcase_add_test(tests, dead_pixels_and_a_dead_row_take_no_levels_from_a_deep_frame);
    tcase_add_loop_test(tests, a_flash_in_deep_frames_spoils_none_after_it, 0, 4);
    tcase_add_test(tests, noise_is_smoothed_away_unless_the_option_is_off);
    tcase_add_loop_test(tests, a_lamp_does_not_keep_a_dark_scene_from_being_smoothed, 0, 2);
    tcase_add_test(tests, noise_that_hides_all_gets_a_note);
    tcase_add_loop_test(tests, a_small_actor_on_a_plain_ground_is_neither_smoothed_nor_cut_off, 0,
                        4);
    tcase_add_test(tests, levels_leap_once_when_the_light_comes_on);
    tcase_add_test(tests, a_mask_of_any_size_is_stretched_and_ready_made_flow_is_scaled);
    tcase_add_test(tests, after_a_failure_of_the_flow_the_same_frame_goes_on_where_it_stopped);
    tcase_add_test(tests, bad_input_is_refused_and_changes_nothing);
    tcase_add_loop_test(tests, frames_of_any_small_size_are_safe, 0, 10);
}
