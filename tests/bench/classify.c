/* The classifiers on a few thousand items. */
#include "bench/timing.h"
#include "support/generate.h"

#include <nlds/nlds.h>

enum {
    COUNT = 2000,
    DIMENSION = 16,
    CLASSES = 10
};

typedef struct classify_run {
    double *matrix;
    size_t labels[COUNT];
    size_t predicted[COUNT];
    nlds_ridge *ridge;
} classify_run;

static void fit_ridge(void *argument)
{
    classify_run *run = argument;
    nlds_ridge_destroy(run->ridge);
    require_ok(nlds_ridge_fit(NULL, run->matrix, COUNT, run->labels, CLASSES, 0.1, &run->ridge));
}

static void score_one_query(void *argument)
{
    const classify_run *run = argument;
    double scores[CLASSES];
    require_ok(nlds_ridge_scores(run->ridge, NULL, run->matrix, 1, scores, CLASSES));
}

static void cross_validate(void *argument)
{
    classify_run *run = argument;
    require_ok(nlds_neighbours_cross_validate(5, run->matrix, COUNT, run->labels, NULL,
                                              run->predicted, COUNT));
}

int main(void)
{
    static classify_run run;
    static double points[COUNT * DIMENSION];
    const size_t size = (size_t)COUNT * COUNT;
    nlds_random random = {1};
    fill_uniform(&random, points, (size_t)COUNT * DIMENSION);
    for (size_t i = 0; i < COUNT; i++) {
        run.labels[i] = i % CLASSES;
    }
    run.matrix = require_memory(size, sizeof *run.matrix);
    nlds_kernel *kernel = NULL;
    require_ok(nlds_kernel_create(NLDS_KERNEL_RBF, &kernel));

    printf("%d items of %d classes, in ms\n", COUNT, CLASSES);
    require_ok(nlds_kernel_distances(kernel, NULL, DIMENSION, points, COUNT, points, COUNT,
                                     run.matrix, size));
    printf("5-NN, one item left out at a time  %9.3f\n", 1e3 * best_seconds(cross_validate, &run));
    require_ok(nlds_kernel_values(kernel, NULL, DIMENSION, points, COUNT, points, COUNT, run.matrix,
                                  size));
    printf("ridge fit, definite kernel         %9.3f\n", 1e3 * best_seconds(fit_ridge, &run));
    run.matrix[size - 1] = -1;
    printf("ridge fit, indefinite kernel       %9.3f\n", 1e3 * best_seconds(fit_ridge, &run));
    printf("ridge scores of one query          %9.3f\n", 1e3 * best_seconds(score_one_query, &run));
    nlds_kernel_destroy(kernel);
    nlds_ridge_destroy(run.ridge);
    free(run.matrix);
    return EXIT_SUCCESS;
}
