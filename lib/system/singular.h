/* The largest singular value of a matrix in each lane: the largest eigenvalue of its Gram matrix,
 * by Householder's tridiagonal form and Laguerre's iteration. */
#ifndef NLDS_SYSTEM_SINGULAR_H
#define NLDS_SYSTEM_SINGULAR_H

#include "system/lanes.h"

#include <float.h>

enum {
    /* Each step waits for a root or a division, so this many matrices take theirs in turn. */
    MOST_MATRICES = NLDS_DOUBLE_LANES < NLDS_BUNDLE_WIDTH ? 2 : 1
};

/* Divides by the largest entry, so that no square overflows or vanishes, and returns it. */
NLDS_INLINE nlds_doubles normalise(nlds_doubles *matrix, size_t rows, size_t columns)
{
    nlds_doubles largest = nlds_doubles_splat(DBL_MIN);
    for (size_t i = 0; i < rows; i++) {
        nlds_doubles row_largest = {0};
        for (size_t j = 0; j < columns; j++) {
            row_largest = nlds_doubles_max(row_largest, nlds_doubles_abs(matrix[i * columns + j]));
        }
        largest = nlds_doubles_max(largest, row_largest);
    }
    const nlds_doubles reciprocal = 1 / largest;
    for (size_t i = 0; i < rows * columns; i++) {
        matrix[i] *= reciprocal;
    }
    return largest;
}

/* `count` vectors of `length` entries: a matrix's rows, or its columns. */
typedef struct vector_set {
    const nlds_doubles *entries;
    size_t count, length;
    size_t vector_step, entry_step;
} vector_set;

NLDS_INLINE_LARGE void fill_gram_tile(const vector_set *set, size_t row, size_t column,
                                      size_t height, size_t width, nlds_doubles *gram)
{
    nlds_doubles sums[4][2] = {0};
    for (size_t k = 0; k < set->length; k++) {
        const nlds_doubles *entries = set->entries + k * set->entry_step;
#pragma GCC unroll 4
        for (size_t i = 0; i < height; i++) {
            UNROLLED
            for (size_t j = 0; j < width; j++) {
                sums[i][j] = nlds_doubles_fma(entries[(row + i) * set->vector_step],
                                              entries[(column + j) * set->vector_step], sums[i][j]);
            }
        }
    }
#pragma GCC unroll 4
    for (size_t i = 0; i < height; i++) {
        UNROLLED
        for (size_t j = 0; j < width; j++) {
            gram[(row + i) * set->count + column + j] = sums[i][j];
        }
    }
}

/* Fills the lower triangle, and a few entries beside it. */
NLDS_INLINE void fill_gram(const vector_set *set, nlds_doubles *gram)
{
    size_t column = 0;
    for (; column + 2 <= set->count; column += 2) {
        size_t row = column;
        for (; row + 4 <= set->count; row += 4) {
            fill_gram_tile(set, row, column, 4, 2, gram);
        }
        if (row + 2 <= set->count) {
            fill_gram_tile(set, row, column, 2, 2, gram);
            row += 2;
        }
        if (row < set->count) {
            fill_gram_tile(set, row, column, 1, 2, gram);
        }
    }
    if (column < set->count) {
        fill_gram_tile(set, column, column, 1, 1, gram);
    }
}

/* image = G normal, from the lower triangle of the leading `count` rows. */
NLDS_INLINE void apply_symmetric(const nlds_doubles *gram, size_t size, size_t count,
                                 const nlds_doubles *normal, nlds_doubles *image)
{
    if (count % 2 == 1) {
        image[0] = gram[0] * normal[0];
    }
    for (size_t i = count % 2; i < count; i += 2) {
        const nlds_doubles *upper = gram + i * size;
        const nlds_doubles *lower = upper + size;
        const nlds_doubles first = normal[i];
        const nlds_doubles second = normal[i + 1];
        nlds_doubles upper_sum = nlds_doubles_fma(upper[i], first, lower[i] * second);
        nlds_doubles lower_sum = nlds_doubles_fma(lower[i], first, lower[i + 1] * second);
        for (size_t j = 0; j < i; j++) {
            upper_sum = nlds_doubles_fma(upper[j], normal[j], upper_sum);
            lower_sum = nlds_doubles_fma(lower[j], normal[j], lower_sum);
            image[j] =
                nlds_doubles_fma(upper[j], first, nlds_doubles_fma(lower[j], second, image[j]));
        }
        image[i] = upper_sum;
        image[i + 1] = lower_sum;
    }
}

