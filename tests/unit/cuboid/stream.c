#include "cuboid/stream.h"
#include "cuboid/ring.h"
#include "support/generate.h"
#include "support/volume.h"

#include <nlds/logcov.h>

#include <math.h>

static nlds_cuboid_stream *make_stream(const volume *clip)
{
    nlds_cuboid_stream *stream = NULL;
    assert_ok(nlds_cuboid_stream_create((size_t)clip->width, (size_t)clip->height,
                                        NLDS_DEFAULT_SIGMA, NLDS_DEFAULT_TAU, NLDS_CUBOID_ALL_JOBS,
                                        &stream));
    return stream;
}

static bool push(nlds_cuboid_stream *stream, const volume *clip, long t)
{
    const size_t before = voxel(clip, 0, 0, t - 1);
    const nlds_image frame = volume_frame(clip, t);
    const nlds_flow flow =
        nlds_flow_planar(t > 0 ? clip->u + before : NULL, t > 0 ? clip->v + before : NULL,
                         frame.width, frame.height, 0);
    return nlds_cuboid_stream_push(stream, NULL, &frame, &flow, NULL);
}

static volume moved(const volume *clip, long dx, long dy)
{
    const volume result = black_volume(clip->width, clip->height, clip->length);
    FOR_EACH_VOXEL (clip) {
        const size_t from = voxel(clip, x - dx, y - dy, t);
        const size_t to = voxel(clip, x, y, t);
        result.grey[to] = clip->grey[from];
        result.u[to] = clip->u[from];
        result.v[to] = clip->v[from];
    }
    return result;
}

START_TEST(every_frame_becomes_complete_once_and_in_order)
{
    const volume clip = noise_volume(1, 9, 7, _i);
    nlds_cuboid_stream *stream = make_stream(&clip);
    size_t completed = 0;
    for (long t = 0; t < clip.length; t++) {
        const bool completes = push(stream, &clip, t);
        assert_true(completes == ((size_t)t >= nlds_cuboid_stream_get_delay(stream)));
        assert_true(!completes || nlds_cuboid_stream_get_time(stream) == completed++);
    }
    while (nlds_cuboid_stream_flush(stream, NULL)) {
        assert_true(nlds_cuboid_stream_get_time(stream) == completed++);
    }
    assert_true(completed == (size_t)clip.length);
    nlds_cuboid_stream_destroy(stream);
}
END_TEST

/* Responses near an edge were smoothed before the scroll, so only inner maxima can be the same. */
static size_t list_inner_maxima(const nlds_cuboid_stream *stream, double *list)
{
    size_t count = 0;
    size_t length = 0;
    const nlds_cuboid_maximum *maxima = nlds_cuboid_stream_get_maxima(stream, &count);
    for (size_t i = 0; i < count; i++) {
        if (maxima[i].x >= 10 && maxima[i].x < 40 && maxima[i].y >= 10 && maxima[i].y < 30) {
            list[length++] = (double)(maxima[i].y * 100 + maxima[i].x) + maxima[i].strength;
        }
    }
    return length;
}

