/* Vector steps on a panel's columns, one column a lane. Only *_simd.c files include this. */
#ifndef NLDS_LINALG_PANEL_VECTOR_H
#define NLDS_LINALG_PANEL_VECTOR_H

#include "core/vector.h"

/* The dot product of each column with `vector`, whose entries are `step` apart. */
NLDS_INLINE nlds_doubles nlds_columns_dot(const double *columns, size_t rows, size_t width,
                                          const double *vector, size_t step)
{
    nlds_doubles sums[4] = {{0}};
    size_t row = 0;
    for (; row + 4 <= rows; row += 4) {
        for (size_t i = 0; i < 4; i++) {
            sums[i] = nlds_doubles_fma(nlds_doubles_splat(vector[(row + i) * step]),
                                       nlds_doubles_load(columns + (row + i) * width), sums[i]);
        }
    }
    for (; row < rows; row++) {
        sums[0] = nlds_doubles_fma(nlds_doubles_splat(vector[row * step]),
                                   nlds_doubles_load(columns + row * width), sums[0]);
    }
    return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

/* Adds its own multiple of `vector` to each column. */
NLDS_INLINE void nlds_columns_add(double *columns, size_t rows, size_t width, const double *vector,
                                  size_t step, nlds_doubles multiples)
{
    for (size_t row = 0; row < rows; row++) {
        double *target = columns + row * width;
        nlds_doubles_store(target, nlds_doubles_fma(nlds_doubles_splat(vector[row * step]),
                                                    multiples, nlds_doubles_load(target)));
    }
}

/* first, first + 1, and so on. */
NLDS_INLINE nlds_doubles nlds_column_numbers(size_t first)
{
    static const double offsets[] = {0, 1, 2, 3, 4, 5, 6, 7};
    return nlds_doubles_load(offsets) + (double)first;
}

#endif
