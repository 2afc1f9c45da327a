#include "support/volume.h"

#include <nlds/cuboids.h>
#include <nlds/logcov.h>

#include <math.h>
#include <string.h>

enum {
    FEATURES = NLDS_CUBOID_FEATURES,
    ENTRIES = NLDS_CUBOID_COVARIANCE_SIZE,
    SIZE = NLDS_CUBOID_DESCRIPTOR_SIZE
};

typedef struct results {
    size_t count;
    double *points;
    double *covariances;
    double *descriptors;
} results;

static double slope(const volume *clip, const long *at, int axis)
{
    const long sides[] = {clip->width, clip->height, clip->length};
    long from[] = {at[0], at[1], at[2]};
    long to[] = {at[0], at[1], at[2]};
    from[axis] = within(at[axis] - 1, sides[axis]);
    to[axis] = within(at[axis] + 1, sides[axis]);
    const double rise = (double)clip->grey[voxel(clip, to[0], to[1], to[2])] -
                        clip->grey[voxel(clip, from[0], from[1], from[2])];
    return 255 * rise / fmax(1, (double)(to[axis] - from[axis]));
}

static size_t gather(const volume *clip, const double *point, double sigma, double tau,
                     bool with_flow, double *samples)
{
    size_t count = 0;
    FOR_EACH_VOXEL (clip) {
        if (fmax(fabs((double)x - point[0]), fabs((double)y - point[1])) > ceil(3 * sigma) ||
            fabs((double)t - point[2]) > ceil(3 * tau)) {
            continue;
        }
        const long at[] = {x, y, t};
        const size_t flow = voxel(clip, x, y, t + 1 < clip->length ? t : t - 1);
        const double u = with_flow ? clip->u[flow] : 0;
        const double v = with_flow ? clip->v[flow] : 0;
        const double features[] = {
            (double)x,          (double)y,          (double)t, slope(clip, at, 0),
            slope(clip, at, 1), slope(clip, at, 2), u,         v};
        if (fabs(u) <= 1e9 && fabs(v) <= 1e9) {
            memcpy(samples + count++ * FEATURES, features, sizeof features);
        }
    }
    return count;
}

static void plain_covariance(const double *samples, size_t count, double *covariance)
{
    double mean[FEATURES] = {0};
    for (size_t i = 0; i < count * FEATURES; i++) {
        mean[i % FEATURES] += samples[i];
    }
    for (size_t entry = 0; entry < ENTRIES; entry++) {
        const size_t a = entry / FEATURES;
        const size_t b = entry % FEATURES;
        double sum = 0;
        for (const double *row = samples; row < samples + count * FEATURES; row += FEATURES) {
            sum += (row[a] - mean[a] / (double)count) * (row[b] - mean[b] / (double)count);
        }
        covariance[entry] = count > 1 ? sum / (double)(count - 1) : 0;
    }
}

static void assert_right(results found, const volume *clip, double sigma, double tau)
{
    nlds_logcov *logcov = NULL;
    assert_ok(nlds_logcov_create(FEATURES, &logcov));
    assert_ok(nlds_logcov_set_ridge(logcov, 1e-4));
    assert_ok(nlds_logcov_set_floor(logcov, 1e-300));
    assert_true(found.count > 0);
    double *samples = scratch(voxel_count(clip), FEATURES * sizeof *samples);
    for (size_t i = 0; i < found.count; i++) {
        const double *point = found.points + i * NLDS_POINT_SIZE;
        size_t count = gather(clip, point, sigma, tau, clip->length > 1, samples);
        if (count < 2) {
            count = gather(clip, point, sigma, tau, false, samples);
        }
        double covariance[ENTRIES];
        double descriptor[SIZE];
        plain_covariance(samples, count, covariance);
        assert_ok(nlds_logcov_from_covariances(logcov, NULL, covariance, 1, descriptor, SIZE));
        assert_all_close(found.covariances + i * ENTRIES, covariance, ENTRIES, 1e-10);
        assert_all_close(found.descriptors + i * SIZE, descriptor, SIZE, 1e-9);
    }
    nlds_logcov_destroy(logcov);
}

