/* With G the inverse of K + penalty I and Y the one-hot labels, the weights are G Y, and item i
 * held out scores Y[i] - (G Y)[i] / G[i][i]. A group g held out scores Y[g] - inv(G[g][g]) (G
 * Y)[g]. */
#include "classify/labels.h"
#include "classify/ridge.h"
#include "core/memory.h"
#include "core/parallel.h"
#include "core/validate.h"
#include "linalg/cholesky.h"
#include "linalg/dense.h"

#include <float.h>
#include <math.h>
#include <string.h>

/* Shares of the matrix's largest entry. An eigenvalue can be `count` times that entry, so the last
 * two are multiplied by the count. */
static const double ASYMMETRY_ALLOWED = 1e-6;
static const double CLEARLY_NEGATIVE = 1e-11;
static const double EIGENVALUE_NOISE = 16 * DBL_EPSILON;

/* The Cholesky test lets tiny negative eigenvalues pass. The penalty must be this many times their
 * size to outweigh them; a smaller one goes through the eigenvectors. */
static const double LEAST_PENALTY_RATIO = 100;

enum {
    STEPS = 3,
    BLOCK = 32 /* a square that stays in the cache while it is read by rows and by columns */
};

/* The work is done on K / scale, whose entries and penalty are at most 1. */
typedef struct ridge_problem {
    nlds_context *context;
    const double *kernel;
    size_t count;
    const size_t *labels;
    const size_t *groups;
    double scale;
    double size_bound; /* on the eigenvalues, after scaling */
    double penalty;    /* after scaling */
    double *matrix;
    double *inverse_diagonal;
    nlds_ridge *ridge;
} ridge_problem;

static nlds_status report(const ridge_problem *problem, size_t done)
{
    return nlds_parallel_report(problem->context, "fitting the classifier", done, STEPS);
}

static double largest_size(const double *values, size_t count)
{
    double largest = 0;
    for (size_t i = 0; i < count; i++) {
        largest = fabs(values[i]) > largest ? fabs(values[i]) : largest;
    }
    return largest;
}

/* Fills the upper triangle with the scaled kernel, made symmetric, and shifts its diagonal. */
static nlds_status load_kernel(const ridge_problem *problem, double shift)
{
    const size_t count = problem->count;
    const double allowed = ASYMMETRY_ALLOWED * problem->size_bound / (double)count;
    for (size_t left = 0; left < count; left += BLOCK) {
        const size_t right = nlds_min(left + BLOCK, count);
        for (size_t i = 0; i < right; i++) {
            for (size_t j = nlds_max(left, i); j < right; j++) {
                const double upper = problem->kernel[i * count + j];
                const double lower = problem->kernel[j * count + i];
                const double gap = (lower - upper) / problem->scale;
                if (fabs(gap) > allowed) {
                    return NLDS_FAIL(NLDS_ERROR_DATA,
                                     "kernel_matrix is not symmetric: row %zu, column %zu holds "
                                     "%.9g, and its mirror image %.9g",
                                     i, j, upper, lower);
                }
                problem->matrix[i * count + j] =
                    upper / problem->scale + gap / 2 + (i == j ? shift : 0);
            }
        }
    }
    return NLDS_OK;
}

/* A Cholesky factor exists only without negative eigenvalues, and costs far less than they do. */
static nlds_status factor_if_definite(const ridge_problem *problem, bool *factored)
{
    const double tolerance = CLEARLY_NEGATIVE * problem->size_bound;
    const double shifts[] = {tolerance, problem->penalty};
    *factored = problem->penalty >= LEAST_PENALTY_RATIO * tolerance;
    for (size_t step = 0; step < 2 && *factored; step++) {
        NLDS_TRY(report(problem, step));
        NLDS_TRY(load_kernel(problem, shifts[step]));
        *factored = nlds_cholesky_factor(problem->count, problem->matrix);
    }
    return NLDS_OK;
}

/* Writes an item's row of an F with G = F F'. The matrix holds the inverse of a Cholesky factor,
 * or eigenvectors if there are gains. */
static void read_factor_row(const ridge_problem *problem, const double *gains, size_t item,
                            double *row)
{
    const size_t count = problem->count;
    for (size_t k = 0; k < count; k++) {
        row[k] = gains != NULL ? sqrt(gains[k]) * problem->matrix[k * count + item]
                 : k >= item   ? problem->matrix[item * count + k]
                               : 0;
    }
}

