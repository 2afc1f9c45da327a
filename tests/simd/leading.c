/* At every level, eigenvalues are held to a planted spectrum and vectors to their definition. */
#include "linalg/leading.h"
#include "core/memory.h"
#include "linalg/dense.h"
#include "support/generate.h"
#include "support/guarded.h"
#include "support/suite.h"

#include <math.h>

typedef enum spectrum_kind {
    DECAYING,
    GRADED,
    LOW_RANK,
    IN_THREES,
    ALL_EQUAL,
    ALL_EQUAL_BUT_ONE,
    NEARLY_EQUAL,
    MOSTLY_NEGATIVE,
    CROWDED_AT_THE_TOP,
    SPECTRUM_KINDS
} spectrum_kind;

/* Falls, or stays, as the index rises. */
static double planted_value(spectrum_kind kind, size_t index, size_t size, double gap)
{
    const double place = (double)index;
    switch (kind) {
    case DECAYING:
        return 1 / (1 + place);
    case GRADED:
        return pow(0.01, place);
    case LOW_RANK:
        return index < 2 ? 1 - place / 2 : 0;
    case IN_THREES:
        return pow(0.5, floor(place / 3));
    case ALL_EQUAL:
        return 1;
    case ALL_EQUAL_BUT_ONE:
        return index + 1 < size;
    case NEARLY_EQUAL:
        return index < 12 ? 1 - gap * place : 1 / place;
    case MOSTLY_NEGATIVE:
        return 1.1 / (1 + place) - 1;
    default:
        return cos(place / 200);
    }
}

/* Conjugates by a reflection of the coordinates from `first` on. */
static void reflect(nlds_random *random, double *matrix, size_t size, size_t first)
{
    double *normal = scratch(size, sizeof *normal);
    double *image = scratch(size, sizeof *image);
    double square = 0;
    double form = 0;
    fill_normal(random, normal + first, size - first);
    nlds_dense_multiply(false, false, size, 1, size, matrix, normal, image);
    for (size_t i = 0; i < size; i++) {
        square += normal[i] * normal[i];
        form += normal[i] * image[i];
    }
    for (size_t i = 0; i < size; i++) {
        for (size_t j = 0; j < size; j++) {
            matrix[i * size + j] += 4 * form / (square * square) * (normal[i] * normal[j]) -
                                    2 / square * (normal[i] * image[j] + image[i] * normal[j]);
        }
    }
}

static void assert_eigenvectors(const nlds_leading_problem *problem)
{
    const size_t size = problem->size;
    const size_t width = nlds_panel_width(problem->count);
    const double *vectors = problem->vectors;
    double *images = scratch(size * width, sizeof *images);
    double *dots = scratch(width * width, sizeof *dots);
    nlds_dense_multiply(false, false, size, width, size, problem->matrix, vectors, images);
    nlds_dense_multiply(true, false, width, width, size, vectors, vectors, dots);
    for (size_t j = 0; j < problem->count; j++) {
        for (size_t i = 0; i < size; i++) {
            assert_close(images[i * width + j], problem->values[j] * vectors[i * width + j], 2e-13);
        }
        for (size_t i = 0; i < problem->count; i++) {
            assert_close(dots[i * width + j], i == j, 1e-12);
        }
    }
}

static void check_matrix(nlds_context *context, const double *matrix, size_t size, size_t count,
                         const double *expected)
{
    const size_t value_bytes = (count + 1) * sizeof(double);
    const size_t vector_bytes = size * nlds_panel_width(count) * sizeof(double);
    const nlds_leading_problem problem = {matrix,
                                          size,
                                          size,
                                          count,
                                          0,
                                          guarded_allocate(value_bytes),
                                          guarded_allocate(vector_bytes)};
    nlds_reduction reduction = {0};
    assert_ok(nlds_leading_eigen(context, &problem, &reduction));
    nlds_free(reduction.memory);
    assert_all_close(problem.values, expected, count, 1e-13);
    if (count == size || expected[count - 1] - expected[count] < 1e-5) {
        assert_close(problem.values[count], count < size ? expected[count] : 0, 1e-12);
    } else {
        assert_true(problem.values[count] < expected[count] + 1e-13);
    }
    assert_eigenvectors(&problem);
    guarded_free(problem.vectors, vector_bytes);
    guarded_free(problem.values, value_bytes);
}