static nlds_cuboids *make_cuboids(double sigma, double tau, size_t max_points)
{
    nlds_detector *detector = NULL;
    nlds_cuboids *cuboids = NULL;
    assert_ok(nlds_detector_create(&detector));
    assert_ok(nlds_detector_set_sigma(detector, sigma));
    assert_ok(nlds_detector_set_tau(detector, tau));
    assert_ok(nlds_detector_set_max_points(detector, max_points));
    assert_ok(nlds_cuboids_create(detector, &cuboids));
    nlds_detector_destroy(detector);
    return cuboids;
}

static void add_frames(nlds_cuboids *cuboids, nlds_context *context, const volume *clip, long first,
                       long end)
{
    for (long t = first; t < end; t++) {
        const nlds_image frame = volume_frame(clip, t);
        const nlds_flow flow = volume_flow(clip, t);
        assert_ok(nlds_cuboids_add_frame(cuboids, context, &frame, t > 0 ? &flow : NULL, NULL));
    }
}

static results finish(nlds_cuboids *cuboids, nlds_context *context)
{
    assert_ok(nlds_cuboids_finish(cuboids, context));
    assert_ok(nlds_cuboids_finish(cuboids, context));
    const size_t count = nlds_cuboids_get_point_count(cuboids);
    const results found = {count, scratch(count + 1, NLDS_POINT_SIZE * sizeof(double)),
                           scratch(count + 1, ENTRIES * sizeof(double)),
                           scratch(count + 1, SIZE * sizeof(double))};
    assert_ok(nlds_cuboids_get_points(cuboids, found.points, count * NLDS_POINT_SIZE));
    assert_ok(nlds_cuboids_get_covariances(cuboids, found.covariances, count * ENTRIES));
    assert_ok(nlds_cuboids_get_descriptors(cuboids, found.descriptors, count * SIZE));
    assert_ok(nlds_cuboids_reset(cuboids));
    return found;
}

static results describe(nlds_cuboids *cuboids, nlds_context *context, const volume *clip)
{
    add_frames(cuboids, context, clip, 0, clip->length);
    return finish(cuboids, context);
}

/* The centre, then the eight corners, latest first. */
static results describe_corners(nlds_cuboids *cuboids, nlds_context *context, const volume *clip)
{
    const long sides[] = {clip->width, clip->height, clip->length};
    double points[9][NLDS_POINT_SIZE] = {0};
    for (int i = 0; i < 9; i++) {
        for (int axis = 0; axis < 3; axis++) {
            const long position =
                i == 0 ? sides[axis] / 2 : ((8 - i) >> axis & 1) * (sides[axis] - 1);
            points[i][axis] = (double)position;
        }
        points[i][3] = -i;
    }
    assert_ok(nlds_cuboids_set_points(cuboids, (const double *)points, 9));
    const results found = describe(cuboids, context, clip);
    assert_true(found.count == 9 && memcmp(found.points, points, sizeof points) == 0);
    return found;
}

START_TEST(cuboids_equal_those_cut_from_the_whole_clip)
{
    static const struct {
        long width, height, length;
        double sigma, tau;
    } cases[] = {{31, 22, 33, 2, 1.5}, {16, 14, 30, 0.9, 2.4}, {30, 9, 18, 3, 1.05},
                 {17, 15, 3, 2, 1.5},  {9, 8, 2, 1, 1.5},      {1, 1, 15, 2, 1.5},
                 {1, 7, 8, 2, 1.5},    {6, 1, 8, 2, 1.5}};
    nlds_context *context = make_context(1, _i);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const volume clip = noise_volume(i, cases[i].width, cases[i].height, cases[i].length);
        nlds_cuboids *cuboids = make_cuboids(cases[i].sigma, cases[i].tau, 12);
        assert_right(describe_corners(cuboids, context, &clip), &clip, cases[i].sigma,
                     cases[i].tau);
        assert_right(describe(cuboids, context, &clip), &clip, cases[i].sigma, cases[i].tau);
        nlds_cuboids_destroy(cuboids);
    }
    nlds_context_destroy(context);
}
END_TEST

