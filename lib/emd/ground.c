#include "emd/ground.h"

#include "core/memory.h"
#include "core/validate.h"
#include "linalg/pairwise.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum {
    /* Past this many costs (8 MiB), computing the few that a problem needs beats a table. */
    LARGEST_POINT_TABLE = 1 << 20,
    /* The check is cubic. Up to here it costs about as much as one dense problem. */
    LARGEST_TRIANGLE_CHECK = 1024
};

static nlds_status create_empty(size_t rows, size_t columns, nlds_emd **out)
{
    NLDS_TRY(NLDS_NEW_ZEROED(*out, 1));
    (*out)->rows = rows;
    (*out)->columns = columns;
    return NLDS_OK;
}

static nlds_status validate_ground(const double *ground, size_t rows, size_t columns)
{
    NLDS_TRY(nlds_validate_size("rows", rows, 1, NLDS_MAX_DIMENSION));
    NLDS_TRY(nlds_validate_size("columns", columns, 1, NLDS_MAX_DIMENSION));
    NLDS_TRY(nlds_validate_matrix("ground", ground, rows, columns));
    /* Where all words are alike, 1 - cosine gives nothing but rounding. */
    const double allowed =
        fmax(4 * DBL_EPSILON, nlds_rounding_below_zero(nlds_largest(ground, rows * columns)));
    for (size_t i = 0; i < rows * columns; i++) {
        if (ground[i] < -allowed) {
            return NLDS_FAIL(NLDS_ERROR_DATA,
                             "ground holds %g at row %zu, column %zu, but must not be negative",
                             ground[i], i / columns, i % columns);
        }
    }
    return NLDS_OK;
}

static void examine_square_table(nlds_emd *emd)
{
    const size_t size = emd->rows;
    emd->is_symmetric = true;
    emd->has_zero_diagonal = true;
    for (size_t i = 0; i < size; i++) {
        emd->has_zero_diagonal &= emd->table[i * size + i] == 0;
        for (size_t j = 0; j < i && emd->is_symmetric; j++) {
            emd->is_symmetric = emd->table[i * size + j] == emd->table[j * size + i];
        }
    }
    emd->obeys_triangle_inequality = emd->is_symmetric && emd->has_zero_diagonal &&
                                     size <= LARGEST_TRIANGLE_CHECK &&
                                     !nlds_scan_loops_for(NULL)->has_short_cut(emd->table, size);
}

nlds_status nlds_emd_create(const double *ground, size_t rows, size_t columns, nlds_emd **out)
{
    NLDS_DEFAULT_FLOATING_POINT;
    NLDS_TRY(NLDS_CLEAR_OUT(out));
    NLDS_TRY(validate_ground(ground, rows, columns));
    nlds_emd *emd = NULL;
    NLDS_TRY(create_empty(rows, columns, &emd));
    if (NLDS_NEW(emd->table, rows * columns) != NLDS_OK) {
        nlds_emd_destroy(emd);
        return NLDS_ERROR_MEMORY;
    }
    for (size_t i = 0; i < rows * columns; i++) {
        emd->table[i] = ground[i] > 0 ? ground[i] : 0;
    }
    if (rows == columns) {
        examine_square_table(emd);
    }
    *out = emd;
    return NLDS_OK;
}

/* Finds the pair to blame, with `out` as scratch. A list without words counts from 0. */
static nlds_status fail_overflow(size_t dimension, const double *a, nlds_word_list rows,
                                 const double *b, nlds_word_list columns, double *out)
{
    size_t i = 0;
    while (i + 1 < rows.count &&
           nlds_euclidean_distances(NULL, dimension, &a[i * dimension], 1, b, columns.count, out) !=
               NLDS_ERROR_NUMERIC) {
        i++;
    }
    size_t j = 0;
    while (j + 1 < columns.count &&
           nlds_euclidean_distances(NULL, dimension, &a[i * dimension], 1, &b[j * dimension], 1,
                                    out) != NLDS_ERROR_NUMERIC) {
        j++;
    }
    return NLDS_FAIL(
        NLDS_ERROR_NUMERIC, "the distance from point %zu of a to point %zu of b overflows",
        rows.words != NULL ? rows.words[i] : i, columns.words != NULL ? columns.words[j] : j);
}

static nlds_status take_points(nlds_emd *emd, size_t dimension, const double *a, const double *b)
{
    const bool same = emd->rows == emd->columns &&
                      (a == b || memcmp(a, b, emd->rows * dimension * sizeof *a) == 0);
    emd->is_symmetric = same;
    emd->has_zero_diagonal = same;
    emd->obeys_triangle_inequality = same;
    if (emd->rows * emd->columns <= LARGEST_POINT_TABLE) {
        NLDS_TRY(NLDS_NEW(emd->table, emd->rows * emd->columns));
        const nlds_status status = nlds_euclidean_distances(NULL, dimension, a, emd->rows,
                                                            same ? a : b, emd->columns, emd->table);
        return status != NLDS_ERROR_NUMERIC
                   ? status
                   : fail_overflow(dimension, a, (nlds_word_list){emd->rows, NULL}, b,
                                   (nlds_word_list){emd->columns, NULL}, emd->table);
    }
    emd->dimension = dimension;
    NLDS_TRY(NLDS_NEW_COPY(emd->row_points, a, emd->rows * dimension));
    return NLDS_NEW_COPY(emd->column_points, b, emd->columns * dimension);
}

