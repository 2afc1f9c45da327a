/* What the MPI program and its one-process counterpart compute: noise distances between systems of
 * order 5. The series are synthetic; put your own in make_series(). */
#ifndef EXAMPLES_MPI_JOB_H
#define EXAMPLES_MPI_JOB_H

#include "../check.h"
#include "allocate.h"

#include <nlds/nlds.h>

#include <math.h>

enum {
    BINS = 24,
    FRAMES = 50,
    ORDER = 5
};

/* Histograms of a bump that sways at its own pace. Now and then one stands still. */
static inline void make_series(size_t index, double *frames)
{
    const double pace = index % 41 == 40 ? 0 : 0.2 + 0.5 * fmod(0.618034 * (double)index, 1);
    for (int t = 0; t < FRAMES; t++) {
        const double centre = (double)(6 + index % 12) + 5 * sin(pace * t);
        for (int bin = 0; bin < BINS; bin++) {
            frames[t * BINS + bin] = 1 / (1 + (bin - centre) * (bin - centre));
        }
    }
}

/* Identifies series `first`, `first + step` and so on, each into its place among `count`. */
static inline void identify(size_t first, size_t step, size_t count, nlds_system **systems)
{
    nlds_kernel *kernel = NULL;
    nlds_identifier *identifier = NULL;
    CHECK(nlds_kernel_create(NLDS_KERNEL_GEODESIC, &kernel));
    CHECK(nlds_identifier_create(kernel, ORDER, &identifier));
    for (size_t i = first; i < count; i += step) {
        double frames[FRAMES * BINS];
        make_series(i, frames);
        CHECK(nlds_identifier_fit(identifier, NULL, BINS, frames, FRAMES, &systems[i]));
    }
    nlds_identifier_destroy(identifier);
    nlds_kernel_destroy(kernel);
}

static inline void measure(nlds_system *const *a, size_t a_count, nlds_system *const *b,
                           size_t b_count, double *distances)
{
    nlds_binet_cauchy *kernel = NULL;
    CHECK(nlds_binet_cauchy_create(NLDS_BINET_CAUCHY_NOISE, &kernel));
    CHECK(nlds_binet_cauchy_distances(kernel, NULL, a, a_count, b, b_count, distances,
                                      a_count * b_count));
    nlds_binet_cauchy_destroy(kernel);
}

static inline void destroy_systems(nlds_system **systems, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        nlds_system_destroy(systems[i]);
    }
    free(systems);
}

/* Both programs take the number of series and the file to write. */
static inline size_t read_count(int argc, char **argv)
{
    char *end = NULL;
    const long count = argc == 3 ? strtol(argv[1], &end, 10) : 0;
    if (count < 1 || count > NLDS_MAX_COUNT || *end != '\0') {
        fprintf(stderr,
                "usage: %s COUNT FILE\nWrites COUNT x COUNT doubles; COUNT is from 1 to %d.\n",
                argv[0], NLDS_MAX_COUNT);
        exit(EXIT_FAILURE);
    }
    return (size_t)count;
}

#endif
