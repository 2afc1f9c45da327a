/* Householder's reduction has lanes along rows; the later steps have one eigenvalue a lane. */
#include "linalg/panel_vector.h"
#include "linalg/tridiagonal.h"

#include <float.h>

#define LANES NLDS_DOUBLE_LANES

enum {
    ROWS_AT_ONCE = 4,
    /* Only squares of this side along the diagonal, and what is below them, are kept up to date. */
    SQUARE_SIDE = 64,
    /* Each step of bisection tries three points, which quarters the interval. Their independent
     * recurrences overlap in the processor, and take about the time of one. */
    PROBES = 3,
    BISECTION_STEPS = 27,
    ROWS_BETWEEN_SCALINGS = 8
};

typedef uint64_t lane_bits NLDS_VECTOR_OF(LANES * 8);

/* Added to each squared off-diagonal entry in count_below(). It is too small to move an eigenvalue,
 * but limits how fast the leading minors can shrink, so that none underflows between rescalings. */
static const double LEAST_LINK = 1e-34;

static const double NEGLIGIBLE_SQUARE = 1e-80;

/* Inverse iteration shifts by the eigenvalue plus this. An exact shift would amplify one vector of
 * a repeated eigenvalue far above the others, and orthogonalising would then cancel all their
 * digits. It is negative, to lead away from the larger eigenvalues already found. */
static const double SHIFT_OFFSET = -16 * DBL_EPSILON;

NLDS_INLINE nlds_doubles *vector_at(double *numbers)
{
    return (nlds_doubles *)numbers;
}

/* The vector at `column`, with 0 in the columns from `end` on. */
NLDS_INLINE nlds_doubles before(nlds_doubles values, size_t column, size_t end)
{
    return (nlds_doubles)((nlds_longs)values &
                          (nlds_longs)(nlds_column_numbers(column) < (double)end));
}

NLDS_INLINE nlds_doubles updated(nlds_doubles entries, double row_reflector, double row_image,
                                 nlds_doubles reflector, nlds_doubles image)
{
    entries = nlds_doubles_fma(nlds_doubles_splat(-row_reflector), image, entries);
    return nlds_doubles_fma(nlds_doubles_splat(-row_image), reflector, entries);
}

/* Brings a row up to date, and replaces it by the reflector that leaves it one coupling. */
static void make_reflector(const nlds_tridiagonal *form, size_t row)
{
    double *entries = form->matrix + row * form->stride;
    const double row_reflector = form->reflector[row];
    const double row_image = form->image[row];
    form->diagonal[row] = entries[row] - 2 * row_reflector * row_image;
    nlds_doubles squares = {0};
    for (size_t column = 0; column < row; column += LANES) {
        const nlds_doubles current =
            before(updated(*vector_at(entries + column), row_reflector, row_image,
                           *vector_at(form->reflector + column), *vector_at(form->image + column)),
                   column, row);
        *vector_at(entries + column) = current;
        squares = nlds_doubles_fma(current, current, squares);
    }
    if (row == 0) {
        return;
    }
    const double square = nlds_doubles_sum(squares);
    const double last = entries[row - 1];
    const double length = square > NEGLIGIBLE_SQUARE ? copysign(sqrt(square), last) : 0;
    const double scale = length != 0 ? 1 / sqrt(square + length * last) : 0;
    form->coupling[row] = -length;
    for (size_t column = 0; column < row; column += LANES) {
        const nlds_doubles lengths = nlds_doubles_splat(length);
        const nlds_doubles at_last = lengths - before(lengths, column, row - 1);
        const nlds_doubles reflector =
            before((*vector_at(entries + column) + at_last) * scale, column, row);
        *vector_at(entries + column) = *vector_at(form->next_reflector + column) = reflector;
        *vector_at(form->next_image + column) = nlds_doubles_splat(0);
    }
}

