#include "linalg/small.h"
#include "linalg/dense.h"
#include "support/generate.h"
#include "support/suite.h"

#include <math.h>
#include <string.h>

enum {
    MOST = 16,
    AREA = MOST * MOST
};

static void fill_semidefinite(nlds_random *random, size_t size, size_t rank, double *matrix)
{
    double factor[2 * AREA];
    fill_normal(random, factor, size * rank);
    nlds_dense_multiply(false, true, size, size, rank, factor, factor, matrix);
}

START_TEST(eigenvalues_agree_with_lapack_at_any_scale)
{
    const double scale = (const double[]){1, 1e300, 1e-300}[_i];
    nlds_random random = {1};
    for (size_t size = 1; size <= MOST; size++) {
        double matrix[AREA], copy[AREA], vectors[AREA], images[AREA];
        double values[MOST], expected[MOST];
        fill_semidefinite(&random, size, size / 2 + 1, matrix);
        matrix[0] -= 3;
        memcpy(copy, matrix, sizeof copy);
        assert_ok(nlds_dense_symmetric_eigen(size, copy, expected));
        for (size_t i = 0; i < size * size; i++) {
            copy[i] = scale * matrix[i];
        }
        nlds_small_eigen(size, copy, values, vectors);
        nlds_dense_multiply(false, false, size, size, size, vectors, matrix, images);
        nlds_dense_multiply(false, true, size, size, size, vectors, vectors, copy);
        for (size_t i = 0; i < size; i++) {
            assert_close(values[i] / scale, expected[size - 1 - i], 1e-13);
            for (size_t j = 0; j < size; j++) {
                assert_close(images[i * size + j], values[i] / scale * vectors[i * size + j],
                             1e-13);
                assert_close(copy[i * size + j], i == j, 1e-14);
            }
        }
    }
}
END_TEST

START_TEST(a_root_squares_to_its_matrix)
{
    nlds_random random = {2};
    double *work = scratch(nlds_small_work_size(MOST), sizeof *work);
    for (size_t size = 1; size <= MOST; size++) {
        for (size_t rank = 0; rank <= size; rank++) {
            double matrix[AREA], root[AREA], square[AREA];
            fill_semidefinite(&random, size, rank, matrix);
            nlds_small_root(size, matrix, root, work);
            nlds_dense_multiply(false, false, size, size, size, root, root, square);
            assert_all_close(square, matrix, size * size, 1e-13);
        }
    }
}
END_TEST

START_TEST(roots_have_their_closed_forms)
{
    double work[10];
    double out[4];
    nlds_small_root(2, (const double[]){5, 4, 4, 5}, out, work);
    assert_all_close(out, ((const double[]){2, 1, 1, 2}), 4, 1e-15);
    nlds_small_root(2, (const double[]){2, 2, 2, 2}, out, work);
    assert_all_close(out, ((const double[]){1, 1, 1, 1}), 4, 1e-15);
    nlds_small_root(2, (const double[]){-1, 0, 0, 9}, out, work);
    assert_all_close(out, ((const double[]){0, 0, 0, 3}), 4, 0);
}
END_TEST

START_TEST(a_cholesky_factor_keeps_its_least_pivot)
{
    double regular[] = {4, 2, 2, 10};
    double singular[] = {4, 4, 4, 4};
    nlds_small_cholesky(2, regular, 1);
    assert_all_close(regular, ((const double[]){2, 1, 0, 3}), 4, 0);
    nlds_small_cholesky(2, singular, 1);
    assert_all_close(singular, ((const double[]){2, 2, 0, 1}), 4, 0);
}
END_TEST

START_TEST(solving_undoes_a_product)
{
    nlds_random random = {3};
    for (size_t size = 1; size <= MOST; size++) {
        double matrix[AREA], unknowns[AREA], right[AREA];
        fill_semidefinite(&random, size, 2 * size, matrix);
        fill_normal(&random, unknowns, size * size);
        nlds_dense_multiply(false, false, size, size, size, matrix, unknowns, right);
        nlds_solve_definite(size, matrix, right);
        assert_all_close(right, unknowns, size * size, 1e-12);
    }
    double singular[] = {4, 4, 4, 4};
    double right[] = {8, 4, 8, 4};
    nlds_solve_definite(2, singular, right);
    assert_all_close(right, ((const double[]){2, 1, 0, 0}), 4, 0);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, eigenvalues_agree_with_lapack_at_any_scale, 0, 3);
    tcase_add_test(tests, a_root_squares_to_its_matrix);
    tcase_add_test(tests, roots_have_their_closed_forms);
    tcase_add_test(tests, a_cholesky_factor_keeps_its_least_pivot);
    tcase_add_test(tests, solving_undoes_a_product);
}
