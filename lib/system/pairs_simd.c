#include "system/pairs.h"

#include "core/size.h"
#include "system/profile.h"
#include "system/singular.h"
#include "system/stein.h"

/* The recognizer's order, for which the loops are compiled with their lengths known. */
enum {
    COMMON_ORDER = 5
};

static const double LEAST_COSINE = 1e-12;

/* One vector's worth of nlds_pairs. */
typedef struct lane_pairs {
    const double *left, *right;
    stein_equation equation;
} lane_pairs;

NLDS_INLINE lane_pairs select_lanes(const nlds_pairs *pairs, size_t lane, size_t rows,
                                    size_t columns, nlds_doubles *work)
{
    const double *right = pairs->right + lane;
    return (lane_pairs){
        .left = pairs->left,
        .right = right,
        .equation =
            {
                .rows = rows,
                .columns = columns,
                .left = pairs->left + nlds_profile_transition(rows),
                .right = right + nlds_profile_transition(columns) * NLDS_BUNDLE_WIDTH,
                .overlap = pairs->overlap + lane,
                .solution = work,
                .advanced = work + rows * columns,
            },
    };
}

/* The share of one tile in the sum of (root1 P) times (F root2), entry by entry. */
NLDS_INLINE_LARGE nlds_doubles driven_tile(const lane_pairs *pairs, size_t row, size_t column,
                                           size_t height, size_t width)
{
    const stein_equation *equation = &pairs->equation;
    const size_t columns = equation->columns;
    const block_shape outer = {height, 1, width};
    stein_equation roots = *equation;
    roots.left = pairs->left + nlds_profile_root(equation->rows);
    roots.right = pairs->right + nlds_profile_root(columns) * NLDS_BUNDLE_WIDTH;
    block first = {0};
    for (size_t k = 0; k < equation->rows; k++) {
        const block a = left_block(&roots, row, k, height, 1);
        const block b = work_block(equation->solution, k * columns + column, columns, 1, width);
        first = block_product(outer, &a, &b, &first);
    }
    block second = {0};
    for (size_t k = 0; k < columns; k++) {
        const block a = bundle_block(equation->overlap, row * columns + k, columns, height, 1);
        const block b = bundle_block(roots.right, k * columns + column, columns, 1, width);
        second = block_product(outer, &a, &b, &second);
    }
    nlds_doubles sum = sum_of_products(first.at[0], second.at[0], width);
    if (height == 2) {
        sum += sum_of_products(first.at[1], second.at[1], width);
    }
    return sum;
}

NLDS_INLINE_LARGE nlds_doubles driven_row(const lane_pairs *pairs, size_t row, size_t height)
{
    const size_t columns = pairs->equation.columns;
    nlds_doubles sum = {0};
    if (columns % 2 == 1) {
        sum = driven_tile(pairs, row, 0, height, 1);
    }
    for (size_t column = columns % 2; column < columns; column += 2) {
        sum += driven_tile(pairs, row, column, height, 2);
    }
    return sum;
}

/* trace(root1 P root2 F'). */
NLDS_INLINE nlds_doubles driven(const lane_pairs *pairs)
{
    const size_t rows = pairs->equation.rows;
    nlds_doubles sum = {0};
    if (rows % 2 == 1) {
        sum = driven_row(pairs, 0, 1);
    }
    for (size_t row = rows % 2; row < rows; row += 2) {
        sum += driven_row(pairs, row, 2);
    }
    return sum;
}

/* The trace kernel's terms for the first states and the output noise. */
NLDS_INLINE nlds_doubles undriven(const lane_pairs *pairs)
{
    const stein_equation *equation = &pairs->equation;
    nlds_doubles sum =
        pairs->left[NLDS_PROFILE_OUTPUT_NOISE] * bundle_at(pairs->right, NLDS_PROFILE_OUTPUT_NOISE);
    for (size_t i = 0; i < equation->rows; i++) {
        nlds_doubles row_sum = {0};
        for (size_t j = 0; j < equation->columns; j++) {
            row_sum = nlds_doubles_fma(equation->solution[i * equation->columns + j],
                                       bundle_at(pairs->right, NLDS_PROFILE_START + j), row_sum);
        }
        sum += pairs->left[NLDS_PROFILE_START + i] * row_sum;
    }
    return sum;
}