/* G += a b' + b a' there. Like apply_symmetric(), it takes two rows at a time to share loads. */
NLDS_INLINE void update_symmetric(nlds_doubles *gram, size_t size, size_t count,
                                  const nlds_doubles *a, const nlds_doubles *b)
{
    if (count % 2 == 1) {
        gram[0] = nlds_doubles_fma(2 * a[0], b[0], gram[0]);
    }
    for (size_t i = count % 2; i < count; i += 2) {
        const nlds_doubles own_a[2] = {a[i], a[i + 1]};
        const nlds_doubles own_b[2] = {b[i], b[i + 1]};
        for (size_t j = 0; j <= i; j++) {
            const nlds_doubles other_a = a[j];
            const nlds_doubles other_b = b[j];
            UNROLLED
            for (size_t k = 0; k < 2; k++) {
                nlds_doubles *entry = gram + (i + k) * size + j;
                *entry = nlds_doubles_fma(own_a[k], other_b,
                                          nlds_doubles_fma(own_b[k], other_a, *entry));
            }
        }
        nlds_doubles *corner = gram + (i + 1) * (size + 1);
        *corner = nlds_doubles_fma(2 * own_a[1], own_b[1], *corner);
    }
}

/* Reflects the leading `count` rows so that the next row keeps one entry left of its diagonal.
 * Returns that entry's square. */
NLDS_INLINE nlds_doubles reflect(nlds_doubles *gram, size_t size, size_t count, nlds_doubles *image)
{
    nlds_doubles *normal = gram + count * size;
    const nlds_doubles square = sum_of_products(normal, normal, count);
    const nlds_doubles last = normal[count - 1];
    const nlds_doubles root = nlds_doubles_sqrt(square);
    const nlds_doubles length = nlds_doubles_select((nlds_longs)(last < 0), -root, root);
    /* Beside a largest eigenvalue of at least 1, so short a row is as good as reduced. */
    const nlds_doubles factor =
        nlds_doubles_select((nlds_longs)(square > 1e-200),
                            1 / nlds_doubles_fma(last, length, square), (nlds_doubles){0});
    normal[count - 1] = last + length;
    apply_symmetric(gram, size, count, normal, image);
    const nlds_doubles along = 0.5 * factor * sum_of_products(normal, image, count);
    for (size_t i = 0; i < count; i++) {
        image[i] = factor * nlds_doubles_fma(along, normal[i], -image[i]);
    }
    update_symmetric(gram, size, count, normal, image);
    return square;
}

typedef struct tridiagonal {
    size_t size;
    nlds_doubles *diagonal;
    nlds_doubles *couplings; /* [i] is the square of entry (i, i - 1), and [0] is 0 */
} tridiagonal;

/* The form's work starts after its couplings, and its Gram matrix after that. */
NLDS_INLINE nlds_doubles *gram_of(const tridiagonal *form)
{
    return form->couplings + 2 * form->size;
}

/* Forms lie `step` vectors apart. They are not kept in an array, where the compiler would lose
 * sight of a constant size. */
NLDS_INLINE tridiagonal form_at(tridiagonal first, size_t step, size_t index)
{
    return (tridiagonal){first.size, first.diagonal + index * step, first.couplings + index * step};
}

NLDS_INLINE void reduce_row(tridiagonal first, size_t count, size_t step, size_t row)
{
#pragma GCC unroll 1
    for (size_t i = 0; i < count; i++) {
        const tridiagonal form = form_at(first, step, i);
        form.couplings[row] = reflect(gram_of(&form), form.size, row, form.couplings + form.size);
    }
}

NLDS_INLINE void reduce(tridiagonal first, size_t count, size_t step)
{
    enum {
        UNROLLED_ROWS = 4 /* the last, whose loops would be too short to pay */
    };
    const size_t size = first.size;
    for (size_t row = size - 1; row > UNROLLED_ROWS; row--) {
        reduce_row(first, count, step, row);
    }
#pragma GCC unroll 3
    for (size_t row = UNROLLED_ROWS; row >= 2; row--) {
        if (row < size) {
            reduce_row(first, count, step, row);
        }
    }
    for (size_t i = 0; i < count; i++) {
        const tridiagonal form = form_at(first, step, i);
        const nlds_doubles *gram = gram_of(&form);
        if (size > 1) {
            form.couplings[1] = gram[size] * gram[size];
        }
        form.couplings[0] = (nlds_doubles){0};
        for (size_t j = 0; j < size; j++) {
            form.diagonal[j] = gram[j * size + j];
        }
    }
}

/* Samuelson's bound, which is where a Laguerre step from infinity lands. */
NLDS_INLINE nlds_doubles eigenvalue_bound(const tridiagonal *form)
{
    const double size = (double)form->size;
    nlds_doubles mean = {0};
    for (size_t i = 0; i < form->size; i++) {
        mean += form->diagonal[i];
    }
    mean *= 1 / size;
    nlds_doubles scatter = {0};
    for (size_t i = 0; i < form->size; i++) {
        const nlds_doubles offset = form->diagonal[i] - mean;
        scatter += nlds_doubles_fma(offset, offset, 2 * form->couplings[i]);
    }
    return mean + nlds_doubles_sqrt(scatter * ((size - 1) / size));
}

