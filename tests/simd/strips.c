/* The dense cue's loops at each level, against plain statements. */
#include "cues/strips.h"
#include "support/generate.h"
#include "support/guarded.h"
#include "support/suite.h"

#include <math.h>
#include <string.h>

enum {
    HEIGHT = NLDS_DENSE_CELL_SIDE + 2,
    MOST_CELLS = 5
};

static float *normal_plane(nlds_random *random, size_t count)
{
    float *plane = guarded_allocate(count * sizeof *plane);
    for (size_t i = 0; i < count; i++) {
        plane[i] = (float)random_normal(random);
    }
    return plane;
}

/* By the law of sines, into the two directions between which the vector lies. */
static void split_vector(double x, double y, double *bins)
{
    const double sector = 2 * M_PI / NLDS_DIRECTIONS;
    const double angle = atan2(y, x) + 2 * M_PI;
    const size_t first = (size_t)(angle / sector);
    const double beyond = angle - sector * (double)first;
    bins[first % NLDS_DIRECTIONS] += hypot(x, y) * sin(sector - beyond) / sin(sector);
    bins[(first + 1) % NLDS_DIRECTIONS] += hypot(x, y) * sin(beyond) / sin(sector);
}

static void add_pixel(const nlds_dense_strip *strip, size_t row, size_t column, double *sums)
{
    const ptrdiff_t down = (ptrdiff_t)strip->stride;
    const float *grey = strip->grey + row * strip->stride + column;
    const float *u = strip->u + row * strip->stride + column;
    const float *v = strip->v + row * strip->stride + column;
    const double features[NLDS_DENSE_FEATURES] = {grey[1] - grey[-1],
                                                  grey[down] - grey[-down],
                                                  fabs(grey[1] - 2.0 * grey[0] + grey[-1]),
                                                  fabs(grey[down] - 2.0 * grey[0] + grey[-down]),
                                                  u[0],
                                                  v[0],
                                                  u[1] - u[-1],
                                                  u[down] - u[-down],
                                                  v[1] - v[-1],
                                                  v[down] - v[-down]};
    split_vector(features[0], features[1], sums + NLDS_DENSE_HOG);
    if (hypotf(u[0], v[0]) < strip->resting_speed) {
        sums[NLDS_DENSE_HOF + NLDS_DIRECTIONS] += strip->resting_speed;
    } else {
        split_vector(u[0], v[0], sums + NLDS_DENSE_HOF);
    }
    split_vector(features[6], features[7], sums + NLDS_DENSE_MBH);
    split_vector(features[8], features[9], sums + NLDS_DENSE_MBH + NLDS_DIRECTIONS);
    if (row % NLDS_FEATURE_ROW_STEP == strip->first_feature_row) {
        double *product = sums + NLDS_DENSE_SECOND_MOMENTS;
        for (size_t i = 0; i < NLDS_DENSE_FEATURES; i++) {
            sums[NLDS_DENSE_FIRST_MOMENTS + i] += features[i];
            for (size_t j = i; j < NLDS_DENSE_FEATURES; j++) {
                *product++ += features[i] * features[j];
            }
        }
    }
}

