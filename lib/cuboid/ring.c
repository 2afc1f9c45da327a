#include "cuboid/ring.h"

#include "core/memory.h"
#include "core/size.h"

#include <string.h>

nlds_plane_shape nlds_plane_shape_of(size_t width, size_t height)
{
    const size_t stride = nlds_round_up(width + 2, NLDS_MAX_FLOAT_LANES);
    return (nlds_plane_shape){width, height, stride,
                              NLDS_PLANE_MARGIN + height * stride + NLDS_PLANE_MARGIN};
}

nlds_status nlds_ring_allocate(nlds_ring *ring)
{
    NLDS_TRY(NLDS_NEW_ZEROED(ring->filled, ring->length));
    return NLDS_NEW(ring->planes, ring->length * ring->shape.size);
}

void nlds_ring_free(nlds_ring *ring)
{
    nlds_free(ring->planes);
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

void nlds_ring_skip(nlds_ring *ring, size_t time)
{
    ring->filled[time % ring->length] = false;
}

const float *nlds_ring_find(const nlds_ring *ring, size_t time)
{
    return ring->filled[time % ring->length] ? nlds_ring_plane(ring, time) : NULL;
}

void nlds_ring_list(const nlds_ring *ring, size_t time, size_t radius, size_t frame_count,
                    const float **planes)
{
    for (size_t k = 0; k <= 2 * radius; k++) {
        planes[k] = nlds_ring_plane(ring, nlds_clamped(time + k, -(ptrdiff_t)radius, frame_count));
    }
}

/* The two rows may be the same. */
static void scroll_row(const float *source, size_t width, ptrdiff_t dx, float *target)
{
    const size_t gap = nlds_min((size_t)(dx < 0 ? -dx : dx), width);
    const float edge = source[dx < 0 ? width - 1 : 0];
    memmove(target + (dx < 0 ? 0 : gap), source + (dx < 0 ? gap : 0),
            (width - gap) * sizeof *target);
    float *uncovered = dx < 0 ? target + width - gap : target;
    for (size_t x = 0; x < gap; x++) {
        uncovered[x] = edge;
    }
}

static void scroll_plane(const nlds_ring *ring, float *plane, ptrdiff_t dx, ptrdiff_t dy)
{
    const nlds_plane_shape shape = ring->shape;
    for (size_t step = 0; step < shape.height; step++) {
        /* Against the motion, so that every row is read before it is overwritten. */
        const size_t y = dy > 0 ? shape.height - 1 - step : step;
        float *row = plane + y * shape.stride;
        scroll_row(plane + nlds_clamped(y, -dy, shape.height) * shape.stride, shape.width, dx, row);
        if (ring->bordered) {
            nlds_row_repeat_ends(row, shape.width);
        }
    }
}

void nlds_ring_scroll(nlds_ring *ring, ptrdiff_t dx, ptrdiff_t dy)
{
    for (size_t slot = 0; slot < ring->length; slot++) {
        if (ring->filled[slot]) {
            scroll_plane(ring, nlds_ring_plane(ring, slot), dx, dy);
        }
    }
}
