/* Two passes over blocks of samples. The first sample is subtracted before the mean, so an offset
 * costs no accuracy and a constant feature has a variance of exactly 0. */
#include "logcov/samples.h"

#include "core/memory.h"
#include "core/parallel.h"
#include "core/size.h"
#include "linalg/panel.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum {
    BLOCK_SAMPLES = 256
};

static const char STAGE[] = "summing a covariance";

typedef struct table {
    const struct nlds_samples_loops *loops;
    size_t dimension;
    size_t count;
    const double *samples;
    size_t stride; /* of the three arrays below, whose spare columns are 0 */
    double *mean;  /* less the first sample */
    double *centred;
    double *products;
} table;

static void find_mean(const table *self)
{
    for (size_t first = 0; first < self->count; first += BLOCK_SAMPLES) {
        self->loops->add_differences(self->dimension, self->samples + first * self->dimension,
                                     nlds_min(BLOCK_SAMPLES, self->count - first), self->samples,
                                     self->mean);
    }
    for (size_t j = 0; j < self->dimension; j++) {
        self->mean[j] /= (double)self->count;
    }
}

static nlds_status add_block(const table *self, nlds_context *context, size_t first, double *sums)
{
    NLDS_TRY(nlds_parallel_report(context, STAGE, first, self->count));
    const size_t dimension = self->dimension;
    const size_t count = nlds_min(BLOCK_SAMPLES, self->count - first);
    self->loops->centre(dimension, self->samples + first * dimension, count, self->samples,
                        self->mean, self->stride, self->centred);
    NLDS_TRY(nlds_panel_multiply(context, STAGE,
                                 nlds_panel_transposed_times(dimension, count, self->stride,
                                                             self->centred, self->stride,
                                                             self->centred, self->products)));
    for (size_t i = 0; i < dimension; i++) {
        for (size_t j = i; j < dimension; j++) {
            sums[i * dimension + j] += self->products[i * self->stride + j];
        }
    }
    return NLDS_OK;
}

static bool is_constant(const table *self, size_t column)
{
    for (size_t i = 1; i < self->count; i++) {
        if (self->samples[i * self->dimension + column] != self->samples[column]) {
            return false;
        }
    }
    return true;
}

static nlds_status finish_covariance(const table *self, double *covariance)
{
    const size_t dimension = self->dimension;
    for (size_t i = 0; i < dimension; i++) {
        const double squares = covariance[i * dimension + i];
        const bool overflows = !(squares <= DBL_MAX / 2);
        if (overflows || (squares < DBL_MIN * (double)self->count && !is_constant(self, i))) {
            return NLDS_FAIL(NLDS_ERROR_NUMERIC, "the variance of column %zu of samples %s", i,
                             overflows ? "overflows" : "underflows");
        }
        for (size_t j = i; j < dimension; j++) {
            covariance[i * dimension + j] /= (double)(self->count - 1);
            covariance[j * dimension + i] = covariance[i * dimension + j];
        }
    }
    return NLDS_OK;
}

nlds_status nlds_sample_covariance(nlds_context *context, size_t dimension, const double *samples,
                                   size_t count, double *covariance)
{
    /* Rows that are a large power of two apart would share a few sets of the cache. */
    const size_t width = nlds_panel_width(dimension);
    const size_t stride = width % 64 == 0 ? width + NLDS_PANEL_STEP : width;
    table self = {
        nlds_samples_loops_for(context), dimension, count, samples, stride, NULL, NULL, NULL};
    nlds_status status = NLDS_OK;
    NLDS_TRY(NLDS_NEW_ZEROED(self.mean, (1 + stride + nlds_min(BLOCK_SAMPLES, count)) * stride));
    self.products = self.mean + stride;
    self.centred = self.products + stride * stride;

    find_mean(&self);
    memset(covariance, 0, dimension * dimension * sizeof *covariance);
    for (size_t first = 0; first < count; first += BLOCK_SAMPLES) {
        NLDS_TRY_OR_CLEAN_UP(add_block(&self, context, first, covariance));
    }
    status = finish_covariance(&self, covariance);
clean_up:
    nlds_free(self.mean);
    return status;
}