/* One pass over rows, up to column `end`, makes the due update and multiplies by the next
 * reflector. By symmetry that product is a sum of rows, which needs no sum across lanes. Entries
 * before the diagonal's square stand for their mirror images too, which halves the work on a large
 * matrix. */
NLDS_INLINE void update_rows(const nlds_tridiagonal *form, size_t first, size_t count,
                             size_t square, size_t end)
{
    double row_reflectors[ROWS_AT_ONCE];
    double row_images[ROWS_AT_ONCE];
    nlds_doubles weights[ROWS_AT_ONCE];
    for (size_t i = 0; i < count; i++) {
        row_reflectors[i] = form->reflector[first + i];
        row_images[i] = form->image[first + i];
        weights[i] = nlds_doubles_splat(form->next_reflector[first + i]);
    }
    const nlds_tridiagonal local = *form; /* vector stores may alias the original */
    nlds_doubles mirrored[ROWS_AT_ONCE] = {{0}};
    for (size_t column = 0; column < end; column += LANES) {
        const nlds_doubles reflector = *vector_at(local.reflector + column);
        const nlds_doubles image = *vector_at(local.image + column);
        const nlds_doubles next_reflector = *vector_at(local.next_reflector + column);
        nlds_doubles sum = *vector_at(local.next_image + column);
        for (size_t i = 0; i < count; i++) {
            nlds_doubles *entries = vector_at(local.matrix + (first + i) * local.stride + column);
            *entries = updated(*entries, row_reflectors[i], row_images[i], reflector, image);
            sum = nlds_doubles_fma(weights[i], *entries, sum);
            if (column < square) {
                mirrored[i] = nlds_doubles_fma(next_reflector, *entries, mirrored[i]);
            }
        }
        *vector_at(local.next_image + column) = sum;
    }
    for (size_t i = 0; i < count && square > 0; i++) {
        local.next_image[first + i] += nlds_doubles_sum(mirrored[i]);
    }
}

/* The rows before `end` that cross the square which starts at row and column `square`. */
NLDS_INLINE void update_band(const nlds_tridiagonal *form, size_t square, size_t end)
{
    const size_t band_end = nlds_min(square + SQUARE_SIDE, end);
    size_t first = square;
    for (; first + ROWS_AT_ONCE <= band_end; first += ROWS_AT_ONCE) {
        update_rows(form, first, ROWS_AT_ONCE, square, band_end);
    }
    for (; first < band_end; first++) {
        update_rows(form, first, 1, square, band_end);
    }
}

static void reduce_row(nlds_tridiagonal *form, size_t row)
{
    make_reflector(form, row);
    update_band(form, 0, row); /* compiled apart, as it is all that a small matrix has */
    for (size_t square = SQUARE_SIDE; square < row; square += SQUARE_SIDE) {
        update_band(form, square, row);
    }

    nlds_doubles products = {0};
    for (size_t column = 0; column < row; column += LANES) {
        products = nlds_doubles_fma(*vector_at(form->next_reflector + column),
                                    *vector_at(form->next_image + column), products);
    }
    const double half_product = nlds_doubles_sum(products) / 2;
    for (size_t column = 0; column < row; column += LANES) {
        const nlds_doubles reflector = *vector_at(form->next_reflector + column);
        *vector_at(form->reflector + column) = reflector;
        *vector_at(form->image + column) =
            *vector_at(form->next_image + column) - half_product * reflector;
    }
}

/* The power of two that brings a positive normal number near 1. */
NLDS_INLINE nlds_doubles unit_scale(nlds_doubles magnitude)
{
    const int64_t exponent_one = INT64_C(1) << 52;
    return (nlds_doubles)(0x7fe * exponent_one - ((nlds_longs)magnitude & 0x7ff * exponent_one));
}

/* How many eigenvalues lie below each probe: the changes of sign along the leading minors of the
 * shifted matrix. Unlike pivots, minors need no division, only a rescaling now and then. */
