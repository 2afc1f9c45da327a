/* Taking the mean out of features, or out of a Gram matrix, in place. */
#ifndef NLDS_SYSTEM_CENTRING_H
#define NLDS_SYSTEM_CENTRING_H

#include "core/dispatch.h"

#include <stdbool.h>

typedef struct nlds_centring {
    double scale;  /* the power of two by which the entries were also multiplied */
    double spread; /* the scaled mean distance of an entry from the first row's; 0 if constant */
    double mean_square; /* the scaled squared length of the mean row, which may be infinite */
} nlds_centring;

/* Subtracts the first row, so that a large offset costs no digits, and then the mean row. With
 * `both_ways` a symmetric K becomes JKJ. `mean` gets the mean row, unless it is NULL. Differences
 * that overflow are NLDS_ERROR_NUMERIC. */
nlds_status nlds_centre(nlds_context *context, double *matrix, size_t rows, size_t columns,
                        bool both_ways, double *mean, nlds_centring *out);

/* Each array has one number for each column. */
typedef struct nlds_column_sums {
    size_t columns;
    double *origin, *sums, *magnitudes;
} nlds_column_sums;

struct nlds_centring_loops {
    /* Adds the rows' differences from the origin to `sums`, and their sizes to `magnitudes`. */
    void (*add_rows)(const nlds_column_sums *totals, const double *rows, size_t count);

    /* entry = (entry - origin - mean - offset) scale, with one offset a row unless NULL. */
    void (*shift_rows)(const nlds_column_sums *means, const double *offsets, double scale,
                       double *rows, size_t count);
};
NLDS_DECLARE_LOOPS(nlds_centring_loops);

#endif
