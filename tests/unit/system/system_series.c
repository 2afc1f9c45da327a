/* Every measure between systems against its series, summed term by term. */
#include "linalg/dense.h"
#include "support/generate.h"
#include "support/suite.h"
#include "support/systems.h"
#include "system/system.h"

#include <nlds/identifier.h>

#include <math.h>
#include <string.h>

enum {
    MOST = 24, /* the largest order here */
    BINS = 28
};

static const double TOLERANCE = 1e-9;

typedef struct matrix {
    size_t rows, columns;
    double at[MOST * MOST];
} matrix;

/* A system and, if it was identified, the frames that it came from. */
typedef struct subject {
    nlds_system *system;
    const double *frames;
} subject;

static matrix square_of(size_t size, const double *entries)
{
    matrix result = {size, size, {0}};
    memcpy(result.at, entries, size * size * sizeof *entries);
    return result;
}

/* middle = factor left' middle right. */
static void sandwich(double factor, const matrix *left, matrix *middle, const matrix *right)
{
    double half[MOST * MOST] = {0};
    const size_t columns = middle->columns;
    for (size_t i = 0; i < middle->rows * columns; i++) {
        for (size_t k = 0; k < middle->rows; k++) {
            half[i] +=
                left->at[k * left->columns + i / columns] * middle->at[k * columns + i % columns];
        }
    }
    for (size_t i = 0; i < middle->rows * columns; i++) {
        middle->at[i] = 0;
        for (size_t k = 0; k < columns; k++) {
            middle->at[i] +=
                factor * half[i - i % columns + k] * right->at[k * columns + i % columns];
        }
    }
}

static double inner_product(const matrix *a, const matrix *b)
{
    double sum = 0;
    for (size_t i = 0; i < a->rows * a->columns; i++) {
        sum += a->at[i] * b->at[i];
    }
    return sum;
}

/* alpha1' K12 alpha2 from the frames themselves, for alpha = states / eigenvalues; or C1' C2. */
static matrix overlap_of(subject a, subject b)
{
    const nlds_system *x = a.system;
    const nlds_system *y = b.system;
    matrix overlap = {x->order, y->order, {0}};
    if (a.frames == NULL) {
        nlds_dense_multiply(true, false, x->order, y->order, x->dimension, x->observation,
                            y->observation, overlap.at);
        return overlap;
    }
    const size_t size = x->frame_count * y->frame_count;
    double *gram = scratch(size, sizeof *gram);
    assert_ok(nlds_kernel_values(&x->kernel, NULL, x->dimension, a.frames, x->frame_count, b.frames,
                                 y->frame_count, gram, size));
    for (size_t entry = 0; entry < x->order * y->order; entry++) {
        const size_t i = entry / y->order;
        const size_t j = entry % y->order;
        for (size_t s = 0; s < x->frame_count; s++) {
            for (size_t t = 0; t < y->frame_count; t++) {
                overlap.at[entry] += x->states[s * x->order + i] * gram[s * y->frame_count + t] *
                                     y->states[t * y->order + j];
            }
        }
        overlap.at[entry] /= x->eigenvalues[i] * y->eigenvalues[j];
    }
    return overlap;
}

static matrix sum_series(double decay, subject a, subject b, const matrix *overlap)
{
    const matrix left = square_of(a.system->order, a.system->transition);
    const matrix right = square_of(b.system->order, b.system->transition);
    matrix term = *overlap;
    matrix sum = {term.rows, term.columns, {0}};
    while (inner_product(&term, &term) > 1e-34) {
        for (size_t i = 0; i < term.rows * term.columns; i++) {
            sum.at[i] += term.at[i];
        }
        sandwich(decay, &left, &term, &right);
    }
    return sum;
}

/* A power of a symmetric matrix, through LAPACK. */
static matrix power_of(matrix vectors, double exponent)
{
    const size_t size = vectors.rows;
    matrix result = {size, size, {0}};
    double eigenvalues[MOST];
    if (size > 0) {
        assert_ok(nlds_dense_symmetric_eigen(size, vectors.at, eigenvalues));
    }
    for (size_t i = 0; i < size; i++) {
        result.at[i * size + i] = pow(fmax(eigenvalues[i], 0), exponent);
    }
    sandwich(1, &vectors, &result, &vectors);
    return result;
}