START_TEST(a_strip_adds_its_directions_and_moments_to_the_sums)
{
    nlds_context *context = make_context(1, _i);
    nlds_random random = {1};
    for (size_t cells = 1; cells <= MOST_CELLS; cells++) {
        const size_t count = cells * NLDS_DENSE_CELL_SIDE;
        const size_t width = count + 2;
        const size_t size = count * NLDS_DENSE_SUMS;
        float *planes[3];
        for (size_t i = 0; i < COUNT_OF(planes); i++) {
            planes[i] = normal_plane(&random, width * HEIGHT);
        }
        float *sums = normal_plane(&random, size);
        const float *before = memcpy(scratch(size, sizeof *sums), sums, size * sizeof *sums);
        const nlds_dense_strip strip = {.grey = planes[0] + width + 1,
                                        .u = planes[1] + width + 1,
                                        .v = planes[2] + width + 1,
                                        .stride = width,
                                        .count = count,
                                        .first_feature_row = cells % NLDS_FEATURE_ROW_STEP,
                                        .resting_speed = 0.8F};
        nlds_dense_loops_for(context)->sum_strip(&strip, sums);
        for (size_t column = 0; column < count; column++) {
            double expected[NLDS_DENSE_SUMS] = {0};
            for (size_t row = 0; row < NLDS_DENSE_CELL_SIDE; row++) {
                add_pixel(&strip, row, column, expected);
            }
            for (size_t sum = 0, at = column; sum < NLDS_DENSE_SUMS; sum++, at += count) {
                assert_close(sums[at], before[at] + expected[sum], 1e-5);
            }
        }
        for (size_t i = 0; i < COUNT_OF(planes); i++) {
            guarded_free(planes[i], width * HEIGHT * sizeof *planes[i]);
        }
        guarded_free(sums, size * sizeof *sums);
    }
    nlds_context_destroy(context);
}
END_TEST

START_TEST(unknown_flow_becomes_rest_and_fast_flow_is_held_back)
{
    static const float unknown[] = {NAN, INFINITY, -1e10F};
    nlds_context *context = make_context(1, _i);
    nlds_random random = {2};
    for (size_t count = 1; count <= 40; count++) {
        float *planes[4]; /* u and v, and then the same tamed */
        for (size_t i = 0; i < COUNT_OF(planes); i++) {
            planes[i] = normal_plane(&random, count);
        }
        const size_t spoilt = nlds_random_index(&random, count);
        planes[count % 2][spoilt] = unknown[count % COUNT_OF(unknown)];
        nlds_dense_loops_for(context)->tame_flow(planes[0], planes[1], count, 1, planes[2],
                                                 planes[3]);
        for (size_t i = 0; i < 2 * count; i++) {
            const double part = planes[i % 2][i / 2];
            assert_close(planes[2 + i % 2][i / 2], i / 2 == spoilt ? 0 : fmax(fmin(part, 1), -1),
                         0);
        }
        for (size_t i = 0; i < COUNT_OF(planes); i++) {
            guarded_free(planes[i], count * sizeof *planes[i]);
        }
    }
    nlds_context_destroy(context);
}
END_TEST

START_TEST(the_dot_product_is_exact)
{
    static const size_t steps[] = {1, 2, 3, 7, 1024};
    nlds_context *context = make_context(1, _i);
    const struct nlds_dense_loops *loops = nlds_dense_loops_for(context);
    nlds_random random = {3};
    for (size_t trial = 0; trial < COUNT_OF(steps); trial++) {
        const size_t count = steps[trial] * NLDS_DOT_STEP;
        int8_t *a = guarded_allocate(count);
        int8_t *b = guarded_allocate(count);
        int64_t expected = 0;
        for (size_t i = 0; i < count; i++) {
            a[i] = (int8_t)((int)nlds_random_index(&random, 256) + INT8_MIN);
            b[i] = (int8_t)((int)nlds_random_index(&random, 256) + INT8_MIN);
            expected += (int64_t)a[i] * b[i];
        }
        assert_true(loops->dot(a, b, count) == expected);
        memset(a, INT8_MIN, count);
        assert_true(loops->dot(a, a, count) == (int64_t)count * INT8_MIN * INT8_MIN);
        guarded_free(a, count);
        guarded_free(b, count);
    }
    nlds_context_destroy(context);
}
END_TEST

void add_tests(TCase *tests)
{
    const int levels = simd_level_count();
    tcase_add_loop_test(tests, a_strip_adds_its_directions_and_moments_to_the_sums, 0, levels);
    tcase_add_loop_test(tests, unknown_flow_becomes_rest_and_fast_flow_is_held_back, 0, levels);
    tcase_add_loop_test(tests, the_dot_product_is_exact, 0, levels);
}