/* A polynomial at a point: its value, first derivative and half its second. */
typedef struct jet {
    nlds_doubles value, slope, bend;
} jet;

NLDS_INLINE jet scale_jet(jet point, nlds_doubles factor)
{
    return (jet){point.value * factor, point.slope * factor, point.bend * factor};
}

/* The characteristic polynomial at x, times some number that keeps it in range. */
NLDS_INLINE jet characteristic(const tridiagonal *form, nlds_doubles x)
{
    jet before = {.value = nlds_doubles_splat(1)};
    jet now = {.value = x - form->diagonal[0], .slope = nlds_doubles_splat(1)};
    for (size_t i = 1; i < form->size; i++) {
        if (i % 8 == 0) {
            const nlds_doubles factor = 1 / nlds_doubles_abs(now.value);
            before = scale_jet(before, factor);
            now = scale_jet(now, factor);
        }
        const nlds_doubles offset = x - form->diagonal[i];
        const nlds_doubles coupling = -form->couplings[i];
        const jet next = {
            nlds_doubles_fma(offset, now.value, coupling * before.value),
            nlds_doubles_fma(offset, now.slope,
                             nlds_doubles_fma(coupling, before.slope, now.value)),
            nlds_doubles_fma(offset, now.bend, nlds_doubles_fma(coupling, before.bend, now.slope)),
        };
        before = now;
        now = next;
    }
    return now;
}

/* From above, Laguerre's step never passes the largest root, and the step p p' / (p'^2 - p p'')
 * never falls short of it. A lane stops once the two agree. Every step covers at least a fixed
 * share of the way, so that a multiple root only takes longer. */
NLDS_INLINE nlds_doubles laguerre_step(const tridiagonal *form, nlds_doubles x, nlds_longs *active)
{
    const double tolerance = 1e-13;
    const double size = (double)form->size;
    const jet p = characteristic(form, x);
    const nlds_doubles square = p.slope * p.slope;
    const nlds_doubles mixed = p.value * p.bend;
    const nlds_doubles discriminant = nlds_doubles_fma(
        square, nlds_doubles_splat((size - 1) * (size - 1)), mixed * (-2 * size * (size - 1)));
    const nlds_doubles step =
        size * p.value /
        (p.slope + nlds_doubles_sqrt(nlds_doubles_max(discriminant, (nlds_doubles){0})));
    *active &= (nlds_longs)(p.value > 0) & (nlds_longs)(p.slope > 0);
    const nlds_doubles reach = nlds_doubles_fma(x, nlds_doubles_splat(tolerance), step);
    const nlds_doubles next = nlds_doubles_select(*active, x - step, x);
    *active &=
        (nlds_longs)(next < x) & (nlds_longs)(p.value * p.slope > reach * (square - 2 * mixed));
    return next;
}

NLDS_INLINE void largest_eigenvalues(tridiagonal first, size_t count, size_t step,
                                     nlds_doubles *out)
{
    nlds_longs active[MOST_MATRICES];
    for (size_t i = 0; i < count; i++) {
        const tridiagonal form = form_at(first, step, i);
        out[i] = eigenvalue_bound(&form);
        active[i] = (nlds_longs)(out[i] > 0);
    }
    while (first.size > 2 && nlds_longs_bits(active[0] | active[count - 1]) != 0) {
        UNROLLED
        for (size_t i = 0; i < count; i++) {
            const tridiagonal form = form_at(first, step, i);
            out[i] = laguerre_step(&form, out[i], &active[i]);
        }
    }
}

/* Of `count` matrices, which are `step` vectors apart and are overwritten. For n their shorter
 * side, each has n^2 + 3 n vectors of work, as far apart. */
NLDS_INLINE_LARGE void largest_singular_values(nlds_doubles *matrices, size_t count, size_t step,
                                               size_t rows, size_t columns, nlds_doubles *work,
                                               nlds_doubles *out)
{
    nlds_doubles scales[MOST_MATRICES];
    const size_t size = rows <= columns ? rows : columns;
#pragma GCC unroll 1
    for (size_t i = 0; i < count; i++) {
        nlds_doubles *matrix = matrices + i * step;
        scales[i] = normalise(matrix, rows, columns);
        const vector_set set = rows <= columns ? (vector_set){matrix, rows, columns, columns, 1}
                                               : (vector_set){matrix, columns, rows, 1, columns};
        fill_gram(&set, work + i * step + 3 * size);
    }
    const tridiagonal first = {size, work, work + size};
    reduce(first, count, step);
    largest_eigenvalues(first, count, step, out);
    for (size_t i = 0; i < count; i++) {
        out[i] = scales[i] * nlds_doubles_sqrt(out[i]);
    }
}

#endif
