#include "system/delays.h"

#include "core/memory.h"

#include <math.h>

nlds_status nlds_delays_validate_length(nlds_delays delays, const char *name, size_t frame_count)
{
    if (frame_count < nlds_delays_span(delays)) {
        return NLDS_FAIL(NLDS_ERROR_ARGUMENT, "%s is %zu, but %zu delays %zu apart need %zu frames",
                         name, frame_count, delays.count, delays.step, nlds_delays_span(delays));
    }
    return NLDS_OK;
}

static double scale_of_stack(nlds_delays delays, const nlds_kernel *kernel)
{
    const double share = nlds_kernel_takes_histograms(kernel) ? 1 / (double)delays.count : 1;
    return kernel->type == NLDS_KERNEL_GEODESIC ? sqrt(share) : share;
}

nlds_status nlds_delays_prepare(nlds_delays delays, const nlds_kernel *kernel,
                                nlds_context *context, const char *name, size_t dimension,
                                const double *frames, size_t frame_count, double **out)
{
    NLDS_TRY(NLDS_NEW(*out, frame_count * dimension));
    NLDS_TRY(nlds_kernel_prepare(kernel, context, name, dimension, frames, frame_count, *out));
    if (delays.count == 1) {
        return NLDS_OK;
    }
    const size_t stack_count = frame_count - nlds_delays_span(delays) + 1;
    const double scale = scale_of_stack(delays, kernel);
    double *stacks = NULL;
    NLDS_TRY(NLDS_NEW(stacks, stack_count * delays.count * dimension));
    double *next = stacks;
    for (size_t t = 0; t < stack_count; t++) {
        for (size_t delay = 0; delay < delays.count; delay++, next += dimension) {
            const double *frame = *out + (t + delay * delays.step) * dimension;
            for (size_t j = 0; j < dimension; j++) {
                next[j] = frame[j] * scale;
            }
        }
    }
    nlds_free(*out);
    *out = stacks;
    return NLDS_OK;
}
