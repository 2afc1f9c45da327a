/* One system against a bundle of systems, with a pair in each vector lane. No lane's result depends
 * on another lane. */
#ifndef NLDS_SYSTEM_PAIRS_H
#define NLDS_SYSTEM_PAIRS_H

#include "core/dispatch.h"
#include "system/measure.h"
#include "system/profile.h"

typedef struct nlds_pairs {
    nlds_measure_type type;
    size_t left_order, right_order;
    const double *left;    /* a profile */
    const double *right;   /* a bundle */
    const double *overlap; /* F: left_order x right_order, interleaved like the bundle */
} nlds_pairs;

/* The aligned numbers that `work` must hold if no order is above this one. */
static inline size_t nlds_pair_work_size(size_t order)
{
    return (4 * order * order + 3 * order) * NLDS_BUNDLE_WIDTH;
}

struct nlds_pair_loops {
    /* The bundle's raw values: a kernel without the profiles' scales, or the sum of log cos^2. */
    void (*evaluate)(const nlds_pairs *pairs, double *values, double *work);
    /* Turns a kernel's raw values into the given form, or into NaN where they overflow. */
    void (*finish)(const nlds_pairs *pairs, nlds_measure_form form, double *values);
    /* The P of a profile's transition with itself, for F = I. */
    void (*gramian)(size_t order, const double *profile, double *out, double *work);
};
NLDS_DECLARE_LOOPS(nlds_pair_loops);

#endif