NLDS_INLINE void count_below(const nlds_tridiagonal *form, const nlds_doubles *probes,
                             nlds_longs *counts)
{
    nlds_doubles minors[PROBES];
    nlds_doubles earlier[PROBES];
    for (size_t p = 0; p < PROBES; p++) {
        minors[p] = nlds_doubles_splat(1);
        earlier[p] = nlds_doubles_splat(0);
        counts[p] = (nlds_longs){0};
    }
    for (size_t first = 0; first < form->size; first += ROWS_BETWEEN_SCALINGS) {
        for (size_t i = first; i < nlds_min(first + ROWS_BETWEEN_SCALINGS, form->size); i++) {
            const double link = -LEAST_LINK - form->coupling[i] * form->coupling[i];
            for (size_t p = 0; p < PROBES; p++) {
                const nlds_doubles minor =
                    nlds_doubles_fma(form->diagonal[i] - probes[p], minors[p], link * earlier[p]);
                counts[p] +=
                    (nlds_longs)((lane_bits)((nlds_longs)minor ^ (nlds_longs)minors[p]) >> 63);
                earlier[p] = minors[p];
                minors[p] = minor;
            }
        }
        for (size_t p = 0; p < PROBES; p++) {
            const nlds_doubles scale =
                unit_scale(nlds_doubles_abs(minors[p]) + nlds_doubles_abs(earlier[p]));
            minors[p] *= scale;
            earlier[p] *= scale;
        }
    }
}

/* How many eigenvalues are below each of those from `column` on. */
NLDS_INLINE nlds_longs count_smaller(const nlds_tridiagonal *form, size_t column)
{
    return __builtin_convertvector((double)(form->size - 1) - nlds_column_numbers(column),
                                   nlds_longs);
}

/* Where there are eigenvalues enough, each probe halves an interval of its own, which gains three
 * bits a step and not two. */
static void bisect_several(const nlds_tridiagonal *form, size_t column, double *values)
{
    nlds_doubles probes[PROBES] = {{0}};
    double part = 1;
    for (int step = 0; step < 2 * BISECTION_STEPS; step++) {
        nlds_longs counts[PROBES];
        count_below(form, probes, counts);
        part /= 2;
        for (size_t p = 0; p < PROBES; p++) {
            const nlds_longs is_low =
                (nlds_longs)(counts[p] <= count_smaller(form, column + p * LANES));
            probes[p] = nlds_doubles_select(is_low, probes[p] + part, probes[p] - part);
        }
    }
    memcpy(values + column, probes, sizeof probes);
}

static void bisect(const nlds_tridiagonal *form, size_t count, double *values)
{
    size_t column = 0;
    for (; column + PROBES * NLDS_PANEL_STEP <= count; column += PROBES * LANES) {
        bisect_several(form, column, values);
    }
    for (; column < count; column += LANES) {
        const nlds_longs smaller = count_smaller(form, column);
        nlds_doubles low = nlds_doubles_splat(-1);
        double part = 2;
        for (int step = 0; step < BISECTION_STEPS; step++) {
            part /= PROBES + 1;
            nlds_doubles probes[PROBES];
            nlds_longs counts[PROBES];
            for (size_t p = 0; p < PROBES; p++) {
                probes[p] = low + (double)(p + 1) * part;
            }
            count_below(form, probes, counts);
            for (size_t p = 0; p < PROBES; p++) {
                low = nlds_doubles_select((nlds_longs)(counts[p] <= smaller), probes[p], low);
            }
        }
        nlds_doubles_store(values + column, low);
    }
}

/* One row of Gaussian elimination with row swaps. The upper factor's row is divided by its pivot.
 */
typedef struct factor_row {
    nlds_longs swapped;
    nlds_doubles multiplier, reciprocal, next, after_next;
} factor_row;

_Static_assert(sizeof(factor_row) <= NLDS_TRIDIAGONAL_FACTORS * sizeof(double), "room for a row");

