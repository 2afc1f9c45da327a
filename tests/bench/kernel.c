/* All pairs of frames: each kernel at each level. */
#include "bench/timing.h"
#include "support/generate.h"

#include <nlds/kernel.h>

enum {
    COUNT = 2000,
    SMALL_COUNT = 60,
    BINS = 32
};

typedef struct kernel_run {
    __typeof__(nlds_kernel_values) *compare;
    nlds_kernel *kernel;
    nlds_context *context;
    const double *a;
    const double *b;
    size_t count;
    double *out;
} kernel_run;

static void compare_sets(void *argument)
{
    const kernel_run *run = argument;
    require_ok(run->compare(run->kernel, run->context, BINS, run->a, run->count, run->b, run->count,
                            run->out, run->count * run->count));
}

static void time_kernel(kernel_run run)
{

    require_ok(nlds_context_set_threads(run.context, 1));
    for (int level = 0; level <= (int)nlds_context_get_simd(NULL); level++) {
        require_ok(nlds_context_set_simd(run.context, (nlds_simd)level));
        printf("  %s %5.1f", simd_name(level), 1e3 * best_seconds(compare_sets, &run));
    }
    run.b = run.a;
    printf("  one set %4.1f", 1e3 * best_seconds(compare_sets, &run));
    run.count = SMALL_COUNT;
    printf("  one set of %d %.4f\n", SMALL_COUNT, 1e3 * best_seconds(compare_sets, &run));
}

int main(void)
{
    static const char *const names[] = {"geodesic", "chi2", "MDPA", "HIST", "linear", "RBF"};
    nlds_random random = {1};
    double *frames = require_memory((size_t)2 * COUNT * BINS, sizeof *frames);
    fill_histograms(&random, frames, (size_t)2 * COUNT, BINS);
    kernel_run run = {.a = frames, .b = frames + (size_t)COUNT * BINS, .count = COUNT};
    run.out = require_memory((size_t)COUNT * COUNT, sizeof *run.out);
    require_ok(nlds_context_create(&run.context));

    printf("%d x %d pairs of %d bins, in ms\n", COUNT, COUNT, BINS);
    /* The RBF distance is the linear one. */
    for (int round = 0; round <= 2 * NLDS_KERNEL_RBF; round++) {
        require_ok(nlds_kernel_create((nlds_kernel_type)(round / 2), &run.kernel));
        run.compare = round % 2 ? nlds_kernel_distances : nlds_kernel_values;
        printf("%-8s %-9s", names[round / 2], round % 2 ? "distances" : "values");
        time_kernel(run);
        nlds_kernel_destroy(run.kernel);
    }
    nlds_context_destroy(run.context);
    free(run.out);
    free(frames);
    return EXIT_SUCCESS;
}
