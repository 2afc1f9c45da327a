/* HOOF at each level, against a plain atan2f loop. */
#include "bench/timing.h"
#include "support/generate.h"

#include <nlds/hoof.h>

#include <string.h>

enum {
    WIDTH = 180,
    HEIGHT = 144,
    PIXELS = WIDTH * HEIGHT,
    BINS = 32,
    LEAST_RATIO = 10
};

typedef struct hoof_run {
    nlds_hoof *hoof;
    nlds_context *context;
    nlds_flow flow;
    const nlds_image *mask;
    double histogram[2 * BINS];
} hoof_run;

/* Smooth, as real flow is, so that neighbours often share a bin. */
static void draw_flow(float *pairs, unsigned char *mask)
{
    nlds_random random = {1};
    for (size_t y = 0; y < HEIGHT; y++) {
        for (size_t x = 0; x < WIDTH; x++) {
            const size_t i = y * WIDTH + x;
            const double length =
                0.02 + 2 * exp(-pow(((double)x - 80) / 20, 2) - pow(((double)y - 70) / 40, 2));
            const double angle =
                3 * sin((double)x / 17) + (double)y / 9 + 0.05 * random_normal(&random);
            pairs[2 * i] = (float)(length * cos(angle));
            pairs[2 * i + 1] = (float)(length * sin(angle));
            mask[i] = x >= 8 && x < WIDTH - 8;
        }
    }
}

static void run_plainly(void *argument)
{
    hoof_run *run = argument;
    double total = 0;
    memset(run->histogram, 0, sizeof run->histogram);
    for (size_t i = 0; i < PIXELS; i++) {
        const float u = run->flow.u[2 * i];
        const float v = run->flow.v[2 * i];
        const int bin = (int)((atan2f(v, fabsf(u)) * (float)M_1_PI + 0.5F) * BINS);
        const float length = sqrtf(u * u + v * v);
        run->histogram[bin < BINS ? bin : BINS - 1] += length;
        total += length;
    }
    for (size_t bin = 0; bin < BINS; bin++) {
        run->histogram[bin] /= total;
    }
}

static void run_library(void *argument)
{
    hoof_run *run = argument;
    require_ok(nlds_hoof_compute(run->hoof, run->context, &run->flow, run->mask, run->histogram,
                                 sizeof run->histogram / sizeof *run->histogram, NULL));
}

/* Prints a row of times, and returns the last. */
static double time_levels(const char *name, hoof_run *run, size_t bins, size_t bands,
                          double least_length)
{
    require_ok(nlds_hoof_create(bins, &run->hoof));
    require_ok(nlds_hoof_set_bands(run->hoof, bands));
    require_ok(nlds_hoof_set_least_length(run->hoof, least_length));
    double seconds = 0;
    printf("%-28s", name);
    for (int level = 0; level <= (int)nlds_context_get_simd(NULL); level++) {
        require_ok(nlds_context_set_simd(run->context, (nlds_simd)level));
        seconds = best_seconds(run_library, run);
        printf("  %s %.3f", simd_name(level), 1e9 * seconds / PIXELS);
    }
    printf("\n");
    nlds_hoof_destroy(run->hoof);
    return seconds;
}

int main(void)
{
    static float pairs[2 * PIXELS];
    static unsigned char inside[PIXELS];
    draw_flow(pairs, inside);
    const nlds_image mask = nlds_image_u8(inside, WIDTH, HEIGHT, 0);
    hoof_run plain = {.flow = nlds_flow_interleaved(pairs, WIDTH, HEIGHT, 0)};
    hoof_run run = plain;
    require_ok(nlds_context_create(&run.context));
    require_ok(nlds_context_set_threads(run.context, 1));

    printf("HOOF of %d x %d, in ns a pixel on one thread\n", WIDTH, HEIGHT);
    const double plain_seconds = best_seconds(run_plainly, &plain);
    const double ratio = plain_seconds / time_levels("32 bins", &run, BINS, 1, 0);
    double difference = 0;
    for (size_t bin = 0; bin < BINS; bin++) {
        difference += fabs(run.histogram[bin] - plain.histogram[bin]);
    }
    time_levels("16 x 3, least length 0.1", &run, 16, 3, 0.1);
    run.mask = &mask;
    time_levels("16 x 3, masked border", &run, 16, 3, 0);
    printf("a plain atan2f loop takes %.2f: %.1f times as long (the aim is %d); the histograms "
           "differ by %.1e\n",
           1e9 * plain_seconds / PIXELS, ratio, LEAST_RATIO, difference);
    nlds_context_destroy(run.context);
    return difference < 1e-3 ? EXIT_SUCCESS : EXIT_FAILURE;
}
