#include "cues/dense/descriptors.h"

#include "core/vector.h"

/* No operation here is fused, so every level gives the same bits. */

enum {
    FEATURES = NLDS_DENSE_FEATURES,
    MOMENTS = FEATURES + NLDS_DENSE_PRODUCTS,
    GREY_FEATURES = 4,
    FIRST_BOUNDARY_FEATURE = 6,
    SLAB_CELLS = NLDS_BLOCK_CELLS / 2
};

typedef struct block_sums {
    float histograms[NLDS_BLOCK_LOGCOV]; /* laid out as in a block */
    float bin_totals[NLDS_DENSE_FIRST_MOMENTS];
    double moments[MOMENTS];
} block_sums;

NLDS_INLINE void add_bins(const float *restrict a, const float *restrict b, size_t cell,
                          size_t first, size_t end, block_sums *restrict sums)
{
    float *bins = sums->histograms + NLDS_BLOCK_CELLS * first + cell * (end - first);
#pragma GCC unroll 1
    for (size_t bin = first; bin < end; bin++) {
        bins[bin - first] = 0.5F * (a[bin] + b[bin]);
        sums->bin_totals[bin] += bins[bin - first];
    }
}

NLDS_INLINE void add_cell(const float *restrict a, const float *restrict b, size_t cell,
                          block_sums *restrict sums)
{
    add_bins(a, b, cell, NLDS_DENSE_HOG, NLDS_DENSE_HOF, sums);
    add_bins(a, b, cell, NLDS_DENSE_HOF, NLDS_DENSE_MBH, sums);
    add_bins(a, b, cell, NLDS_DENSE_MBH, NLDS_DENSE_FIRST_MOMENTS, sums);
    for (size_t i = 0, sum = NLDS_DENSE_FIRST_MOMENTS; i < MOMENTS; i++, sum++) {
        sums->moments[i] += 0.5F * (a[sum] + b[sum]);
    }
}

/* The square roots of the shares of sums `first` to `end - 1` in all cells. */
NLDS_INLINE void describe_histogram(const block_sums *restrict sums, size_t first, size_t end,
                                    unsigned char *restrict numbers)
{
    nlds_write_root_shares(sums->histograms + NLDS_BLOCK_CELLS * first, sums->bin_totals + first,
                           end - first, numbers + NLDS_BLOCK_CELLS * first);
}

static void find_covariance(const double *options, const double *restrict means,
                            double *restrict matrix)
{
    const double *product = means + FEATURES;
    const double edges = sqrt(product[0] + product[FEATURES] + 1e-6);
    double gains[FEATURES];
    for (size_t i = 0; i < FEATURES; i++) {
        gains[i] = i < GREY_FEATURES            ? options[NLDS_DENSE_GRADIENT_SIZE] / edges
                   : i < FIRST_BOUNDARY_FEATURE ? 1
                                                : options[NLDS_DENSE_BOUNDARY_GAIN];
    }
    for (size_t i = 0; i < FEATURES; i++) {
        /* The second term covers what rounding in single precision can take from a variance. */
        const double ridge = options[NLDS_DENSE_RIDGE] + 1e-4 * gains[i] * gains[i] * *product;
        for (size_t j = i; j < FEATURES; j++, product++) {
            matrix[i * FEATURES + j] = matrix[j * FEATURES + i] =
                gains[i] * gains[j] * (*product - means[i] * means[j]);
        }
        matrix[i * FEATURES + i] += ridge;
    }
}

static void describe(const nlds_block_cells *cells, const double *options, nlds_block *block,
                     double *covariance)
{
    block_sums sums = {0};
    for (size_t i = 0; i < NLDS_BLOCK_CELLS; i++) {
        const nlds_dense_cell *const *corners = cells->corners[i / SLAB_CELLS];
        const size_t at = i % SLAB_CELLS / NLDS_BLOCK_SIDE * cells->stride + i % NLDS_BLOCK_SIDE;
        add_cell(corners[0][at].means, corners[1][at].means, i, &sums);
    }
    describe_histogram(&sums, NLDS_DENSE_HOG, NLDS_DENSE_HOF, block->numbers);
    describe_histogram(&sums, NLDS_DENSE_HOF, NLDS_DENSE_MBH, block->numbers);
    describe_histogram(&sums, NLDS_DENSE_MBH, NLDS_DENSE_FIRST_MOMENTS, block->numbers);
    for (size_t i = 0; i < MOMENTS; i++) {
        sums.moments[i] /= NLDS_BLOCK_CELLS;
    }
    find_covariance(options, sums.moments, covariance);
}

NLDS_DEFINE_LOOPS(nlds_descriptor_loops) = {describe};
