/* Delay embedding: each frame is stacked with earlier ones. */
#ifndef NLDS_SYSTEM_DELAYS_H
#define NLDS_SYSTEM_DELAYS_H

#include "kernel/kernel.h"

/* A stack is `count` frames that are `step` apart, the oldest first. */
typedef struct nlds_delays {
    size_t count, step;
} nlds_delays;

#define NLDS_NO_DELAYS ((nlds_delays){1, 1})

/* The frames from a stack's first to its last. */
static inline size_t nlds_delays_span(nlds_delays delays)
{
    return (delays.count - 1) * delays.step + 1;
}

/* So many frames, which sentences call `name`, make at least one stack. */
nlds_status nlds_delays_validate_length(nlds_delays delays, const char *name, size_t frame_count);

/* nlds_kernel_prepare(), giving one row for each stack. A stack of histograms is scaled so that it
 * is one histogram. `out` is the caller's to free, after a failure too. */
nlds_status nlds_delays_prepare(nlds_delays delays, const nlds_kernel *kernel,
                                nlds_context *context, const char *name, size_t dimension,
                                const double *frames, size_t frame_count, double **out);

#endif