START_TEST(a_scrolled_stream_is_one_that_saw_moved_frames)
{
    static const long moves[][2] = {{3, -2}, {-1, 3}, {2, 0}, {0, -1}, {70, -50}, {-70, 50}};
    const volume clip = noise_volume(2, 50, 40, 24);
    const volume shifted = moved(&clip, moves[_i][0], moves[_i][1]);
    nlds_cuboid_stream *scrolled = make_stream(&clip);
    nlds_cuboid_stream *expected = make_stream(&clip);
    for (long t = 0; t < 15; t++) {
        push(scrolled, &clip, t);
        push(expected, &shifted, t);
    }
    nlds_cuboid_stream_scroll(scrolled, moves[_i][0], moves[_i][1]);
    const bool is_near = _i < 4;
    size_t compared = 0;
    for (long t = 15; t < clip.length; t++) {
        assert_true(push(scrolled, &shifted, t) && push(expected, &shifted, t));
        double ours[150];
        double theirs[150];
        for (size_t corner = 0; corner < 4; corner++) {
            nlds_cuboid_stream_covariance(scrolled, NULL, corner % 2 * 49, corner / 2 * 39, ours);
            nlds_cuboid_stream_covariance(expected, NULL, corner % 2 * 49, corner / 2 * 39, theirs);
            assert_all_close(ours, theirs, NLDS_CUBOID_COVARIANCE_SIZE, 0);
        }
        if (is_near) {
            const size_t count = list_inner_maxima(scrolled, ours);
            assert_true(count == list_inner_maxima(expected, theirs));
            assert_all_close(ours, theirs, count, 0);
            compared += count;
        }
    }
    assert_true(!is_near || compared > 0);
    nlds_cuboid_stream_destroy(scrolled);
    nlds_cuboid_stream_destroy(expected);
}
END_TEST

START_TEST(a_ring_holds_its_planes_through_any_scrolls)
{
    nlds_random random = {5};
    volume clip = noise_volume(5, 19, 7, 3);
    nlds_ring ring = {.shape = nlds_plane_shape_of(19, 7), .length = 3, .scrolls = true};
    assert_ok(nlds_ring_allocate(&ring));
    for (size_t round = 0; round < 200; round++) {
        /* Mostly one way, so that the planes reach the end of their block. */
        const long way = round < 100 ? 1 : -1;
        const long dx = way * ((long)nlds_random_index(&random, 30) - 8);
        const long dy = way * ((long)nlds_random_index(&random, 10) - 2);
        FOR_EACH_VOXEL (&clip) {
            const size_t at = (size_t)y * ring.shape.stride + (size_t)x;
            nlds_ring_claim(&ring, (size_t)t)[at] = clip.grey[voxel(&clip, x, y, t)];
        }
        nlds_ring_scroll(&ring, dx, dy);
        FOR_EACH_VOXEL (&clip) {
            const float *row = nlds_ring_plane(&ring, (size_t)t) + (size_t)y * ring.shape.stride;
            assert_true(row[x] == clip.grey[voxel(&clip, x - dx, y - dy, t)]);
            assert_true(row[-1] == row[0] && row[clip.width] == row[clip.width - 1]);
        }
    }
    nlds_ring_free(&ring);
}
END_TEST

/* Noise has no plateaus, so a mask only picks among the maxima, whatever work it saves. */
START_TEST(a_mask_keeps_the_maxima_under_it)
{
    nlds_context *context = make_context(1, _i);
    const volume clip = noise_volume(6, 50, 40, 24);
    const volume mask = black_volume(50, 40, 24);
    FOR_EACH_VOXEL (&mask) {
        const bool is_in_patch = (x + 17 * t) % 50 < 16 && (y + 11 * t) % 40 < 14;
        mask.grey[voxel(&mask, x, y, t)] = is_in_patch && x % 7 != 3 ? 1 : 0;
    }
    nlds_cuboid_stream *streams[] = {make_stream(&clip), make_stream(&clip)};
    size_t total = 0;
    for (long t = 0; t < clip.length; t++) {
        const nlds_image frame = volume_frame(&clip, t);
        const nlds_image selected = volume_frame(&mask, t);
        const nlds_flow flow = volume_flow(&clip, t);
        nlds_cuboid_stream_push(streams[0], context, &frame, &flow, NULL);
        if (!nlds_cuboid_stream_push(streams[1], context, &frame, &flow, &selected)) {
            continue;
        }
        const long time = (long)nlds_cuboid_stream_get_time(streams[1]);
        size_t counts[2];
        const nlds_cuboid_maximum *all = nlds_cuboid_stream_get_maxima(streams[0], &counts[0]);
        const nlds_cuboid_maximum *kept = nlds_cuboid_stream_get_maxima(streams[1], &counts[1]);
        size_t found = 0;
        for (size_t i = 0; i < counts[0]; i++) {
            if (mask.grey[voxel(&mask, (long)all[i].x, (long)all[i].y, time)] > 0) {
                assert_true(found < counts[1] && kept[found++].strength == all[i].strength);
            }
        }
        assert_true(found == counts[1]);
        total += found;
    }
    assert_true(total > 10);
    nlds_cuboid_stream_destroy(streams[0]);
    nlds_cuboid_stream_destroy(streams[1]);
    nlds_context_destroy(context);
}
END_TEST