static nlds_status score_group(const ridge_problem *problem, const double *gains,
                               const size_t *members, size_t size)
{
    const nlds_ridge *ridge = problem->ridge;
    const size_t count = ridge->count;
    const size_t class_count = ridge->class_count;
    double *rows = NULL;
    NLDS_TRY(NLDS_NEW(rows, size * (count + size + class_count)));
    double *block = rows + size * count;
    double *errors = block + size * size;
    for (size_t i = 0; i < size; i++) {
        read_factor_row(problem, gains, members[i], rows + i * count);
        for (size_t label = 0; label < class_count; label++) {
            errors[label * size + i] = ridge->weights[label * count + members[i]];
        }
    }
    nlds_dense_multiply(false, true, size, size, count, rows, rows, block);
    /* Only a penalty lost to rounding fails this. The items' scores alone then stand. */
    if (nlds_cholesky_factor(size, block)) {
        nlds_cholesky_solve(size, block, class_count, errors);
        for (size_t i = 0; i < size * class_count; i++) {
            const size_t item = members[i % size];
            ridge->held_out_scores[item * class_count + i / size] =
                (problem->labels[item] == i / size) - errors[i];
        }
    }
    nlds_free(rows);
    return NLDS_OK;
}

/* Turns G Y, which the weights hold, into held-out scores. */
static nlds_status score_held_out(const ridge_problem *problem, const double *gains)
{
    nlds_status status = NLDS_OK;
    const nlds_ridge *ridge = problem->ridge;
    size_t *members = NULL;
    for (size_t i = 0; i < ridge->count; i++) {
        for (size_t label = 0; label < ridge->class_count; label++) {
            ridge->held_out_scores[i * ridge->class_count + label] =
                (problem->labels[i] == label) -
                ridge->weights[label * ridge->count + i] / problem->inverse_diagonal[i];
        }
    }
    if (problem->groups == NULL) {
        return NLDS_OK;
    }
    NLDS_TRY(NLDS_NEW(members, ridge->count));
    for (size_t group = 0; group < ridge->count && status == NLDS_OK; group++) {
        size_t size = 0;
        for (size_t i = 0; i < ridge->count; i++) {
            members[size] = i;
            size += problem->groups[i] == group;
        }
        status = size > 1 ? score_group(problem, gains, members, size) : NLDS_OK;
    }
    nlds_free(members);
    return status;
}

static nlds_status solve_with_factor(const ridge_problem *problem)
{
    const size_t count = problem->count;
    const nlds_ridge *ridge = problem->ridge;
    memset(ridge->weights, 0, count * ridge->class_count * sizeof *ridge->weights);
    for (size_t i = 0; i < count; i++) {
        ridge->weights[problem->labels[i] * count + i] = 1;
    }
    nlds_cholesky_solve(count, problem->matrix, ridge->class_count, ridge->weights);
    nlds_cholesky_inverse_diagonal(count, problem->matrix, problem->inverse_diagonal);
    return score_held_out(problem, NULL);
}

/* Leaves V' diag(gains) V Y in the weights, where the matrix holds the eigenvectors V. */
static void apply_gains(const ridge_problem *problem, const double *gains, double *projections)
{
    const size_t count = problem->count;
    const size_t class_count = problem->ridge->class_count;
    memset(projections, 0, count * class_count * sizeof *projections);
    for (size_t k = 0; k < count; k++) {
        for (size_t i = 0; i < count; i++) {
            projections[k * class_count + problem->labels[i]] +=
                gains[k] * problem->matrix[k * count + i];
        }
    }
    nlds_dense_multiply(true, false, class_count, count, count, projections, problem->matrix,
                        problem->ridge->weights);
}

static nlds_status solve_with_eigenvectors(const ridge_problem *problem, double *eigenvalues,
                                           double *projections)
{
    const size_t count = problem->count;
    problem->ridge->indefinite = eigenvalues[0] < -CLEARLY_NEGATIVE * problem->size_bound;
    size_t dropped = 0;
    while (dropped < count && eigenvalues[dropped] <= EIGENVALUE_NOISE * problem->size_bound) {
        eigenvalues[dropped++] = 0;
    }
    double *gains = eigenvalues;
    memset(problem->inverse_diagonal, 0, count * sizeof *problem->inverse_diagonal);
    for (size_t k = 0; k < count; k++) {
        const double *vector = problem->matrix + k * count;
        gains[k] = 1 / (eigenvalues[k] + problem->penalty);
        for (size_t i = 0; i < count; i++) {
            problem->inverse_diagonal[i] += gains[k] * vector[i] * vector[i];
        }
    }
    apply_gains(problem, gains, projections);
    NLDS_TRY(score_held_out(problem, gains));

    /* A query's kernel row still has the dropped directions, so the weights must not. */
    memset(gains, 0, dropped * sizeof *gains);
    apply_gains(problem, gains, projections);
    return NLDS_OK;
}

