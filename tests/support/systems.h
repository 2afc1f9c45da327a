/* Systems for the tests and benchmarks that compare them. A failure here ends the program. */
#ifndef NLDS_TESTS_SYSTEMS_H
#define NLDS_TESTS_SYSTEMS_H

#include "core/random.h"

#include <nlds/binet_cauchy.h>
#include <nlds/collection.h>
#include <nlds/kernel.h>

/* The measures are the four Binet-Cauchy types, and then this one. */
enum {
    MARTIN = NLDS_BINET_CAUCHY_FROBENIUS + 1,
    MEASURE_COUNT
};

typedef enum result_form {
    VALUES,
    SIMILARITIES,
    DISTANCES,
    FORM_COUNT
} result_form;

typedef struct system_set {
    nlds_system **systems;
    size_t count;
} system_set;

nlds_system *identify_series(nlds_kernel_type type, size_t order, size_t dimension,
                             const double *frames, size_t frame_count);

/* Systems of fill_histogram_series(), with orders that cycle from `least` to `most`. */
system_set identify_set(nlds_random *random, nlds_kernel_type type, size_t count, size_t dimension,
                        size_t least, size_t most);
void destroy_set(system_set set);

/* A linear system with the given A and C, Q = I and r = 0. Its states and eigenvalues are all 1. */
nlds_system *build_system(size_t order, size_t dimension, const double *transition,
                          const double *observation);

/* The public call for a measure and a form, at the default decay, into a.count x b.count. */
nlds_status compare_sets(int measure, result_form form, nlds_context *context, system_set a,
                         system_set b, double *out);

nlds_status collect(int measure, nlds_context *context, system_set set, nlds_collection **out);
nlds_status query(const nlds_collection *collection, result_form form, nlds_context *context,
                  system_set queries, double *out);

#endif