NLDS_INLINE nlds_doubles sum_of_squares(const nlds_doubles *matrix, size_t rows, size_t columns)
{
    nlds_doubles sum = {0};
    for (size_t i = 0; i < rows; i++) {
        sum += sum_of_products(matrix + i * columns, matrix + i * columns, columns);
    }
    return sum;
}

NLDS_INLINE void subtract_multiple(nlds_doubles *target, const nlds_doubles *source,
                                   nlds_doubles factor, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        target[i] = nlds_doubles_fma(-factor, source[i], target[i]);
    }
}

/* Makes the rows orthonormal by modified Gram-Schmidt, whose triangular factor is backward stable.
 * Leaves the inverse of that factor, and the rows' squared lengths before they were scaled. */
static void orthonormalise(nlds_doubles *matrix, size_t size, nlds_doubles *inverse,
                           nlds_doubles *squares)
{
    memset(inverse, 0, size * size * sizeof *inverse);
    for (size_t i = 0; i < size; i++) {
        nlds_doubles *row = matrix + i * size;
        nlds_doubles *inverse_row = inverse + i * size;
        squares[i] = sum_of_products(row, row, size);
        const nlds_doubles reciprocal = 1 / squares[i];
        inverse_row[i] = nlds_doubles_splat(1);
        for (size_t below = i + 1; below < size; below++) {
            const nlds_doubles share =
                sum_of_products(matrix + below * size, row, size) * reciprocal;
            subtract_multiple(matrix + below * size, row, share, size);
            subtract_multiple(inverse + below * size, inverse_row, share, i + 1);
        }
        const nlds_doubles scale = nlds_doubles_sqrt(reciprocal);
        for (size_t j = 0; j <= i; j++) {
            inverse_row[j] *= scale;
        }
    }
}

/* The sum of log cos^2 over the singular values of a square matrix, or -infinity if one of them is
 * too small. The matrix is overwritten, and 2 size^2 + 3 size vectors from its start are used. */
static nlds_doubles log_cosines(nlds_doubles *matrix, size_t size)
{
    nlds_doubles *inverse = matrix + size * size + 3 * size;
    nlds_doubles *squares = matrix + size * size;
    orthonormalise(matrix, size, inverse, squares);
    nlds_doubles sum = {0};
    for (size_t first = 0; first < size; first += 8) { /* Eight squares cannot underflow. */
        nlds_doubles product = squares[first];
        for (size_t i = first + 1; i < first + 8 && i < size; i++) {
            product *= squares[i];
        }
        for (size_t lane = 0; lane < NLDS_DOUBLE_LANES; lane++) {
            sum[lane] += log(product[lane]);
        }
    }
    /* The Frobenius norm bounds the spectral one, and nearly always settles the matter. */
    const double most = 1 / LEAST_COSINE;
    nlds_longs regular = (nlds_longs)(sum_of_squares(inverse, size, size) <= most * most);
    if (nlds_longs_bits(~regular) != 0) {
        nlds_doubles norm = {0};
        largest_singular_values(inverse, 1, 0, size, size, matrix, &norm);
        regular |= (nlds_longs)(norm <= most);
    }
    return nlds_doubles_select(regular, sum, nlds_doubles_splat(-(double)INFINITY));
}

NLDS_INLINE nlds_doubles evaluate_lanes(nlds_measure_type type, const lane_pairs *pairs)
{
    const size_t rows = pairs->equation.rows;
    const size_t columns = pairs->equation.columns;
    nlds_doubles *solution = pairs->equation.solution;
    if (type == NLDS_MEASURE_MARTIN) {
        return log_cosines(solution, rows);
    }
    if (type == NLDS_MEASURE_FROBENIUS) {
        return sum_of_squares(solution, rows, columns);
    }
    nlds_doubles sum = driven(pairs);
    if (type == NLDS_MEASURE_TRACE) {
        sum += undriven(pairs);
    }
    return sum;
}

