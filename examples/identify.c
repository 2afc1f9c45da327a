/* Identifying the dynamical system of a series of histograms, and storing it. */
#include "check.h"

#include <nlds/nlds.h>

#include <math.h>

enum {
    BINS = 8,
    FRAMES = 100,
    PERIOD = 20
};

#define TURN 6.283185307179586

/* A bump that goes round the bins. */
static void make_series(double *frames)
{
    for (int t = 0; t < FRAMES; t++) {
        for (int bin = 0; bin < BINS; bin++) {
            frames[t * BINS + bin] = exp(cos(TURN * ((double)t / PERIOD - (double)bin / BINS)));
        }
    }
}

int main(void)
{
    double frames[FRAMES * BINS];
    make_series(frames);

    nlds_kernel *kernel = NULL;
    nlds_identifier *identifier = NULL;
    nlds_system *system = NULL;
    CHECK(nlds_kernel_create(NLDS_KERNEL_GEODESIC, &kernel));
    CHECK(nlds_identifier_create(kernel, 2, &identifier));
    CHECK(nlds_identifier_fit(identifier, NULL, BINS, frames, FRAMES, &system));

    double transition[2 * 2];
    CHECK(nlds_system_get_transition(system, transition, 4));

    /* A turns the state by the same angle at every frame. */
    const double period = TURN / acos((transition[0] + transition[3]) / 2);
    printf("order %zu, period %.1f frames\n", nlds_system_get_order(system), period);

    const size_t size = nlds_system_get_saved_size(system);
    void *buffer = malloc(size);
    nlds_system *loaded = NULL;
    CHECK(nlds_system_save(system, buffer, size));
    CHECK(nlds_system_load(buffer, size, &loaded));
    printf("%zu bytes hold a system of order %zu\n", size, nlds_system_get_order(loaded));

    free(buffer);
    nlds_system_destroy(loaded);
    nlds_system_destroy(system);
    nlds_identifier_destroy(identifier);
    nlds_kernel_destroy(kernel);
    return fabs(period - PERIOD) < 0.1 ? EXIT_SUCCESS : EXIT_FAILURE;
}
