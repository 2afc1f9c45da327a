#include "logcov/samples.h"

#include "core/size.h"
#include "core/vector.h"

enum {
    ROWS_AT_ONCE = 16
};

static void add_differences(size_t dimension, const double *samples, size_t count,
                            const double *origin, double *sums)
{
    /* A few rows at a time, so that memory is read nearly in order. */
    for (size_t first = 0; first < count; first += ROWS_AT_ONCE) {
        const size_t end = nlds_min(first + ROWS_AT_ONCE, count);
        for (size_t j = 0; j < dimension; j += NLDS_DOUBLE_LANES) {
            const nlds_doubles start = nlds_doubles_load_up_to(origin + j, dimension - j);
            nlds_doubles sum = {0};
            for (size_t i = first; i < end; i++) {
                sum += nlds_doubles_load_up_to(samples + i * dimension + j, dimension - j) - start;
            }
            nlds_doubles_store(sums + j, nlds_doubles_load(sums + j) + sum);
        }
    }
}

static void centre(size_t dimension, const double *samples, size_t count, const double *origin,
                   const double *mean, size_t stride, double *centred)
{
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; j < dimension; j += NLDS_DOUBLE_LANES) {
            const nlds_doubles difference =
                nlds_doubles_load_up_to(samples + i * dimension + j, dimension - j) -
                nlds_doubles_load_up_to(origin + j, dimension - j);
            nlds_doubles_store(centred + i * stride + j, difference - nlds_doubles_load(mean + j));
        }
    }
}

NLDS_DEFINE_LOOPS(nlds_samples_loops) = {add_differences, centre};
