/* A ring of float planes, one for each of the latest frames. */
#ifndef NLDS_CUBOID_RING_H
#define NLDS_CUBOID_RING_H

#include "core/dispatch.h"
#include "core/size.h"

#include <stdbool.h>

/* Rows end in at least two spare floats, and until a scroll start on a cache line. Before the first
 * row and after the last lies one spare vector. So whole vectors can be read from one pixel outside
 * a row. */
enum {
    NLDS_PLANE_MARGIN = NLDS_MAX_FLOAT_LANES
};

typedef struct nlds_plane_shape {
    size_t width;
    size_t height;
    size_t stride; /* floats from row to row */
    size_t size;   /* floats from plane to plane */
} nlds_plane_shape;

typedef struct nlds_ring {
    nlds_plane_shape shape;
    size_t length; /* may be 0 */
    bool scrolls;  /* it then has room for one more plane at each end */
    float *planes;
    bool *filled;
    float *block; /* holds the planes */
} nlds_ring;

nlds_plane_shape nlds_plane_shape_of(size_t width, size_t height);

/* Takes the memory for a ring whose first three fields are set. */
nlds_status nlds_ring_allocate(nlds_ring *ring);
void nlds_ring_free(nlds_ring *ring);

/* The top left pixel of a frame's plane. */
static inline float *nlds_ring_plane(const nlds_ring *ring, size_t time)
{
    return ring->planes + time % ring->length * ring->shape.size + NLDS_PLANE_MARGIN;
}

/* The plane to write a new frame into. It is cleared on first use, so a short clip touches only the
 * memory that it needs. */
float *nlds_ring_claim(nlds_ring *ring, size_t time);

/* Lists the planes from time - radius to time + radius, in a clip whose ends repeat. */
void nlds_ring_list(const nlds_ring *ring, size_t time, size_t radius, size_t frame_count,
                    const float **planes);

/* Moves the planes' origin, and so writes only the pixels that come into view. Edges repeat. */
void nlds_ring_scroll(nlds_ring *ring, ptrdiff_t dx, ptrdiff_t dy);

/* In a bordered plane, the pixels just left and right of each row repeat its ends. */
static inline void nlds_row_repeat_ends(float *row, size_t width)
{
    row[-1] = row[0];
    row[width] = row[width - 1];
}

#endif
