/* The hot loops of whitening and of Gaussian mixtures, on a block of rows at a time.
 *
 * A block has room for NLDS_BLOCK_ROWS rows, and all of them must be finite. What a row gives does
 * not depend on where in the block it stands. */
#ifndef NLDS_FISHER_BLOCKS_H
#define NLDS_FISHER_BLOCKS_H

#include "fisher/gaussians.h"
#include "fisher/whitening.h"

/* A smaller posterior adds nothing to the sums. */
#define NLDS_LEAST_POSTERIOR 1e-4F

/* `width` centres side by side, one in each column of two arrays of dimension x width. The distance
 * from x to centre k is the sum over j of (x[j] scales[j][k] + shifts[j][k])^2. This costs no more
 * than the expanded square, and loses nothing to cancellation. */
typedef struct nlds_centres {
    size_t dimension, width;
    const float *scales, *shifts;
} nlds_centres;

static inline nlds_centres nlds_centres_of(const nlds_gaussians *gaussians)
{
    return (nlds_centres){gaussians->dimension, nlds_padded(gaussians->count),
                          gaussians->column_scales, gaussians->column_shifts};
}

struct nlds_block_loops {
    /* Whitens `count` rows into a block of points. `centred` is a block of padded rows to work in.
     */
    void (*whiten)(const nlds_whitening *whitening, const float *rows, size_t stride, size_t count,
                   float *centred, float *points);

    /* From a block of points to a block of `width` distances each, over terms `first` to `end - 1`.
     * Earlier terms are in `out` already, and a sum has the same bits in any parts. */
    void (*measure)(const nlds_centres *centres, size_t first, size_t end, const float *points,
                    size_t count, float *out);

    /* From a block of points to a block of padded posteriors. `log_densities` may be NULL. */
    void (*weigh)(const nlds_gaussians *gaussians, const float *points, size_t count,
                  float *posteriors, float *log_densities);

    /* The same from the distances to the Gaussians' centres, which it overwrites. */
    void (*weigh_distances)(const nlds_gaussians *gaussians, size_t count, float *posteriors,
                            float *log_densities);

    /* Adds to the sums that gaussians.h lays out. */
    void (*accumulate)(const nlds_gaussians *gaussians, const float *points, size_t count,
                       const float *posteriors, float *sums);
};
NLDS_DECLARE_LOOPS(nlds_block_loops);

#endif
