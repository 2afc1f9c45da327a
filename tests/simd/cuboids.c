/* Each level against the scalar one, on every tail, with planes that end at a forbidden page. */
#include "cuboid/covariance.h"
#include "cuboid/response.h"
#include "support/generate.h"
#include "support/guarded.h"
#include "support/suite.h"

#include <math.h>
#include <string.h>

enum {
    HEIGHT = 6,
    MOST_WIDTH = 35,
    FRAMES = 9
};

static nlds_ring noise_ring(uint64_t seed, size_t width, size_t length, bool bordered)
{
    nlds_random random = {seed};
    nlds_ring ring = {.shape = nlds_plane_shape_of(width, HEIGHT), .length = length};
    ring.planes = guarded_allocate(length * ring.shape.size * sizeof(float));
    for (size_t row = 0; row < length * HEIGHT; row++) {
        float *pixels = nlds_ring_plane(&ring, row / HEIGHT) + row % HEIGHT * ring.shape.stride;
        for (size_t x = 0; x < width; x++) {
            pixels[x] = (float)nlds_random_uniform(&random);
        }
        if (bordered) {
            nlds_row_repeat_ends(pixels, width);
        }
    }
    return ring;
}

static void free_ring(const nlds_ring *ring)
{
    guarded_free(ring->planes, ring->length * ring->shape.size * sizeof(float));
}

static nlds_region whole_frame(size_t width)
{
    nlds_region region = {width, HEIGHT, scratch(HEIGHT, sizeof(nlds_run)), 0};
    nlds_region_read(&region, NULL, NULL);
    return region;
}

/* The border counts too. */
static void assert_planes_close(const nlds_ring *pair)
{
    for (size_t y = 0; y < HEIGHT; y++) {
        const float *first = nlds_ring_plane(pair, 0) + y * pair->shape.stride - 1;
        const float *second = nlds_ring_plane(pair, 1) + y * pair->shape.stride - 1;
        for (size_t x = 0; x < pair->shape.width + 2; x++) {
            assert_close(second[x], first[x], 3e-7);
        }
    }
}

START_TEST(filters_agree)
{
    static const double scales[][2] = {
        {2, 1.5}, {0.4, 1.8}, {9, 2}, {NLDS_DETECTOR_MAX_SCALE, 1.2}};
    nlds_context *context = make_context(1, _i);
    const struct nlds_response_loops *levels[] = {&nlds_response_loops_scalar,
                                                  nlds_response_loops_for(context)};
    for (size_t round = 0; round < MOST_WIDTH * COUNT_OF(scales); round++) {
        const size_t width = 1 + round % MOST_WIDTH;
        nlds_filters filters;
        nlds_filters_design(&filters, scales[round / MOST_WIDTH][0], scales[round / MOST_WIDTH][1]);
        const nlds_ring in = noise_ring(round, width, FRAMES, true);
        const nlds_ring out = noise_ring(0, width, 2, true);
        const size_t line_bytes = nlds_smoothing_scratch_size(&in.shape) * sizeof(float);
        float *lines = guarded_allocate(line_bytes);
        for (size_t k = 0; k < 2; k++) {
            levels[k]->smooth(&filters, &in.shape, nlds_ring_plane(&in, FRAMES - 1), lines,
                              nlds_ring_plane(&out, k));
        }
        assert_planes_close(&out);
        const float *window[FRAMES];
        nlds_ring_list(&in, FRAMES - 2, filters.temporal_radius, FRAMES, window);
        const nlds_region whole = whole_frame(width);
        for (size_t k = 0; k < 2; k++) {
            levels[k]->respond(&filters, &in.shape, window, &whole, nlds_ring_plane(&out, k));
        }
        assert_planes_close(&out);
        guarded_free(lines, line_bytes);
        free_ring(&in);
        free_ring(&out);
    }
    nlds_context_destroy(context);
}
END_TEST

START_TEST(peaks_agree)
{
    nlds_context *context = make_context(1, _i);
    size_t total = 0;
    for (size_t width = 1; width <= MOST_WIDTH; width++) {
        const nlds_ring in = noise_ring(width, width, NLDS_PEAK_FRAMES, true);
        const float *window[NLDS_PEAK_FRAMES];
        nlds_ring_list(&in, NLDS_PEAK_FRAMES - 1, NLDS_PEAK_REACH, NLDS_PEAK_FRAMES, window);
        nlds_pixel expected[MOST_WIDTH * HEIGHT];
        nlds_pixel actual[MOST_WIDTH * HEIGHT];
        const nlds_region whole = whole_frame(width);
        const size_t count =
            nlds_response_loops_scalar.find_peaks(&in.shape, window, &whole, expected);
        assert_true(nlds_response_loops_for(context)->find_peaks(&in.shape, window, &whole,
                                                                 actual) == count);
        assert_true(memcmp(actual, expected, count * sizeof *actual) == 0);
        total += count;
        free_ring(&in);
    }
    assert_true(total > MOST_WIDTH);
    nlds_context_destroy(context);
}
END_TEST

START_TEST(covariances_and_flow_sums_agree)
{
    nlds_context *scalar = make_context(1, NLDS_SIMD_SCALAR);
    nlds_context *context = make_context(1, _i);
    for (size_t width = 1; width <= MOST_WIDTH; width++) {
        const nlds_ring grey = noise_ring(width, width, 4, true);
        const nlds_ring u = noise_ring(100 + width, width, 3, false);
        const nlds_ring v = noise_ring(200 + width, width, 3, false);
        nlds_ring_plane(&v, 2)[width / 2] = NAN;
        for (size_t cut = 0; cut < 2 * width - 1; cut++) {
            const nlds_extent x =
                cut < width ? (nlds_extent){cut, width} : (nlds_extent){0, cut - width + 1};
            const nlds_cuboid cuboid = {&grey, &u, &v, 4, 3, x, {0, HEIGHT}, {0, 4}};
            double expected[NLDS_CUBOID_COVARIANCE_SIZE];
            double actual[NLDS_CUBOID_COVARIANCE_SIZE];
            nlds_cuboid_covariance(&cuboid, scalar, expected);
            nlds_cuboid_covariance(&cuboid, context, actual);
            assert_all_close(actual, expected, COUNT_OF(actual), 1e-10);
        }
        const nlds_region whole = whole_frame(width);
        const float *planes[] = {nlds_ring_plane(&u, 2), nlds_ring_plane(&v, 2)};
        assert_close(
            nlds_covariance_loops_for(context)->sum_rightward(&u.shape, planes[0], planes[1],
                                                              &whole),
            nlds_covariance_loops_scalar.sum_rightward(&u.shape, planes[0], planes[1], &whole),
            1e-6);
        free_ring(&grey);
        free_ring(&u);
        free_ring(&v);
    }
    nlds_context_destroy(context);
    nlds_context_destroy(scalar);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, filters_agree, 1, simd_level_count());
    tcase_add_loop_test(tests, peaks_agree, 1, simd_level_count());
    tcase_add_loop_test(tests, covariances_and_flow_sums_agree, 1, simd_level_count());
}
