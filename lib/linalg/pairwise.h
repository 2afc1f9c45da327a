/* One measure between every row of one matrix and every row of another. */
#ifndef NLDS_LINALG_PAIRWISE_H
#define NLDS_LINALG_PAIRWISE_H

#include <nlds/context.h>

/* What is summed over the entries a and b of two rows. */
typedef enum nlds_pair_term {
    NLDS_TERM_PRODUCT,      /* a b */
    NLDS_TERM_SQUARE,       /* (a - b)^2 */
    NLDS_TERM_ABSOLUTE,     /* |a - b| */
    NLDS_TERM_LESSER,       /* min(a, b) */
    NLDS_TERM_CHI2,         /* (a - b)^2 / (a + b), for entries from 0 to 1 */
    NLDS_TERM_UNIT_ABSOLUTE /* a quicker |a - b| for entries from 0 to 1, each rounded to 2^-52 */
} nlds_pair_term;

/* What becomes of the sum s. */
typedef enum nlds_pair_finish {
    NLDS_FINISH_NONE,   /* s */
    NLDS_FINISH_CAPPED, /* min(factor s, 1) */
    NLDS_FINISH_DECAY,  /* exp(-factor s) */
    NLDS_FINISH_LENGTH, /* sqrt(s) of squares, right even where they overflow or underflow */
    NLDS_FINISH_ANGLE   /* 2 asin(sqrt(s) / 2) of squares, at most a right angle */
} nlds_pair_finish;

typedef struct nlds_pair_measure {
    nlds_pair_term term;
    nlds_pair_finish finish;
    double factor;
} nlds_pair_measure;

/* Fills out[i * b_count + j]. A pair's bits depend on its two rows alone, and not on their order.
 * The same set twice takes the symmetric path. The caller has checked that the inputs are finite
 * and the dimension above 0; a result that overflows is NLDS_ERROR_NUMERIC. */
nlds_status nlds_pairwise(nlds_context *context, nlds_pair_measure measure, size_t dimension,
                          const double *a, size_t a_count, const double *b, size_t b_count,
                          double *out);

/* nlds_pairwise() with Euclidean distances, summed from differences so that a shared offset costs
 * no accuracy. */
nlds_status nlds_euclidean_distances(nlds_context *context, size_t dimension, const double *a,
                                     size_t a_count, const double *b, size_t b_count, double *out);

#endif
