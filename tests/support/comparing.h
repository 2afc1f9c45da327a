/* Comparisons that must succeed, for the unit tests of the measures between systems. */
#ifndef NLDS_TESTS_COMPARING_H
#define NLDS_TESTS_COMPARING_H

#include "support/generate.h"
#include "support/suite.h"
#include "support/systems.h"

#include <math.h>
#include <string.h>

enum {
    BINS = 12,
    FRAMES = 40,
    MAX_SINGULAR_VALUE = NLDS_BINET_CAUCHY_MAX_SINGULAR_VALUE
};

static const nlds_kernel_type BOTH_KINDS[] = {NLDS_KERNEL_GEODESIC, NLDS_KERNEL_CHI2};

static inline double compare_two(int measure, result_form form, nlds_system *a, nlds_system *b)
{
    double result = NAN;
    assert_ok(compare_sets(measure, form, NULL, (system_set){&a, 1}, (system_set){&b, 1}, &result));
    return result;
}

static inline double *compared(int measure, result_form form, nlds_context *context, system_set a,
                               system_set b)
{
    double *out = scratch(a.count * b.count, sizeof *out);
    memset(out, 0xff, a.count * b.count * sizeof *out); /* NaN, should an entry be missed */
    assert_ok(compare_sets(measure, form, context, a, b, out));
    return out;
}

static inline void destroy_both(nlds_system *a, nlds_system *b)
{
    nlds_system_destroy(a);
    nlds_system_destroy(b);
}

static inline nlds_system *in_units(double unit, uint64_t seed)
{
    nlds_random random = {seed};
    double frames[FRAMES * BINS];
    fill_histogram_series(&random, frames, FRAMES, BINS);
    for (size_t i = 0; i < COUNT_OF(frames); i++) {
        frames[i] *= unit;
    }
    return identify_series(NLDS_KERNEL_LINEAR, 3, BINS, frames, FRAMES);
}

#endif
