#include "fisher/gaussians.h"

#include "core/memory.h"

#include <float.h>
#include <math.h>

static const double WEIGHT_SUM_TOLERANCE = 1e-4;

nlds_status nlds_gaussians_allocate(nlds_gaussians *self, size_t count, size_t dimension)
{
    self->count = count;
    self->dimension = dimension;
    NLDS_TRY(NLDS_NEW(self->weights, count));
    NLDS_TRY(NLDS_NEW(self->means, count * dimension));
    NLDS_TRY(NLDS_NEW(self->variances, count * dimension));
    NLDS_TRY(NLDS_NEW_ZEROED(self->scales, count * nlds_padded(dimension)));
    NLDS_TRY(NLDS_NEW_ZEROED(self->shifts, count * nlds_padded(dimension)));
    NLDS_TRY(NLDS_NEW_ZEROED(self->column_scales, dimension * nlds_padded(count)));
    NLDS_TRY(NLDS_NEW_ZEROED(self->column_shifts, dimension * nlds_padded(count)));
    return NLDS_NEW(self->log_peaks, nlds_padded(count));
}

void nlds_gaussians_release(nlds_gaussians *self)
{
    nlds_free(self->weights);
    nlds_free(self->means);
    nlds_free(self->variances);
    nlds_free(self->scales);
    nlds_free(self->shifts);
    nlds_free(self->column_scales);
    nlds_free(self->column_shifts);
    nlds_free(self->log_peaks);
}

void nlds_gaussians_prepare(nlds_gaussians *self)
{
    const size_t dimension = self->dimension;
    const size_t stride = nlds_padded(dimension);
    const size_t width = nlds_padded(self->count);
    for (size_t k = 0; k < self->count; k++) {
        double log_peak = logf(self->weights[k]) - 0.5 * (double)dimension * log(2 * M_PI);
        for (size_t j = 0; j < dimension; j++) {
            const float scale = 1 / sqrtf(self->variances[k * dimension + j]);
            const float shift = -self->means[k * dimension + j] * scale;
            self->scales[k * stride + j] = self->column_scales[j * width + k] = scale;
            self->shifts[k * stride + j] = self->column_shifts[j * width + k] = shift;
            log_peak += logf(scale);
        }
        self->log_peaks[k] = (float)log_peak;
    }
    for (size_t k = self->count; k < width; k++) {
        self->log_peaks[k] = -FLT_MAX / 2;
    }
}

void nlds_gaussians_temper(nlds_gaussians *self, size_t dimensions, float power)
{
    const size_t width = nlds_padded(self->count);
    const float root = sqrtf(power);
    for (size_t k = 0; k < self->count; k++) {
        float logarithm = logf(self->weights[k]);
        for (size_t j = 0; j < dimensions; j++) {
            logarithm += logf(self->column_scales[j * width + k]);
            self->column_scales[j * width + k] *= root;
            self->column_shifts[j * width + k] *= root;
        }
        self->log_peaks[k] -= (1 - power) * logarithm;
    }
}

void nlds_gaussians_write(nlds_writer *writer, const nlds_gaussians *self)
{
    nlds_write_u64(writer, self->count);
    nlds_write_floats(writer, self->weights, self->count);
    nlds_write_floats(writer, self->means, self->count * self->dimension);
    nlds_write_floats(writer, self->variances, self->count * self->dimension);
}

static nlds_status check_least(const char *name, const float *values, size_t count, float least)
{
    for (size_t i = 0; i < count; i++) {
        if (values[i] < least) {
            return NLDS_FAIL(NLDS_ERROR_FORMAT,
                             "the data is malformed: %s is %g, but must be at least %g", name,
                             values[i], least);
        }
    }
    return NLDS_OK;
}

nlds_status nlds_gaussians_read(nlds_reader *reader, size_t dimension, nlds_gaussians *self)
{
    size_t count = 0;
    NLDS_TRY(nlds_read_size(reader, "the Gaussian count", 1, NLDS_MIXTURE_MAX_GAUSSIANS, &count));
    const size_t size = count * dimension;
    NLDS_TRY(nlds_reader_expect(reader, "the Gaussians", count + 2 * size, sizeof(float)));
    NLDS_TRY(nlds_gaussians_allocate(self, count, dimension));
    NLDS_TRY(nlds_read_floats(reader, "a weight", 1, self->weights, count));
    NLDS_TRY(nlds_read_floats(reader, "a mean", NLDS_LARGEST_COORDINATE, self->means, size));
    NLDS_TRY(nlds_read_floats(reader, "a variance", (float)NLDS_GAUSSIANS_LARGEST_VARIANCE,
                              self->variances, size));
    NLDS_TRY(check_least("a weight", self->weights, count, (float)NLDS_GAUSSIANS_LEAST_WEIGHT));
    NLDS_TRY(
        check_least("a variance", self->variances, size, (float)NLDS_GAUSSIANS_LEAST_VARIANCE));
    double total = 0;
    for (size_t k = 0; k < count; k++) {
        total += self->weights[k];
    }
    if (fabs(total - 1) > WEIGHT_SUM_TOLERANCE) {
        return NLDS_FAIL(NLDS_ERROR_FORMAT, "the data is malformed: the weights sum to %g, not 1",
                         total);
    }
    nlds_gaussians_prepare(self);
    return NLDS_OK;
}
