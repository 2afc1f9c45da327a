#include "fisher/whitening.h"

#include "core/memory.h"
#include "core/parallel.h"
#include "linalg/leading.h"

#include <float.h>
#include <math.h>
#include <string.h>

#define STAGE "finding principal components"

enum {
    PANEL_ROWS = 480 /* centred at a time, so that they stay in cache */
};

/* A variance is rounding if it is this small beside the total variance, or beside the mean's
 * squared length. The inverse root of the last fits a float. */
static const double LEAST_SHARE_OF_VARIANCE = 1e-10;
static const double LEAST_SHARE_OF_MEAN = 1e-13;
static const double LEAST_VARIANCE = 1e-60;

nlds_status nlds_whitening_allocate(nlds_whitening *self, size_t components)
{
    self->components = components;
    NLDS_TRY(NLDS_NEW_ZEROED(self->mean, nlds_padded(self->dimension)));
    return NLDS_NEW_ZEROED(self->basis, self->dimension * nlds_padded(components));
}

void nlds_whitening_release(nlds_whitening *self)
{
    nlds_free(self->mean);
    nlds_free(self->basis);
}

static void find_mean(size_t dimension, const float *rows, size_t stride, size_t count,
                      double *mean)
{
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; j < dimension; j++) {
            mean[j] += rows[i * stride + j];
        }
    }
    for (size_t j = 0; j < dimension; j++) {
        mean[j] /= (double)count;
    }
}

/* `covariance` is a square panel of zeros. */
static nlds_status find_covariance(nlds_context *context, size_t dimension, const float *rows,
                                   size_t stride, size_t count, const double *mean,
                                   double *covariance)
{
    const size_t width = nlds_panel_width(dimension);
    nlds_status status = NLDS_OK;
    double *run = NULL;
    NLDS_TRY(NLDS_NEW_ZEROED(run, nlds_min(count, PANEL_ROWS) * width));
    for (size_t first = 0; first < count; first += PANEL_ROWS) {
        const size_t length = nlds_min(PANEL_ROWS, count - first);
        for (size_t i = 0; i < length; i++) {
            for (size_t j = 0; j < dimension; j++) {
                run[i * width + j] = rows[(first + i) * stride + j] - mean[j];
            }
        }
        nlds_panel_product product =
            nlds_panel_transposed_times(width, length, width, run, width, run, covariance);
        product.subtract = true;
        NLDS_TRY_OR_CLEAN_UP(nlds_parallel_report(context, STAGE, first, count));
        NLDS_TRY_OR_CLEAN_UP(nlds_panel_multiply(context, STAGE, product));
    }
    for (size_t i = 0; i < width * width; i++) {
        covariance[i] /= -(double)count;
    }
clean_up:
    nlds_free(run);
    return status;
}

/* The sign makes the largest entry positive, so that it does not depend on the solver. */
static void set_axis(nlds_whitening *self, size_t component, const double *vector, size_t length,
                     size_t step, double variance)
{
    double largest = 0;
    for (size_t j = 0; j < length; j++) {
        largest = fabs(vector[j * step]) > fabs(largest) ? vector[j * step] : largest;
    }
    const double scale = copysign(1 / sqrt(variance), largest);
    for (size_t j = 0; j < length; j++) {
        self->basis[j * nlds_padded(self->components) + component] =
            (float)(vector[j * step] * scale);
    }
}

/* Of a row's first `dimension` numbers. Leaves room for the others, and overwrites the covariance.
 */
