#include "support/volume.h"

#include <nlds/detector.h>

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

typedef struct point {
    double x, y, t, strength;
} point;

typedef struct point_list {
    point *points;
    size_t count;
} point_list;

static double *filter(const volume *clip, const double *values, const double *taps, long radius,
                      int axis)
{
    double *out = scratch(voxel_count(clip), sizeof *out);
    double absolute_sum = 0;
    for (long k = 0; k <= 2 * radius; k++) {
        absolute_sum += fabs(taps[k]);
    }
    FOR_EACH_VOXEL (clip) {
        for (long k = -radius; k <= radius; k++) {
            const size_t source =
                voxel(clip, x + k * (axis == 0), y + k * (axis == 1), t + k * (axis == 2));
            out[voxel(clip, x, y, t)] += taps[k + radius] / absolute_sum * values[source];
        }
    }
    return out;
}

static double *filter_in_time(const volume *clip, const double *values, double tau,
                              double (*wave)(double))
{
    const long radius = lround(ceil(2 * tau));
    double taps[64] = {0};
    double mean = 0;
    for (long k = -radius; k <= radius; k++) {
        taps[k + radius] = wave(M_PI * (double)k / tau) * exp(-pow((double)k / (2 * tau), 2));
        mean += taps[k + radius] / (double)(2 * radius + 1);
    }
    for (long k = 0; k <= 2 * radius; k++) {
        taps[k] -= mean;
    }
    return filter(clip, values, taps, radius, 2);
}

static double *whole_response(const volume *clip, double sigma, double tau)
{
    const long radius = lround(ceil(2.25 * sigma));
    double taps[64] = {0};
    for (long k = -radius; k <= radius; k++) {
        taps[k + radius] = exp(-0.5 * pow((double)k / sigma, 2));
    }
    double *values = scratch(voxel_count(clip), sizeof *values);
    for (size_t i = 0; i < voxel_count(clip); i++) {
        values[i] = clip->grey[i];
    }
    const double *smoothed = filter(clip, filter(clip, values, taps, radius, 0), taps, radius, 1);
    const double *even = filter_in_time(clip, smoothed, tau, cos);
    const double *odd = filter_in_time(clip, smoothed, tau, sin);
    for (size_t i = 0; i < voxel_count(clip); i++) {
        values[i] = even[i] * even[i] + odd[i] * odd[i];
    }
    return values;
}

static int by_falling_strength(const void *a, const void *b)
{
    const double first = ((const point *)a)->strength;
    const double second = ((const point *)b)->strength;
    return (first < second) - (first > second);
}

/* For clips without plateaus. */
static point_list search_whole_clip(const nlds_detector *settings, const volume *clip,
                                    const volume *mask)
{
    const double *response =
        whole_response(clip, nlds_detector_get_sigma(settings), nlds_detector_get_tau(settings));
    point_list found = {scratch(voxel_count(clip), sizeof(point)), 0};
    FOR_EACH_VOXEL (clip) {
        const size_t at = voxel(clip, x, y, t);
        bool is_maximum = mask == NULL || mask->grey[at] > 0;
        for (long k = 0; k < 45 && is_maximum; k++) {
            is_maximum = response[at] >=
                         response[voxel(clip, x + k % 3 - 1, y + k / 3 % 3 - 1, t + k / 9 - 2)];
        }
        if (is_maximum) {
            found.points[found.count++] = (point){(double)x, (double)y, (double)t, response[at]};
        }
    }
    qsort(found.points, found.count, sizeof(point), by_falling_strength);
    const double least = nlds_detector_get_threshold(settings) * found.points[0].strength;
    while (found.count > nlds_detector_get_max_points(settings) ||
           found.points[found.count - 1].strength < least) {
        found.count--;
    }
    return found;
}

static nlds_detector *make_detector(void)
{
    nlds_detector *detector = NULL;
    assert_ok(nlds_detector_create(&detector));
    return detector;
}

static point_list finish(nlds_detector *detector, nlds_context *context)
{
    assert_ok(nlds_detector_finish(detector, context));
    const size_t count = nlds_detector_get_point_count(detector);
    double *points = scratch(count + 1, sizeof(point));
    assert_ok(nlds_detector_get_points(detector, points, count * NLDS_POINT_SIZE));
    assert_ok(nlds_detector_reset(detector));
    return (point_list){(point *)points, count};
}