static void check_planted(nlds_context *context, nlds_random *random, spectrum_kind kind,
                          size_t size, size_t count, size_t reflections)
{
    double *matrix = guarded_allocate(size * size * sizeof *matrix);
    double *expected = scratch(size, sizeof *expected);
    const double gap = pow(10, -12 - 4 * nlds_random_uniform(random));
    for (size_t i = 0; i < size; i++) {
        matrix[i * size + i] = expected[i] = planted_value(kind, i, size, gap);
    }
    for (size_t i = 0; i < reflections; i++) {
        reflect(random, matrix, size, i == 0 ? size / 2 : 0);
    }
    check_matrix(context, matrix, size, count, expected);
    guarded_free(matrix, size * size * sizeof *matrix);
}

START_TEST(small_matrices_of_every_size)
{
    nlds_context *context = make_context(1, _i);
    nlds_random random = {1};
    for (size_t size = 1; size <= 42; size++) {
        for (spectrum_kind kind = 0; kind < SPECTRUM_KINDS; kind++) {
            check_planted(context, &random, kind, size, 1 + nlds_random_index(&random, size),
                          nlds_random_index(&random, 5));
        }
    }
    nlds_context_destroy(context);
}
END_TEST

START_TEST(large_matrices)
{
    nlds_context *context = make_context(1, _i);
    nlds_random random = {2};
    for (spectrum_kind kind = 0; kind < SPECTRUM_KINDS; kind++) {
        check_planted(context, &random, kind, 385 + kind, 1 + (kind + (size_t)_i) % 7, 3);
    }
    /* Seven mixtures of a first block of eight are exact eigenvectors; the eighth is not yet. */
    check_planted(context, &random, ALL_EQUAL_BUT_ONE, 384, 7, 2);
    check_planted(context, &random, IN_THREES, 769, 8, 2);
    nlds_context_destroy(context);
}
END_TEST

START_TEST(a_reduction_serves_later_problems_without_the_matrix)
{
    const size_t size = 203;
    const size_t count = 20;
    nlds_context *context = make_context(1, _i);
    nlds_random random = {3};
    double *matrix = scratch(size * size, sizeof *matrix);
    for (size_t i = 0; i < size; i++) {
        matrix[i * size + i] = planted_value(DECAYING, i, size, 0);
    }
    reflect(&random, matrix, size, 0);
    nlds_leading_problem problem = {.matrix = matrix,
                                    .size = size,
                                    .stride = size,
                                    .count = 1,
                                    .values = scratch(count + 1, sizeof(double))};
    nlds_reduction reduction = {0};
    assert_ok(nlds_leading_eigen_directly(context, &problem, &reduction));
    problem.matrix = NULL;
    problem.count = count;
    problem.vectors = scratch(size * nlds_panel_width(count), sizeof(double));
    assert_ok(nlds_leading_eigen(context, &problem, &reduction));
    for (size_t i = 0; i <= count; i++) {
        assert_close(problem.values[i], planted_value(DECAYING, i, size, 0), 1e-13);
    }
    problem.matrix = matrix;
    assert_eigenvectors(&problem);
    nlds_free(reduction.memory);
    nlds_context_destroy(context);
}
END_TEST

/* Wilkinson's matrices have eigenvalues in close pairs; faint links between copies of one make
 * tight clusters, the hardest case for inverse iteration. */
START_TEST(glued_wilkinson_matrices)
{
    const size_t size = 105;
    nlds_context *context = make_context(1, _i);
    double *matrix = scratch(size * size, sizeof *matrix);
    double *copy = scratch(size * size, sizeof *copy);
    double *expected = scratch(size, sizeof *expected);
    for (int digits = 2; digits <= 18; digits += 2) {
        for (size_t i = 0; i < size; i++) {
            matrix[i * size + i] = fabs((double)(i % 21) - 10) / 10;
            if (i > 0) {
                const double link = i % 21 ? 0.1 : pow(10, -digits);
                matrix[i * size + i - 1] = matrix[(i - 1) * size + i] = link;
            }
        }
        for (size_t i = 0; i < size * size; i++) {
            copy[i] = -matrix[i];
        }
        assert_ok(nlds_dense_symmetric_eigen(size, copy, expected));
        for (size_t i = 0; i < size; i++) {
            expected[i] = -expected[i];
        }
        check_matrix(context, matrix, size, 25, expected);
    }
    nlds_context_destroy(context);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, small_matrices_of_every_size, 0, simd_level_count());
    tcase_add_loop_test(tests, large_matrices, 0, simd_level_count());
    tcase_add_loop_test(tests, a_reduction_serves_later_problems_without_the_matrix, 0,
                        simd_level_count());
    tcase_add_loop_test(tests, glued_wilkinson_matrices, 0, simd_level_count());
}
