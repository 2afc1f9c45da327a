#include "linalg/panel.h"
#include "linalg/panel_vector.h"

/* A tile is one panel step wide, and takes eight vectors at every level. */
#define TILE_ROWS NLDS_DOUBLE_LANES
#define TILE_VECTORS (NLDS_PANEL_STEP / NLDS_DOUBLE_LANES)

/* Terms summed before a tile moves on: few enough to stay in cache, or, where a's rows are
 * contiguous, enough for the prefetcher. */
enum {
    STRIDED_RUN = 128,
    CONTIGUOUS_RUN = 2048
};

NLDS_INLINE_LARGE void multiply_tile(const nlds_panel_product *product, size_t row,
                                     size_t row_count, size_t column, size_t column_count,
                                     size_t first, size_t end)
{
    const size_t width = product->width;
    const double *a[TILE_ROWS];
#pragma GCC unroll 8
    for (size_t i = 0; i < TILE_ROWS; i++) {
        a[i] = product->a + (row + nlds_min(i, row_count - 1)) * product->row_step;
    }
    nlds_doubles sums[TILE_ROWS][TILE_VECTORS] = {{{0}}};
    for (size_t k = first; k < end; k++) {
        const double *b = product->b + k * width + column;
        nlds_doubles terms[TILE_VECTORS] = {{0}};
#pragma GCC unroll 8
        for (size_t j = 0; j < TILE_VECTORS; j++) {
            const size_t skipped = j * NLDS_DOUBLE_LANES;
            if (skipped < column_count) {
                terms[j] = nlds_doubles_load_up_to(b + skipped, column_count - skipped);
            }
        }
#pragma GCC unroll 8
        for (size_t i = 0; i < TILE_ROWS; i++) {
            const nlds_doubles factor = nlds_doubles_splat(a[i][k * product->inner_step]);
#pragma GCC unroll 8
            for (size_t j = 0; j < TILE_VECTORS; j++) {
                sums[i][j] = nlds_doubles_fma(factor, terms[j], sums[i][j]);
            }
        }
    }
    const bool adds = product->subtract || first > 0;
    const double sign = product->subtract ? -1 : 1;
    double *corner = product->out + row * width + column;
#pragma GCC unroll 8
    for (size_t i = 0; i < TILE_ROWS; i++) {
#pragma GCC unroll 8
        for (size_t j = 0; j < TILE_VECTORS; j++) {
            const size_t skipped = j * NLDS_DOUBLE_LANES;
            if (i < row_count && skipped < column_count) {
                double *out = corner + i * width + skipped;
                const size_t count = column_count - skipped;
                const nlds_doubles so_far =
                    adds ? nlds_doubles_load_up_to(out, count) : nlds_doubles_splat(0);
                nlds_doubles_store_up_to(out, so_far + sign * sums[i][j], count);
            }
        }
    }
}

/* Kept out of line, where the pointers to a tile's rows stay in registers. */
__attribute__((noinline)) static void multiply_whole_tile(const nlds_panel_product *product,
                                                          size_t row, size_t row_count,
                                                          size_t column, size_t first, size_t end)
{
    multiply_tile(product, row, row_count, column, NLDS_PANEL_STEP, first, end);
}

__attribute__((noinline)) static void multiply_last_tile(const nlds_panel_product *product,
                                                         size_t row, size_t row_count,
                                                         size_t column, size_t first, size_t end)
{
    multiply_tile(product, row, row_count, column, (product->width - column) % NLDS_PANEL_STEP,
                  first, end);
}

static void multiply(const nlds_panel_product *product, size_t first_row, size_t end_row)
{
    const size_t run = product->inner_step == 1 ? CONTIGUOUS_RUN : STRIDED_RUN;
    for (size_t first = 0; first < product->inner; first += run) {
        const size_t end = nlds_min(first + run, product->inner);
        for (size_t column = 0; column < product->width; column += NLDS_PANEL_STEP) {
            const size_t top = product->symmetric ? nlds_max(first_row, column) : first_row;
            for (size_t row = top; row < end_row; row += TILE_ROWS) {
                (product->width - column >= NLDS_PANEL_STEP ? multiply_whole_tile
                                                            : multiply_last_tile)(
                    product, row, nlds_min(TILE_ROWS, end_row - row), column, first, end);
            }
        }
    }
}

/* Takes column `pivot` out of the later ones, and gives the reciprocal of its length. */
static double project_out(double *panel, size_t rows, size_t width, size_t columns, size_t pivot)
{
    const size_t own = pivot - pivot % NLDS_DOUBLE_LANES;
    double reciprocal = 0;
    for (size_t column = own; column < columns; column += NLDS_DOUBLE_LANES) {
        const nlds_doubles dots =
            nlds_columns_dot(panel + column, rows, width, panel + pivot, width);
        if (column == own) {
            reciprocal = dots[pivot - own] > 0 ? 1 / dots[pivot - own] : 0;
        }
        const nlds_longs later = (nlds_longs)(nlds_column_numbers(column) > (double)pivot);
        nlds_columns_add(panel + column, rows, width, panel + pivot, width,
                         nlds_doubles_select(later, dots * -reciprocal, nlds_doubles_splat(0)));
    }
    return sqrt(reciprocal);
}

static void orthonormalise(double *panel, size_t rows, size_t width, size_t columns)
{
    for (size_t column = 0; column < columns; column += NLDS_DOUBLE_LANES) {
        double scales[NLDS_DOUBLE_LANES] = {0};
        for (size_t lane = 0; lane < nlds_min(NLDS_DOUBLE_LANES, columns - column); lane++) {
            scales[lane] = project_out(panel, rows, width, columns, column + lane);
        }
        for (size_t row = 0; row < rows; row++) {
            double *target = panel + row * width + column;
            nlds_doubles_store(target, nlds_doubles_load(target) * nlds_doubles_load(scales));
        }
    }
}

NLDS_DEFINE_LOOPS(nlds_panel_loops) = {multiply, orthonormalise};
