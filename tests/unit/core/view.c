#include "core/view.h"
#include "support/guarded.h"
#include "support/suite.h"

#include <stdint.h>
#include <string.h>

enum {
    WIDTH = 19,
    HEIGHT = 3
};

START_TEST(helpers_fill_in_packed_strides_and_keep_given_ones)
{
    const float floats[2] = {0};
    const unsigned char byte = 0;
    nlds_flow flow = nlds_flow_interleaved(floats, 5, 7, 0);
    assert_true(flow.u == floats && flow.v == floats + 1 && flow.width == 5 && flow.height == 7);
    assert_true(flow.pixel_stride == 8 && flow.row_stride == 40);
    flow = nlds_flow_planar(floats + 1, floats, 5, 7, 0);
    assert_true(flow.u == floats + 1 && flow.v == floats);
    assert_true(flow.pixel_stride == 4 && flow.row_stride == 20);
    assert_true(nlds_flow_interleaved(floats, 5, 7, -64).row_stride == -64);

    nlds_image image = nlds_image_u8(&byte, 5, 7, 0);
    assert_true(image.type == NLDS_PIXEL_U8 && image.pixel_stride == 1 && image.row_stride == 5);
    image = nlds_image_f32(floats, 5, 7, 0);
    assert_true(image.type == NLDS_PIXEL_F32 && image.pixel_stride == 4 && image.row_stride == 20);
}
END_TEST

static unsigned char level_at(size_t x, size_t y)
{
    return (unsigned char)(255 - 3 * x - 70 * y);
}

/* Bit 0 of `flips` runs the rows leftwards, and bit 1 stacks them upwards. */
static nlds_image paint(unsigned char *block, nlds_pixel_type type, ptrdiff_t step,
                        ptrdiff_t row_step, int flips)
{
    unsigned char *origin =
        block + (flips & 1 ? (WIDTH - 1) * step : 0) + (flips & 2 ? (HEIGHT - 1) * row_step : 0);
    const nlds_image image = {
        origin, WIDTH, HEIGHT, flips & 1 ? -step : step, flips & 2 ? -row_step : row_step, type};
    for (ptrdiff_t y = 0; y < HEIGHT; y++) {
        for (ptrdiff_t x = 0; x < WIDTH; x++) {
            unsigned char *pixel = origin + x * image.pixel_stride + y * image.row_stride;
            *pixel = level_at((size_t)x, (size_t)y);
            if (type == NLDS_PIXEL_F32) {
                memcpy(pixel, &(float){(float)*pixel / 255}, sizeof(float));
            }
        }
    }
    return image;
}

START_TEST(rows_are_read_in_any_stride_and_alignment)
{
    const nlds_pixel_type type = _i / 4 ? NLDS_PIXEL_F32 : NLDS_PIXEL_U8;
    const ptrdiff_t size = type == NLDS_PIXEL_F32 ? 4 : 1;
    for (ptrdiff_t step = size; step <= 9; step++) {
        const ptrdiff_t row_step = WIDTH * step + 3;
        const size_t bytes = (size_t)((HEIGHT - 1) * row_step + (WIDTH - 1) * step + size);
        unsigned char *block = guarded_allocate(bytes);
        const nlds_image image = paint(block, type, step, row_step, _i % 4);
        assert_ok(nlds_validate_frame("frame", &image));
        for (size_t y = 0; y < HEIGHT; y++) {
            float row[WIDTH];
            nlds_image_read_row(&image, y, row);
            for (size_t x = 0; x < WIDTH; x++) {
                assert_close(row[x], level_at(x, y) / 255.0, 2e-7);
            }
        }
        guarded_free(block, bytes);
    }
}
END_TEST

START_TEST(interleaved_flow_is_split)
{
    const float pairs[] = {1, 2, 3, 4, 5, 6, INFINITY, 8};
    const nlds_flow flow = nlds_flow_interleaved(pairs, 2, 2, 0);
    float u[2];
    float v[2];
    nlds_flow_read_row(&flow, 1, u, v);
    assert_true(u[0] == 5 && v[0] == 6 && isinf(u[1]) && v[1] == 8);
    assert_true(nlds_flow_is_known(1e9F, -1e9F) && !nlds_flow_is_known(u[1], v[1]));
    assert_true(!nlds_flow_is_known(0, NAN) && !nlds_flow_is_known(0, -1e10F));
}
END_TEST

