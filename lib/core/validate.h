/* Argument checks that public calls share. `name` is the argument's name in the header. */
#ifndef NLDS_CORE_VALIDATE_H
#define NLDS_CORE_VALIDATE_H

#include "core/error.h"
#include "core/floating.h"
#include "core/size.h"

#include <nlds/limits.h>

#include <stddef.h>

#define NLDS_NOT_NULL(pointer)                                                                     \
    ((pointer) != NULL ? NLDS_OK : NLDS_FAIL(NLDS_ERROR_ARGUMENT, "%s is NULL", #pointer))

/* The first line of a call that creates: checks `out` and leaves NULL in it. */
#define NLDS_CLEAR_OUT(out) ((out) != NULL ? (*(out) = NULL, NLDS_OK) : NLDS_NOT_NULL(out))

/* Below `least` is NLDS_ERROR_ARGUMENT; above `limit` is NLDS_ERROR_LIMIT. */
static inline nlds_status nlds_validate_size(const char *name, size_t value, size_t least,
                                             size_t limit)
{
    if (value < least) {
        return NLDS_FAIL(NLDS_ERROR_ARGUMENT, "%s is %zu, but must be at least %zu", name, value,
                         least);
    }
    if (value > limit) {
        return NLDS_FAIL(NLDS_ERROR_LIMIT, "%s is %zu, but the limit is %zu", name, value, limit);
    }
    return NLDS_OK;
}

/* A setting in [least, most]; NaN is refused. */
nlds_status nlds_validate_range(const char *name, double value, double least, double most);

/* Both sides and their product are within the limits. */
nlds_status nlds_validate_shape(const char *name, size_t rows, size_t columns);

/* The shape is within the limits, and the pointer is not NULL unless the array is empty. */
static inline nlds_status nlds_validate_array(const char *name, const void *data, size_t rows,
                                              size_t columns)
{
    NLDS_TRY(nlds_validate_shape(name, rows, columns));
    if (data == NULL && rows > 0 && columns > 0) {
        return NLDS_FAIL(NLDS_ERROR_ARGUMENT, "%s is NULL", name);
    }
    return NLDS_OK;
}

/* nlds_validate_array(), and the capacity holds the result. */
static inline nlds_status nlds_validate_output(const char *name, const void *out, size_t capacity,
                                               size_t rows, size_t columns)
{
    NLDS_TRY(nlds_validate_array(name, out, rows, columns));
    if (capacity < rows * columns) {
        return NLDS_FAIL(NLDS_ERROR_CAPACITY, "the capacity of %s is %zu, but the result needs %zu",
                         name, capacity, rows * columns);
    }
    return NLDS_OK;
}

/* nlds_validate_array(), and every entry is finite. Check outputs first: this reads the data. */
nlds_status nlds_validate_matrix(const char *name, const double *data, size_t rows, size_t columns);

/* How far below 0 rounding may have left a value that must not be negative, such as 1 - cosine, if
 * `largest` is the largest of its set. It covers single precision near 1. It stops growing there,
 * so that one huge value does not excuse a real negative. */
static inline double nlds_rounding_below_zero(double largest)
{
    return 1e-6 * (largest < 1 ? largest : 1);
}

/* The largest of the values and 0. NaN is passed over. */
double nlds_largest(const double *values, size_t count);

/* What an array getter does: checks the output and copies `count` numbers into it. */
nlds_status nlds_copy_out(const char *name, const double *source, size_t count, double *out,
                          size_t capacity);

#endif
