/* Pairs of systems: each measure at each SIMD level, against LAPACK, and at scale.
 * It fails if a target is missed. An argument picks one part. */
#include "bench/timing.h"
#include "support/systems.h"
#include "system/system.h"

#include <cblas.h>
#include <lapacke.h>

#include <string.h>

enum {
    ORDER = 5,
    AREA = ORDER * ORDER
};

typedef struct job {
    int measure;
    result_form form;
    nlds_context *context;
    system_set a, b;
    nlds_collection *collection;
    double *out;
} job;

static job make_job(int measure, nlds_kernel_type type, size_t count, size_t dimension,
                    size_t order)
{
    nlds_random random = {1};
    job self = {.measure = measure, .form = DISTANCES};
    self.a = self.b = identify_set(&random, type, count, dimension, order, order);
    self.out = require_memory(count * count, sizeof *self.out);
    require_ok(nlds_context_create(&self.context));
    require_ok(nlds_context_set_threads(self.context, 1));
    return self;
}

static void destroy_job(job *self)
{
    nlds_collection_destroy(self->collection);
    nlds_context_destroy(self->context);
    destroy_set(self->b);
    free(self->out);
}

static double pair_count(const job *self)
{
    return (double)self->b.count * ((double)self->b.count + 1) / 2;
}

static void run_sets(void *argument)
{
    const job *self = argument;
    require_ok(compare_sets(self->measure, self->form, self->context, self->a, self->b, self->out));
}

static void run_query(void *argument)
{
    const job *self = argument;
    require_ok(query(self->collection, self->form, self->context, self->a, self->out));
}

static void print_levels(const char *name, job *self, void (*run)(void *), double pairs)
{
    printf("%-44s", name);
    for (int level = 0; level <= (int)nlds_context_get_simd(NULL); level++) {
        require_ok(nlds_context_set_simd(self->context, (nlds_simd)level));
        printf(" %s %7.1f", simd_name(level), 1e9 * best_seconds(run, self) / pairs);
    }
    printf("\n");
}

static bool time_levels(void)
{
    const char *const names[] = {"max singular value", "trace", "noise", "Frobenius", "Martin"};
    printf("Nanoseconds a pair, set-up included; geodesic, dimension 48, order 5 unless named\n");
    job self = make_job(0, NLDS_KERNEL_GEODESIC, 400, 48, ORDER);
    for (; self.measure < MEASURE_COUNT; self.measure++) {
        print_levels(names[self.measure], &self, run_sets, pair_count(&self));
    }
    destroy_job(&self);
    self = make_job(NLDS_BINET_CAUCHY_MAX_SINGULAR_VALUE, NLDS_KERNEL_GEODESIC, 90, 48, 20);
    print_levels("max singular value, order 20", &self, run_sets, pair_count(&self));
    destroy_job(&self);
    self = make_job(NLDS_BINET_CAUCHY_MAX_SINGULAR_VALUE, NLDS_KERNEL_CHI2, 30, 32, 3);
    print_levels("the same, order 3, chi2, 50 frames of 32", &self, run_sets, pair_count(&self));
    destroy_job(&self);
    self = make_job(NLDS_BINET_CAUCHY_NOISE, NLDS_KERNEL_GEODESIC, 2000, 48, ORDER);
    require_ok(collect(self.measure, NULL, self.b, &self.collection));
    self.a.count = 1;
    print_levels("noise, one query against 2000", &self, run_query, 2000);
    destroy_job(&self);
    return true;
}

/* Solves (I - decay A1' x A2') vec P = vec F, and takes the largest singular value of P. */
static double solve_with_lapack(const nlds_system *a, const nlds_system *b)
{
    double equations[AREA * AREA];
    double solution[AREA];
    lapack_int pivots[AREA];
    double singular_values[ORDER];
    double work[64 * ORDER];
    cblas_dgemm(CblasRowMajor, CblasTrans, CblasNoTrans, ORDER, ORDER, (int)a->dimension, 1,
                a->observation, ORDER, b->observation, ORDER, 0, solution, ORDER);
    for (int unknown = 0; unknown < AREA; unknown++) {
        for (int i = 0; i < ORDER; i++) {
            for (int j = 0; j < ORDER; j++) {
                equations[unknown * AREA + i * ORDER + j] =
                    -0.9 * a->transition[unknown / ORDER * ORDER + i] *
                    b->transition[unknown % ORDER * ORDER + j];
            }
        }
        equations[unknown * AREA + unknown] += 1;
    }
    if (LAPACKE_dgesv_work(LAPACK_COL_MAJOR, AREA, 1, equations, AREA, pivots, solution, AREA) !=
            0 ||
        LAPACKE_dgesvd_work(LAPACK_COL_MAJOR, 'N', 'N', ORDER, ORDER, solution, ORDER,
                            singular_values, NULL, 1, NULL, 1, work, 64 * ORDER) != 0) {
        return INFINITY;
    }
    return singular_values[0];
}

