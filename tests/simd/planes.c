/* The recognizer's pixel loops at each level, against brute force. */
#include "motion/cell.h"
#include "motion/warp.h"
#include "support/generate.h"
#include "support/guarded.h"
#include "support/suite.h"

#include <math.h>
#include <stdbool.h>

enum {
    HEIGHT = NLDS_CELL_SIDE + 2,
    CELL_PIXELS = NLDS_CELL_SIDE * NLDS_CELL_SIDE,
    WIDEST = 41
};

static float *random_plane(nlds_random *random, size_t count)
{
    float *plane = guarded_allocate(count * sizeof *plane);
    for (size_t i = 0; i < count; i++) {
        plane[i] = (float)nlds_random_uniform(random);
    }
    return plane;
}

/* The cell's first pixel is at (left, 1). */
static void check_change(const float *before, const float *after, size_t width, size_t left,
                         const nlds_cell *cell)
{
    double expected[NLDS_CHANGE_SUMS] = {0};
    for (size_t i = 0; i < CELL_PIXELS; i++) {
        const size_t at = (1 + i / NLDS_CELL_SIDE) * width + left + i % NLDS_CELL_SIDE;
        const double x = (before[at + 1] + after[at + 1] - before[at - 1] - after[at - 1]) / 4.0;
        const double y =
            (before[at + width] + after[at + width] - before[at - width] - after[at - width]) / 4.0;
        const double t = after[at] - before[at];
        const double terms[] = {x * x, x * y, y * y,      x * t,
                                y * t, t * t, before[at], before[at] * before[at]};
        for (size_t sum = 0; sum < NLDS_CHANGE_SUMS; sum++) {
            expected[sum] += terms[sum];
        }
    }
    for (size_t sum = 0; sum < NLDS_CHANGE_SUMS; sum++) {
        assert_close(cell->change[sum], expected[sum] / CELL_PIXELS, 1e-6);
    }
}

/* The cell's first pixel is at (left, 2). */
static void check_flow(const float *u, const float *v, size_t width, size_t left,
                       const nlds_cell *cell)
{
    double across = 0;
    double down = 0;
    double known = 0;
    for (size_t i = 0; i < CELL_PIXELS; i++) {
        const size_t at = (2 + i / NLDS_CELL_SIDE) * width + left + i % NLDS_CELL_SIDE;
        if (u[at] <= 1 && v[at] <= 1) {
            across += u[at];
            down += v[at];
            known++;
        }
    }
    assert_close(cell->flow.x, across / known, 1e-6);
    assert_close(cell->flow.y, down / known, 1e-6);
}

START_TEST(cells_are_measured_at_any_width)
{
    nlds_context *context = make_context(1, _i);
    const struct nlds_cell_loops *loops = nlds_cell_loops_for(context);
    nlds_random random = {5};
    for (size_t count = 1; count <= 10; count++) {
        const size_t width = count * NLDS_CELL_SIDE + 2;
        const size_t pixels = width * HEIGHT;
        float *first = random_plane(&random, pixels);
        float *second = random_plane(&random, pixels);
        nlds_cell *cells = guarded_allocate(count * sizeof *cells);
        loops->measure_change(first + width + 1, second + width + 1, width, count, cells);
        for (size_t i = 0; i < count; i++) {
            check_change(first, second, width, 1 + i * NLDS_CELL_SIDE, &cells[i]);
        }
        first[pixels - 1] = NAN;
        second[pixels - width + 2] = 1e10F;
        loops->measure_flow(first + 2 * width + 2, second + 2 * width + 2, width, count, cells);
        for (size_t i = 0; i < count; i++) {
            check_flow(first, second, width, 2 + i * NLDS_CELL_SIDE, &cells[i]);
        }
        guarded_free(first, pixels * sizeof *first);
        guarded_free(second, pixels * sizeof *second);
        guarded_free(cells, count * sizeof *cells);
    }
    nlds_context_destroy(context);
}
END_TEST

