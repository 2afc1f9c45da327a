/* Scaling a histogram to sum 1. */
#ifndef NLDS_KERNEL_HISTOGRAM_H
#define NLDS_KERNEL_HISTOGRAM_H

#include "core/dispatch.h"

#include <stdbool.h>

struct nlds_histogram_loops {
    /* Writes each bin's share, or its square root. False if a bin is negative or not finite. */
    bool (*scale)(const double *counts, size_t bins, bool take_root, double *out);
};
NLDS_DECLARE_LOOPS(nlds_histogram_loops);

#endif
