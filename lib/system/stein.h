/* The Stein equation P = S' P T + F, for transitions in the shape of a profile.
 *
 * S is the same in every lane, while T and F are interleaved. The blocks of P are found row by row
 * by substitution, as in the Bartels-Stewart method. */
#ifndef NLDS_SYSTEM_STEIN_H
#define NLDS_SYSTEM_STEIN_H

#include "system/lanes.h"

typedef struct stein_equation {
    size_t rows, columns;
    const double *left;     /* S */
    const double *right;    /* T */
    const double *overlap;  /* F */
    nlds_doubles *solution; /* P */
    nlds_doubles *advanced; /* P T, for the blocks found so far */
} stein_equation;

/* Up to 2 x 2 entries. */
typedef struct block {
    nlds_doubles at[2][2];
} block;

typedef struct block_shape {
    size_t height, inner, width;
} block_shape;

/* sum + a b, or a b alone if `sum` is NULL. */
NLDS_INLINE_LARGE block block_product(block_shape shape, const block *a, const block *b,
                                      const block *sum)
{
    block result = {0};
    UNROLLED
    for (size_t i = 0; i < shape.height; i++) {
        UNROLLED
        for (size_t j = 0; j < shape.width; j++) {
            nlds_doubles entry = a->at[i][0] * b->at[0][j];
            if (sum != NULL) {
                entry = nlds_doubles_fma(a->at[i][0], b->at[0][j], sum->at[i][j]);
            }
            if (shape.inner == 2) {
                entry = nlds_doubles_fma(a->at[i][1], b->at[1][j], entry);
            }
            result.at[i][j] = entry;
        }
    }
    return result;
}

/* A diagonal block as mean I + rest, where the rest has trace 0 and so squares to spread I. */
typedef struct split_block {
    nlds_doubles mean, spread;
    block rest;
} split_block;

NLDS_INLINE split_block split(const block *whole, size_t size)
{
    if (size == 1) {
        return (split_block){.mean = whole->at[0][0]};
    }
    const nlds_doubles half_gap = 0.5 * (whole->at[0][0] - whole->at[1][1]);
    return (split_block){
        .mean = 0.5 * (whole->at[0][0] + whole->at[1][1]),
        .spread = nlds_doubles_fma(half_gap, half_gap, whole->at[0][1] * whole->at[1][0]),
        .rest = {{{half_gap, whole->at[0][1]}, {whole->at[1][0], -half_gap}}},
    };
}

/* a I + b rest. */
NLDS_INLINE block combine(nlds_doubles a, nlds_doubles b, const split_block *part)
{
    const block *rest = &part->rest;
    return (block){{{nlds_doubles_fma(b, rest->at[0][0], a), b * rest->at[0][1]},
                    {b * rest->at[1][0], nlds_doubles_fma(b, rest->at[1][1], a)}}};
}

/* The inverse of a I - b rest. */
NLDS_INLINE block invert(nlds_doubles a, nlds_doubles b, const split_block *part)
{
    const nlds_doubles reciprocal = 1 / nlds_doubles_fma(a, a, -(b * b) * part->spread);
    return combine(a * reciprocal, b * reciprocal, part);
}

/* Solves X = L X T + R for diagonal blocks L = l I + L0 and T = t I + T0, with one division:
 * X = (R N + L0 R T) (N^2 - L0^2 T^2)^-1, where N = I - l T. Working from 1 - l t keeps it accurate
 * when all the eigenvalues are near 1. */
NLDS_INLINE block solve_block(size_t height, size_t width, const block *left, const block *right,
                              const block *known)
{
    const block_shape from_left = {height, height, width};
    const block_shape from_right = {height, width, width};
    const split_block l = split(left, height);
    const split_block t = split(right, width);
    const nlds_doubles gap = nlds_doubles_fma(-l.mean, t.mean, nlds_doubles_splat(1));
    if (height == 1 && width == 1) {
        return (block){{{known->at[0][0] * (1 / gap)}}};
    }
    if (height == 1) {
        const block inverse = invert(gap, l.mean, &t);
        return block_product(from_right, known, &inverse, NULL);
    }
    if (width == 1) {
        const block inverse = invert(gap, t.mean, &l);
        return block_product(from_left, &inverse, known, NULL);
    }
    const nlds_doubles cross = nlds_doubles_fma(
        l.mean * l.mean, t.spread, -l.spread * nlds_doubles_fma(t.mean, t.mean, t.spread));
    const block inverse = invert(nlds_doubles_fma(gap, gap, cross),
                                 2 * nlds_doubles_fma(gap, l.mean, l.spread * t.mean), &t);
    const block shifted = combine(gap, -l.mean, &t);
    const block plain = block_product(from_right, known, &shifted, NULL);
    const block advanced = block_product(from_right, known, right, NULL);
    const block numerator = block_product(from_left, &l.rest, &advanced, &plain);
    return block_product(from_right, &numerator, &inverse, NULL);
}

