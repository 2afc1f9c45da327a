#include "logcov/samples.h"

#include "core/vector.h"

enum {
    TILE_ROWS = NLDS_MAX_DOUBLE_LANES
};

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

NLDS_INLINE void multiply_tile(size_t stride, const double *centred, size_t count, size_t row,
                               size_t column, double *products)
{
    nlds_doubles sums[TILE_ROWS] = {0};
    for (const double *sample = centred; sample < centred + count * stride; sample += stride) {
        const nlds_doubles columns = nlds_doubles_load(sample + column);
        for (size_t k = 0; k < TILE_ROWS; k++) {
            sums[k] = nlds_doubles_fma(nlds_doubles_splat(sample[row + k]), columns, sums[k]);
        }
    }
    for (size_t k = 0; k < TILE_ROWS; k++) {
        nlds_doubles_store(products + (row + k) * stride + column, sums[k]);
    }
}

static void multiply(size_t stride, const double *centred, size_t count, double *products)
{
    for (size_t row = 0; row < stride; row += TILE_ROWS) {
        for (size_t column = row; column < stride; column += NLDS_DOUBLE_LANES) {
            multiply_tile(stride, centred, count, row, column, products);
        }
    }
}

NLDS_DEFINE_LOOPS(nlds_samples_loops) = {add_differences, centre, multiply};
