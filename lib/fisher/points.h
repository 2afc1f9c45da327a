/* Points as the mixture takes them: floats with a mean near 0 and a deviation near 1, in rows that
 * zeros pad to whole vectors. */
#ifndef NLDS_FISHER_POINTS_H
#define NLDS_FISHER_POINTS_H

#include "core/dispatch.h"
#include "core/size.h"

#include <nlds/mixture.h>

enum {
    NLDS_BLOCK_ROWS = 48,
    NLDS_RUN_ROWS = 32 * NLDS_BLOCK_ROWS /* a task's worth, and few enough to sum in floats */
};

/* Coordinates are clamped to this, so that no sum of squares overflows. */
#define NLDS_LARGEST_COORDINATE 1e6F

static inline float nlds_float_within(double value, double least, double most)
{
    const double raised = value > least ? value : least;
    return (float)(raised < most ? raised : most);
}

static inline size_t nlds_padded(size_t floats)
{
    return nlds_round_up(floats, NLDS_MAX_FLOAT_LANES);
}

typedef struct nlds_points {
    size_t count, dimension;
    float *values; /* rows of zeros fill the last block */
} nlds_points;

static inline size_t nlds_points_size(size_t count, size_t dimension)
{
    return nlds_size_product(nlds_round_up(count, NLDS_BLOCK_ROWS), nlds_padded(dimension));
}

static inline float *nlds_points_row(const nlds_points *points, size_t index)
{
    return points->values + index * nlds_padded(points->dimension);
}

#endif