START_TEST(detected_points_are_the_detectors)
{
    const volume clip = noise_volume(1, 30, 24, 26);
    FOR_EACH_VOXEL (&clip) {
        clip.grey[voxel(&clip, x, y, t)] *= t < 14 ? 0.1F : 1;
    }
    nlds_detector *detector = NULL;
    nlds_cuboids *cuboids = NULL;
    assert_ok(nlds_detector_create(&detector));
    assert_ok(nlds_detector_set_threshold(detector, 0.3));
    assert_ok(nlds_cuboids_create(detector, &cuboids));
    for (long t = 0; t < clip.length; t++) {
        const nlds_image frame = volume_frame(&clip, t);
        assert_ok(nlds_detector_add_frame(detector, NULL, &frame, NULL));
    }
    double points[100 * NLDS_POINT_SIZE];
    assert_ok(nlds_detector_finish(detector, NULL));
    assert_ok(nlds_detector_get_points(detector, points, COUNT_OF(points)));
    const results found = describe(cuboids, NULL, &clip);
    assert_true(found.count == nlds_detector_get_point_count(detector));
    assert_all_close(found.points, points, found.count * NLDS_POINT_SIZE, 0);
    assert_right(found, &clip, 2, 1.5);
    nlds_cuboids_destroy(cuboids);
    nlds_detector_destroy(detector);
}
END_TEST

START_TEST(unknown_flow_is_left_out)
{
    static const float unknown[] = {NAN, INFINITY, -1.001e9F};
    nlds_context *context = make_context(1, _i);
    nlds_cuboids *cuboids = make_cuboids(2, 1.5, 10);
    const volume clip = noise_volume(2, 19, 17, 14);
    for (size_t k = 0; k < COUNT_OF(unknown); k++) {
        clip.v[voxel(&clip, 5, 3, 4)] = unknown[k];
        assert_right(describe_corners(cuboids, context, &clip), &clip, 2, 1.5);
    }
    /* Every third vector, every other one as well, and then all. */
    for (size_t step = 3; step > 0; step--) {
        for (size_t i = 0; i < voxel_count(&clip); i += step) {
            (i % 2 == 0 ? clip.u : clip.v)[i] = unknown[i / 6 % 3];
        }
        assert_right(describe_corners(cuboids, context, &clip), &clip, 2, 1.5);
    }
    clip.u[voxel(&clip, 4, 4, 4)] = clip.v[voxel(&clip, 4, 4, 4)] = 1;
    assert_right(describe_corners(cuboids, context, &clip), &clip, 2, 1.5);
    nlds_cuboids_destroy(cuboids);
    nlds_context_destroy(context);
}
END_TEST

START_TEST(an_offset_in_the_flow_changes_nothing)
{
    nlds_cuboids *cuboids = make_cuboids(2, 1.5, 10);
    const volume clip = noise_volume(3, 19, 17, 14);
    for (size_t i = 0; i < voxel_count(&clip); i++) {
        clip.u[i] = 8 * roundf(clip.u[i]);
    }
    const results plain = describe(cuboids, NULL, &clip);
    for (size_t i = 0; i < voxel_count(&clip); i++) {
        clip.u[i] += 1e8F;
    }
    assert_all_close(describe(cuboids, NULL, &clip).covariances, plain.covariances,
                     10 * (size_t)ENTRIES, 0);
    nlds_cuboids_destroy(cuboids);
}
END_TEST

START_TEST(constant_flow_and_flat_or_tiny_clips_give_finite_descriptors)
{
    const volume clips[] = {noise_volume(4, 15, 15, 12), black_volume(15, 15, 12),
                            noise_volume(5, 9, 9, 1), noise_volume(6, 1, 1, 1)};
    for (size_t i = 0; i < voxel_count(&clips[0]); i++) {
        clips[0].u[i] = 0.3F;
        clips[0].v[i] = -1.7F;
    }
    nlds_cuboids *cuboids = make_cuboids(2, 1.5, 10);
    for (size_t i = 0; i < COUNT_OF(clips); i++) {
        assert_ok(nlds_cuboids_set_ridge(cuboids, 1e-4));
        assert_right(describe_corners(cuboids, NULL, &clips[i]), &clips[i], 2, 1.5);
        assert_true((describe(cuboids, NULL, &clips[i]).count > 0) == (i == 0));
        assert_ok(nlds_cuboids_set_ridge(cuboids, 0));
        const results found = describe_corners(cuboids, NULL, &clips[i]);
        assert_true(found.covariances[ENTRIES - 1] == 0);
        for (size_t k = 0; k < found.count * SIZE; k++) {
            assert_true(isfinite(found.descriptors[k]));
        }
    }
    nlds_cuboids_destroy(cuboids);
}
END_TEST

