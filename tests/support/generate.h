/* Seeded input for tests and benchmarks. */
#ifndef NLDS_TESTS_GENERATE_H
#define NLDS_TESTS_GENERATE_H

#include "core/random.h"

double random_normal(nlds_random *random);
void fill_normal(nlds_random *random, double *values, size_t count);
void fill_uniform(nlds_random *random, double *values, size_t count);

/* Rows that sum to 1, with about a fifth of the bins empty. */
void fill_histograms(nlds_random *random, double *rows, size_t count, size_t bins);

/* Histograms that follow a few noisy oscillations, as a periodic action's do. */
void fill_histogram_series(nlds_random *random, double *frames, size_t count, size_t bins);

#endif
