/* Checking frames and scaling them: for comparison, and for their mean. */
#include "core/memory.h"
#include "core/parallel.h"
#include "core/validate.h"
#include "kernel/histogram.h"
#include "kernel/kernel.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum {
    NUMBERS_IN_A_TASK = 1 << 13
};

typedef struct frame_set {
    const nlds_kernel *kernel;
    const struct nlds_histogram_loops *loops;
    const char *name;
    size_t dimension;
    const double *rows;
    size_t count;
    double *prepared;
} frame_set;

static size_t rows_in_a_task(size_t dimension)
{
    return nlds_max(1, NUMBERS_IN_A_TASK / nlds_max(1, dimension));
}

static nlds_status scale_histogram(const frame_set *set, size_t row, bool take_root, double *out)
{
    const double *counts = set->rows + row * set->dimension;
    if (set->loops->scale(counts, set->dimension, take_root, out)) {
        return NLDS_OK;
    }
    const double allowed = nlds_rounding_below_zero(nlds_largest(counts, set->dimension));
    for (size_t bin = 0; bin < set->dimension; bin++) {
        if (!isfinite(counts[bin]) || counts[bin] < -allowed) {
            return NLDS_FAIL(NLDS_ERROR_DATA,
                             "%s holds %g at row %zu, bin %zu, but a histogram must be finite and "
                             "not negative",
                             set->name, counts[bin], row, bin);
        }
        out[bin] = fmax(0, counts[bin]);
    }
    set->loops->scale(out, set->dimension, take_root, out);
    return NLDS_OK;
}

static void accumulate_bands(double *histogram, size_t bands, size_t bins)
{
    for (size_t band = 0; band < bands; band++) {
        double sum = 0;
        for (size_t i = band * bins; i < (band + 1) * bins; i++) {
            sum += histogram[i];
            histogram[i] = sum < 1 ? sum : 1;
        }
    }
}

static nlds_status prepare_histograms(void *argument, size_t index, size_t worker)
{
    (void)worker;
    const frame_set *set = argument;
    const nlds_kernel *kernel = set->kernel;
    const size_t step = rows_in_a_task(set->dimension);
    for (size_t row = index * step; row < nlds_min((index + 1) * step, set->count); row++) {
        double *out = set->prepared + row * set->dimension;
        NLDS_TRY(scale_histogram(set, row, kernel->type == NLDS_KERNEL_GEODESIC, out));
        if (kernel->type == NLDS_KERNEL_MDPA) {
            accumulate_bands(out, kernel->bands, set->dimension / kernel->bands);
        }
    }
    return NLDS_OK;
}

nlds_status nlds_kernel_prepare(const nlds_kernel *kernel, nlds_context *context, const char *name,
                                size_t dimension, const double *rows, size_t count,
                                double *prepared)
{
    NLDS_TRY(nlds_kernel_validate_dimension(kernel, dimension));
    if (!nlds_kernel_takes_histograms(kernel)) {
        NLDS_TRY(nlds_validate_matrix(name, rows, count, dimension));
        if (count > 0) {
            memcpy(prepared, rows, count * dimension * sizeof *rows);
        }
        return NLDS_OK;
    }
    NLDS_TRY(nlds_validate_array(name, rows, count, dimension));
    frame_set set = {kernel,  nlds_histogram_loops_for(context), name, dimension, rows, count,
                     prepared};
    return nlds_parallel_for(context, "scaling histograms",
                             nlds_divide_up(count, rows_in_a_task(dimension)), prepare_histograms,
                             &set);
}

/* `set->prepared` is room for one row. */
static nlds_status average(const frame_set *set, nlds_context *context, double *mean)
{
    /* A power of two costs no rounding, and keeps the sum from overflowing. */
    const double weight = ldexp(1, -ilogb((double)set->count) - 1);
    const size_t step = rows_in_a_task(set->dimension);
    memset(mean, 0, set->dimension * sizeof *mean);
    for (size_t row = 0; row < set->count; row++) {
        if (row % step == 0) {
            NLDS_TRY(nlds_parallel_report(context, "averaging frames", row, set->count));
        }
        const double *frame = set->rows + row * set->dimension;
        if (nlds_kernel_takes_histograms(set->kernel)) {
            NLDS_TRY(scale_histogram(set, row, false, set->prepared));
            frame = set->prepared;
        }
        for (size_t i = 0; i < set->dimension; i++) {
            mean[i] += weight * frame[i];
        }
    }
    for (size_t i = 0; i < set->dimension; i++) {
        mean[i] = fmin(fmax(mean[i] / (weight * (double)set->count), -DBL_MAX), DBL_MAX);
    }
    return NLDS_OK;
}

nlds_status nlds_kernel_mean(const nlds_kernel *kernel, nlds_context *context, size_t dimension,
                             const double *frames, size_t frame_count, double *mean,
                             size_t capacity)
{
    NLDS_DEFAULT_FLOATING_POINT;
    NLDS_TRY(NLDS_NOT_NULL(kernel));
    NLDS_TRY(nlds_kernel_validate_dimension(kernel, dimension));
    NLDS_TRY(nlds_validate_size("frame_count", frame_count, 1, NLDS_MAX_COUNT));
    NLDS_TRY(nlds_validate_array("frames", frames, frame_count, dimension));
    NLDS_TRY(nlds_validate_output("mean", mean, capacity, 1, dimension));
    if (!nlds_kernel_takes_histograms(kernel)) {
        NLDS_TRY(nlds_validate_matrix("frames", frames, frame_count, dimension));
    }
    frame_set set = {
        kernel, nlds_histogram_loops_for(context), "frames", dimension, frames, frame_count, NULL};
    NLDS_TRY(NLDS_NEW(set.prepared, dimension));
    const nlds_status status = average(&set, context, mean);
    nlds_free(set.prepared);
    return status;
}
