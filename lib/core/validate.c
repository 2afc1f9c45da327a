#include "core/validate.h"

#include <float.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

/* The fewest digits, from the usual six on, with which two numbers print differently. */
static int digits_to_tell_apart(double a, double b)
{
    int digits = 6;
    for (; digits < DBL_DECIMAL_DIG; digits++) {
        char texts[2][32];
        (void)snprintf(texts[0], sizeof texts[0], "%.*g", digits, a);
        (void)snprintf(texts[1], sizeof texts[1], "%.*g", digits, b);
        if (strcmp(texts[0], texts[1]) != 0) {
            break;
        }
    }
    return digits;
}

nlds_status nlds_validate_range(const char *name, double value, double least, double most)
{
    NLDS_DEFAULT_FLOATING_POINT; /* comparing NaN can trap */
    if (value >= least && value <= most) {
        return NLDS_OK;
    }
    const int digits = digits_to_tell_apart(value, value < least ? least : most);
    /* More would print a bound of 0.1 as 0.10000000000000001. */
    const int bound_digits = digits < DBL_DIG ? digits : DBL_DIG;
    return NLDS_FAIL(NLDS_ERROR_ARGUMENT, "%s is %.*g, but must be from %.*g to %.*g", name, digits,
                     value, bound_digits, least, bound_digits, most);
}

nlds_status nlds_validate_shape(const char *name, size_t rows, size_t columns)
{
    const size_t elements = nlds_size_product(rows, columns);
    if (rows > NLDS_MAX_COUNT || columns > NLDS_MAX_COUNT || elements == SIZE_MAX ||
        elements > NLDS_MAX_ELEMENTS) {
        return NLDS_FAIL(NLDS_ERROR_LIMIT,
                         "%s is %zu x %zu, but the limit is %d on a side and %lld in all", name,
                         rows, columns, NLDS_MAX_COUNT, (long long)NLDS_MAX_ELEMENTS);
    }
    return NLDS_OK;
}

/* Infinity and NaN have an exponent of all ones, so adding 1 to it carries into the sign bit.
 * Unlike isfinite(), this vectorises. */
static bool all_finite(const double *data, size_t count)
{
    const uint64_t exponent_one = UINT64_C(1) << 52;
    uint64_t carries = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t bits = 0;
        memcpy(&bits, &data[i], sizeof bits);
        carries |= (bits & (0x7ff * exponent_one)) + exponent_one;
    }
    return carries >> 63 == 0;
}

nlds_status nlds_validate_matrix(const char *name, const double *data, size_t rows, size_t columns)
{
    NLDS_TRY(nlds_validate_array(name, data, rows, columns));
    if (rows == 0 || columns == 0 || all_finite(data, rows * columns)) {
        return NLDS_OK;
    }
    size_t i = 0;
    while (isfinite(data[i])) {
        i++;
    }
    return NLDS_FAIL(NLDS_ERROR_DATA, "%s holds %g at row %zu, column %zu, but must be finite",
                     name, data[i], i / columns, i % columns);
}

double nlds_largest(const double *values, size_t count)
{
    double largest = 0;
    for (size_t i = 0; i < count; i++) {
        largest = values[i] > largest ? values[i] : largest;
    }
    return largest;
}

nlds_status nlds_copy_out(const char *name, const double *source, size_t count, double *out,
                          size_t capacity)
{
    NLDS_TRY(nlds_validate_output(name, out, capacity, count, 1));
    if (count > 0) {
        memcpy(out, source, count * sizeof *out);
    }
    return NLDS_OK;
}