static nlds_status find_axes(nlds_whitening *self, nlds_context *context, size_t components,
                             size_t dimension, const double *mean, double *covariance)
{
    const size_t width = nlds_panel_width(dimension);
    const size_t passed = self->dimension - dimension;
    double total = 0;
    double least = LEAST_VARIANCE;
    for (size_t j = 0; j < dimension; j++) {
        total += covariance[j * width + j];
        least += LEAST_SHARE_OF_MEAN * mean[j] * mean[j];
    }
    least += LEAST_SHARE_OF_VARIANCE * total;
    if (total <= least) {
        return nlds_whitening_allocate(self, 1 + passed);
    }
    for (size_t i = 0; i < width * width; i++) {
        covariance[i] /= total;
    }
    nlds_status status = NLDS_OK;
    nlds_reduction reduction = {0};
    nlds_leading_problem problem = {.matrix = covariance,
                                    .size = dimension,
                                    .stride = width,
                                    .count = components,
                                    .tolerance = 1e-13};
    NLDS_TRY_OR_CLEAN_UP(NLDS_NEW(problem.values, components + 1));
    NLDS_TRY_OR_CLEAN_UP(NLDS_NEW(problem.vectors, dimension * nlds_panel_width(components)));
    NLDS_TRY_OR_CLEAN_UP(nlds_leading_eigen(context, &problem, &reduction));
    size_t kept = 0;
    while (kept < components && problem.values[kept] * total > least) {
        kept++;
    }
    NLDS_TRY_OR_CLEAN_UP(nlds_whitening_allocate(self, nlds_max(kept, 1) + passed));
    for (size_t c = 0; c < kept; c++) {
        set_axis(self, c, problem.vectors + c, dimension, nlds_panel_width(components),
                 problem.values[c] * total);
    }
clean_up:
    nlds_free(problem.vectors);
    nlds_free(problem.values);
    nlds_free(reduction.memory);
    return status;
}

nlds_status nlds_whitening_fit(nlds_whitening *self, nlds_context *context, size_t components,
                               size_t passed, size_t dimension, const float *rows, size_t count)
{
    const size_t whitened = dimension - passed;
    const size_t width = nlds_panel_width(whitened);
    nlds_status status = NLDS_OK;
    double *mean = NULL;
    double *covariance = NULL;
    NLDS_TRY_OR_CLEAN_UP(NLDS_NEW_ZEROED(mean, dimension));
    NLDS_TRY_OR_CLEAN_UP(NLDS_NEW_ZEROED(covariance, width * width));
    find_mean(whitened, rows, dimension, count, mean);
    for (size_t j = 0; j < whitened; j++) {
        if (!isfinite(mean[j])) {
            status = NLDS_FAIL(NLDS_ERROR_ARGUMENT, "column %zu of the rows is not finite", j);
            goto clean_up;
        }
    }
    NLDS_TRY_OR_CLEAN_UP(
        find_covariance(context, whitened, rows, dimension, count, mean, covariance));
    self->dimension = dimension;
    NLDS_TRY_OR_CLEAN_UP(
        find_axes(self, context, nlds_min(components, whitened), whitened, mean, covariance));
    for (size_t j = 0; j < whitened; j++) {
        self->mean[j] = (float)mean[j];
    }
    for (size_t j = whitened, c = self->components - passed; j < dimension; j++, c++) {
        self->basis[j * nlds_padded(self->components) + c] = 1;
    }
clean_up:
    nlds_free(covariance);
    nlds_free(mean);
    return status;
}

void nlds_whitening_write(nlds_writer *writer, const nlds_whitening *self)
{
    nlds_write_u64(writer, self->dimension);
    nlds_write_u64(writer, self->components);
    nlds_write_floats(writer, self->mean, self->dimension);
    for (size_t j = 0; j < self->dimension; j++) {
        nlds_write_floats(writer, self->basis + j * nlds_padded(self->components),
                          self->components);
    }
}

nlds_status nlds_whitening_read(nlds_reader *reader, nlds_whitening *self)
{
    size_t dimension = 0;
    size_t components = 0;
    NLDS_TRY(nlds_read_size(reader, "the dimension", 1, NLDS_MIXTURE_MAX_DIMENSION, &dimension));
    NLDS_TRY(nlds_read_size(reader, "the component count", 1, dimension, &components));
    NLDS_TRY(
        nlds_reader_expect(reader, "the whitening", dimension * (components + 1), sizeof(float)));
    self->dimension = dimension;
    NLDS_TRY(nlds_whitening_allocate(self, components));
    NLDS_TRY(nlds_read_floats(reader, "the mean", FLT_MAX, self->mean, dimension));
    for (size_t j = 0; j < dimension; j++) {
        NLDS_TRY(nlds_read_floats(reader, "a component", FLT_MAX,
                                  self->basis + j * nlds_padded(components), components));
    }
    return NLDS_OK;
}