nlds_status nlds_emd_create_from_points(size_t dimension, const double *a, size_t a_count,
                                        const double *b, size_t b_count, nlds_emd **out)
{
    NLDS_DEFAULT_FLOATING_POINT;
    NLDS_TRY(NLDS_CLEAR_OUT(out));
    NLDS_TRY(nlds_validate_size("dimension", dimension, 1, NLDS_MAX_DIMENSION));
    NLDS_TRY(nlds_validate_size("a_count", a_count, 1, NLDS_MAX_DIMENSION));
    NLDS_TRY(nlds_validate_size("b_count", b_count, 1, NLDS_MAX_DIMENSION));
    NLDS_TRY(nlds_validate_array("b", b, b_count, dimension));
    NLDS_TRY(nlds_validate_matrix("a", a, a_count, dimension));
    NLDS_TRY(nlds_validate_matrix("b", b, b_count, dimension));
    nlds_emd *emd = NULL;
    NLDS_TRY(create_empty(a_count, b_count, &emd));
    const nlds_status status = take_points(emd, dimension, a, b);
    if (status != NLDS_OK) {
        nlds_emd_destroy(emd);
        return status;
    }
    *out = emd;
    return NLDS_OK;
}

void nlds_emd_destroy(nlds_emd *emd)
{
    if (emd != NULL) {
        nlds_free(emd->table);
        nlds_free(emd->row_points);
        nlds_free(emd->column_points);
    }
    nlds_free(emd);
}

size_t nlds_emd_get_rows(const nlds_emd *emd)
{
    return emd != NULL ? emd->rows : 0;
}

size_t nlds_emd_get_columns(const nlds_emd *emd)
{
    return emd != NULL ? emd->columns : 0;
}

static void pick_points(const double *points, size_t dimension, nlds_word_list list, double *out)
{
    for (size_t i = 0; i < list.count; i++) {
        memcpy(&out[i * dimension], &points[list.words[i] * dimension], dimension * sizeof *out);
    }
}

static nlds_status measure_points(const nlds_emd *emd, nlds_context *context, const double *a,
                                  size_t a_count, const double *b, size_t b_count, double *out)
{
    static const nlds_pair_measure measures[] = {
        [NLDS_POINT_COST_EUCLIDEAN] = {NLDS_TERM_SQUARE, NLDS_FINISH_LENGTH, 1},
        [NLDS_POINT_COST_MANHATTAN] = {NLDS_TERM_ABSOLUTE, NLDS_FINISH_NONE, 1},
        [NLDS_POINT_COST_SQUARED] = {NLDS_TERM_SQUARE, NLDS_FINISH_NONE, 1},
    };
    const size_t dimension = emd->dimension;
    if (emd->cost != NLDS_POINT_COST_CHEBYSHEV) {
        return nlds_pairwise(context, measures[emd->cost], dimension, a, a_count, b, b_count, out);
    }
    /* nlds_pairwise() has only sums over the coordinates. */
    for (size_t i = 0; i < a_count; i++) {
        for (size_t j = 0; j < b_count; j++) {
            double largest = 0;
            for (size_t axis = 0; axis < dimension; axis++) {
                const double gap = fabs(a[i * dimension + axis] - b[j * dimension + axis]);
                largest = gap > largest ? gap : largest;
            }
            out[i * b_count + j] = largest;
        }
    }
    return NLDS_OK;
}

static nlds_status compute_costs(const nlds_emd *emd, nlds_context *context, nlds_word_list rows,
                                 nlds_word_list columns, double *out, size_t stride)
{
    double *a = NULL;
    NLDS_TRY(NLDS_NEW(a, (rows.count + columns.count) * emd->dimension));
    double *b = &a[rows.count * emd->dimension];
    pick_points(emd->row_points, emd->dimension, rows, a);
    pick_points(emd->column_points, emd->dimension, columns, b);
    nlds_status status = measure_points(emd, context, a, rows.count, b, columns.count, out);
    if (status == NLDS_ERROR_NUMERIC) {
        status = fail_overflow(emd->dimension, a, rows, b, columns, out);
    }
    nlds_free(a);
    for (size_t i = rows.count; status == NLDS_OK && i-- > 1;) {
        memmove(&out[i * stride], &out[i * columns.count], columns.count * sizeof *out);
    }
    return status;
}

nlds_status nlds_ground_load(const nlds_emd *emd, nlds_context *context, nlds_word_list rows,
                             nlds_word_list columns, double *out, size_t stride)
{
    if (emd->table == NULL) {
        return compute_costs(emd, context, rows, columns, out, stride);
    }
    nlds_scan_loops_for(context)->gather(emd->table, emd->columns, rows, columns, out, stride);
    return NLDS_OK;
}
