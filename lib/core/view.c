#include "core/view.h"

#include "core/size.h"
#include "core/validate.h"

#include <string.h>

enum {
    CACHE_LINE = 64,
    FETCHED_ROWS = 3
};

/* Filters overshoot [0, 1] a little. Far outside it, the caller forgot to scale. */
static const float LEAST_GREY = -1.0F;
static const float MOST_GREY = 2.0F;

static ptrdiff_t stride_or_packed(ptrdiff_t row_stride, size_t width, size_t pixel_size)
{
    return row_stride != 0 ? row_stride : (ptrdiff_t)(width * pixel_size);
}

nlds_flow nlds_flow_interleaved(const float *pairs, size_t width, size_t height,
                                ptrdiff_t row_stride)
{
    const float *v = pairs != NULL ? pairs + 1 : NULL;
    const ptrdiff_t stride = stride_or_packed(row_stride, width, 2 * sizeof *pairs);
    return (nlds_flow){pairs, v, width, height, 2 * sizeof *pairs, stride};
}

nlds_flow nlds_flow_planar(const float *u, const float *v, size_t width, size_t height,
                           ptrdiff_t row_stride)
{
    const ptrdiff_t stride = stride_or_packed(row_stride, width, sizeof *u);
    return (nlds_flow){u, v, width, height, sizeof *u, stride};
}

nlds_image nlds_image_u8(const unsigned char *data, size_t width, size_t height,
                         ptrdiff_t row_stride)
{
    const ptrdiff_t stride = stride_or_packed(row_stride, width, sizeof *data);
    return (nlds_image){data, width, height, sizeof *data, stride, NLDS_PIXEL_U8};
}

nlds_image nlds_image_u16(const uint16_t *data, size_t width, size_t height, ptrdiff_t row_stride)
{
    const ptrdiff_t stride = stride_or_packed(row_stride, width, sizeof *data);
    return (nlds_image){data, width, height, sizeof *data, stride, NLDS_PIXEL_U16};
}

nlds_image nlds_image_f32(const float *data, size_t width, size_t height, ptrdiff_t row_stride)
{
    const ptrdiff_t stride = stride_or_packed(row_stride, width, sizeof *data);
    return (nlds_image){data, width, height, sizeof *data, stride, NLDS_PIXEL_F32};
}

static nlds_status validate_axis(const char *side, size_t count, const char *name, ptrdiff_t stride,
                                 size_t value_size)
{
    NLDS_TRY(nlds_validate_size(side, count, 1, NLDS_MAX_FRAME_SIDE));
    const size_t step = stride < 0 ? 0 - (size_t)stride : (size_t)stride;
    const size_t span = nlds_size_product(step, count - 1);
    if (span > PTRDIFF_MAX / 2 || span > NLDS_MAX_ELEMENTS) {
        return NLDS_FAIL(NLDS_ERROR_LIMIT,
                         "%s is %td, which spans more than the limit of %lld bytes", name, stride,
                         (long long)NLDS_MAX_ELEMENTS);
    }
    if (count > 1 && step != 0 && step < value_size) {
        return NLDS_FAIL(NLDS_ERROR_ARGUMENT,
                         "%s is %td, but strides are in bytes and a value takes %zu", name, stride,
                         value_size);
    }
    return NLDS_OK;
}

static nlds_status validate_layout(const char *name, size_t width, size_t height,
                                   ptrdiff_t pixel_stride, ptrdiff_t row_stride, size_t value_size)
{
    nlds_status status = validate_axis("width", width, "pixel_stride", pixel_stride, value_size);
    if (status == NLDS_OK) {
        status = validate_axis("height", height, "row_stride", row_stride, value_size);
    }
    if (status != NLDS_OK) {
        nlds_error_prefix("%s", name);
    }
    return status;
}

nlds_status nlds_validate_flow(const char *name, const nlds_flow *flow)
{
    if (flow == NULL) {
        return NLDS_FAIL(NLDS_ERROR_ARGUMENT, "%s is NULL", name);
    }
    if (flow->u == NULL || flow->v == NULL) {
        return NLDS_FAIL(NLDS_ERROR_ARGUMENT, "%s: %s is NULL", name, flow->u == NULL ? "u" : "v");
    }
    return validate_layout(name, flow->width, flow->height, flow->pixel_stride, flow->row_stride,
                           sizeof(float));
}

nlds_status nlds_validate_image(const char *name, const nlds_image *image)
{
    if (image == NULL) {
        return NLDS_FAIL(NLDS_ERROR_ARGUMENT, "%s is NULL", name);
    }
    if (image->data == NULL) {
        return NLDS_FAIL(NLDS_ERROR_ARGUMENT, "%s: data is NULL", name);
    }
    static const size_t sizes[] = {
        [NLDS_PIXEL_U8] = 1, [NLDS_PIXEL_F32] = sizeof(float), [NLDS_PIXEL_U16] = sizeof(uint16_t)};
    if ((unsigned)image->type >= sizeof sizes / sizeof *sizes) {
        return NLDS_FAIL(NLDS_ERROR_ARGUMENT, "%s: type is %d, which is no nlds_pixel_type", name,
                         (int)image->type);
    }
    return validate_layout(name, image->width, image->height, image->pixel_stride,
                           image->row_stride, sizes[image->type]);
}

static nlds_status validate_same_size(const char *name, size_t width, size_t height,
                                      size_t frame_width, size_t frame_height)
{
    if (width != frame_width || height != frame_height) {
        return NLDS_FAIL(NLDS_ERROR_MISMATCH, "%s is %zu x %zu, but the frame is %zu x %zu", name,
                         width, height, frame_width, frame_height);
    }
    return NLDS_OK;
}