START_TEST(a_bad_layout_is_named)
{
    const float floats[2] = {0};
    const struct {
        nlds_flow flow;
        nlds_status status;
        const char *words;
    } cases[] = {
        {nlds_flow_interleaved(NULL, 4, 4, 0), NLDS_ERROR_ARGUMENT, "flow: u is NULL"},
        {nlds_flow_planar(floats, NULL, 4, 4, 0), NLDS_ERROR_ARGUMENT, "flow: v is NULL"},
        {nlds_flow_interleaved(floats, 0, 4, 0), NLDS_ERROR_ARGUMENT, "flow: width is 0"},
        {nlds_flow_interleaved(floats, 4, 16385, 0), NLDS_ERROR_LIMIT, "height is 16385"},
        {nlds_flow_interleaved(floats, SIZE_MAX, 4, 0), NLDS_ERROR_LIMIT, "width is"},
        {nlds_flow_interleaved(floats, 4, 4, PTRDIFF_MIN), NLDS_ERROR_LIMIT, "row_stride is -"},
        {{floats, floats + 1, 4, 4, 2, 32}, NLDS_ERROR_ARGUMENT, "strides are in bytes"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_fails(nlds_validate_flow("flow", &cases[i].flow), cases[i].status, cases[i].words);
    }
    assert_fails(nlds_validate_flow("flow", NULL), NLDS_ERROR_ARGUMENT, "flow is NULL");
    assert_fails(nlds_validate_image("frame", NULL), NLDS_ERROR_ARGUMENT, "frame is NULL");
    nlds_image image = nlds_image_f32(NULL, 1, 1, 0);
    assert_fails(nlds_validate_image("frame", &image), NLDS_ERROR_ARGUMENT, "data is NULL");
    image = (nlds_image){floats, 1, 1, 4, 4, (nlds_pixel_type)3};
    assert_fails(nlds_validate_image("frame", &image), NLDS_ERROR_ARGUMENT, "type is 3");
}
END_TEST

START_TEST(masks_and_flow_must_have_the_size_of_the_frame)
{
    const float floats[12] = {0};
    const nlds_image image = nlds_image_f32(floats, 3, 2, 0);
    assert_ok(nlds_validate_mask(NULL, 3, 2));
    assert_ok(nlds_validate_mask(&image, 3, 2));
    assert_fails(nlds_validate_mask(&image, 2, 2), NLDS_ERROR_MISMATCH, "mask is 3 x 2");
    nlds_flow flow = nlds_flow_interleaved(floats, 3, 2, 0);
    assert_ok(nlds_validate_flow_of_frame(&flow, &image));
    flow.height = 1;
    assert_fails(nlds_validate_flow_of_frame(&flow, &image), NLDS_ERROR_MISMATCH, "flow is 3 x 1");
}
END_TEST

START_TEST(float_pixels_may_overshoot_but_not_be_unscaled)
{
    float pixels[HEIGHT][WIDTH] = {{-0.2F, 1.3F}};
    nlds_image frame = nlds_image_f32(pixels[0], WIDTH, HEIGHT, 0);
    assert_ok(nlds_validate_frame("frame", &frame));
    pixels[2][18] = 255;
    assert_fails(nlds_validate_frame("frame", &frame), NLDS_ERROR_DATA, "255 at x 18, y 2");
    pixels[1][4] = NAN;
    frame.width = WIDTH / 2;
    frame.pixel_stride *= 2;
    assert_fails(nlds_validate_frame("frame", &frame), NLDS_ERROR_DATA, "nan at x 2, y 1");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, helpers_fill_in_packed_strides_and_keep_given_ones);
    tcase_add_loop_test(tests, rows_are_read_in_any_stride_and_alignment, 0, 8);
    tcase_add_test(tests, interleaved_flow_is_split);
    tcase_add_test(tests, a_bad_layout_is_named);
    tcase_add_test(tests, masks_and_flow_must_have_the_size_of_the_frame);
    tcase_add_test(tests, float_pixels_may_overshoot_but_not_be_unscaled);
}