/* In rising order. */
static void squared_singular_values(const matrix *of, double *squares)
{
    double gram[MOST * MOST];
    nlds_dense_multiply(false, true, of->rows, of->rows, of->columns, of->at, of->at, gram);
    assert_ok(nlds_dense_symmetric_eigen(of->rows, gram, squares));
}

static matrix noise_root(const nlds_system *system, double floor)
{
    const size_t order = system->order;
    matrix noise = square_of(order, system->state_noise);
    for (size_t i = 0; i < order; i++) {
        noise.at[i * order + i] += floor * system->eigenvalues[i] / (double)system->frame_count;
    }
    return power_of(noise, 0.5);
}

static double driven(subject a, subject b, double floor, matrix solution, const matrix *overlap)
{
    const matrix left = noise_root(a.system, floor);
    const matrix right = noise_root(b.system, floor);
    sandwich(1, &left, &solution, &right);
    return inner_product(&solution, overlap);
}

static void expect_values(double decay, subject a, subject b, double values[MARTIN])
{
    const matrix overlap = overlap_of(a, b);
    const matrix solution = sum_series(decay, a, b, &overlap);
    double start = 0;
    for (size_t i = 0; i < solution.rows; i++) {
        for (size_t j = 0; j < solution.columns; j++) {
            start +=
                a.system->states[i] * solution.at[i * solution.columns + j] * b.system->states[j];
        }
    }
    const double output_noise = sqrt(a.system->output_noise * b.system->output_noise);
    values[NLDS_BINET_CAUCHY_TRACE] =
        start + (decay * driven(a, b, 0, solution, &overlap) + output_noise) / (1 - decay);
    values[NLDS_BINET_CAUCHY_NOISE] = driven(a, b, 0.01, solution, &overlap);
    values[NLDS_BINET_CAUCHY_FROBENIUS] = inner_product(&solution, &solution);
    values[NLDS_BINET_CAUCHY_MAX_SINGULAR_VALUE] = 0;
    if (solution.rows > 0 && solution.columns > 0) {
        double squares[MOST];
        squared_singular_values(&solution, squares);
        values[NLDS_BINET_CAUCHY_MAX_SINGULAR_VALUE] = sqrt(squares[solution.rows - 1]);
    }
}

static void check_kernels(double decay, subject a, subject b)
{
    double between[MARTIN];
    double first[MARTIN];
    double second[MARTIN];
    expect_values(decay, a, b, between);
    expect_values(decay, a, a, first);
    expect_values(decay, b, b, second);
    for (int type = 0; type < MARTIN; type++) {
        nlds_binet_cauchy *kernel = NULL;
        assert_ok(nlds_binet_cauchy_create((nlds_binet_cauchy_type)type, &kernel));
        assert_ok(nlds_binet_cauchy_set_decay(kernel, decay));
        double value = 0;
        double similarity = 0;
        double distance = 0;
        assert_ok(nlds_binet_cauchy_values(kernel, NULL, &a.system, 1, &b.system, 1, &value, 1));
        assert_ok(nlds_binet_cauchy_similarities(kernel, NULL, &a.system, 1, &b.system, 1,
                                                 &similarity, 1));
        assert_ok(
            nlds_binet_cauchy_distances(kernel, NULL, &a.system, 1, &b.system, 1, &distance, 1));
        nlds_binet_cauchy_destroy(kernel);
        if (a.system->order == 0 || b.system->order == 0) {
            assert_close(value, between[type], TOLERANCE);
            assert_true(similarity == (a.system->order == b.system->order));
        } else {
            const double unit = sqrt(first[type] * second[type]);
            assert_close(value / unit, between[type] / unit, TOLERANCE);
            assert_close(similarity, between[type] / unit, TOLERANCE);
        }
        assert_true(distance == 2 * (1 - similarity));
    }
}

static matrix observability(subject a, subject b)
{
    const matrix overlap = overlap_of(a, b);
    return sum_series(1, a, b, &overlap);
}