/* A block of S', from row `row` and column `column` on. */
NLDS_INLINE_LARGE block left_block(const stein_equation *equation, size_t row, size_t column,
                                   size_t height, size_t width)
{
    block result = {0};
    UNROLLED
    for (size_t i = 0; i < height; i++) {
        UNROLLED
        for (size_t j = 0; j < width; j++) {
            result.at[i][j] =
                nlds_doubles_splat(equation->left[(column + j) * equation->rows + row + i]);
        }
    }
    return result;
}

/* A block of a matrix whose entries are `step` numbers apart. */
NLDS_INLINE_LARGE block load_block(const double *matrix, size_t step, size_t first, size_t columns,
                                   size_t height, size_t width)
{
    block result = {0};
    UNROLLED
    for (size_t i = 0; i < height; i++) {
        UNROLLED
        for (size_t j = 0; j < width; j++) {
            result.at[i][j] = nlds_doubles_load(matrix + (first + i * columns + j) * step);
        }
    }
    return result;
}

NLDS_INLINE block bundle_block(const double *bundle, size_t first, size_t columns, size_t height,
                               size_t width)
{
    return load_block(bundle, NLDS_BUNDLE_WIDTH, first, columns, height, width);
}

NLDS_INLINE block work_block(const nlds_doubles *matrix, size_t first, size_t columns,
                             size_t height, size_t width)
{
    return load_block((const double *)matrix, NLDS_DOUBLE_LANES, first, columns, height, width);
}

NLDS_INLINE void store_block(nlds_doubles *corner, size_t columns, size_t height, size_t width,
                             const block *entries)
{
    UNROLLED
    for (size_t i = 0; i < height; i++) {
        UNROLLED
        for (size_t j = 0; j < width; j++) {
            corner[i * columns + j] = entries->at[i][j];
        }
    }
}

/* Finds one block of P, and of P T, from the blocks above it and to its left. */
NLDS_INLINE_LARGE void substitute(const stein_equation *equation, size_t row, size_t column,
                                  size_t height, size_t width)
{
    const size_t columns = equation->columns;
    const size_t corner = row * columns + column;
    const block_shape outer = {height, 1, width};
    block known = bundle_block(equation->overlap, corner, columns, height, width);
    for (size_t k = 0; k < row; k++) {
        const block a = left_block(equation, row, k, height, 1);
        const block b = work_block(equation->advanced, k * columns + column, columns, 1, width);
        known = block_product(outer, &a, &b, &known);
    }
    block advanced = {0};
    for (size_t k = 0; k < column; k++) {
        const block a = work_block(equation->solution, row * columns + k, columns, height, 1);
        const block b = bundle_block(equation->right, k * columns + column, columns, 1, width);
        advanced = block_product(outer, &a, &b, &advanced);
    }
    const block left = left_block(equation, row, row, height, height);
    const block right =
        bundle_block(equation->right, column * (columns + 1), columns, width, width);
    if (column > 0) {
        known = block_product((block_shape){height, height, width}, &left, &advanced, &known);
    }
    const block found = solve_block(height, width, &left, &right, &known);
    store_block(equation->solution + corner, columns, height, width, &found);
    if (row + height < equation->rows) {
        advanced = block_product((block_shape){height, width, width}, &found, &right, &advanced);
        store_block(equation->advanced + corner, columns, height, width, &advanced);
    }
}

NLDS_INLINE_LARGE void substitute_row(const stein_equation *equation, size_t row, size_t height)
{
    if (equation->columns % 2 == 1) {
        substitute(equation, row, 0, height, 1);
    }
    for (size_t column = equation->columns % 2; column < equation->columns; column += 2) {
        substitute(equation, row, column, height, 2);
    }
}

NLDS_INLINE_LARGE void solve_stein(const stein_equation *equation)
{
    if (equation->rows % 2 == 1) {
        substitute_row(equation, 0, 1);
    }
    for (size_t row = equation->rows % 2; row < equation->rows; row += 2) {
        substitute_row(equation, row, 2);
    }
}

#endif