static point_list detect(nlds_detector *detector, nlds_context *context, const volume *clip,
                         const volume *mask)
{
    for (long t = 0; t < clip->length; t++) {
        const nlds_image frame = volume_frame(clip, t);
        const nlds_image selected = volume_frame(mask != NULL ? mask : clip, t);
        assert_ok(
            nlds_detector_add_frame(detector, context, &frame, mask != NULL ? &selected : NULL));
    }
    return finish(detector, context);
}

static void assert_same_points(point_list actual, point_list expected)
{
    assert_true(actual.count == expected.count && actual.count > 0);
    for (size_t i = 0; i < actual.count; i++) {
        const point a = actual.points[i];
        const point b = expected.points[i];
        assert_true(a.x == b.x && a.y == b.y && a.t == b.t);
        assert_close(sqrt(a.strength), sqrt(b.strength), 2e-7);
    }
}

START_TEST(points_equal_those_of_a_search_of_the_whole_clip)
{
    static const struct {
        long width, height, length;
        double sigma, tau, threshold;
        size_t max_points;
    } cases[] = {
        {37, 29, 30, 2, 1.5, 0.01, 100},   {30, 20, 25, 2, 1.5, 0.01, 7},
        {32, 17, 22, 0.8, 1.1, 0.5, 9999}, {15, 23, 40, 1.3, 3.2, 0, 50},
        {14, 9, 4, 1, 1.5, 0.01, 100},     {21, 8, 3, 1, 4, 0, 100},
        {1, 1, 30, 2, 1.5, 0, 100},        {1, 19, 12, 2, 1.5, 0, 100},
        {47, 1, 12, 8, 1.5, 0, 100},       {3, 2, 9, 0.1, 2, 1, 100},
    };
    nlds_context *context = make_context(1, _i);
    nlds_detector *detector = make_detector();
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_ok(nlds_detector_set_sigma(detector, cases[i].sigma));
        assert_ok(nlds_detector_set_tau(detector, cases[i].tau));
        assert_ok(nlds_detector_set_threshold(detector, cases[i].threshold));
        assert_ok(nlds_detector_set_max_points(detector, cases[i].max_points));
        const volume clip = noise_volume(i, cases[i].width, cases[i].height, cases[i].length);
        assert_same_points(detect(detector, context, &clip, NULL),
                           search_whole_clip(detector, &clip, NULL));
    }
    nlds_detector_destroy(detector);
    nlds_context_destroy(context);
}
END_TEST

START_TEST(each_frame_has_its_own_mask_and_a_reset_leaves_no_trace)
{
    nlds_detector *detector = make_detector();
    const volume clip = noise_volume(1, 33, 21, 24);
    const volume mask = noise_volume(2, 33, 21, 24);
    for (size_t i = 0; i < voxel_count(&mask); i++) {
        mask.grey[i] = mask.grey[i] < 0.5F ? 0 : 255;
    }
    assert_same_points(detect(detector, NULL, &clip, &mask),
                       search_whole_clip(detector, &clip, &mask));
    assert_same_points(detect(detector, NULL, &clip, NULL),
                       search_whole_clip(detector, &clip, NULL));
    const volume smaller = noise_volume(3, 20, 21, 9);
    assert_same_points(detect(detector, NULL, &smaller, NULL),
                       search_whole_clip(detector, &smaller, NULL));
    const volume nothing = black_volume(20, 21, 9);
    assert_true(detect(detector, NULL, &smaller, &nothing).count == 0);
    nlds_detector_destroy(detector);
}
END_TEST

START_TEST(still_clips_and_rounding_noise_give_no_points)
{
    nlds_detector *detector = make_detector();
    assert_ok(nlds_detector_set_threshold(detector, 0));
    volume clip = noise_volume(4, 25, 18, 20);
    FOR_EACH_VOXEL (&clip) {
        clip.grey[voxel(&clip, x, y, t)] = clip.grey[voxel(&clip, x, y, 0)];
    }
    assert_true(detect(detector, NULL, &clip, NULL).count == 0);
    for (size_t i = 0; i < voxel_count(&clip); i++) {
        clip.grey[i] = nextafterf(clip.grey[i], clip.v[i] > 0 ? 2 : -1);
    }
    assert_true(detect(detector, NULL, &clip, NULL).count == 0);

    /* One grey level in one pixel of one frame is a real change. */
    clip.grey[voxel(&clip, 12, 7, 9)] += 1.0F / 255;
    const point_list found = detect(detector, NULL, &clip, NULL);
    assert_true(found.count >= 1 && found.points[0].x == 12 && found.points[0].y == 7);

    for (clip.length = 0; clip.length <= 1; clip.length++) {
        assert_true(detect(detector, NULL, &clip, NULL).count == 0);
    }
    nlds_detector_destroy(detector);
}
END_TEST