START_TEST(the_mirror_rule_gives_a_clip_and_its_mirror_image_the_same_descriptors)
{
    const volume clip = noise_volume(7, 29, 20, 18);
    const volume image = black_volume(29, 20, 18);
    clip.u[0] = -1e10F;
    FOR_EACH_VOXEL (&clip) {
        const size_t from = voxel(&clip, x, y, t);
        const size_t to = voxel(&clip, clip.width - 1 - x, y, t);
        image.grey[to] = clip.grey[from];
        image.u[to] = -clip.u[from];
        image.v[to] = clip.v[from];
    }
    nlds_cuboids *cuboids = make_cuboids(2, 1.5, 20);
    assert_right(describe(cuboids, NULL, &image), &image, 2, 1.5);
    assert_ok(nlds_cuboids_set_mirror_rule(cuboids, true));
    const results rightward = describe(cuboids, NULL, &clip);
    const results leftward = describe(cuboids, NULL, &image);
    assert_right(rightward, &clip, 2, 1.5);
    assert_true(leftward.count == 20 && leftward.points[0] == 28 - rightward.points[0]);
    assert_all_close(leftward.covariances, rightward.covariances, leftward.count * ENTRIES, 1e-10);
    assert_all_close(leftward.descriptors, rightward.descriptors, leftward.count * SIZE, 1e-10);
    assert_true(finish(cuboids, NULL).count == 0);
    nlds_cuboids_destroy(cuboids);
}
END_TEST

START_TEST(even_contrast_gives_a_faint_slow_clip_the_same_descriptors)
{
    const volume clip = noise_volume(9, 29, 20, 18);
    const volume faint = black_volume(29, 20, 18);
    for (size_t i = 0; i < voxel_count(&clip); i++) {
        faint.grey[i] = clip.grey[i] / 4;
        faint.u[i] = clip.u[i] / 2;
        faint.v[i] = clip.v[i] / 2;
    }
    nlds_cuboids *cuboids = make_cuboids(2, 1.5, 20);
    assert_ok(nlds_cuboids_set_even_contrast(cuboids, true));
    const results of_bold = describe(cuboids, NULL, &clip);
    const results of_faint = describe(cuboids, NULL, &faint);
    assert_true(of_bold.count == 20 && of_faint.count == 20);
    assert_all_close(of_faint.descriptors, of_bold.descriptors, of_bold.count * SIZE, 1e-9);
    double variances[FEATURES] = {0};
    for (size_t i = 0; i < of_bold.count * FEATURES; i++) {
        variances[i % FEATURES] += of_bold.covariances[i * FEATURES + i % FEATURES] / 20;
    }
    assert_close(variances[3] + variances[4] + variances[5], 3 * 15 * 15, 1e-12);
    assert_close(variances[6] + variances[7], 2 * 0.5 * 0.5, 1e-12);
    nlds_cuboids_destroy(cuboids);
}
END_TEST

static int cancel(void *user_data, const char *stage, size_t done, size_t total)
{
    (void)user_data;
    (void)stage;
    return done <= total;
}

