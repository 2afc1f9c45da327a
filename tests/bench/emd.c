/* EMD at each SIMD level, by the size of the signatures; and the search. */
#include "support/transport.h"
#include "timing.h"

#include <nlds/emd.h>

enum {
    WORDS = 300,
    DIMENSION = 36,
    MOST_SIGNATURES = 200
};

typedef struct job {
    nlds_emd *emd;
    nlds_context *context;
    double *signatures;
    size_t count; /* queries; as many candidates follow them */
    double *out;
} job;

static void measure_all_pairs(void *argument)
{
    const job *self = argument;
    require_ok(nlds_emd_distances(self->emd, self->context, self->signatures, self->count,
                                  &self->signatures[self->count * WORDS], self->count, self->out,
                                  self->count * self->count));
}

static void solve_pair(void *argument)
{
    const job *self = argument;
    double distance = 0;
    require_ok(nlds_emd_solve(self->emd, NULL, self->signatures, &self->signatures[self->count],
                              &distance, NULL, 0));
}

static void search(void *argument)
{
    const job *self = argument;
    size_t indices[MOST_SIGNATURES];
    require_ok(nlds_emd_nearest(self->emd, self->context, self->signatures, self->count,
                                &self->signatures[self->count * WORDS], self->count, indices,
                                self->out, self->count));
}

static double microseconds_a_pair(job *self, void (*run)(void *), int level)
{
    require_ok(nlds_context_set_simd(self->context, (nlds_simd)level));
    return 1e6 * best_seconds(run, self) / (double)(self->count * self->count);
}

static void draw_signatures(job *self, size_t count, size_t support)
{
    nlds_random random = {support};
    self->count = count;
    fill_signatures(&random, self->signatures, 2 * count, WORDS, support);
}

static void time_levels(job *self, const char *ground, size_t count, size_t support)
{
    draw_signatures(self, count, support);
    printf("%3zu words of %d, %-9s us a pair:", support, WORDS, ground);
    for (int level = 0; level <= (int)nlds_context_get_simd(NULL); level++) {
        printf("  %s %.2f", simd_name(level), microseconds_a_pair(self, measure_all_pairs, level));
    }
    printf("\n");
}

/* Either side of the size at which the costs stop fitting in memory. */
static void time_dense_points(size_t count)
{
    const size_t dimension = 512;
    double *points = calloc(2 * count * (dimension + 1), sizeof *points);
    require_ok(points != NULL ? NLDS_OK : NLDS_ERROR_MEMORY);
    double *masses = &points[2 * count * dimension];
    nlds_random random = {count};
    for (size_t i = 0; i < 2 * count * dimension; i++) {
        points[i] = nlds_random_uniform(&random);
    }
    fill_signatures(&random, masses, 2, count, count);
    job self = {.signatures = masses, .count = count};
    require_ok(nlds_emd_create_from_points(dimension, points, count, &points[count * dimension],
                                           count, &self.emd));
    printf("%zu dense words of %zu dimensions: %.2f s\n", count, dimension,
           best_seconds(solve_pair, &self));
    nlds_emd_destroy(self.emd);
    free(points);
}

int main(void)
{
    static double words[WORDS * DIMENSION];
    static double ground[WORDS * WORDS];
    static double signatures[2 * MOST_SIGNATURES * WORDS];
    static double out[MOST_SIGNATURES * MOST_SIGNATURES];
    nlds_random random = {0};
    fill_descriptors(&random, words, WORDS, DIMENSION);
    job self = {.signatures = signatures, .out = out};
    require_ok(nlds_context_create(&self.context));
    require_ok(nlds_context_set_threads(self.context, 1));

    fill_ground(DIMENSION, words, WORDS, 2, ground);
    require_ok(nlds_emd_create(ground, WORDS, WORDS, &self.emd));
    time_levels(&self, "squared", 2, WORDS);
    nlds_emd_destroy(self.emd);

    require_ok(nlds_emd_create_from_points(DIMENSION, words, WORDS, words, WORDS, &self.emd));
    time_levels(&self, "Euclidean", 3, WORDS);
    time_levels(&self, "Euclidean", 6, 100);
    time_levels(&self, "Euclidean", 20, 60);
    time_levels(&self, "Euclidean", 25, 40);
    time_levels(&self, "Euclidean", 40, 24);

    draw_signatures(&self, MOST_SIGNATURES, 24);
    const double one = microseconds_a_pair(&self, measure_all_pairs, NLDS_SIMD_AVX512);
    printf("nearest of %d, 24 words: %.2f times as fast as solving every pair\n", MOST_SIGNATURES,
           one / microseconds_a_pair(&self, search, NLDS_SIMD_AVX512));
    nlds_emd_destroy(self.emd);
    nlds_context_destroy(self.context);
    time_dense_points(2800);
    time_dense_points(3200);
    return EXIT_SUCCESS;
}
