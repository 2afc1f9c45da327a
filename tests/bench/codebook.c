/* Seeding, k-means and assignment at each SIMD level. */
#include "support/transport.h"
#include "timing.h"

#include <nlds/kmeans.h>

enum {
    COUNT = 9000,
    DIMENSION = 36
};

typedef struct job {
    nlds_context *context;
    nlds_kmeans *kmeans;
    nlds_codebook *codebook;
    double points[COUNT * DIMENSION];
    size_t words[COUNT];
} job;

static void fit(void *argument)
{
    job *self = argument;
    nlds_codebook_destroy(self->codebook);
    require_ok(nlds_kmeans_fit(self->kmeans, self->context, DIMENSION, self->points, COUNT,
                               &self->codebook));
}

static void assign(void *argument)
{
    job *self = argument;
    require_ok(nlds_codebook_assign(self->codebook, self->context, self->points, COUNT, self->words,
                                    COUNT));
}

static double milliseconds_to_fit(job *self, size_t passes)
{
    require_ok(nlds_kmeans_set_max_passes(self->kmeans, passes));
    return 1e3 * best_seconds(fit, self);
}

int main(void)
{
    static job self;
    nlds_random random = {0};
    fill_descriptors(&random, self.points, COUNT, DIMENSION);
    require_ok(nlds_context_create(&self.context));
    require_ok(nlds_context_set_threads(self.context, 1));
    require_ok(nlds_kmeans_create(&self.kmeans));
    printf("%d points x %d, 300 words\n", COUNT, DIMENSION);
    for (int level = 0; level <= (int)nlds_context_get_simd(NULL); level++) {
        require_ok(nlds_context_set_simd(self.context, (nlds_simd)level));
        printf("%-8s seeding %.1f ms", simd_name(level), milliseconds_to_fit(&self, 0));
        printf(", with 20 passes %.1f ms", milliseconds_to_fit(&self, 20));
        printf(", assignment %.0f ns a point\n", 1e9 * best_seconds(assign, &self) / COUNT);
    }
    nlds_codebook_destroy(self.codebook);
    nlds_kmeans_destroy(self.kmeans);
    nlds_context_destroy(self.context);
    return EXIT_SUCCESS;
}
