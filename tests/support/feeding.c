#include "support/feeding.h"

#include "core/size.h"
#include "support/suite.h"

#include <math.h>
#include <string.h>

enum {
    BLOCK = 2,
    REACH = 2
};

static float pixel(const nlds_image *image, size_t x, ptrdiff_t right, size_t y, ptrdiff_t down)
{
    const unsigned char *row = (const unsigned char *)image->data +
                               (ptrdiff_t)nlds_clamped(y, down, image->height) * image->row_stride;
    return row[nlds_clamped(x, right, image->width)];
}

static void solve_block(const nlds_image *a, const nlds_image *b, size_t x, size_t y, float *pair)
{
    float xx = 50, xy = 0, yy = 50, xt = 0, yt = 0;
    for (ptrdiff_t j = -REACH; j < BLOCK + REACH; j++) {
        for (ptrdiff_t i = -REACH; i < BLOCK + REACH; i++) {
            const float dx = (pixel(a, x, i + 1, y, j) - pixel(a, x, i - 1, y, j) +
                              pixel(b, x, i + 1, y, j) - pixel(b, x, i - 1, y, j)) /
                             4;
            const float dy = (pixel(a, x, i, y, j + 1) - pixel(a, x, i, y, j - 1) +
                              pixel(b, x, i, y, j + 1) - pixel(b, x, i, y, j - 1)) /
                             4;
            const float dt = pixel(b, x, i, y, j) - pixel(a, x, i, y, j);
            xx += dx * dx, xy += dx * dy, yy += dy * dy, xt += dx * dt, yt += dy * dt;
        }
    }
    pair[0] = (xy * yt - yy * xt) / (xx * yy - xy * xy);
    pair[1] = (xy * xt - xx * yt) / (xx * yy - xy * xy);
}

nlds_status block_flow(void *user_data, const nlds_image *earlier, const nlds_image *later,
                       float *flow)
{
    const size_t width = later->width;
    assert_true(later->type == NLDS_PIXEL_U8 && earlier->width == width &&
                earlier->height == later->height);
    if (user_data != NULL) {
        *(size_t *)user_data += width * later->height;
    }
    for (size_t y = 0; y < later->height; y++) {
        for (size_t x = 0; x < width; x++) {
            float *pair = flow + 2 * (y * width + x);
            if (x % BLOCK == 0 && y % BLOCK == 0) {
                solve_block(earlier, later, x, y, pair);
            } else {
                memcpy(pair, pair - 2 * (y % BLOCK * width + x % BLOCK), 2 * sizeof *pair);
            }
        }
    }
    return NLDS_OK;
}

static unsigned char *copy_of(const nlds_image *image)
{
    return memcpy(scratch(image->width, image->height), image->data, image->width * image->height);
}

nlds_status keep_frame(void *user_data, const nlds_image *frame, const nlds_flow *flow,
                       const nlds_image *mask, double seconds)
{
    hearing *heard = user_data;
    assert_true(heard->count < MOST_HEARD && (flow == NULL) == (heard->count == 0));
    heard_frame *kept = &heard->frames[heard->count++];
    *kept = (heard_frame){
        frame->width, frame->height, seconds, copy_of(frame), mask != NULL ? copy_of(mask) : NULL,
        NULL};
    if (flow != NULL) {
        kept->u = scratch(frame->width * frame->height, sizeof *kept->u);
        for (size_t i = 0; i < frame->width * frame->height; i++) {
            kept->u[i] = flow->u[i * (size_t)flow->pixel_stride / sizeof(float)];
        }
    }
    return NLDS_OK;
}

hearing *listen_to(nlds_feed *feed)
{
    hearing *heard = scratch(1, sizeof *heard);
    assert_ok(nlds_feed_set_listener(feed, keep_frame, heard));
    return heard;
}
