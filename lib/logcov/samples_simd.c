#include "logcov/samples.h"

#include "core/vector.h"

static void add_differences(size_t dimension, const double *samples, size_t count,
                            const double *origin, double *sums)
{
    for (size_t j = 0; j < dimension; j += NLDS_DOUBLE_LANES) {
        const nlds_doubles start = nlds_doubles_load_up_to(origin + j, dimension - j);
        nlds_doubles sum = {0};
        for (size_t i = 0; i < count; i++) {
            sum += nlds_doubles_load_up_to(samples + i * dimension + j, dimension - j) - start;
        }
        nlds_doubles_store(sums + j, nlds_doubles_load(sums + j) + sum);
    }
}

static void centre(size_t dimension, const double *samples, size_t count, const double *origin,
                   const double *mean, size_t stride, double *centred)
{
    for (size_t j = 0; j < dimension; j += NLDS_DOUBLE_LANES) {
        const nlds_doubles start = nlds_doubles_load_up_to(origin + j, dimension - j);
        const nlds_doubles middle = nlds_doubles_load(mean + j);
        for (size_t i = 0; i < count; i++) {
            const nlds_doubles sample =
                nlds_doubles_load_up_to(samples + i * dimension + j, dimension - j);
            nlds_doubles_store(centred + i * stride + j, (sample - start) - middle);
        }
    }
}

NLDS_DEFINE_LOOPS(nlds_samples_loops) = {add_differences, centre};
