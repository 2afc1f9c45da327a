/* Kernel ridge on any number of items, each known only by its kernel values with a few landmarks
 * (the Nystrom method). Time grows with the items, and memory not at all. */
#ifndef NLDS_CLASSIFY_NYSTROM_H
#define NLDS_CLASSIFY_NYSTROM_H

#include <nlds/status.h>

#include <stddef.h>

/* Coordinates in which the landmarks' kernel is the plain product, strongest first. */
typedef struct nlds_nystrom_basis {
    size_t landmark_count;
    size_t rank;
    double *rows; /* rank x landmark_count: times a row of kernel values, its coordinates */
} nlds_nystrom_basis;

/* `kernel` is symmetric and finite. Directions in which it is not clearly positive are left out.
 * The caller frees the rows, after a failure too. */
nlds_status nlds_nystrom_basis_fit(nlds_nystrom_basis *basis, const double *kernel, size_t count);

/* Sums over items. */
typedef struct nlds_normal_equations {
    size_t landmark_count;
    size_t class_count;
    double *products; /* landmarks x landmarks */
    double *targets;  /* classes x landmarks */
} nlds_normal_equations;

/* Fills zeroed equations. After a failure too, they are to be released. */
nlds_status nlds_normal_equations_init(nlds_normal_equations *equations, size_t landmark_count,
                                       size_t class_count);
void nlds_normal_equations_release(nlds_normal_equations *equations);

/* Adds `count` items: their rows of kernel values, and their classes. */
nlds_status nlds_normal_equations_add(nlds_normal_equations *equations, const double *rows,
                                      const size_t *labels, size_t count);

/* Writes classes x landmarks weights, which turn a row of kernel values into scores. */
nlds_status nlds_normal_equations_solve(const nlds_normal_equations *equations,
                                        const nlds_nystrom_basis *basis, double penalty,
                                        double *weights);

#endif
