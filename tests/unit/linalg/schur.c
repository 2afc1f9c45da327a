#include "linalg/schur.h"
#include "support/generate.h"
#include "support/suite.h"

#include <math.h>
#include <string.h>

enum {
    MOST = 24
};

static void assert_quasi_triangular(size_t size, const double *schur, double scale)
{
    for (size_t i = 1; i < size; i++) {
        const double *row = schur + i * size;
        for (size_t j = 0; j + 1 < i; j++) {
            assert_true(row[j] == 0);
        }
        if (row[i - 1] != 0) {
            const double *above = row - size;
            const double half_gap = (above[i - 1] - row[i]) / scale / 2;
            assert_true(i == 1 || above[i - 2] == 0);
            assert_true(half_gap * half_gap + (above[i] / scale) * (row[i - 1] / scale) < 1e-14);
        }
    }
}

/* Proves the decomposition of a matrix whose entries are about `scale`, and gives the radius. */
static double checked_radius(size_t size, const double *matrix, double scale)
{
    double schur[MOST * MOST];
    double alone[MOST * MOST];
    double vectors[MOST * MOST];
    memcpy(schur, matrix, size * size * sizeof *matrix);
    memcpy(alone, matrix, size * size * sizeof *matrix);
    assert_ok(nlds_real_schur(size, schur, vectors));
    assert_ok(nlds_real_schur(size, alone, NULL));
    assert_true(memcmp(schur, alone, size * size * sizeof *matrix) == 0);
    assert_quasi_triangular(size, schur, scale);
    for (size_t i = 0; i < size; i++) {
        for (size_t j = 0; j < size; j++) {
            double dot = 0;
            double gap = 0; /* of A U and U T */
            for (size_t k = 0; k < size; k++) {
                dot += vectors[k * size + i] * vectors[k * size + j];
                gap += matrix[i * size + k] / scale * vectors[k * size + j] -
                       vectors[i * size + k] * (schur[k * size + j] / scale);
            }
            assert_close(dot, i == j, 1e-13);
            assert_close(gap, 0, 1e-12);
        }
    }
    return nlds_schur_radius(size, schur) / scale;
}

START_TEST(random_matrices_of_any_scale_decompose)
{
    const double scales[] = {1, 1e300, 1e-300};
    nlds_random random = {1};
    double matrix[MOST * MOST];
    for (size_t size = 0; size <= MOST; size++) {
        fill_normal(&random, matrix, size * size);
        const double radius = checked_radius(size, matrix, 1);
        for (size_t i = 0; i < size * size; i++) {
            matrix[i] *= scales[_i];
        }
        assert_close(checked_radius(size, matrix, scales[_i]), radius, 1e-11);
    }
}
END_TEST

/* These are often defective, nilpotent or cyclic, which is where QR steps stall. */
START_TEST(sparse_matrices_of_signs_decompose)
{
    nlds_random random = {2};
    double matrix[MOST * MOST];
    for (int round = 0; round < 20000; round++) {
        const size_t size = 2 + nlds_random_index(&random, 7);
        const double density = nlds_random_uniform(&random) / 2;
        for (size_t i = 0; i < size * size; i++) {
            const double sign = nlds_random_index(&random, 2) ? 1 : -1;
            const double faint = round % 2 ? pow(10, -20 * nlds_random_uniform(&random)) : 1;
            matrix[i] = nlds_random_uniform(&random) < density ? sign * (i % 3 ? 1 : faint) : 0;
        }
        checked_radius(size, matrix, 1);
    }
}
END_TEST

START_TEST(a_cyclic_shift_has_radius_one)
{
    for (size_t size = 1; size <= MOST; size++) {
        double matrix[MOST * MOST] = {0};
        for (size_t i = 0; i < size; i++) {
            matrix[(i + 1) % size * size + i] = 1;
        }
        assert_close(checked_radius(size, matrix, 1), 1, 1e-13);
    }
}
END_TEST

START_TEST(a_companion_matrix_has_its_polynomials_roots)
{
    /* (x^2 - 1.2 x + 0.72) (x - 0.5) has the roots 0.6 +- 0.6 i and 0.5. */
    const double complex_leads[] = {1.7, -1.32, 0.36, 1, 0, 0, 0, 1, 0};
    assert_close(checked_radius(3, complex_leads, 1), sqrt(0.72), 1e-14);
    /* (x^2 + 1) (x + 2) */
    const double real_leads[] = {-2, -1, -2, 1, 0, 0, 0, 1, 0};
    assert_close(checked_radius(3, real_leads, 1), 2, 1e-14);
}
END_TEST

/* A transition matrix is graded like this when its eigenvalues are 1e10 apart. */
START_TEST(grading_leaves_the_radius_accurate)
{
    nlds_random random = {3};
    double matrix[MOST * MOST];
    for (int round = 0; round < 200; round++) {
        const size_t size = 2 + nlds_random_index(&random, 9);
        fill_normal(&random, matrix, size * size);
        const double radius = checked_radius(size, matrix, 1);
        for (size_t i = 0; i < size; i++) {
            for (size_t j = 0; j < size; j++) {
                matrix[i * size + j] *= pow(1e5, ((double)j - (double)i) / (double)(size - 1));
            }
        }
        assert_close(1e5 * checked_radius(size, matrix, 1e5), radius, 1e-9);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, random_matrices_of_any_scale_decompose, 0, 3);
    tcase_add_test(tests, sparse_matrices_of_signs_decompose);
    tcase_add_test(tests, a_cyclic_shift_has_radius_one);
    tcase_add_test(tests, a_companion_matrix_has_its_polynomials_roots);
    tcase_add_test(tests, grading_leaves_the_radius_accurate);
}
