/* Classifies points on three rings, by nearest neighbours and by kernel ridge. */
#include "check.h"

#include <nlds/nlds.h>

#include <math.h>

enum {
    CLASSES = 3,
    COUNT = 120,
    PAIRS = COUNT * COUNT
};

/* Prints the confusion matrix, and returns how many items were labelled rightly. */
static size_t cross_validate(const double *distances, const size_t *labels)
{
    size_t folds[COUNT];
    size_t predicted[COUNT];
    size_t confusion[CLASSES * CLASSES];
    CHECK(nlds_folds_stratify(labels, COUNT, 10, 0, folds, COUNT));
    CHECK(nlds_neighbours_cross_validate(3, distances, COUNT, labels, folds, predicted, COUNT));
    CHECK(nlds_confusion_count(labels, predicted, COUNT, CLASSES, confusion,
                               sizeof confusion / sizeof *confusion));

    size_t correct = 0;
    for (size_t label = 0; label < CLASSES; label++) {
        const size_t *row = confusion + label * CLASSES;
        printf("ring %zu was taken for: %2zu %2zu %2zu\n", label, row[0], row[1], row[2]);
        correct += row[label];
    }
    return correct;
}

int main(void)
{
    static double matrix[PAIRS];
    double points[2 * COUNT];
    size_t labels[COUNT];
    for (size_t i = 0; i < COUNT; i++) {
        labels[i] = i % CLASSES;
        const double angle = 2 * acos(-1) * (double)i / COUNT;
        points[2 * i] = (1 + 2 * (double)labels[i]) * cos(angle);
        points[2 * i + 1] = (1 + 2 * (double)labels[i]) * sin(angle);
    }
    nlds_kernel *kernel = NULL;
    CHECK(nlds_kernel_create(NLDS_KERNEL_RBF, &kernel));
    CHECK(nlds_kernel_distances(kernel, NULL, 2, points, COUNT, points, COUNT, matrix, PAIRS));
    const size_t correct = cross_validate(matrix, labels);

    const double query[] = {0.3, 3.1};
    double row[COUNT];
    double scores[CLASSES];
    nlds_ridge *ridge = NULL;
    CHECK(nlds_kernel_values(kernel, NULL, 2, points, COUNT, points, COUNT, matrix, PAIRS));
    CHECK(nlds_ridge_fit(NULL, matrix, COUNT, labels, CLASSES, 0.1, &ridge));
    CHECK(nlds_kernel_values(kernel, NULL, 2, query, 1, points, COUNT, row, COUNT));
    CHECK(nlds_ridge_scores(ridge, NULL, row, 1, scores, CLASSES));
    nlds_ridge_destroy(ridge);
    nlds_kernel_destroy(kernel);

    printf("a point near ring 1 scores %.2f %.2f %.2f\n", scores[0], scores[1], scores[2]);
    return correct == COUNT && scores[1] > fmax(scores[0], scores[2]) ? EXIT_SUCCESS : EXIT_FAILURE;
}
