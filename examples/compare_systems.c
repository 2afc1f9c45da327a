/* Distances between dynamical systems, and a query against a prepared collection. */
#include "check.h"

#include <nlds/nlds.h>

#include <math.h>

enum {
    BINS = 8,
    FRAMES = 60,
    COUNT = 3
};

/* The system of a bump that goes round the bins. */
static nlds_system *identify_wave(const nlds_identifier *identifier, double pace, double phase)
{
    double frames[FRAMES * BINS];
    for (int t = 0; t < FRAMES; t++) {
        for (int bin = 0; bin < BINS; bin++) {
            frames[t * BINS + bin] = 2 + cos(pace * t + phase + 0.785 * bin);
        }
    }
    nlds_system *system = NULL;
    CHECK(nlds_identifier_fit(identifier, NULL, BINS, frames, FRAMES, &system));
    return system;
}

int main(void)
{
    nlds_kernel *frame_kernel = NULL;
    nlds_identifier *identifier = NULL;
    CHECK(nlds_kernel_create(NLDS_KERNEL_GEODESIC, &frame_kernel));
    CHECK(nlds_identifier_create(frame_kernel, 2, &identifier));
    const double paces[COUNT] = {0.2, 0.5, 0.9};
    nlds_system *systems[COUNT];
    for (int i = 0; i < COUNT; i++) {
        systems[i] = identify_wave(identifier, paces[i], 0);
    }
    nlds_system *query = identify_wave(identifier, 0.52, 2);

    nlds_binet_cauchy *kernel = NULL;
    double matrix[COUNT * COUNT];
    CHECK(nlds_binet_cauchy_create(NLDS_BINET_CAUCHY_NOISE, &kernel));
    CHECK(nlds_binet_cauchy_distances(kernel, NULL, systems, COUNT, systems, COUNT, matrix,
                                      sizeof matrix / sizeof *matrix));
    printf("pace %.2f to pace %.2f: %.3f\n", paces[0], paces[1], matrix[1]);

    nlds_collection *collection = NULL;
    double distances[COUNT];
    CHECK(nlds_collection_create(kernel, NULL, systems, COUNT, &collection));
    CHECK(nlds_collection_distances(collection, NULL, &query, 1, distances, COUNT));
    for (int i = 0; i < COUNT; i++) {
        printf("the query, of pace 0.52, to pace %.2f: %.3f\n", paces[i], distances[i]);
        nlds_system_destroy(systems[i]);
    }

    nlds_collection_destroy(collection);
    nlds_binet_cauchy_destroy(kernel);
    nlds_system_destroy(query);
    nlds_identifier_destroy(identifier);
    nlds_kernel_destroy(frame_kernel);
    return distances[1] < fmin(distances[0], distances[2]) ? EXIT_SUCCESS : EXIT_FAILURE;
}
