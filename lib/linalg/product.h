/* Products of small, packed, row-major matrices, which tasks may call. Each entry is summed in the
 * order of the inner index, so its bits do not depend on where in the result it stands.
 *
 * The product in panel.h serves long series: it sums in runs that stay in cache, in narrow tiles
 * that threads share out. This one's wide tiles compare systems faster. */
#ifndef NLDS_LINALG_PRODUCT_H
#define NLDS_LINALG_PRODUCT_H

#include "core/dispatch.h"

/* out (rows x columns) = a b, where entry (i, k) of a is a[i * row_step + k * inner_step]. */
typedef struct nlds_product {
    size_t rows, columns, inner;
    const double *a;
    size_t row_step, inner_step;
    const double *b;
    double *out;
} nlds_product;

struct nlds_product_loops {
    void (*multiply)(const nlds_product *product);
};
NLDS_DECLARE_LOOPS(nlds_product_loops);

/* out = a b. */
static inline void nlds_multiply(const nlds_context *context, size_t rows, size_t columns,
                                 size_t inner, const double *a, const double *b, double *out)
{
    nlds_product_loops_for(context)->multiply(
        &(nlds_product){rows, columns, inner, a, inner, 1, b, out});
}

/* out = a' b. */
static inline void nlds_multiply_transposed(const nlds_context *context, size_t rows,
                                            size_t columns, size_t inner, const double *a,
                                            const double *b, double *out)
{
    nlds_product_loops_for(context)->multiply(
        &(nlds_product){rows, columns, inner, a, 1, rows, b, out});
}

#endif
