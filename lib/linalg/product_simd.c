#include "linalg/product.h"

#include "core/size.h"
#include "core/vector.h"

/* The largest tile of sums that stays in registers: rows, and vectors along a row. */
enum {
    TILE_HEIGHT = 5,
    TILE_WIDTH = NLDS_VECTOR_BYTES == 64 ? 5 : 2
};

/* Each of the `width` vectors in a row of the tile has `filled` columns. */
NLDS_INLINE_LARGE void multiply_tile(const nlds_product *product, size_t row, size_t column,
                                     size_t height, size_t width, size_t filled)
{
    const size_t columns = product->columns;
    const size_t row_step = product->row_step;
    const double *a = product->a + row * row_step;
    const double *b = product->b + column;
    nlds_doubles sums[TILE_HEIGHT][TILE_WIDTH] = {0};
    for (size_t k = 0; k < product->inner; k++) {
        nlds_doubles factors[TILE_WIDTH];
#pragma GCC unroll 5
        for (size_t j = 0; j < width; j++) {
            factors[j] = nlds_doubles_load_up_to(b + k * columns + j * NLDS_DOUBLE_LANES, filled);
        }
#pragma GCC unroll 5
        for (size_t i = 0; i < height; i++) {
            const nlds_doubles weight =
                nlds_doubles_splat(a[i * row_step + k * product->inner_step]);
#pragma GCC unroll 5
            for (size_t j = 0; j < width; j++) {
                sums[i][j] = nlds_doubles_fma(weight, factors[j], sums[i][j]);
            }
        }
    }
    double *out = product->out + row * columns + column;
#pragma GCC unroll 5
    for (size_t i = 0; i < height; i++) {
#pragma GCC unroll 5
        for (size_t j = 0; j < width; j++) {
            nlds_doubles_store_up_to(out + i * columns + j * NLDS_DOUBLE_LANES, sums[i][j], filled);
        }
    }
}

NLDS_INLINE void multiply_rows(const nlds_product *product, size_t row, size_t height)
{
    const size_t vectors = product->columns / NLDS_DOUBLE_LANES;
    const size_t tail = product->columns % NLDS_DOUBLE_LANES;
    for (size_t done = 0; done < vectors;) {
        const size_t column = done * NLDS_DOUBLE_LANES;
        if (vectors - done >= TILE_WIDTH) {
            multiply_tile(product, row, column, height, TILE_WIDTH, NLDS_DOUBLE_LANES);
            done += TILE_WIDTH;
        } else if (TILE_WIDTH > 3 && vectors - done >= 3) {
            multiply_tile(product, row, column, height, nlds_min(3, TILE_WIDTH), NLDS_DOUBLE_LANES);
            done += 3;
        } else {
            multiply_tile(product, row, column, height, 1, NLDS_DOUBLE_LANES);
            done++;
        }
    }
    if (tail > 0) {
        multiply_tile(product, row, vectors * NLDS_DOUBLE_LANES, height, 1, tail);
    }
}

static void multiply(const nlds_product *product)
{
    size_t row = 0;
    for (; row + TILE_HEIGHT <= product->rows; row += TILE_HEIGHT) {
        multiply_rows(product, row, TILE_HEIGHT);
    }
    switch (product->rows - row) {
    case 4:
        multiply_rows(product, row, 4);
        break;
    case 3:
        multiply_rows(product, row, 3);
        break;
    case 2:
        multiply_rows(product, row, 2);
        break;
    case 1:
        multiply_rows(product, row, 1);
        break;
    default:
        break;
    }
}

NLDS_DEFINE_LOOPS(nlds_product_loops) = {.multiply = multiply};
