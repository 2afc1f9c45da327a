#include "linalg/panel.h"
#include "linalg/dense.h"
#include "support/generate.h"
#include "support/guarded.h"
#include "support/suite.h"

static double *guarded_normals(nlds_random *random, size_t count)
{
    double *values = guarded_allocate(count * sizeof *values);
    fill_normal(random, values, count);
    return values;
}

static void check_product(nlds_context *context, size_t rows, size_t inner, size_t width,
                          bool transposed, bool subtract)
{
    nlds_random random = {rows + inner};
    double *a = guarded_normals(&random, rows * inner);
    double *b = guarded_normals(&random, inner * width);
    double *out = guarded_normals(&random, rows * width);
    double *expected = scratch(rows * width, sizeof *expected);
    nlds_dense_multiply(transposed, false, rows, width, inner, a, b, expected);
    for (size_t i = 0; subtract && i < rows * width; i++) {
        expected[i] = out[i] - expected[i];
    }
    nlds_panel_product product =
        transposed ? nlds_panel_transposed_times(rows, inner, width, a, rows, b, out)
                   : nlds_panel_times(rows, inner, width, a, inner, b, out);
    product.subtract = subtract;
    assert_ok(nlds_panel_multiply(context, "multiplying", product));
    assert_all_close(out, expected, rows * width, 1e-11);
    guarded_free(out, rows * width * sizeof *out);
    guarded_free(b, inner * width * sizeof *b);
    guarded_free(a, rows * inner * sizeof *a);
}

START_TEST(products_agree_with_blas)
{
    nlds_context *context = make_context(3, _i);
    for (int mode = 0; mode < 4; mode++) {
        for (size_t rows = 1; rows <= 18; rows++) {
            check_product(context, rows, 1 + rows * 9, 8 + rows % 3 * 8, mode & 1, mode & 2);
            check_product(context, 19 - rows, 1 + rows * 9, rows, mode & 1, mode & 2);
        }
    }
    check_product(context, 67, 2051, 32, false, false);
    check_product(context, 67, 2051, 32, true, true);
    nlds_context_destroy(context);
}
END_TEST

START_TEST(a_symmetric_product_is_whole_and_exactly_symmetric)
{
    const size_t inner = 900;
    nlds_context *context = make_context(3, _i);
    nlds_random random = {1};
    for (size_t side = 1; side < 90; side += 11) {
        const size_t width = side % 2 ? side : nlds_panel_width(side);
        double *panel = guarded_normals(&random, inner * width);
        double *out = guarded_normals(&random, side * width);
        double *expected = scratch(width * width, sizeof *expected);
        nlds_dense_multiply(true, false, width, width, inner, panel, panel, expected);
        assert_ok(nlds_panel_multiply(
            context, "multiplying",
            nlds_panel_transposed_times(side, inner, width, panel, width, panel, out)));
        for (size_t i = 0; i < side; i++) {
            assert_all_close(out + i * width, expected + i * width, side, 1e-11);
            assert_true(out[i * width + i / 2] == out[i / 2 * width + i]);
        }
        guarded_free(out, side * width * sizeof *out);
        guarded_free(panel, inner * width * sizeof *panel);
    }
    nlds_context_destroy(context);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, products_agree_with_blas, 0, simd_level_count());
    tcase_add_loop_test(tests, a_symmetric_product_is_whole_and_exactly_symmetric, 0,
                        simd_level_count());
}
