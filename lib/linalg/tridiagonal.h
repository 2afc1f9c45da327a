/* The largest eigenvalues of a symmetric matrix by Householder reduction to tridiagonal form, then
 * bisection, and their eigenvectors by inverse iteration. */
#ifndef NLDS_LINALG_TRIDIAGONAL_H
#define NLDS_LINALG_TRIDIAGONAL_H

#include "linalg/eigenproblem.h"
#include "linalg/panel.h"

/* A matrix's tridiagonal form, kept so that asking for more eigenvalues need not find it again. It
 * starts as all zeros, serves one matrix, and its memory is the caller's to nlds_free(). */
typedef struct nlds_reduction {
    double *memory; /* NULL until the matrix has been reduced */
    double scale;   /* by which the form has been multiplied */
    double bound;   /* on the size of its eigenvalues, at most 1 */
} nlds_reduction;

/* The reduction takes time cubic in the size. */
nlds_status nlds_leading_eigen_directly(nlds_context *context, const nlds_leading_problem *problem,
                                        nlds_reduction *reduction);

/* What nlds_dense_symmetric_eigen() does, for a positive semidefinite matrix. Up to a few hundred
 * rows it is the faster, and needs no progress reports. */
nlds_status nlds_eigen_directly(const nlds_context *context, size_t size, double *matrix,
                                double *eigenvalues);

/* A symmetric matrix on its way to tridiagonal form. Each array but the first two holds `stride`
 * numbers; all are aligned, and all but the matrix's own entries start as 0. */
typedef struct nlds_tridiagonal {
    size_t size, stride; /* the stride is the panel width of the size */
    double *matrix;      /* stride x stride; row i ends as the u of a reflection I - uu' */
    double *factors;     /* stride x NLDS_TRIDIAGONAL_FACTORS, for inverse iteration */
    double *diagonal;
    double *coupling;          /* entry i joins rows i - 1 and i */
    double *reflector, *image; /* the update matrix -= reflector image' + image reflector' is due */
    double *next_reflector, *next_image;
} nlds_tridiagonal;

/* The first step alone, for a matrix such as a leading problem has. `reports_to` may be NULL. */
nlds_status nlds_reduce(const nlds_context *context, nlds_context *reports_to, size_t size,
                        size_t matrix_stride, const double *matrix, nlds_reduction *out);
nlds_tridiagonal nlds_reduction_get_form(const nlds_reduction *reduction, size_t size);

#define NLDS_TRIDIAGONAL_FACTORS (5 * NLDS_PANEL_STEP)

struct nlds_tridiagonal_loops {
    /* Reduces one row. Rows go from the last to the first. */
    void (*reduce_row)(nlds_tridiagonal *form, size_t row);

    /* The rest need the tridiagonal form scaled so that its eigenvalues lie within +-1. */

    /* The `count` largest eigenvalues, into an array of their panel width. */
    void (*bisect)(const nlds_tridiagonal *form, size_t count, double *values);

    /* Inverse iteration on `count` columns of a panel, each towards its eigenvalue. */
    void (*iterate)(const nlds_tridiagonal *form, size_t count, const double *values, int steps,
                    double *panel);

    /* Turns eigenvectors of the tridiagonal form into those of the matrix. */
    void (*reflect_back)(const nlds_tridiagonal *form, size_t count, double *panel);
};
NLDS_DECLARE_LOOPS(nlds_tridiagonal_loops);

#endif