START_TEST(a_plateau_in_space_gives_one_point_at_its_centre)
{
    nlds_context *context = make_context(1, _i);
    nlds_detector *detector = make_detector();
    const volume flash = black_volume(41, 19, 21);
    const volume bars = black_volume(41, 19, 21);
    FOR_EACH_VOXEL (&flash) {
        flash.grey[voxel(&flash, x, y, t)] = t == 10 ? 1 : 0;
        bars.grey[voxel(&bars, x, y, t)] = t == 10 && (x == 8 || x == 30) ? 1 : 0;
    }
    assert_ok(nlds_detector_set_tau(detector, 2));
    assert_ok(nlds_detector_set_threshold(detector, 0.999));
    const point_list one = detect(detector, context, &flash, NULL);
    const point_list two = detect(detector, context, &bars, NULL);
    /* The two filters together peak one frame before and one after the flash. */
    assert_true(one.count == 2 && one.points[0].x == 20 && one.points[0].y == 9);
    assert_true(one.points[0].t == 9 && one.points[1].t == 11);
    assert_true(two.count == 4 && two.points[0].x == 8 && two.points[1].x == 30);
    assert_true(two.points[0].y == 9 && two.points[1].y == 9);
    nlds_detector_destroy(detector);
    nlds_context_destroy(context);
}
END_TEST

/* The response to a steady fade is the same everywhere and always, but for rounding. */
START_TEST(a_fade_is_one_plateau_in_space_and_time)
{
    nlds_context *context = make_context(1, _i);
    nlds_detector *detector = make_detector();
    const volume clip = noise_volume(5, 27, 15, 60);
    FOR_EACH_VOXEL (&clip) {
        const float texture = 0.1F * fabsf(clip.v[voxel(&clip, x, y, 0)]);
        clip.grey[voxel(&clip, x, y, t)] = texture + 0.01F * (float)t;
    }
    assert_ok(nlds_detector_set_threshold(detector, 0));
    const point_list found = detect(detector, context, &clip, NULL);
    size_t inner = 0;
    for (size_t i = 0; i < found.count; i++) {
        inner += found.points[i].t >= 3 && found.points[i].t < 57;
    }
    assert_true(inner == 1 && found.count <= 3);
    nlds_detector_destroy(detector);
    nlds_context_destroy(context);
}
END_TEST

START_TEST(bytes_at_any_stride_equal_floats)
{
    enum {
        WIDTH = 23,
        HEIGHT = 14,
        CHANNELS = 3
    };
    nlds_detector *detector = make_detector();
    const volume clip = noise_volume(6, WIDTH, HEIGHT, 15);
    unsigned char bottom_up[HEIGHT][WIDTH][CHANNELS] = {0};
    const nlds_image frame = {bottom_up[HEIGHT - 1],         WIDTH,        HEIGHT, CHANNELS,
                              -(ptrdiff_t)sizeof *bottom_up, NLDS_PIXEL_U8};
    FOR_EACH_VOXEL (&clip) {
        float *grey = &clip.grey[voxel(&clip, x, y, t)];
        bottom_up[HEIGHT - 1 - y][x][0] = (unsigned char)(*grey * 255);
        *grey = floorf(*grey * 255) / 255;
        if (x == WIDTH - 1 && y == HEIGHT - 1) {
            assert_ok(nlds_detector_add_frame(detector, NULL, &frame, NULL));
        }
    }
    const point_list from_bytes = finish(detector, NULL);
    assert_same_points(from_bytes, search_whole_clip(detector, &clip, NULL));
    nlds_detector_destroy(detector);
}
END_TEST

