#include "kernel/histogram.h"

#include "core/vector.h"

#include <float.h>

/* NaN if a bin is negative. */
NLDS_INLINE double sum_counts(const double *counts, size_t bins, double factor)
{
    nlds_doubles sum = {0};
    nlds_doubles least = {0};
    for (size_t i = 0; i < bins; i += NLDS_DOUBLE_LANES) {
        const nlds_doubles values = nlds_doubles_load_up_to(counts + i, bins - i);
        sum += values * factor;
        least = nlds_doubles_min(values, least);
    }
    return nlds_longs_bits((nlds_longs)(least < 0)) == 0 ? nlds_doubles_sum(sum) : NAN;
}

static bool scale(const double *counts, size_t bins, bool take_root, double *out)
{
    double factor = 1;
    double total = sum_counts(counts, bins, 1);
    if (total > DBL_MAX) {
        factor = 0x1p-64;
        total = sum_counts(counts, bins, factor);
    }
    if (!isfinite(total)) {
        return false;
    }
    for (size_t i = 0; i < bins; i += NLDS_DOUBLE_LANES) {
        nlds_doubles shares = nlds_doubles_splat(1 / (double)bins);
        if (total > 0) {
            shares = nlds_doubles_load_up_to(counts + i, bins - i) * factor / total;
        }
        nlds_doubles_store_up_to(out + i, take_root ? nlds_doubles_sqrt(shares) : shares, bins - i);
    }
    return true;
}

NLDS_DEFINE_LOOPS(nlds_histogram_loops) = {scale};
