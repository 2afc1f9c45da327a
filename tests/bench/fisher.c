/* Fitting a Fisher encoder of the recognizer's size, and encoding, at each SIMD level. */
#include "fisher/encoder.h"
#include "support/transport.h"
#include "timing.h"

enum {
    COUNT = 20000,
    CLIP_ROWS = 1500,
    COMPONENTS = 48,
    GAUSSIANS = 64
};

typedef struct job {
    nlds_context *context;
    nlds_fisher *fisher;
    size_t dimension;
    float *rows;
    float vector[2 * COMPONENTS * GAUSSIANS];
} job;

static void fit(void *argument)
{
    job *self = argument;
    const nlds_fisher_settings settings = {COMPONENTS, GAUSSIANS, 0.02, 0, 0};
    nlds_fisher_destroy(self->fisher);
    require_ok(nlds_fisher_fit_floats(self->context, &settings, self->dimension, self->rows, COUNT,
                                      &self->fisher));
}

static void encode(void *argument)
{
    job *self = argument;
    float *sums = require_memory(nlds_fisher_get_sum_count(self->fisher), sizeof *sums);
    require_ok(nlds_fisher_accumulate_floats(self->fisher, self->context, self->rows,
                                             self->dimension, CLIP_ROWS, sums));
    nlds_fisher_finish_floats(self->fisher, sums, self->vector);
    free(sums);
}

static void measure(nlds_context *context, size_t dimension)
{
    job self = {.context = context, .dimension = dimension};
    nlds_random random = {0};
    double *points = require_memory(COUNT * dimension, sizeof *points);
    self.rows = require_memory(COUNT * dimension, sizeof *self.rows);
    fill_descriptors(&random, points, COUNT, dimension);
    for (size_t i = 0; i < COUNT * dimension; i++) {
        self.rows[i] = (float)points[i];
    }
    printf("%d rows x %zu, %d components, %d Gaussians\n", COUNT, dimension, COMPONENTS, GAUSSIANS);
    for (int level = NLDS_SIMD_PORTABLE; level <= (int)nlds_context_get_simd(NULL); level++) {
        require_ok(nlds_context_set_simd(context, (nlds_simd)level));
        printf("%-8s fit %.0f ms", simd_name(level), 1e3 * best_seconds(fit, &self));
        printf(", encoding %.0f ns a row\n", 1e9 * best_seconds(encode, &self) / CLIP_ROWS);
    }
    nlds_fisher_destroy(self.fisher);
    free(self.rows);
    free(points);
}

int main(void)
{
    nlds_context *context = NULL;
    require_ok(nlds_context_create(&context));
    require_ok(nlds_context_set_threads(context, 1));
    measure(context, 55);
    measure(context, 288);
    nlds_context_destroy(context);
    return EXIT_SUCCESS;
}
