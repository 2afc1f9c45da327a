/* Two threads against one on the all-pairs jobs, with OpenBLAS's thread count at its default. */
#include "bench/timing.h"
#include "support/generate.h"
#include "support/systems.h"
#include "support/transport.h"

#include <nlds/nlds.h>

static const double SECONDS_A_JOB = 4;

enum {
    FRAMES = 2000,
    BINS = 32,
    SYSTEMS = 1000,
    SERIES_LENGTH = 60,
    SIGNATURES = 200,
    WORDS = 300,
    WORD_SIZE = 36
};

typedef struct job {
    nlds_context *contexts[2]; /* of one thread, and of two */
    nlds_context *context;
    double *rows;
    double *out;
    nlds_kernel *kernel;
    nlds_identifier *identifier;
    system_set systems;
    nlds_emd *emd;
} job;

static void compare_frames(void *argument)
{
    const job *self = argument;
    require_ok(nlds_kernel_distances(self->kernel, self->context, BINS, self->rows, FRAMES,
                                     self->rows + (size_t)FRAMES * BINS, FRAMES, self->out,
                                     (size_t)FRAMES * FRAMES));
}

static void identify_all(void *argument)
{
    const job *self = argument;
    double *series[SYSTEMS];
    size_t lengths[SYSTEMS];
    nlds_system *systems[SYSTEMS];
    for (size_t i = 0; i < SYSTEMS; i++) {
        series[i] = self->rows + i * BINS;
        lengths[i] = SERIES_LENGTH;
    }
    require_ok(nlds_identifier_fit_many(self->identifier, self->context, BINS, series, lengths,
                                        SYSTEMS, systems, SYSTEMS));
    for (size_t i = 0; i < SYSTEMS; i++) {
        nlds_system_destroy(systems[i]);
    }
}

static void compare_systems(void *argument)
{
    const job *self = argument;
    require_ok(compare_sets(NLDS_BINET_CAUCHY_MAX_SINGULAR_VALUE, DISTANCES, self->context,
                            self->systems, self->systems, self->out));
}

static void compare_signatures(void *argument)
{
    const job *self = argument;
    require_ok(nlds_emd_distances(self->emd, self->context, self->rows, SIGNATURES, self->rows,
                                  SIGNATURES, self->out, (size_t)SIGNATURES * SIGNATURES));
}

/* The two take turns, so that a change in the machine's load touches both. */
static void time_job(const char *name, void (*run)(void *), job *self)
{
    double best[2] = {INFINITY, INFINITY};
    const double deadline = seconds_now() + SECONDS_A_JOB;
    for (size_t turn = 0; turn < 2 || seconds_now() < deadline; turn++) {
        self->context = self->contexts[turn % 2];
        const double start = seconds_now();
        run(self);
        best[turn % 2] = fmin(best[turn % 2], seconds_now() - start);
    }
    printf("%-34s %6.1f ms on one thread, %6.1f on two: %.2f times\n", name, 1e3 * best[0],
           1e3 * best[1], best[0] / best[1]);
}

int main(void)
{
    static const char *const kernels[] = {"geodesic distances", "chi2 distances", "MDPA distances",
                                          "HIST distances"};
    nlds_random random = {1};
    job self = {.rows = require_memory((size_t)2 * FRAMES * BINS, sizeof(double)),
                .out = require_memory((size_t)FRAMES * FRAMES, sizeof(double))};
    require_ok(nlds_context_create(&self.contexts[0]));
    require_ok(nlds_context_create(&self.contexts[1]));

    require_ok(nlds_context_set_threads(self.contexts[0], 1));
    require_ok(nlds_context_set_threads(self.contexts[1], 2));

    fill_histogram_series(&random, self.rows, (size_t)2 * FRAMES, BINS);
    for (nlds_kernel_type type = NLDS_KERNEL_GEODESIC; type <= NLDS_KERNEL_HIST; type++) {
        require_ok(nlds_kernel_create(type, &self.kernel));
        time_job(kernels[type], compare_frames, &self);
        if (type == NLDS_KERNEL_GEODESIC) {
            require_ok(nlds_identifier_create(self.kernel, 5, &self.identifier));
        }
        nlds_kernel_destroy(self.kernel);
    }
    time_job("identifying 1000 series", identify_all, &self);
    self.systems = identify_set(&random, NLDS_KERNEL_GEODESIC, SYSTEMS, BINS, 5, 5);
    time_job("max singular value, 1000 systems", compare_systems, &self);

    fill_descriptors(&random, self.rows, WORDS, WORD_SIZE);
    require_ok(
        nlds_emd_create_from_points(WORD_SIZE, self.rows, WORDS, self.rows, WORDS, &self.emd));
    fill_signatures(&random, self.rows, SIGNATURES, WORDS, 24);
    time_job("EMD, 200 signatures of 24 words", compare_signatures, &self);

    printf("The aim is 1.7 times, on two idle cores.\n");
    nlds_emd_destroy(self.emd);
    destroy_set(self.systems);
    nlds_identifier_destroy(self.identifier);
    nlds_context_destroy(self.contexts[0]);
    nlds_context_destroy(self.contexts[1]);
    free(self.rows);
    free(self.out);
    return EXIT_SUCCESS;
}