START_TEST(a_refused_frame_leaves_the_clip_as_it_was)
{
    nlds_detector *detector = make_detector();
    const volume clip = noise_volume(7, 20, 16, 14);
    const volume other = noise_volume(8, 16, 20, 1);
    const volume broken = noise_volume(9, 20, 16, 1);
    const nlds_image wrong_size = volume_frame(&other, 0);
    const nlds_image not_grey = volume_frame(&broken, 0);
    for (long t = 0; t < clip.length; t++) {
        const nlds_image frame = volume_frame(&clip, t);
        broken.grey[voxel(&broken, 3, 5, 0)] = t % 2 == 0 ? NAN : 200;
        assert_fails(nlds_detector_add_frame(detector, NULL, &not_grey, NULL), NLDS_ERROR_DATA,
                     "x 3, y 5");
        assert_fails(nlds_detector_add_frame(detector, NULL, &frame, &wrong_size),
                     NLDS_ERROR_MISMATCH, "mask is 16 x 20");
        assert_ok(nlds_detector_add_frame(detector, NULL, &frame, NULL));
        assert_fails(nlds_detector_add_frame(detector, NULL, &wrong_size, NULL),
                     NLDS_ERROR_MISMATCH, "first frame is 20 x 16");
    }
    assert_fails(nlds_detector_set_sigma(detector, 3), NLDS_ERROR_STATE, "sigma can be set only");
    assert_fails(nlds_detector_set_max_points(detector, 3), NLDS_ERROR_STATE, "reset first");
    assert_fails(nlds_detector_get_points(detector, NULL, 0), NLDS_ERROR_STATE, "finished");
    assert_true(nlds_detector_get_point_count(detector) == 0);
    assert_ok(nlds_detector_finish(detector, NULL));
    assert_fails(nlds_detector_add_frame(detector, NULL, &not_grey, NULL), NLDS_ERROR_STATE,
                 "finished");
    assert_fails(nlds_detector_get_points(detector, &(double){0}, 1), NLDS_ERROR_CAPACITY,
                 "points");
    const point_list found = finish(detector, NULL);
    assert_same_points(found, search_whole_clip(detector, &clip, NULL));
    nlds_detector_destroy(detector);
}
END_TEST

START_TEST(settings_and_sizes_are_checked)
{
    nlds_detector *detector = make_detector();
    assert_fails(nlds_detector_create(NULL), NLDS_ERROR_ARGUMENT, "out is NULL");
    assert_fails(nlds_detector_set_sigma(detector, 0), NLDS_ERROR_ARGUMENT, "sigma is 0");
    assert_fails(nlds_detector_set_tau(detector, 1), NLDS_ERROR_ARGUMENT, "tau is 1");
    assert_fails(nlds_detector_set_tau(detector, NAN), NLDS_ERROR_ARGUMENT, "tau is nan");
    assert_fails(nlds_detector_set_threshold(detector, 2), NLDS_ERROR_ARGUMENT, "threshold is 2");
    assert_fails(nlds_detector_set_max_points(detector, 0), NLDS_ERROR_ARGUMENT, "at least 1");
    assert_fails(nlds_detector_set_max_points(detector, SIZE_MAX), NLDS_ERROR_LIMIT, "limit");
    assert_fails(nlds_detector_add_frame(detector, NULL, NULL, NULL), NLDS_ERROR_ARGUMENT,
                 "frame is NULL");
    assert_true(nlds_detector_get_sigma(detector) == 2 && nlds_detector_get_tau(detector) == 1.5);
    assert_true(nlds_detector_get_max_points(detector) == 100 &&
                nlds_detector_get_threshold(detector) == 0.01);
    assert_true(nlds_detector_get_sigma(NULL) == 0 && nlds_detector_get_max_points(NULL) == 0);

    const nlds_image vast = {"", NLDS_MAX_FRAME_SIDE, NLDS_MAX_FRAME_SIDE, 0, 0, NLDS_PIXEL_U8};
    assert_fails(nlds_detector_add_frame(detector, NULL, &vast, NULL), NLDS_ERROR_LIMIT, "ring");
    assert_ok(nlds_detector_set_sigma(detector, NLDS_DETECTOR_MAX_SCALE));
    assert_ok(nlds_detector_set_tau(detector, NLDS_DETECTOR_MAX_SCALE));
    const volume clip = noise_volume(10, 5, 4, 200);
    assert_true(detect(detector, NULL, &clip, NULL).count > 0);
    nlds_detector_destroy(detector);
    nlds_detector_destroy(NULL);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, points_equal_those_of_a_search_of_the_whole_clip, 0,
                        simd_level_count());
    tcase_add_test(tests, each_frame_has_its_own_mask_and_a_reset_leaves_no_trace);
    tcase_add_test(tests, still_clips_and_rounding_noise_give_no_points);
    tcase_add_loop_test(tests, a_plateau_in_space_gives_one_point_at_its_centre, 0,
                        simd_level_count());
    tcase_add_loop_test(tests, a_fade_is_one_plateau_in_space_and_time, 0, simd_level_count());
    tcase_add_test(tests, bytes_at_any_stride_equal_floats);
    tcase_add_test(tests, a_refused_frame_leaves_the_clip_as_it_was);
    tcase_add_test(tests, settings_and_sizes_are_checked);
}
