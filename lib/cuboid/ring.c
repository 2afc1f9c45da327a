#include "cuboid/ring.h"

#include "core/memory.h"
#include "core/size.h"

#include <string.h>

enum {
    /* A scroll touches only the ends of rows, so it asks for those this far down early. */
    FETCHED_ROWS = 8
};

nlds_plane_shape nlds_plane_shape_of(size_t width, size_t height)
{
    const size_t stride = nlds_round_up(width + 2, NLDS_MAX_FLOAT_LANES);
    return (nlds_plane_shape){width, height, stride,
                              NLDS_PLANE_MARGIN + height * stride + NLDS_PLANE_MARGIN};
}

nlds_status nlds_ring_allocate(nlds_ring *ring)
{
    const size_t room = ring->scrolls ? ring->shape.size : 0;
    NLDS_TRY(NLDS_NEW_ZEROED(ring->filled, ring->length));
    NLDS_TRY(NLDS_NEW(ring->block, ring->length * ring->shape.size + 2 * room));
    ring->planes = ring->block + room;
    return NLDS_OK;
}

void nlds_ring_free(nlds_ring *ring)
{
    nlds_free(ring->block);
    nlds_free(ring->filled);
}

float *nlds_ring_claim(nlds_ring *ring, size_t time)
{
    float *plane = nlds_ring_plane(ring, time);
    if (!ring->filled[time % ring->length]) {
        memset(plane - NLDS_PLANE_MARGIN, 0, ring->shape.size * sizeof *plane);
        ring->filled[time % ring->length] = true;
    }
    return plane;
}

void nlds_ring_list(const nlds_ring *ring, size_t time, size_t radius, size_t frame_count,
                    const float **planes)
{
    for (size_t k = 0; k <= 2 * radius; k++) {
        planes[k] = nlds_ring_plane(ring, nlds_clamped(time + k, -(ptrdiff_t)radius, frame_count));
    }
}

static void fill(float *pixels, size_t count, float value)
{
    for (size_t x = 0; x < count; x++) {
        pixels[x] = value;
    }
}

/* Rewrites all of a scrolled plane but the pixels that stayed in view. */
static void mend_plane(nlds_plane_shape shape, float *plane, ptrdiff_t dx, ptrdiff_t dy)
{
    const size_t left = nlds_clamped(0, dx, shape.width);
    const size_t right = nlds_clamped(shape.width - 1, dx, shape.width);
    const size_t top = nlds_clamped(0, dy, shape.height);
    const size_t bottom = nlds_clamped(shape.height - 1, dy, shape.height);
    fill(plane - NLDS_PLANE_MARGIN, NLDS_PLANE_MARGIN, 0);
    fill(plane + shape.height * shape.stride - 1, NLDS_PLANE_MARGIN + 1, 0);
    for (size_t y = top; y <= bottom; y++) {
        float *row = plane + y * shape.stride;
        const float *later = plane + nlds_min(y + FETCHED_ROWS, bottom) * shape.stride;
        __builtin_prefetch(later + left, 1);
        __builtin_prefetch(later + right, 1);
        fill(row - 1, left + 1, row[left]);
        fill(row + right + 1, shape.width - right, row[right]);
        fill(row + shape.width + 1, shape.stride - shape.width - 2, 0);
    }
    for (size_t y = 0; y < shape.height; y++) {
        if (y < top || y > bottom) {
            memcpy(plane + y * shape.stride - 1,
                   plane + (y < top ? top : bottom) * shape.stride - 1,
                   shape.stride * sizeof *plane);
        }
    }
}

/* A longer scroll would leave the same: the repeated edge alone. */
static ptrdiff_t within_frame(ptrdiff_t shift, size_t length)
{
    return (ptrdiff_t)nlds_clamped(length - 1, shift, 2 * length - 1) - (ptrdiff_t)(length - 1);
}

void nlds_ring_scroll(nlds_ring *ring, ptrdiff_t dx, ptrdiff_t dy)
{
    const nlds_plane_shape shape = ring->shape;
    dx = within_frame(dx, shape.width);
    dy = within_frame(dy, shape.height);
    const ptrdiff_t shift = dy * (ptrdiff_t)shape.stride + dx;
    const ptrdiff_t start = ring->planes - ring->block - shift;
    if (start < 0 || (size_t)start > 2 * shape.size) {
        ring->planes = memmove(ring->block + shape.size, ring->planes,
                               ring->length * shape.size * sizeof *ring->planes);
    }
    ring->planes -= shift;
    for (size_t slot = 0; slot < ring->length; slot++) {
        if (ring->filled[slot]) {
            mend_plane(shape, nlds_ring_plane(ring, slot), dx, dy);
        }
    }
}