static void run_lapack(void *argument)
{
    const job *self = argument;
    const size_t count = self->b.count;
    for (size_t i = 0; i < count; i++) {
        for (size_t j = i; j < count; j++) {
            self->out[i * count + j] = self->out[j * count + i] =
                solve_with_lapack(self->b.systems[i], self->b.systems[j]);
        }
    }
}

static bool time_against_lapack(void)
{
    job ours = make_job(NLDS_BINET_CAUCHY_MAX_SINGULAR_VALUE, NLDS_KERNEL_GEODESIC, 90, 32, ORDER);
    ours.form = VALUES;
    job theirs = ours;
    const size_t size = ours.b.count * ours.b.count;
    theirs.out = require_memory(size, sizeof *theirs.out);
    const double our_time = best_seconds(run_sets, &ours) / pair_count(&ours);
    const double their_time = best_seconds(run_lapack, &theirs) / pair_count(&ours);
    double difference = 0;
    for (size_t i = 0; i < size; i++) {
        difference = fmax(difference, fabs(theirs.out[i] / ours.out[i] - 1));
    }
    printf("Max singular value, 90 systems of order 5: %.1f ns a pair; LAPACK solve and SVD %.0f "
           "ns: %.0f times (at least 30); they differ by %.1g\n",
           1e9 * our_time, 1e9 * their_time, their_time / our_time, difference);
    free(theirs.out);
    destroy_job(&ours);
    return their_time >= 30 * our_time && difference < 1e-10;
}

static bool measure_memory(void)
{
    job self = make_job(NLDS_BINET_CAUCHY_NOISE, NLDS_KERNEL_GEODESIC, 13000, 48, ORDER);
    require_ok(nlds_context_set_threads(self.context, 0));
    const double start = seconds_now();
    run_sets(&self);
    const double seconds = seconds_now() - start;
    const double peak = peak_resident_bytes();
    const double result = (double)(self.b.count * self.b.count * sizeof *self.out);
    printf(
        "All pairs of 13,000 systems: %.1f s on %zu threads; the process peaked at %.0f MB, %.3f "
        "times the result (under 1.2)\n",
        seconds, nlds_context_get_threads(self.context), peak / 1e6, peak / result);
    destroy_job(&self);
    return peak < 1.2 * result;
}

/* Runs first, as it reads the growth of the process's peak. */
static bool measure_wide_pair(void)
{
    const size_t order = 20;
    const size_t dimension = 200000;
    double *transition = require_memory(order * order, sizeof *transition);
    double *observation = require_memory(dimension * order, sizeof *observation);
    for (size_t i = 0; i < order; i++) {
        observation[i * order + i] = 1;
    }
    nlds_system *a = build_system(order, dimension, transition, observation);
    nlds_system *b = build_system(order, dimension, transition, observation);
    const double before = peak_resident_bytes();
    double distance = 0;
    require_ok(
        compare_sets(MARTIN, DISTANCES, NULL, (system_set){&a, 1}, (system_set){&b, 1}, &distance));
    const double copies =
        (peak_resident_bytes() - before) / (double)(dimension * order * sizeof(double));
    printf("One pair of dimension 200,000 takes %.2f times the memory of one C (under 2.5)\n",
           copies);
    nlds_system_destroy(b);
    nlds_system_destroy(a);
    free(observation);
    free(transition);
    return copies < 2.5;
}

int main(int argc, char **argv)
{
    const struct {
        const char *name;
        bool (*meets_target)(void);
    } parts[] = {{"wide", measure_wide_pair},
                 {"levels", time_levels},
                 {"lapack", time_against_lapack},

                 {"memory", measure_memory}};
    int status = EXIT_SUCCESS;
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++) {
        if ((argc < 2 || strcmp(argv[1], parts[i].name) == 0) && !parts[i].meets_target()) {
            printf("MISSED: %s\n", parts[i].name);
            status = EXIT_FAILURE;
        }
    }
    return status;
}