static void check_martin(subject a, subject b)
{
    const matrix left = power_of(observability(a, a), -0.5);
    const matrix right = power_of(observability(b, b), -0.5);
    matrix cosines = observability(a, b);
    sandwich(1, &left, &cosines, &right);
    double squares[MOST];
    squared_singular_values(&cosines, squares);
    double expected = 0;
    for (size_t i = 0; i < cosines.rows; i++) {
        expected -= log(squares[i]);
    }
    const system_set first = {&a.system, 1};
    const system_set second = {&b.system, 1};
    double distance = 0;
    double similarity = 0;
    assert_ok(compare_sets(MARTIN, DISTANCES, NULL, first, second, &distance));
    assert_ok(compare_sets(MARTIN, SIMILARITIES, NULL, first, second, &similarity));
    assert_close(distance, sqrt(expected), 1e-8);
    assert_close(log(similarity), -expected, 1e-8);
}

static subject identify(nlds_random *random, const nlds_kernel *kernel, size_t order,
                        size_t frame_count)
{
    double *frames = scratch(frame_count * BINS, sizeof *frames);
    fill_histogram_series(random, frames, frame_count, BINS);
    subject result = {NULL, frames};
    nlds_identifier *identifier = NULL;
    assert_ok(nlds_identifier_create(kernel, order > 0 ? order : 1, &identifier));
    assert_ok(nlds_identifier_fit(identifier, NULL, BINS, frames, order > 0 ? frame_count : 2,
                                  &result.system));
    nlds_identifier_destroy(identifier);
    assert_true(result.system->order == order);
    return result;
}

static void check_pair(double decay, subject a, subject b)
{
    check_kernels(decay, a, b);
    if (a.system->order == b.system->order && a.system->order > 0) {
        check_martin(a, b);
    }
    nlds_system_destroy(a.system);
    nlds_system_destroy(b.system);
}

static double squared_dot(void *user_data, size_t dimension, const double *a, const double *b)
{
    double sum = *(const double *)user_data;
    for (size_t i = 0; i < dimension; i++) {
        sum += a[i] * b[i];
    }
    return sum * sum;
}

START_TEST(every_frame_kernel_agrees)
{
    nlds_random random = {(uint64_t)_i};
    double offset = 0.5;
    nlds_kernel *kernel = NULL;
    assert_ok(_i == NLDS_KERNEL_CUSTOM ? nlds_kernel_create_custom(squared_dot, &offset, &kernel)
                                       : nlds_kernel_create((nlds_kernel_type)_i, &kernel));
    const size_t orders[][2] = {{5, 5}, {3, 3}, {2, 6}, {7, 4}, {0, 3}, {1, 0}, {0, 0}};
    for (size_t i = 0; i < COUNT_OF(orders); i++) {
        const subject a = identify(&random, kernel, orders[i][0], 40);
        check_pair(0.9, a, identify(&random, kernel, orders[i][1], 53));
    }
    nlds_kernel_destroy(kernel);
}
END_TEST

START_TEST(every_pair_of_orders_agrees)
{
    nlds_random random = {(uint64_t)_i};
    const size_t orders[] = {1, 2, 3, 4, 5, 6, 9, 17};
    const double decays[] = {1e-300, 0.3, 0.9, 0.97};
    const nlds_kernel geodesic = {.type = NLDS_KERNEL_GEODESIC};
    for (size_t j = 0; j < COUNT_OF(orders); j++) {
        const subject a = identify(&random, &geodesic, orders[_i], 45);
        check_pair(decays[((size_t)_i + j) % 4], a, identify(&random, &geodesic, orders[j], 38));
    }
}
END_TEST

START_TEST(series_longer_than_a_block_agree)
{
    nlds_random random = {1};
    const nlds_kernel chi2 = {.type = NLDS_KERNEL_CHI2, .gamma = 2};
    const subject a = identify(&random, &chi2, 2, 257);
    check_pair(0.9, a, identify(&random, &chi2, 2, 131));
}
END_TEST

static subject build(nlds_random *random, size_t order, const double *transition)
{
    double vectors[MOST * MOST];
    double eigenvalues[MOST];
    double observation[MOST * MOST];
    const size_t dimension = order + 1;
    fill_normal(random, vectors, dimension * dimension);
    assert_ok(nlds_dense_symmetric_eigen(dimension, vectors, eigenvalues));
    for (size_t i = 0; i < dimension * order; i++) {
        observation[i] = vectors[i / order * dimension + i % order];
    }
    return (subject){build_system(order, dimension, transition, observation), NULL};
}

