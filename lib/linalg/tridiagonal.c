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

nlds_tridiagonal nlds_reduction_get_form(const nlds_reduction *reduction, size_t size)
{
    return lay_out(size, reduction->memory);
}

/* Brings the eigenvalues within +-1, by Gershgorin's bound. */
static nlds_reduction normalise(const nlds_tridiagonal *form)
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
    return (nlds_reduction){form->matrix, scale, bound * scale};
}

/* Vectors are found a strip at a time: a panel of one step, which stays in the cache. */
typedef struct strips {
    const nlds_context *context;
    const nlds_tridiagonal *form;
    size_t count;
    double *vectors; /* a panel of `count` columns */
    double *strip;
    double *overlaps; /* of the strip with the earlier vectors */
} strips;

static void copy_strip(size_t rows, const double *from, size_t from_width, double *to,
                       size_t to_width)
{
    for (size_t i = 0; i < rows; i++) {
        memcpy(to + i * to_width, from + i * from_width, NLDS_PANEL_STEP * sizeof *to);
    }
}

static void orthonormalise_strip(const strips *self, size_t first, size_t columns)
{
    const size_t size = self->form->size;
    const size_t width = nlds_panel_width(self->count);
    if (first > 0) {
        const nlds_panel_product overlaps = nlds_panel_transposed_times(
            first, size, NLDS_PANEL_STEP, self->vectors, width, self->strip, self->overlaps);
        nlds_panel_product removal = nlds_panel_times(size, first, NLDS_PANEL_STEP, self->vectors,
                                                      width, self->overlaps, self->strip);
        removal.subtract = true;
        nlds_panel_multiply_alone(self->context, overlaps);
        nlds_panel_multiply_alone(self->context, removal);
    }
    nlds_panel_loops_for(self->context)
        ->orthonormalise(self->strip, size, NLDS_PANEL_STEP, columns);
}

static void find_vectors(const strips *self, const double *values)
{
    const nlds_tridiagonal *form = self->form;
    const struct nlds_tridiagonal_loops *loops = nlds_tridiagonal_loops_for(self->context);
    const size_t width = nlds_panel_width(self->count);
    nlds_random random = {0};
    for (size_t first = 0; first < self->count; first += NLDS_PANEL_STEP) {
        const size_t columns = nlds_min(NLDS_PANEL_STEP, self->count - first);
        for (size_t i = 0; i < form->size * NLDS_PANEL_STEP; i++) {
            self->strip[i] = i % NLDS_PANEL_STEP < columns ? nlds_random_uniform(&random) - 0.5 : 0;
        }
        /* Orthogonalising the vectors of close eigenvalues costs accuracy, which a second round
         * restores. */
        for (int steps = 2; steps > 0; steps--) {
            loops->iterate(form, columns, values + first, steps, self->strip);
            orthonormalise_strip(self, first, columns);
        }
        copy_strip(form->size, self->strip, NLDS_PANEL_STEP, self->vectors + first, width);
    }
    for (size_t first = 0; first < self->count; first += NLDS_PANEL_STEP) {
        copy_strip(form->size, self->vectors + first, width, self->strip, NLDS_PANEL_STEP);
        loops->reflect_back(form, nlds_min(NLDS_PANEL_STEP, self->count - first), self->strip);
        copy_strip(form->size, self->strip, NLDS_PANEL_STEP, self->vectors + first, width);
    }
}

/* The numbers in a form's arrays. Its eigenvalues follow them, and then two strips. */
static size_t form_size(size_t stride)
{
    return stride * (stride + ROW_ARRAYS + NLDS_TRIDIAGONAL_FACTORS);
}

nlds_status nlds_reduce(const nlds_context *context, nlds_context *reports_to, size_t size,
                        size_t matrix_stride, const double *matrix, nlds_reduction *out)
{
    const struct nlds_tridiagonal_loops *loops = nlds_tridiagonal_loops_for(context);
    const size_t stride = nlds_panel_width(size);
    nlds_status status = NLDS_OK;
    double *memory = NULL;
    NLDS_TRY(NLDS_NEW(memory, form_size(stride) + stride * (1 + 2 * NLDS_PANEL_STEP)));
    memset(memory, 0, (stride + ROW_ARRAYS) * stride * sizeof *memory);
    for (size_t i = 0; i < size; i++) {
        memcpy(memory + i * stride, matrix + i * matrix_stride, size * sizeof *memory);
    }
    nlds_tridiagonal form = lay_out(size, memory);
    for (size_t row = size; row-- > 0;) {
        if (row >= LEAST_REPORTED_ROW) {
            NLDS_TRY_OR_CLEAN_UP(
                nlds_parallel_report(reports_to, NLDS_LEADING_STAGE, size - 1 - row, size));
        }
        loops->reduce_row(&form, row);
    }
    *out = normalise(&form);
    memory = NULL;
clean_up:
    nlds_free(memory);
    return status;
}

static void solve_reduced(const nlds_context *context, const nlds_leading_problem *problem,
                          const nlds_reduction *reduction)
{
    const nlds_tridiagonal form = nlds_reduction_get_form(reduction, problem->size);
    const size_t value_count = nlds_min(problem->count + 1, problem->size);
    double *values = reduction->memory + form_size(form.stride);
    nlds_tridiagonal_loops_for(context)->bisect(&form, value_count, values);
    if (problem->vectors != NULL) {
        double *strip = values + form.stride;
        find_vectors(&(strips){context, &form, problem->count, problem->vectors, strip,
                               strip + form.stride * NLDS_PANEL_STEP},
                     values);
    }
    for (size_t i = 0; i <= problem->count; i++) {
        problem->values[i] = i < value_count ? values[i] / reduction->scale : 0;
    }
}

nlds_status nlds_leading_eigen_directly(nlds_context *context, const nlds_leading_problem *problem,
                                        nlds_reduction *reduction)
{
    if (reduction->memory == NULL) {
        NLDS_TRY(nlds_reduce(context, context, problem->size, problem->stride, problem->matrix,
                             reduction));
    }
    solve_reduced(context, problem, reduction);
    return NLDS_OK;
}

nlds_status nlds_eigen_directly(const nlds_context *context, size_t size, double *matrix,
                                double *eigenvalues)
{
    const size_t width = nlds_panel_width(size);
    double largest = 0;
    for (size_t i = 0; i < size; i++) {
        largest = fmax(largest, matrix[i * (size + 1)]);
    }
    const double scale = nlds_unit_scale(largest);
    for (size_t i = 0; i < size; i++) {
        for (size_t j = i; j < size; j++) {
            matrix[j * size + i] = matrix[i * size + j] *= scale;
        }
    }
    double *vectors = NULL;
    NLDS_TRY(NLDS_NEW(vectors, size * width + size + 1));
    double *values = vectors + size * width;
    nlds_reduction reduction = {0};
    const nlds_leading_problem problem = {matrix, size, size, size, 0, values, vectors};
    const nlds_status status = nlds_reduce(context, NULL, size, size, matrix, &reduction);
    if (status == NLDS_OK) {
        solve_reduced(context, &problem, &reduction);
    }
    for (size_t k = 0; status == NLDS_OK && k < size; k++) {
        eigenvalues[size - 1 - k] = values[k] / scale;
        for (size_t i = 0; i < size; i++) {
            matrix[(size - 1 - k) * size + i] = vectors[i * width + k];
        }
    }
    nlds_free(reduction.memory);
    nlds_free(vectors);
    return status;
}
