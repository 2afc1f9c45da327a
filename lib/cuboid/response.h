/* The detector's hot loops, on planes laid out as in cuboid/ring.h. */
#ifndef NLDS_CUBOID_RESPONSE_H
#define NLDS_CUBOID_RESPONSE_H

#include "cuboid/filters.h"
#include "cuboid/region.h"
#include "cuboid/ring.h"

#include <stdint.h>

/* A peak is the largest response in a box that reaches this many frames each way. */
enum {
    NLDS_PEAK_REACH = 2,
    NLDS_PEAK_FRAMES = 2 * NLDS_PEAK_REACH + 1
};

/* What single precision can leave in the square root of a response, for grey values up to 1.
 * A smaller response is none, and responses closer than this are equal. */
#define NLDS_RESPONSE_NOISE 1e-6F

typedef struct nlds_pixel {
    uint16_t x;
    uint16_t y;
} nlds_pixel;

struct nlds_response_loops {
    /* Writes a bordered plane. `lines` is scratch of nlds_smoothing_scratch_size() floats. */
    void (*smooth)(const nlds_filters *filters, const nlds_plane_shape *shape, const float *grey,
                   float *lines, float *smoothed);

    /* From 2 temporal_radius + 1 bordered planes, writes the response of the middle one in a
     * region, and at least one pixel further left and right. */
    void (*respond)(const nlds_filters *filters, const nlds_plane_shape *shape,
                    const float *const *smoothed, const nlds_region *region, float *response);

    /* From NLDS_PEAK_FRAMES responses, lists the middle one's peaks in a region row by
     * row, and returns their number. The responses may be stale beyond a pixel from the region. */
    size_t (*find_peaks)(const nlds_plane_shape *shape, const float *const *responses,
                         const nlds_region *region, nlds_pixel *peaks);
};
NLDS_DECLARE_LOOPS(nlds_response_loops);

/* Two lines, each with room for the widest filter on both sides. */
static inline size_t nlds_smoothing_scratch_size(const nlds_plane_shape *shape)
{
    return 2 * (NLDS_MAX_SPATIAL_RADIUS + shape->stride + NLDS_MAX_SPATIAL_RADIUS);
}

#endif