/* A real Schur form whose complex pairs start where `pattern` has bits, with every eigenvalue
 * within `spread` of 0.4. */
static subject build_pattern(nlds_random *random, size_t order, unsigned pattern, double spread)
{
    double schur[MOST * MOST] = {0};
    for (size_t i = 0; i < order; i++) {
        for (size_t j = i + 1; j < order; j++) {
            schur[i * order + j] = nlds_random_uniform(random) - 0.5;
        }
        schur[i * order + i] = 0.4 + spread * (2 * nlds_random_uniform(random) - 1);
    }
    for (size_t i = 0; i + 1 < order; i++) {
        if (pattern >> i & 1) {
            schur[(i + 1) * (order + 1)] = schur[i * (order + 1)];
            schur[(i + 1) * order + i] = -4 * spread * spread * schur[i * order + i + 1];
            i++;
        }
    }
    return build(random, order, schur);
}

START_TEST(every_arrangement_of_real_and_complex_eigenvalues_agrees)
{
    nlds_random random = {2};
    const double spreads[] = {0.35, 1e-7, 0};
    for (size_t order = 3; order <= 7; order++) {
        for (unsigned pattern = 0; pattern < 1U << (order - 1); pattern++) {
            if ((pattern & pattern >> 1) == 0) {
                const subject a = build_pattern(&random, order, pattern, spreads[_i]);
                check_pair(0.9, a, build_pattern(&random, order, ~pattern, spreads[_i]));
            }
        }
    }
}
END_TEST

START_TEST(eigenvalues_at_the_largest_radius_agree)
{
    nlds_random random = {3};
    const double r = 0.9999;
    const double transitions[][4] = {
        {r, 0, 0, r},
        {r, 1e-4, 0, 0.9998},
        {r, 0, 0, -r},
        {r * cos(1e-4), r * sin(1e-4), -r * sin(1e-4), r * cos(1e-4)},
    };
    const subject a = build(&random, 2, transitions[_i]);
    const subject b = build(&random, 2, transitions[_i]);
    check_pair(0.999, a, b);
}
END_TEST

/* P is a multiple of I, or nearly, or has a few equal values on top: Laguerre's slow cases. */
START_TEST(repeated_singular_values_agree)
{
    nlds_random random = {4};
    const size_t order = MOST - 1;
    const double gaps[] = {0, 1e-15, 1e-12, 1e-8, 1e-4};
    const size_t repeats[] = {2, 3, order / 2, order};
    for (size_t i = 0; i < COUNT_OF(repeats); i++) {
        double transition[MOST * MOST] = {0};
        for (size_t k = 0; k < order; k++) {
            transition[k * (order + 1)] =
                k < repeats[i] ? 0.6 - gaps[_i] * (double)k : 0.02 * (double)k;
        }
        double unused[MOST];
        matrix vectors = {order, order, {0}};
        fill_normal(&random, vectors.at, order * order);
        assert_ok(nlds_dense_symmetric_eigen(order, vectors.at, unused));
        matrix turned = square_of(order, transition);
        sandwich(1, &vectors, &turned, &vectors);
        const subject a = build(&random, order, turned.at);
        const system_set set = {(nlds_system *[]){a.system}, 1};
        double value = 0;
        assert_ok(
            compare_sets(NLDS_BINET_CAUCHY_MAX_SINGULAR_VALUE, VALUES, NULL, set, set, &value));
        assert_close(value, 1 / (1 - 0.9 * 0.6 * 0.6), 1e-12);
        nlds_system_destroy(a.system);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, every_frame_kernel_agrees, 0, NLDS_KERNEL_CUSTOM + 1);
    tcase_add_loop_test(tests, every_pair_of_orders_agrees, 0, 8);
    tcase_add_test(tests, series_longer_than_a_block_agree);
    tcase_add_loop_test(tests, every_arrangement_of_real_and_complex_eigenvalues_agrees, 0, 3);
    tcase_add_loop_test(tests, eigenvalues_at_the_largest_radius_agree, 0, 4);
    tcase_add_loop_test(tests, repeated_singular_values_agree, 0, 5);
}
