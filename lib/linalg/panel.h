/* Products and orthonormal bases that tasks may compute, with the same bits on any thread count.
 *
 * A panel is a row-major matrix whose width is a multiple of NLDS_PANEL_STEP, so that every SIMD
 * level covers a row with whole vectors. Columns that only pad it must be finite. Products also
 * take packed matrices of any other width, whose last columns cost partial vectors. */
#ifndef NLDS_LINALG_PANEL_H
#define NLDS_LINALG_PANEL_H

#include "core/dispatch.h"
#include "core/size.h"

#include <stdbool.h>

#define NLDS_PANEL_STEP ((size_t)NLDS_MAX_DOUBLE_LANES)

static inline size_t nlds_panel_width(size_t columns)
{
    return nlds_round_up(columns, NLDS_PANEL_STEP);
}

/* out = a b, with `inner` at least 1. */
typedef struct nlds_panel_product {
    size_t rows, inner, width;
    const double *a; /* entry (i, k) is a[i * row_step + k * inner_step] */
    size_t row_step, inner_step;
    const double *b; /* inner x width */
    double *out;     /* rows x width */
    bool subtract;   /* out -= a b instead */
    bool symmetric;  /* the result is known to be, which halves the work */
} nlds_panel_product;

/* a b, for a row-major a whose rows are `stride` apart. */
static inline nlds_panel_product nlds_panel_times(size_t rows, size_t inner, size_t width,
                                                  const double *a, size_t stride, const double *b,
                                                  double *out)
{
    return (nlds_panel_product){rows, inner, width, a, stride, 1, b, out, false, false};
}

/* a' b, likewise; here a has `inner` rows. */
static inline nlds_panel_product nlds_panel_transposed_times(size_t rows, size_t inner,
                                                             size_t width, const double *a,
                                                             size_t stride, const double *b,
                                                             double *out)
{
    return (nlds_panel_product){rows, inner, width, a, 1, stride, b, out, false, a == b};
}

/* Large products run in parallel, and can be cancelled. */
nlds_status nlds_panel_multiply(nlds_context *context, const char *stage,
                                nlds_panel_product product);

/* On the calling thread alone, so that it cannot fail. */
void nlds_panel_multiply_alone(const nlds_context *context, nlds_panel_product product);

struct nlds_panel_loops {
    /* Some rows of a product. If it is symmetric, entries above the diagonal may be left out. */
    void (*multiply)(const nlds_panel_product *product, size_t first_row, size_t end_row);

    /* Gram-Schmidt on the first `columns` columns, in order. The others change too. */
    void (*orthonormalise)(double *panel, size_t rows, size_t width, size_t columns);
};
NLDS_DECLARE_LOOPS(nlds_panel_loops);

#endif