START_TEST(the_rightward_flow_is_summed_under_the_mask_of_its_own_frame)
{
    nlds_context *context = make_context(1, _i);
    const volume clip = noise_volume(3, 21, 6, 12);
    const volume mask = noise_volume(4, 21, 6, 12);
    double expected = 0;
    FOR_EACH_VOXEL (&clip) {
        const size_t at = voxel(&clip, x, y, t);
        mask.grey[at] = mask.u[at];
        clip.v[at] = at % 7 == 0 ? NAN : 0;
        const bool counts = at % 7 != 0 && (t % 3 == 0 || mask.grey[at] > 0) && t + 1 < clip.length;
        expected += counts ? clip.u[at] : 0;
    }
    nlds_cuboid_stream *stream = make_stream(&clip);
    for (long t = 0; t < clip.length; t++) {
        const nlds_image frame = volume_frame(&clip, t);
        const nlds_image selected = volume_frame(&mask, t);
        const nlds_flow flow = volume_flow(&clip, t);
        nlds_cuboid_stream_push(stream, context, &frame, &flow, t % 3 == 0 ? NULL : &selected);
    }
    assert_close(nlds_cuboid_stream_get_rightward_flow(stream), expected, 1e-6);
    nlds_cuboid_stream_destroy(stream);
    nlds_context_destroy(context);
}
END_TEST

START_TEST(mirroring_commutes_with_the_logarithm)
{
    const volume clip = noise_volume(5, 9, 9, 7);
    nlds_cuboid_stream *stream = make_stream(&clip);
    for (long t = 0; t < clip.length; t++) {
        push(stream, &clip, t);
    }
    double covariances[2][NLDS_CUBOID_COVARIANCE_SIZE];
    double descriptors[2][NLDS_CUBOID_DESCRIPTOR_SIZE];
    nlds_cuboid_stream_covariance(stream, NULL, 4, 4, covariances[0]);
    nlds_cuboid_stream_covariance(stream, NULL, 4, 4, covariances[1]);
    nlds_cuboid_mirror_covariance(covariances[1]);
    nlds_logcov *logcov = NULL;
    assert_ok(nlds_logcov_create(NLDS_CUBOID_FEATURES, &logcov));
    assert_ok(nlds_logcov_from_covariances(logcov, NULL, (double *)covariances, 2,
                                           (double *)descriptors,
                                           sizeof descriptors / sizeof(double)));
    assert_true(descriptors[0][1] != descriptors[1][1]);
    nlds_cuboid_mirror_descriptor(descriptors[0]);
    assert_all_close(descriptors[0], descriptors[1], NLDS_CUBOID_DESCRIPTOR_SIZE, 1e-13);
    nlds_logcov_destroy(logcov);
    nlds_cuboid_stream_destroy(stream);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, every_frame_becomes_complete_once_and_in_order, 1, 10);
    tcase_add_loop_test(tests, a_scrolled_stream_is_one_that_saw_moved_frames, 0, 6);
    tcase_add_test(tests, a_ring_holds_its_planes_through_any_scrolls);
    tcase_add_loop_test(tests, a_mask_keeps_the_maxima_under_it, 0, simd_level_count());
    tcase_add_loop_test(tests, the_rightward_flow_is_summed_under_the_mask_of_its_own_frame, 0,
                        simd_level_count());
    tcase_add_test(tests, mirroring_commutes_with_the_logarithm);
}