START_TEST(a_refused_call_leaves_the_clip_as_it_was)
{
    const volume clip = noise_volume(8, 12, 10, 16);
    const nlds_image frame = volume_frame(&clip, 0);
    const nlds_flow narrow = nlds_flow_planar(clip.u, clip.v, 11, 10, 0);
    nlds_cuboids *cuboids = make_cuboids(2, 1.5, 10);
    assert_ok(nlds_cuboids_set_points(cuboids, (double[]){11.6, 0, 0, 0}, 1));
    assert_fails(nlds_cuboids_add_frame(cuboids, NULL, &frame, NULL, NULL), NLDS_ERROR_MISMATCH,
                 "point 0 has x 12");
    assert_ok(nlds_cuboids_set_points(cuboids, (double[]){3, 4, 13, 0, -0.4, 8.7, 2, 0}, 2));
    assert_fails(nlds_cuboids_set_points(cuboids, (double[]){0, -1, 0, 0}, 1), NLDS_ERROR_DATA,
                 "y -1");
    assert_fails(nlds_cuboids_set_points(cuboids, (double[]){0, 0, 1e300, 0}, 1), NLDS_ERROR_DATA,
                 "t 1e+300");
    assert_fails(nlds_cuboids_set_points(cuboids, (double[]){NAN, 0, 0, 0}, 1), NLDS_ERROR_DATA,
                 "nan");
    add_frames(cuboids, NULL, &clip, 0, 13);
    assert_fails(nlds_cuboids_finish(cuboids, NULL), NLDS_ERROR_MISMATCH, "point 0 has t 13");
    assert_fails(nlds_cuboids_add_frame(cuboids, NULL, &frame, NULL, NULL), NLDS_ERROR_ARGUMENT,
                 "flow is NULL");
    assert_fails(nlds_cuboids_add_frame(cuboids, NULL, &frame, &narrow, NULL), NLDS_ERROR_MISMATCH,
                 "flow is 11 x 10");
    assert_fails(nlds_cuboids_set_points(cuboids, NULL, 0), NLDS_ERROR_STATE, "points");
    assert_fails(nlds_cuboids_set_ridge(cuboids, 1), NLDS_ERROR_STATE, "ridge");
    assert_fails(nlds_cuboids_set_mirror_rule(cuboids, true), NLDS_ERROR_STATE, "mirror");
    assert_fails(nlds_cuboids_get_descriptors(cuboids, NULL, 0), NLDS_ERROR_STATE, "finished");
    add_frames(cuboids, NULL, &clip, 13, 15);

    nlds_context *context = make_context(1, NLDS_SIMD_AVX512);
    assert_ok(nlds_context_set_progress(context, cancel, NULL));
    assert_fails(nlds_cuboids_finish(cuboids, context), NLDS_ERROR_CANCELLED, "finishing");
    add_frames(cuboids, NULL, &clip, 15, 16);
    const results found = finish(cuboids, NULL);
    assert_true(found.count == 2 && found.points[4] == 0 && found.points[5] == 9);
    assert_right(found, &clip, 2, 1.5);

    assert_ok(nlds_cuboids_set_points(cuboids, NULL, 0));
    assert_true(describe(cuboids, NULL, &clip).count == 0);
    nlds_cuboids_destroy(cuboids);
    nlds_context_destroy(context);
}
END_TEST

START_TEST(settings_are_checked)
{
    nlds_cuboids *cuboids = NULL;
    assert_fails(nlds_cuboids_create(NULL, NULL), NLDS_ERROR_ARGUMENT, "out is NULL");
    assert_ok(nlds_cuboids_create(NULL, &cuboids));
    assert_fails(nlds_cuboids_set_ridge(cuboids, -1), NLDS_ERROR_ARGUMENT, "ridge is -1");
    assert_fails(nlds_cuboids_set_points(cuboids, NULL, 1), NLDS_ERROR_ARGUMENT, "points is NULL");
    assert_fails(nlds_cuboids_set_points(cuboids, NULL, SIZE_MAX), NLDS_ERROR_LIMIT, "count");
    assert_true(nlds_cuboids_get_ridge(cuboids) == 1e-4 && !nlds_cuboids_get_mirror_rule(cuboids));
    assert_true(nlds_cuboids_get_ridge(NULL) == 0 && nlds_cuboids_get_point_count(NULL) == 0);
    nlds_cuboids_destroy(cuboids);
    nlds_cuboids_destroy(NULL);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, cuboids_equal_those_cut_from_the_whole_clip, 0, simd_level_count());
    tcase_add_test(tests, detected_points_are_the_detectors);
    tcase_add_loop_test(tests, unknown_flow_is_left_out, 0, simd_level_count());
    tcase_add_test(tests, an_offset_in_the_flow_changes_nothing);
    tcase_add_test(tests, constant_flow_and_flat_or_tiny_clips_give_finite_descriptors);
    tcase_add_test(tests, the_mirror_rule_gives_a_clip_and_its_mirror_image_the_same_descriptors);
    tcase_add_test(tests, even_contrast_gives_a_faint_slow_clip_the_same_descriptors);
    tcase_add_test(tests, a_refused_call_leaves_the_clip_as_it_was);
    tcase_add_test(tests, settings_are_checked);
}