nlds_status nlds_validate_mask(const nlds_image *mask, size_t width, size_t height)
{
    if (mask == NULL) {
        return NLDS_OK;
    }
    NLDS_TRY(nlds_validate_image("mask", mask));
    return validate_same_size("mask", mask->width, mask->height, width, height);
}

nlds_status nlds_validate_flow_of_frame(const nlds_flow *flow, const nlds_image *frame)
{
    NLDS_TRY(nlds_validate_flow("flow", flow));
    return validate_same_size("flow", flow->width, flow->height, frame->width, frame->height);
}

static const unsigned char *row_start(const void *origin, ptrdiff_t row_stride, size_t y)
{
    return (const unsigned char *)origin + (ptrdiff_t)y * row_stride;
}

static float float_at(const unsigned char *row, ptrdiff_t stride, size_t x)
{
    float value = 0;
    memcpy(&value, row + (ptrdiff_t)x * stride, sizeof value);
    return value;
}

static bool is_grey(float value)
{
    return (value >= LEAST_GREY) & (value <= MOST_GREY);
}

static bool is_packed_grey_row(const unsigned char *row, size_t width)
{
    int strays = 0;
    for (size_t x = 0; x < width; x++) {
        strays |= !is_grey(float_at(row, sizeof(float), x));
    }
    return strays == 0;
}

nlds_status nlds_validate_frame(const char *name, const nlds_image *frame)
{
    NLDS_TRY(nlds_validate_image(name, frame));
    for (size_t y = 0; frame->type == NLDS_PIXEL_F32 && y < frame->height; y++) {
        const unsigned char *row = row_start(frame->data, frame->row_stride, y);
        if (frame->pixel_stride == sizeof(float) && is_packed_grey_row(row, frame->width)) {
            continue;
        }
        for (size_t x = 0; x < frame->width; x++) {
            const float value = float_at(row, frame->pixel_stride, x);
            if (!is_grey(value)) {
                return NLDS_FAIL(NLDS_ERROR_DATA,
                                 "%s holds %g at x %zu, y %zu, but float pixels run from 0 to 1",
                                 name, (double)value, x, y);
            }
        }
    }
    return NLDS_OK;
}

/* A constant stride lets the compiler vectorise this. */
static inline void gather_bytes(const unsigned char *row, ptrdiff_t stride, size_t width,
                                float *restrict out)
{
    for (size_t x = 0; x < width; x++) {
        out[x] = (float)row[(ptrdiff_t)x * stride] * (1.0F / 255.0F);
    }
}

static inline void gather_words(const unsigned char *row, ptrdiff_t stride, size_t width,
                                float *restrict out)
{
    for (size_t x = 0; x < width; x++) {
        uint16_t value = 0;
        memcpy(&value, row + (ptrdiff_t)x * stride, sizeof value);
        out[x] = (float)value * (1.0F / UINT16_MAX);
    }
}

static void read_floats(const unsigned char *row, ptrdiff_t stride, size_t width, float *out)
{
    if (stride == sizeof(float)) {
        memcpy(out, row, width * sizeof *out);
        return;
    }
    for (size_t x = 0; x < width; x++) {
        out[x] = float_at(row, stride, x);
    }
}

void nlds_image_read_row(const nlds_image *image, size_t y, float *out)
{
    const unsigned char *row = row_start(image->data, image->row_stride, y);
    if (image->type == NLDS_PIXEL_F32) {
        read_floats(row, image->pixel_stride, image->width, out);
    } else if (image->type == NLDS_PIXEL_U16 && image->pixel_stride == sizeof(uint16_t)) {
        gather_words(row, sizeof(uint16_t), image->width, out);
    } else if (image->type == NLDS_PIXEL_U16) {
        gather_words(row, image->pixel_stride, image->width, out);
    } else if (image->pixel_stride == 1) {
        gather_bytes(row, 1, image->width, out);
    } else {
        gather_bytes(row, image->pixel_stride, image->width, out);
    }
}

/* The caller's frames come from main memory, so a row further down is fetched meanwhile. */
const unsigned char *nlds_flow_fetch_pairs(const nlds_flow *flow, size_t y)
{
    const unsigned char *later =
        row_start(flow->u, flow->row_stride, nlds_clamped(y, FETCHED_ROWS, flow->height));
    for (size_t byte = 0; byte < flow->width * 2 * sizeof(float); byte += CACHE_LINE) {
        __builtin_prefetch(later + byte);
    }
    return row_start(flow->u, flow->row_stride, y);
}

static void read_pairs(const nlds_flow *flow, size_t y, float *restrict u, float *restrict v)
{
    const unsigned char *row = nlds_flow_fetch_pairs(flow, y);
    for (size_t x = 0; x < flow->width; x++) {
        u[x] = float_at(row, sizeof(float), 2 * x);
        v[x] = float_at(row, sizeof(float), 2 * x + 1);
    }
}

void nlds_flow_read_row(const nlds_flow *flow, size_t y, float *u, float *v)
{
    if (nlds_flow_is_interleaved(flow)) {
        read_pairs(flow, y, u, v);
        return;
    }
    read_floats(row_start(flow->u, flow->row_stride, y), flow->pixel_stride, flow->width, u);
    read_floats(row_start(flow->v, flow->row_stride, y), flow->pixel_stride, flow->width, v);
}
