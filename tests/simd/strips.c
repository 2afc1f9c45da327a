/* The dense cue's loops at each level, against plain statements. */
#include "cues/dense/strips.h"
#include "cues/dense/levels.h"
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

static void add_pixel(const nlds_dense_strip *strip, size_t step, size_t row, size_t column,
                      double *sums)
{
    const ptrdiff_t down = (ptrdiff_t)strip->stride;
    const float *grey =
        strip->grey + step * NLDS_DENSE_PLANES * strip->plane_size + row * strip->stride + column;
    const float *u = grey + strip->plane_size;
    const float *v = u + strip->plane_size;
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
    if (row % NLDS_FEATURE_ROW_STEP == step % NLDS_FEATURE_ROW_STEP) {
        double *product = sums + NLDS_DENSE_SECOND_MOMENTS;
        for (size_t i = 0; i < NLDS_DENSE_FEATURES; i++) {
            sums[NLDS_DENSE_FIRST_MOMENTS + i] += NLDS_FEATURE_ROW_STEP * features[i];
            for (size_t j = i; j < NLDS_DENSE_FEATURES; j++) {
                *product++ += NLDS_FEATURE_ROW_STEP * features[i] * features[j];
            }
        }
    }
}

START_TEST(a_cell_holds_the_means_of_its_directions_and_moments)
{
    const size_t side = NLDS_DENSE_CELL_SIDE;
    nlds_context *context = make_context(1, _i);
    nlds_random random = {1};
    for (size_t count = 1; count <= MOST_CELLS; count++) {
        const size_t width = count * side + 2;
        const size_t steps = MOST_CELLS + 1 - count;
        const size_t size = steps * NLDS_DENSE_PLANES * width * HEIGHT;
        float *planes = normal_plane(&random, size);
        nlds_dense_cell *cells = guarded_allocate(count * sizeof *cells);
        const nlds_dense_strip strip = {.grey = planes + width + 1,
                                        .stride = width,
                                        .plane_size = width * HEIGHT,
                                        .step_count = steps,
                                        .cell_count = count,
                                        .resting_speed = 1.8F};
        nlds_dense_loops_for(context)->average_cells(&strip, cells);
        for (size_t cell = 0; cell < count; cell++) {
            double sums[NLDS_DENSE_SUMS] = {0};
            const size_t pixels = steps * side * side;
            for (size_t i = 0; i < pixels; i++) {
                add_pixel(&strip, i / side / side, i / side % side, cell * side + i % side, sums);
            }
            for (size_t sum = 0; sum < NLDS_DENSE_SUMS; sum++) {
                assert_close(cells[cell].means[sum], sums[sum] / (double)pixels, 1e-5);
            }
        }
        guarded_free(planes, size * sizeof *planes);
        guarded_free(cells, count * sizeof *cells);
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

/* As docs/model-format.md gives them. */
static int decode(unsigned code)
{
    static const int magnitudes[] = {0, 9, 19, 31, 45, 63, 88, 127};
    return code >= 8 ? -magnitudes[code - 8] : magnitudes[code];
}

START_TEST(the_dot_products_are_exact)
{
    static const size_t steps[] = {1, 2, 3, 7, 1024};
    nlds_context *context = make_context(1, _i);
    const struct nlds_level_loops *loops = nlds_level_loops_for(context);
    nlds_random random = {3};
    for (size_t trial = 0; trial < COUNT_OF(steps); trial++) {
        const size_t count = steps[trial] * NLDS_DOT_STEP;
        uint8_t *a = guarded_allocate(count);
        uint8_t *b = guarded_allocate(count);
        int64_t fine = 0;
        int64_t coarse = 0;
        for (size_t i = 0; i < count; i++) {
            a[i] = (uint8_t)nlds_random_index(&random, 256);
            b[i] = (uint8_t)nlds_random_index(&random, 256);
            fine += (int64_t)(int8_t)a[i] * (int8_t)b[i];
        }
        for (size_t i = count / 2; i < count; i++) {
            coarse +=
                decode(a[i] % 16U) * decode(b[i] % 16U) + decode(a[i] / 16U) * decode(b[i] / 16U);
        }
        assert_true(loops->dot_fine(a, b, count) == fine);
        assert_true(loops->dot_coarse(a + count / 2, b + count / 2, count / 2) == coarse);
        memset(a, 0x80, count);
        assert_true(loops->dot_fine(a, a, count) == (int64_t)count * 128 * 128);
        memset(a, 0xFF, count);
        memset(b, 0x77, count);
        assert_true(loops->dot_coarse(a, b, count) == (int64_t)count * 2 * -127 * 127);
        guarded_free(a, count);
        guarded_free(b, count);
    }
    nlds_context_destroy(context);
}
END_TEST

void add_tests(TCase *tests)
{
    const int levels = simd_level_count();
    tcase_add_loop_test(tests, a_cell_holds_the_means_of_its_directions_and_moments, 0, levels);
    tcase_add_loop_test(tests, unknown_flow_becomes_rest_and_fast_flow_is_held_back, 0, levels);
    tcase_add_loop_test(tests, the_dot_products_are_exact, 0, levels);
}
