/* What every benchmark program shares. */
#ifndef NLDS_BENCH_TIMING_H
#define NLDS_BENCH_TIMING_H

#include <nlds/status.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static inline double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

/* The least time of at least three runs and a quarter of a second: other load only adds. */
static inline double best_seconds(void (*run)(void *), void *argument)
{
    double best = INFINITY;
    const double deadline = seconds_now() + 0.25;
    for (int runs = 0; runs < 3 || seconds_now() < deadline; runs++) {
        const double start = seconds_now();
        run(argument);
        best = fmin(best, seconds_now() - start);
    }
    return best;
}

/* The most memory that the program has held so far. getrusage() would count its parent's too. */
static inline double peak_resident_bytes(void)
{
    double kibibytes = NAN;
    char line[256];
    FILE *status = fopen("/proc/self/status", "r");
    while (status != NULL && fgets(line, sizeof line, status) != NULL) {
        sscanf(line, "VmHWM: %lf", &kibibytes);
    }
    if (status != NULL) {
        fclose(status);
    }
    return 1024 * kibibytes;
}

static inline void require_ok(nlds_status status)
{
    if (status != NLDS_OK) {
        fprintf(stderr, "%s\n", nlds_last_error());
        exit(EXIT_FAILURE);
    }
}

static inline void *require_memory(size_t count, size_t size)
{
    void *block = calloc(count, size);
    if (block == NULL) {
        perror("calloc");
        exit(EXIT_FAILURE);
    }
    return block;
}

static inline const char *simd_name(int level)
{
    static const char *const names[] = {"scalar", "portable", "AVX2", "AVX-512"};
    return names[level];
}

#endif
