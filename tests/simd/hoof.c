#include "support/generate.h"
#include "support/guarded.h"
#include "support/suite.h"

#include <nlds/hoof.h>

#include <math.h>
#include <stdbool.h>
#include <string.h>

enum {
    HEIGHT = 5,
    BINS = 13,
    BANDS = 2,
    SIZE = BINS * BANDS
};

/* Where pixels lie in a block that ends with the last of them. */
typedef struct layout {
    ptrdiff_t pixel_stride;
    ptrdiff_t row_stride;
    size_t bytes;
    unsigned char *block;
    unsigned char *origin;
} layout;

static layout make_layout(size_t width, size_t pixel_size, ptrdiff_t pixel_stride, size_t row_gap,
                          bool upside_down)
{
    const size_t row_span = (width - 1) * (size_t)(pixel_stride < 0 ? -pixel_stride : pixel_stride);
    const size_t row_step = row_span + pixel_size + row_gap;
    const size_t bytes = (HEIGHT - 1) * row_step + row_span + pixel_size;
    unsigned char *block = guarded_allocate(bytes);
    return (layout){
        pixel_stride, upside_down ? -(ptrdiff_t)row_step : (ptrdiff_t)row_step, bytes, block,
        block + (upside_down ? (HEIGHT - 1) * row_step : 0) + (pixel_stride < 0 ? row_span : 0)};
}

static void lay_out(const layout *target, size_t width, size_t offset, const void *values,
                    size_t size)
{
    for (size_t i = 0; i < width * HEIGHT; i++) {
        memcpy(target->origin + (ptrdiff_t)(i / width) * target->row_stride +
                   (ptrdiff_t)(i % width) * target->pixel_stride + offset,
               (const unsigned char *)values + i * size, size);
    }
}

static float random_part(nlds_random *random)
{
    const float oddities[] = {0, -0.0F, 1, -1, NAN, INFINITY, 1e10F, 1e-40F};
    const size_t pick = nlds_random_index(random, 5 * COUNT_OF(oddities));
    return pick < COUNT_OF(oddities) ? oddities[pick] : (float)random_normal(random);
}

/* The histogram, followed by the total length. */
static void compute(const nlds_hoof *hoof, int level, nlds_flow flow, nlds_image mask, double *out)
{
    nlds_context *context = make_context(1, level);
    assert_ok(nlds_hoof_compute(hoof, context, &flow, mask.data != NULL ? &mask : NULL, out, SIZE,
                                out + SIZE));
    nlds_context_destroy(context);
}

static void check_layout(const nlds_hoof *hoof, int level, nlds_random *random, size_t width,
                         size_t kind)
{
    /* Planes, pairs, (v, u) pairs, a mirrored view, and pairs that are not aligned. */
    static const struct {
        size_t pixel_size, u_offset, v_offset;
        ptrdiff_t stride;
    } kinds[] = {{4, 0, 0, 4}, {8, 0, 4, 8}, {8, 4, 0, 8}, {8, 0, 4, -8}, {8, 0, 4, 11}};
    const size_t count = width * HEIGHT, gap = nlds_random_index(random, 6);
    const bool flipped = nlds_random_index(random, 2), float_mask = nlds_random_index(random, 2);
    const bool masked = nlds_random_index(random, 4) > 0;
    float *u = scratch(3 * count, sizeof *u), *v = u + count, *weights = v + count;
    unsigned char *bytes = scratch(count, 1);
    for (size_t i = 0; i < count; i++) {
        u[i] = random_part(random);
        v[i] = random_part(random);
        weights[i] = random_part(random);
        bytes[i] = weights[i] > 0 ? (unsigned char)(1 + i % 255) : 0;
    }
    const size_t mask_size = float_mask ? 4 : 1;
    const layout first =
        make_layout(width, kinds[kind].pixel_size, kinds[kind].stride, gap, flipped);
    const layout second = make_layout(width, 4, 4, gap, flipped);
    const layout third =
        make_layout(width, mask_size, (ptrdiff_t)(mask_size + gap / 4), gap, !flipped);
    const layout *of_v = kind == 0 ? &second : &first;
    lay_out(&first, width, kinds[kind].u_offset, u, sizeof *u);
    lay_out(of_v, width, kinds[kind].v_offset, v, sizeof *v);
    lay_out(&third, width, 0, float_mask ? (void *)weights : bytes, mask_size);

    const nlds_flow flow = {(void *)(first.origin + kinds[kind].u_offset),
                            (void *)(of_v->origin + kinds[kind].v_offset),
                            width,
                            HEIGHT,
                            first.pixel_stride,
                            first.row_stride};
    const nlds_image mask = {masked ? third.origin : NULL,
                             width,
                             HEIGHT,
                             third.pixel_stride,
                             third.row_stride,
                             float_mask ? NLDS_PIXEL_F32 : NLDS_PIXEL_U8};
    double expected[SIZE + 1], actual[SIZE + 1];
    compute(hoof, NLDS_SIMD_SCALAR, nlds_flow_planar(u, v, width, HEIGHT, 0),
            nlds_image_u8(masked ? bytes : NULL, width, HEIGHT, 0), expected);
    compute(hoof, level, flow, mask, actual);
    assert_all_close(actual, expected, SIZE + 1, 1e-14);
    guarded_free(first.block, first.bytes);
    guarded_free(second.block, second.bytes);
    guarded_free(third.block, third.bytes);
}

START_TEST(every_layout_and_width_agrees_with_scalar)
{
    nlds_random random = {(uint64_t)_i};
    nlds_hoof *hoof = NULL;
    assert_ok(nlds_hoof_create(BINS, &hoof));
    assert_ok(nlds_hoof_set_bands(hoof, BANDS));
    for (size_t width = 1; width <= 100; width++) {
        for (size_t kind = 0; kind < 5; kind++) {
            assert_ok(nlds_hoof_set_least_length(hoof, (double)nlds_random_index(&random, 2)));
            check_layout(hoof, _i, &random, width, kind);
        }
    }
    nlds_hoof_destroy(hoof);
}
END_TEST

START_TEST(vectors_on_an_edge_fall_the_same_way)
{
    const size_t width = 4000;
    nlds_random random = {1};
    float *pairs = scratch(2 * width, sizeof *pairs);
    for (size_t i = 0; i < width; i++) {
        const double angle =
            M_PI * ((double)(i % SIZE) / SIZE - 0.5) + 2e-7 * random_normal(&random);
        pairs[2 * i] = (float)cos(angle);
        pairs[2 * i + 1] = (float)sin(angle);
    }
    nlds_hoof *hoof = NULL;
    assert_ok(nlds_hoof_create(SIZE, &hoof));
    double expected[SIZE + 1], actual[SIZE + 1];
    compute(hoof, NLDS_SIMD_SCALAR, nlds_flow_interleaved(pairs, width, 1, 0), (nlds_image){0},
            expected);
    compute(hoof, _i, nlds_flow_interleaved(pairs, width, 1, 0), (nlds_image){0}, actual);
    assert_all_close(actual, expected, SIZE + 1, 1e-13);
    nlds_hoof_destroy(hoof);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, every_layout_and_width_agrees_with_scalar, 0, simd_level_count());
    tcase_add_loop_test(tests, vectors_on_an_edge_fall_the_same_way, 1, simd_level_count());
}