static nlds_status solve_on_positive_eigenspace(const ridge_problem *problem)
{
    const size_t count = problem->count;
    NLDS_TRY(report(problem, 2));
    NLDS_TRY(load_kernel(problem, 0));
    double *eigenvalues = NULL;
    NLDS_TRY(NLDS_NEW(eigenvalues, count * (1 + problem->ridge->class_count)));
    nlds_status status = nlds_dense_symmetric_eigen(count, problem->matrix, eigenvalues);
    if (status == NLDS_OK) {
        status = solve_with_eigenvectors(problem, eigenvalues, eigenvalues + count);
    }
    nlds_free(eigenvalues);
    return status;
}

static nlds_status solve(const ridge_problem *problem)
{
    bool factored = false;
    NLDS_TRY(factor_if_definite(problem, &factored));
    if (factored) {
        NLDS_TRY(report(problem, 2));
        NLDS_TRY(solve_with_factor(problem));
    } else {
        NLDS_TRY(solve_on_positive_eigenspace(problem));
    }
    const nlds_ridge *ridge = problem->ridge;
    for (size_t i = 0; i < ridge->count * ridge->class_count; i++) {
        ridge->weights[i] /= problem->scale;
        if (!isfinite(ridge->weights[i]) || !isfinite(ridge->held_out_scores[i])) {
            return NLDS_FAIL(NLDS_ERROR_NUMERIC,
                             "the weights overflow: kernel_matrix and penalty are too small");
        }
    }
    return report(problem, STEPS);
}

nlds_status nlds_ridge_fit_groups(nlds_context *context, const double *kernel_matrix, size_t count,
                                  const size_t *labels, const size_t *groups, size_t class_count,
                                  double penalty, nlds_ridge **out)
{
    NLDS_TRY(NLDS_CLEAR_OUT(out));
    NLDS_TRY(nlds_validate_size("count", count, 1, NLDS_RIDGE_MAX_COUNT));
    NLDS_TRY(nlds_validate_size("class_count", class_count, 1, NLDS_RIDGE_MAX_CLASSES));
    NLDS_TRY(nlds_validate_range("penalty", penalty, DBL_TRUE_MIN, DBL_MAX));
    NLDS_TRY(nlds_validate_labels("labels", labels, count, class_count));
    NLDS_TRY(nlds_validate_matrix("kernel_matrix", kernel_matrix, count, count));
    NLDS_TRY(nlds_blas_reserve());

    const double largest = largest_size(kernel_matrix, count * count);
    const double scale = fmax(largest, penalty);
    ridge_problem problem = {
        .context = context,
        .kernel = kernel_matrix,
        .count = count,
        .labels = labels,
        .groups = groups,
        .scale = scale,
        .size_bound = largest / scale * (double)count,
        /* Less would vanish beside any eigenvalue that is kept, and its inverse could overflow. */
        .penalty = fmax(penalty / scale, 1e-200),
    };
    nlds_status status = NLDS_OK;
    NLDS_TRY_OR_CLEAN_UP(NLDS_NEW_ZEROED(problem.matrix, count * count));
    NLDS_TRY_OR_CLEAN_UP(NLDS_NEW(problem.inverse_diagonal, count));
    NLDS_TRY_OR_CLEAN_UP(nlds_ridge_allocate(count, class_count, &problem.ridge));
    NLDS_TRY_OR_CLEAN_UP(solve(&problem));
    *out = problem.ridge;
    problem.ridge = NULL;
clean_up:
    nlds_ridge_destroy(problem.ridge);
    nlds_free(problem.inverse_diagonal);
    nlds_free(problem.matrix);
    return status;
}

nlds_status nlds_ridge_fit(nlds_context *context, const double *kernel_matrix, size_t count,
                           const size_t *labels, size_t class_count, double penalty,
                           nlds_ridge **out)
{
    NLDS_DEFAULT_FLOATING_POINT;
    return nlds_ridge_fit_groups(context, kernel_matrix, count, labels, NULL, class_count, penalty,
                                 out);
}