static double interpolate(const float *plane, size_t width, double at_x, double at_y)
{
    at_x = fmin(fmax(at_x, 0), (double)width - 1);
    at_y = fmin(fmax(at_y, 0), HEIGHT - 1);
    double sum = 0;
    for (size_t y = 0; y < HEIGHT; y++) {
        for (size_t x = 0; x < width; x++) {
            sum += plane[y * width + x] * fmax(0, 1 - fabs((double)x - at_x)) *
                   fmax(0, 1 - fabs((double)y - at_y));
        }
    }
    return sum;
}

START_TEST(planes_shift_by_any_amount)
{
    static const float shifts[][2] = {{0, 0},         {1, -2},  {-0.25F, 0.5F},
                                      {3.75F, -1.5F}, {-50, 9}, {45.5F, 0}};
    nlds_context *context = make_context(1, _i);
    nlds_random random = {6};
    for (size_t width = 1; width <= WIDEST; width += 4) {
        const size_t pixels = width * HEIGHT;
        float *source = random_plane(&random, pixels);
        float *target = random_plane(&random, pixels);
        for (size_t i = 0; i < COUNT_OF(shifts); i++) {
            const nlds_affine field = {{shifts[i][0]}, {shifts[i][1]}};
            nlds_warp_loops_for(context)->warp(source, width, HEIGHT, &field, target, width);
            for (size_t y = 0; y < HEIGHT; y++) {
                for (size_t x = 0; x < width; x++) {
                    assert_close(target[y * width + x],
                                 interpolate(source, width, (double)x + shifts[i][0],
                                             (double)y + shifts[i][1]),
                                 1e-6);
                }
            }
        }
        guarded_free(source, pixels * sizeof *source);
        guarded_free(target, pixels * sizeof *target);
    }
    nlds_context_destroy(context);
}
END_TEST

/* Interpolation, and the extrapolation at the ends of a run, are both exact on a bilinear surface.
 */
static double surface(double x, double y)
{
    return 0.3 + 0.02 * x - 0.01 * y + 0.001 * x * y;
}

START_TEST(planes_follow_a_zoom_and_a_roll)
{
    static const nlds_affine fields[] = {{{-0.6F, 0.03F, 0}, {-0.4F, 0, 0.03F}},
                                         {{0.3F, 0, -0.02F}, {-0.5F, 0.02F, 0}},
                                         {{2, -0.04F, 0.01F}, {1, -0.01F, -0.04F}}};
    nlds_context *context = make_context(1, _i);
    nlds_random random = {7};
    size_t checked = 0;
    for (size_t side = 1; side <= WIDEST; side += 5) {
        const size_t pixels = side * side;
        float *source = random_plane(&random, pixels);
        float *target = random_plane(&random, pixels);
        for (const nlds_affine *field = fields; field < fields + COUNT_OF(fields); field++) {
            for (size_t y = 0; y < side; y++) {
                for (size_t x = 0; x < side; x++) {
                    source[y * side + x] = (float)surface((double)x, (double)y);
                }
            }
            nlds_warp_loops_for(context)->warp(source, side, side, field, target, side);
            for (size_t i = 0; i < pixels; i++) {
                const size_t row = i / side;
                const double x = (double)(i % side);
                const double y = (double)row;
                const double to_x = x + field->dx[0] + field->dx[1] * x + field->dx[2] * y;
                const double to_y = y + field->dy[0] + field->dy[1] * x + field->dy[2] * y;
                const double last = (double)side - 1;
                const bool is_inside = fmin(to_x, to_y) >= 1 && fmax(to_x, to_y) <= last - 1;
                assert_close(target[i],
                             surface(fmin(fmax(to_x, 0), last), fmin(fmax(to_y, 0), last)),
                             is_inside ? 1e-5 : 0.03);
                checked += is_inside;
            }
        }
        guarded_free(source, pixels * sizeof *source);
        guarded_free(target, pixels * sizeof *target);
    }
    ck_assert_uint_gt(checked, 10000);
    nlds_context_destroy(context);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, cells_are_measured_at_any_width, 0, simd_level_count());
    tcase_add_loop_test(tests, planes_shift_by_any_amount, 0, simd_level_count());
    tcase_add_loop_test(tests, planes_follow_a_zoom_and_a_roll, 0, simd_level_count());
}