NLDS_INLINE_LARGE void evaluate_shape(const nlds_pairs *pairs, size_t rows, size_t columns,
                                      double *values, double *work)
{
    const bool is_singular = pairs->type == NLDS_MEASURE_MAX_SINGULAR_VALUE;
    const size_t step = nlds_pair_work_size(nlds_max(rows, columns)) / NLDS_BUNDLE_WIDTH;
    nlds_doubles *solutions = (nlds_doubles *)work;
    for (size_t lane = 0; lane < NLDS_BUNDLE_WIDTH; lane += MOST_MATRICES * NLDS_DOUBLE_LANES) {
        nlds_doubles results[MOST_MATRICES] = {0};
#pragma GCC unroll 1
        for (size_t i = 0; i < MOST_MATRICES; i++) {
            const lane_pairs some = select_lanes(pairs, lane + i * NLDS_DOUBLE_LANES, rows, columns,
                                                 solutions + i * step);
            solve_stein(&some.equation);
            if (!is_singular) {
                results[i] = evaluate_lanes(pairs->type, &some);
            }
        }
        if (is_singular && rows > 0 && columns > 0) {
            largest_singular_values(solutions, MOST_MATRICES, step, rows, columns,
                                    solutions + rows * columns, results);
        }
        memcpy(values + lane, results, sizeof results);
    }
}

static void evaluate(const nlds_pairs *pairs, double *values, double *work)
{
    if (NLDS_DOUBLE_LANES >= 4 && pairs->left_order == COMMON_ORDER &&
        pairs->right_order == COMMON_ORDER) {
        evaluate_shape(pairs, COMMON_ORDER, COMMON_ORDER, values, work);
    } else {
        evaluate_shape(pairs, pairs->left_order, pairs->right_order, values, work);
    }
}

NLDS_INLINE nlds_doubles similarity(nlds_doubles value, double left_self, nlds_doubles right_self)
{
    const nlds_doubles one = nlds_doubles_splat(1);
    const nlds_longs right_is_still = (nlds_longs)(right_self == 0);
    if (left_self == 0) {
        return nlds_doubles_select(right_is_still, one, (nlds_doubles){0});
    }
    const nlds_doubles ratio = value / nlds_doubles_sqrt(left_self * right_self);
    return nlds_doubles_select(right_is_still, (nlds_doubles){0},
                               nlds_doubles_max(-one, nlds_doubles_min(one, ratio)));
}

static void finish(const nlds_pairs *pairs, nlds_measure_form form, double *values)
{
    for (size_t lane = 0; lane < NLDS_BUNDLE_WIDTH; lane += NLDS_DOUBLE_LANES) {
        const double *right = pairs->right + lane;
        nlds_doubles value = nlds_doubles_load(values + lane);
        if (form == NLDS_FORM_VALUES) {
            value *= pairs->left[NLDS_PROFILE_SCALE] * bundle_at(right, NLDS_PROFILE_SCALE);
        }
        value = nlds_doubles_select((nlds_longs)(nlds_doubles_abs(value) <= DBL_MAX), value,
                                    nlds_doubles_splat((double)NAN));
        if (form != NLDS_FORM_VALUES) {
            value = similarity(value, pairs->left[NLDS_PROFILE_SELF],
                               bundle_at(right, NLDS_PROFILE_SELF));
        }
        if (form == NLDS_FORM_DISTANCES) {
            value = 2 * (1 - value);
        }
        nlds_doubles_store(values + lane, value);
    }
}

static void gramian(size_t order, const double *profile, double *out, double *work)
{
    const size_t area = order * order;
    const double *transition = profile + nlds_profile_transition(order);
    double *right = work + 2 * area * NLDS_BUNDLE_WIDTH;
    double *identity = right + area * NLDS_BUNDLE_WIDTH;
    for (size_t i = 0; i < area; i++) {
        nlds_doubles_store(right + i * NLDS_BUNDLE_WIDTH, nlds_doubles_splat(transition[i]));
        nlds_doubles_store(identity + i * NLDS_BUNDLE_WIDTH, nlds_doubles_splat(0));
    }
    for (size_t i = 0; i < area; i += order + 1) {
        nlds_doubles_store(identity + i * NLDS_BUNDLE_WIDTH, nlds_doubles_splat(1));
    }
    nlds_doubles *solution = (nlds_doubles *)work;
    solve_stein(
        &(stein_equation){order, order, transition, right, identity, solution, solution + area});
    for (size_t i = 0; i < area; i++) {
        out[i] = solution[i][0];
    }
}

NLDS_DEFINE_LOOPS(nlds_pair_loops) = {.evaluate = evaluate, .finish = finish, .gramian = gramian};
