/* Turns flow into histograms, and compares them by a built-in kernel and by one of our own. */
#include "check.h"

#include <nlds/nlds.h>

#include <math.h>

enum {
    WIDTH = 64,
    HEIGHT = 48,
    BINS = 16,
    BANDS = 3,
    SIZE = BANDS * BINS,
    COUNT = 3
};

/* A square that moves by (u, v) before a still background. */
static void draw_flow(float u, float v, float *pairs)
{
    for (size_t i = 0; i < (size_t)WIDTH * HEIGHT; i++) {
        const int inside = i % WIDTH / 16 == 1 && i / WIDTH / 16 == 1;
        pairs[2 * i] = inside ? u : 0;
        pairs[2 * i + 1] = inside ? v : 0;
    }
}

static double quadratic(void *user_data, size_t dimension, const double *a, const double *b)
{
    double sum = *(const double *)user_data;
    for (size_t i = 0; i < dimension; i++) {
        sum += a[i] * b[i];
    }
    return sum * sum;
}

int main(void)
{
    static const float motions[COUNT][2] = {{1, 0}, {-3, 0}, {0, -1}};
    static float pairs[2 * WIDTH * HEIGHT];
    double histograms[COUNT * SIZE];

    nlds_hoof *hoof = NULL;
    CHECK(nlds_hoof_create(BINS, &hoof));
    CHECK(nlds_hoof_set_bands(hoof, BANDS));
    for (size_t t = 0; t < COUNT; t++) {
        draw_flow(motions[t][0], motions[t][1], pairs);
        const nlds_flow flow = nlds_flow_interleaved(pairs, WIDTH, HEIGHT, 0);
        CHECK(nlds_hoof_compute(hoof, NULL, &flow, NULL, histograms + t * SIZE, SIZE, NULL));
    }
    nlds_hoof_destroy(hoof);

    nlds_kernel *kernel = NULL;
    double distances[COUNT * COUNT];
    CHECK(nlds_kernel_create(NLDS_KERNEL_CHI2, &kernel));
    CHECK(nlds_kernel_distances(kernel, NULL, SIZE, histograms, COUNT, histograms, COUNT, distances,
                                sizeof distances / sizeof *distances));
    nlds_kernel_destroy(kernel);
    printf("chi2 from rightward motion: %.3f to faster leftward, %.3f to upward\n", distances[1],
           distances[2]);

    double offset = 1;
    double own[COUNT];
    CHECK(nlds_kernel_create_custom(quadratic, &offset, &kernel));
    CHECK(nlds_kernel_distances(kernel, NULL, SIZE, histograms, 1, histograms, COUNT, own, COUNT));
    nlds_kernel_destroy(kernel);
    printf("the same by a quadratic kernel: %.3f and %.3f\n", own[1], own[2]);

    const int as_expected =
        distances[1] < 1e-12 && fabs(distances[2] - 1) < 1e-12 && own[1] < own[2];
    return as_expected ? EXIT_SUCCESS : EXIT_FAILURE;
}
