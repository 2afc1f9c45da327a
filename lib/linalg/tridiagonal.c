/* Leading eigenvectors by Householder's reduction, bisection and inverse iteration. */
#include "linalg/tridiagonal.h"

#include "core/memory.h"
#include "core/parallel.h"
#include "core/random.h"
#include "linalg/scale.h"

#include <string.h>

enum {
    ROW_ARRAYS = 6,
    LEAST_REPORTED_ROW = 256
};

static nlds_tridiagonal lay_out(size_t size, double *memory)
{
    const size_t stride = nlds_panel_width(size);
    double *rows = memory + stride * stride;
    return (nlds_tridiagonal){
        .size = size,
        .stride = stride,
        .matrix = memory,
        .diagonal = rows,
        .coupling = rows + stride,
        .reflector = rows + 2 * stride,
        .image = rows + 3 * stride,
        .next_reflector = rows + 4 * stride,
        .next_image = rows + 5 * stride,
        .factors = rows + ROW_ARRAYS * stride,
    };
}

/* Brings the eigenvalues within +-1, by Gershgorin's bound, and gives the factor. */
static double normalise(const nlds_tridiagonal *form)
{
    double bound = 0;
    for (size_t i = 0; i < form->size; i++) {
        const double reach = fabs(form->diagonal[i]) + fabs(form->coupling[i]) +
                             (i + 1 < form->size ? fabs(form->coupling[i + 1]) : 0);
        bound = reach > bound ? reach : bound;
    }
    const double scale = nlds_unit_scale(bound);
    nlds_scale_all(form->diagonal, form->size, scale);
    nlds_scale_all(form->coupling, form->size, scale);
    return scale;
}

static void find_vectors(const nlds_context *context, const nlds_tridiagonal *form, size_t count,
                         const double *values, double *vectors)
{
    const struct nlds_tridiagonal_loops *loops = nlds_tridiagonal_loops_for(context);
    const size_t width = nlds_panel_width(count);
    nlds_random random = {0};
    memset(vectors, 0, form->size * width * sizeof *vectors);
    for (size_t i = 0; i < form->size; i++) {
        for (size_t j = 0; j < count; j++) {
            vectors[i * width + j] = nlds_random_uniform(&random) - 0.5;
        }
    }
    /* Orthogonalising the vectors of close eigenvalues costs accuracy, which a second round
     * restores. */
    for (int steps = 2; steps > 0; steps--) {
        loops->iterate(form, count, values, steps, vectors);
        nlds_panel_loops_for(context)->orthonormalise(vectors, form->size, width, count);
    }
    loops->reflect_back(form, count, vectors);
}

/* The numbers in a form's arrays. Its eigenvalues follow them. */
static size_t form_size(size_t stride)
{
    return stride * (stride + ROW_ARRAYS + NLDS_TRIDIAGONAL_FACTORS);
}

static nlds_status reduce(nlds_context *context, const nlds_leading_problem *problem,
                          nlds_reduction *out)
{
    const struct nlds_tridiagonal_loops *loops = nlds_tridiagonal_loops_for(context);
    const size_t size = problem->size;
    const size_t stride = nlds_panel_width(size);
    nlds_status status = NLDS_OK;
    double *memory = NULL;
    NLDS_TRY(NLDS_NEW(memory, form_size(stride) + stride));
    memset(memory, 0, (stride + ROW_ARRAYS) * stride * sizeof *memory);
    for (size_t i = 0; i < size; i++) {
        memcpy(memory + i * stride, problem->matrix + i * problem->stride, size * sizeof *memory);
    }
    nlds_tridiagonal form = lay_out(size, memory);
    for (size_t row = size; row-- > 0;) {
        if (row >= LEAST_REPORTED_ROW) {
            NLDS_TRY_OR_CLEAN_UP(
                nlds_parallel_report(context, NLDS_LEADING_STAGE, size - 1 - row, size));
        }
        loops->reduce_row(&form, row);
    }
    *out = (nlds_reduction){memory, normalise(&form)};
    memory = NULL;
clean_up:
    nlds_free(memory);
    return status;
}

nlds_status nlds_leading_eigen_directly(nlds_context *context, const nlds_leading_problem *problem,
                                        nlds_reduction *reduction)
{
    if (reduction->memory == NULL) {
        NLDS_TRY(reduce(context, problem, reduction));
    }
    const nlds_tridiagonal form = lay_out(problem->size, reduction->memory);
    const size_t value_count = nlds_min(problem->count + 1, problem->size);
    double *values = reduction->memory + form_size(form.stride);
    nlds_tridiagonal_loops_for(context)->bisect(&form, value_count, values);
    if (problem->vectors != NULL) {
        find_vectors(context, &form, problem->count, values, problem->vectors);
    }
    for (size_t i = 0; i <= problem->count; i++) {
        problem->values[i] = i < value_count ? values[i] / reduction->scale : 0;
    }
    return NLDS_OK;
}
