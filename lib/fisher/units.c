#include "fisher/units.h"

#include "core/memory.h"
#include "core/validate.h"
#include "fisher/points.h"
#include "linalg/scale.h"

#include <math.h>

#define CHUNK "units"

/* These keep a scaled coordinate, and a variance in the caller's units, within a double. */
static const double LEAST_VARIANCE = 1e-280;
static const double LEAST_SCALE = 1e-141;
static const double LARGEST_SCALE = 1e141;

nlds_status nlds_validate_coordinates(const char *name, const double *values, size_t rows,
                                      size_t columns)
{
    NLDS_TRY(nlds_validate_array(name, values, rows, columns));
    for (size_t i = 0; i < rows * columns; i++) {
        if (!islessequal(fabs(values[i]), NLDS_MIXTURE_MAX_COORDINATE)) {
            return NLDS_FAIL(NLDS_ERROR_DATA,
                             "%s has %g in row %zu, column %zu, but must be within +-%g", name,
                             values[i], i / columns, i % columns, NLDS_MIXTURE_MAX_COORDINATE);
        }
    }
    return NLDS_OK;
}

nlds_status nlds_units_allocate(nlds_units *self, size_t dimension)
{
    self->dimension = dimension;
    NLDS_TRY(NLDS_NEW_ZEROED(self->origins, 2 * dimension));
    self->scales = self->origins + dimension;
    for (size_t j = 0; j < dimension; j++) {
        self->scales[j] = 1;
    }
    return NLDS_OK;
}

void nlds_units_release(nlds_units *self)
{
    nlds_free(self->origins);
}

double nlds_units_scale_for(double variance)
{
    return variance >= LEAST_VARIANCE ? 1 / sqrt(variance) : 1;
}

/* Sums are taken from the first point, so that a constant coordinate has no variance at all. */
static void find_moments(size_t dimension, const double *points, size_t count, double *means,
                         double *variances)
{
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; j < dimension; j++) {
            means[j] += points[i * dimension + j] - points[j];
        }
    }
    for (size_t j = 0; j < dimension; j++) {
        means[j] = points[j] + means[j] / (double)count;
        variances[j] = 0;
    }
    const double share = 1 / (double)count;
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; j < dimension; j++) {
            const double difference = points[i * dimension + j] - means[j];
            variances[j] += difference * difference * share;
        }
    }
}

nlds_status nlds_units_fit(nlds_units *self, nlds_unit_choice choice, size_t dimension,
                           const double *points, size_t count)
{
    NLDS_TRY(nlds_validate_size("dimension", dimension, 1, NLDS_MIXTURE_MAX_DIMENSION));
    NLDS_TRY(nlds_validate_size("count", count, 1, NLDS_MAX_COUNT));
    NLDS_TRY(nlds_validate_coordinates("points", points, count, dimension));
    NLDS_TRY(nlds_units_allocate(self, dimension));
    double *variances = self->scales;
    find_moments(dimension, points, count, self->origins, variances);
    const double largest = nlds_largest_magnitude(variances, dimension);
    for (size_t j = 0; j < dimension; j++) {
        self->scales[j] =
            nlds_units_scale_for(choice == NLDS_UNIT_FOR_ALL ? largest : variances[j]);
    }
    return NLDS_OK;
}

void nlds_units_apply(const nlds_units *self, const double *points, size_t count, float *rows,
                      size_t stride)
{
    const size_t dimension = self->dimension;
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; j < dimension; j++) {
            const double value = (points[i * dimension + j] - self->origins[j]) * self->scales[j];
            rows[i * stride + j] =
                nlds_float_within(value, -NLDS_LARGEST_COORDINATE, NLDS_LARGEST_COORDINATE);
        }
    }
}

static void write_fields(nlds_writer *writer, const void *object)
{
    const nlds_units *self = object;
    nlds_write_u64(writer, self->dimension);
    nlds_write_doubles(writer, self->origins, self->dimension);
    nlds_write_doubles(writer, self->scales, self->dimension);
}

void nlds_units_write_chunk(nlds_writer *writer, const nlds_units *self)
{
    nlds_write_chunk(writer, CHUNK, 1, write_fields, self);
}

nlds_status nlds_units_read_chunk(nlds_reader *reader, nlds_units *self)
{
    nlds_reader fields;
    size_t dimension = 0;
    NLDS_TRY(nlds_read_chunk(reader, CHUNK, 1, &fields));
    NLDS_TRY(nlds_read_size(&fields, "the dimension", 1, NLDS_MIXTURE_MAX_DIMENSION, &dimension));
    NLDS_TRY(nlds_units_allocate(self, dimension));
    NLDS_TRY(nlds_read_doubles(&fields, "an origin", 2 * NLDS_MIXTURE_MAX_COORDINATE, self->origins,
                               dimension));
    for (size_t j = 0; j < dimension; j++) {
        NLDS_TRY(
            nlds_read_double(&fields, "a scale", LEAST_SCALE, LARGEST_SCALE, &self->scales[j]));
    }
    return nlds_record_close(&fields);
}
