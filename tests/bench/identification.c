/* Identification at each SIMD level, and on long series. */
#include "support/generate.h"
#include "timing.h"

#include <nlds/identifier.h>

enum {
    ORDER = 5,
    LONG_SERIES = 10000
};

typedef struct fitting {
    nlds_context *context;
    nlds_identifier *identifier;
    size_t dimension, frame_count;
    double *frames;
} fitting;

static fitting start_fitting(nlds_context *context, nlds_kernel_type type, size_t dimension,
                             size_t frame_count)
{
    fitting self = {context, NULL, dimension, frame_count,
                    require_memory(frame_count * dimension, sizeof(double))};
    nlds_kernel *kernel = NULL;
    require_ok(nlds_kernel_create(type, &kernel));
    require_ok(nlds_identifier_create(kernel, ORDER, &self.identifier));
    nlds_kernel_destroy(kernel);
    fill_histogram_series(&(nlds_random){1}, self.frames, frame_count, dimension);
    return self;
}

static void fit(void *argument)
{
    const fitting *self = argument;
    nlds_system *system = NULL;
    require_ok(nlds_identifier_fit(self->identifier, self->context, self->dimension, self->frames,
                                   self->frame_count, &system));
    nlds_system_destroy(system);
}

static double seconds_for(void (*run)(void *), fitting self)
{
    const double seconds = best_seconds(run, &self);
    nlds_identifier_destroy(self.identifier);
    free(self.frames);
    return seconds;
}

static double fit_seconds(nlds_context *context, nlds_kernel_type type, size_t dimension,
                          size_t frame_count)
{
    return seconds_for(fit, start_fitting(context, type, dimension, frame_count));
}

static void time_levels(nlds_context *context)
{
    printf("60 frames, order 5, in us: geodesic with 32 bins, with 48, and chi2 with 32\n");
    for (int level = 0; level <= (int)nlds_context_get_simd(NULL); level++) {
        require_ok(nlds_context_set_simd(context, (nlds_simd)level));
        printf("  %-9s %7.1f", simd_name(level),
               1e6 * fit_seconds(context, NLDS_KERNEL_GEODESIC, 32, 60));
        printf(" %7.1f", 1e6 * fit_seconds(context, NLDS_KERNEL_GEODESIC, 48, 60));
        printf(" %7.1f\n", 1e6 * fit_seconds(context, NLDS_KERNEL_CHI2, 32, 60));
    }
}

/* Prints the times of a quarter, half and all of the long series, and gives the power of the length
 * by which they grow. */
static double time_growth(nlds_context *context, nlds_kernel_type type, const char *name)
{
    double seconds[3];
    printf("%s, 32 bins:", name);
    for (size_t i = 0; i < 3; i++) {
        const size_t frame_count = (size_t)LONG_SERIES >> (2 - i);
        seconds[i] = fit_seconds(context, type, 32, frame_count);
        printf(" %zu frames %.2f ms;", frame_count, 1e3 * seconds[i]);
    }
    const double power = log2(seconds[2] / seconds[0]) / 2;
    printf(" grows as length^%.2f\n", power);
    return power;
}

/* Runs first, as it reads the growth of the process's peak. */
static bool measure_narrow_series(nlds_context *context)
{
    const size_t count = 4000000;
    fitting self = start_fitting(context, NLDS_KERNEL_LINEAR, 1, count);
    fill_normal(&(nlds_random){1}, self.frames, count);
    const double before = peak_resident_bytes();
    fit(&self);
    const double copies = (peak_resident_bytes() - before) / (double)(count * sizeof(double));
    printf("4,000,000 x 1, linear: %.2f times the memory of the frames (under 2.5)\n", copies);
    nlds_identifier_destroy(self.identifier);
    free(self.frames);
    return copies < 2.5;
}

/* Under RBF, a ramp's leading eigenvalues are too crowded for Lanczos iteration. */
static void time_crowded_spectrum(nlds_context *context)
{
    fitting self = start_fitting(context, NLDS_KERNEL_RBF, 1, 3000);
    for (size_t t = 0; t < self.frame_count; t++) {
        self.frames[t] = (double)t;
    }
    printf("a ramp of 3,000 frames, RBF: %.2f s\n", seconds_for(fit, self));
}

int main(void)
{
    nlds_context *context = NULL;
    require_ok(nlds_context_create(&context));
    const bool lean = measure_narrow_series(context);
    time_levels(context);

    const bool linear = time_growth(context, NLDS_KERNEL_GEODESIC, "geodesic") < 1.5;
    const bool quadratic = time_growth(context, NLDS_KERNEL_CHI2, "chi2") < 2.5;
    time_crowded_spectrum(context);
    nlds_context_destroy(context);
    if (!linear || !quadratic) {
        printf("time should grow linearly for geodesic, and quadratically for chi2\n");
        return EXIT_FAILURE;
    }
    return lean ? EXIT_SUCCESS : EXIT_FAILURE;
}
