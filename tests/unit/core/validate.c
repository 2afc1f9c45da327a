#include "core/validate.h"
#include "support/suite.h"

#include <float.h>
#include <math.h>

START_TEST(bounds_are_inclusive)
{
    assert_ok(nlds_validate_size("bins", 2, 2, 5));
    assert_ok(nlds_validate_size("bins", 5, 2, 5));
    assert_fails(nlds_validate_size("bins", 1, 2, 5), NLDS_ERROR_ARGUMENT, "bins is 1");
    assert_fails(nlds_validate_size("bins", 6, 2, 5), NLDS_ERROR_LIMIT, "the limit is 5");
    assert_ok(nlds_validate_range("decay", 0, 0, 1));
    assert_ok(nlds_validate_range("decay", 1, 0, 1));
    const double outside[] = {-DBL_TRUE_MIN, 1 + DBL_EPSILON, INFINITY, NAN};
    for (size_t i = 0; i < COUNT_OF(outside); i++) {
        assert_fails(nlds_validate_range("decay", outside[i], 0, 1), NLDS_ERROR_ARGUMENT,
                     "decay is");
    }
}
END_TEST

START_TEST(a_huge_shape_is_refused_before_any_data_is_read)
{
    const double one = 1;
    const size_t side = 262144; /* its square is the limit */
    assert_ok(nlds_validate_shape("a", side, side));
    assert_fails(nlds_validate_matrix("a", &one, side, side + 1), NLDS_ERROR_LIMIT,
                 "a is 262144 x 262145");
    assert_fails(nlds_validate_matrix("a", &one, NLDS_MAX_COUNT + 1, 1), NLDS_ERROR_LIMIT, "a is");
    assert_fails(nlds_validate_matrix("a", &one, SIZE_MAX / 2 + 1, 2), NLDS_ERROR_LIMIT, "a is");
}
END_TEST

START_TEST(only_an_empty_array_may_be_null)
{
    assert_ok(nlds_validate_matrix("a", NULL, 0, 3));
    assert_ok(nlds_validate_output("out", NULL, 0, 3, 0));
    assert_ok(nlds_copy_out("out", NULL, 0, NULL, 0));
    assert_fails(nlds_validate_matrix("a", NULL, 1, 1), NLDS_ERROR_ARGUMENT, "a is NULL");
    assert_fails(nlds_validate_output("out", NULL, 9, 1, 1), NLDS_ERROR_ARGUMENT, "out is NULL");
}
END_TEST

START_TEST(a_value_that_is_not_finite_is_found_wherever_it_stands)
{
    const double finite[] = {DBL_MAX, -DBL_MAX, DBL_TRUE_MIN, -0.0};
    const double strays[] = {NAN, -NAN, INFINITY, -INFINITY};
    double matrix[3 * 7];
    for (size_t i = 0; i < COUNT_OF(matrix); i++) {
        matrix[i] = finite[i % COUNT_OF(finite)];
    }
    assert_ok(nlds_validate_matrix("a", matrix, 3, 7));
    for (size_t i = 0; i < COUNT_OF(matrix); i++) {
        matrix[i] = strays[_i];
        assert_fails(nlds_validate_matrix("a", matrix, 3, 7), NLDS_ERROR_DATA, "must be finite");
        matrix[i] = 0;
    }
    matrix[16] = strays[_i];
    assert_fails(nlds_validate_matrix("a", matrix, 3, 7), NLDS_ERROR_DATA, "row 2, column 2");
}
END_TEST

START_TEST(a_getter_writes_all_or_nothing)
{
    const double source[] = {1, 2, 3};
    double out[] = {9, 9, 9, 9};
    assert_fails(nlds_copy_out("out", source, 3, out, 2), NLDS_ERROR_CAPACITY,
                 "is 2, but the result needs 3");
    assert_true(out[0] == 9);
    assert_ok(nlds_copy_out("out", source, 3, out, 4));
    assert_all_close(out, source, 3, 0);
    assert_true(out[3] == 9);
}
END_TEST

START_TEST(a_value_never_prints_as_the_bound_it_misses)
{
    assert_fails(nlds_validate_range("sigma", 64.00001, 0.1, 64), NLDS_ERROR_ARGUMENT,
                 "sigma is 64.00001, but must be from 0.1 to 64");
    assert_fails(nlds_validate_range("sigma", nextafter(64, 65), 0.1, 64), NLDS_ERROR_ARGUMENT,
                 "is 64.00000000000001, but must be from 0.1 to 64");
    assert_fails(nlds_validate_range("sigma", nextafter(0.1, 1), 0, 0.1), NLDS_ERROR_ARGUMENT,
                 "is 0.10000000000000002, but must be from 0 to 0.1");
    assert_fails(nlds_validate_range("sigma", 0.09999999, 0.1, 64), NLDS_ERROR_ARGUMENT,
                 "is 0.09999999, but");
    assert_fails(nlds_validate_range("sigma", 200.0 / 3, 0.1, 64), NLDS_ERROR_ARGUMENT,
                 "is 66.6667, but");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, bounds_are_inclusive);
    tcase_add_test(tests, a_huge_shape_is_refused_before_any_data_is_read);
    tcase_add_test(tests, only_an_empty_array_may_be_null);
    tcase_add_loop_test(tests, a_value_that_is_not_finite_is_found_wherever_it_stands, 0, 4);
    tcase_add_test(tests, a_getter_writes_all_or_nothing);
    tcase_add_test(tests, a_value_never_prints_as_the_bound_it_misses);
}