static void factorise(const nlds_tridiagonal *form, nlds_doubles shifts, factor_row *rows)
{
    const nlds_doubles zero = {0};
    const nlds_doubles least_pivot = nlds_doubles_splat(DBL_EPSILON / 4);
    const size_t size = form->size;
    nlds_doubles lead = form->diagonal[0] - shifts;
    nlds_doubles beside = nlds_doubles_splat(size > 1 ? form->coupling[1] : 0);
    for (size_t i = 0; i < size; i++) {
        const nlds_doubles below = nlds_doubles_splat(i + 1 < size ? form->coupling[i + 1] : 0);
        const nlds_doubles middle = (i + 1 < size ? form->diagonal[i + 1] : 0) - shifts;
        const nlds_doubles far = nlds_doubles_splat(i + 2 < size ? form->coupling[i + 2] : 0);
        lead = nlds_doubles_select((nlds_longs)(nlds_doubles_abs(lead) < least_pivot), -least_pivot,
                                   lead);
        const nlds_longs swapped = (nlds_longs)(nlds_doubles_abs(below) > nlds_doubles_abs(lead));
        const nlds_doubles reciprocal = 1 / nlds_doubles_select(swapped, below, lead);
        const nlds_doubles multiplier = nlds_doubles_select(swapped, lead, below) * reciprocal;
        const nlds_doubles next = nlds_doubles_select(swapped, middle, beside);
        const nlds_doubles after_next = nlds_doubles_select(swapped, far, zero);
        rows[i] = (factor_row){swapped, multiplier, reciprocal, next * reciprocal,
                               after_next * reciprocal};
        lead = nlds_doubles_select(swapped, beside, middle) - multiplier * next;
        beside = nlds_doubles_select(swapped, zero, far) - multiplier * after_next;
    }
}

static void solve(const factor_row *rows, size_t size, size_t width, double *columns)
{
    const nlds_doubles zero = {0};
    nlds_doubles carried = nlds_doubles_load(columns);
    for (size_t i = 0; i < size; i++) {
        const nlds_doubles below =
            i + 1 < size ? nlds_doubles_load(columns + (i + 1) * width) : zero;
        const nlds_doubles upper = nlds_doubles_select(rows[i].swapped, below, carried);
        carried = nlds_doubles_fma(-rows[i].multiplier, upper,
                                   nlds_doubles_select(rows[i].swapped, carried, below));
        nlds_doubles_store(columns + i * width, upper * rows[i].reciprocal);
    }
    nlds_doubles next = zero;
    nlds_doubles after_next = zero;
    for (size_t i = size; i-- > 0;) {
        const nlds_doubles rest =
            nlds_doubles_load(columns + i * width) - rows[i].after_next * after_next;
        after_next = next;
        next = nlds_doubles_fma(-rows[i].next, next, rest);
        nlds_doubles_store(columns + i * width, next);
    }
}

static void iterate(const nlds_tridiagonal *form, size_t count, const double *values, int steps,
                    double *panel)
{
    factor_row *rows = (factor_row *)form->factors;
    for (size_t column = 0; column < count; column += LANES) {
        factorise(form, nlds_doubles_load(values + column) + SHIFT_OFFSET, rows);
        for (int step = 0; step < steps; step++) {
            solve(rows, form->size, nlds_panel_width(count), panel + column);
        }
    }
}

static void reflect_back(const nlds_tridiagonal *form, size_t count, double *panel)
{
    const size_t width = nlds_panel_width(count);
    for (size_t column = 0; column < count; column += LANES) {
        for (size_t row = 1; row < form->size; row++) {
            const double *reflector = form->matrix + row * form->stride;
            nlds_columns_add(panel + column, row, width, reflector, 1,
                             -nlds_columns_dot(panel + column, row, width, reflector, 1));
        }
    }
}

NLDS_DEFINE_LOOPS(nlds_tridiagonal_loops) = {reduce_row, bisect, iterate, reflect_back};
