/* The covariance of the features in one cuboid, straight from the rings. */
#ifndef NLDS_CUBOID_COVARIANCE_H
#define NLDS_CUBOID_COVARIANCE_H

#include "cuboid/region.h"
#include "cuboid/ring.h"

#include <nlds/cuboids.h>

enum {
    NLDS_FEATURE_X,
    NLDS_FEATURE_Y,
    NLDS_FEATURE_T,
    NLDS_FEATURE_FX,
    NLDS_FEATURE_FY,
    NLDS_FEATURE_FT,
    NLDS_FEATURE_U,
    NLDS_FEATURE_V,
    NLDS_FEATURE_ONE, /* a constant, whose products are the plain sums and the count */
    NLDS_MOMENT_SIDE
};

/* From `first` up to, but without, `end`. */
typedef struct nlds_extent {
    size_t first;
    size_t end;
} nlds_extent;

typedef struct nlds_cuboid {
    const nlds_ring *grey; /* bordered */
    const nlds_ring *u;
    const nlds_ring *v;
    size_t frame_count;
    size_t flow_count; /* later frames keep the last flow */
    nlds_extent x;
    nlds_extent y;
    nlds_extent t;
} nlds_cuboid;

/* Sums over the pixels of known flow, of the products of two features less their values at one such
 * pixel. Gradients are left as differences across two pixels. */
typedef struct nlds_moments {
    double sums[NLDS_MOMENT_SIDE][NLDS_MOMENT_SIDE];
} nlds_moments;

struct nlds_covariance_loops {
    /* `origin` holds the features to subtract. Of the positions, it takes the cuboid's corner. */
    void (*sum_moments)(const nlds_cuboid *cuboid, const double *origin, nlds_moments *moments);

    /* The sum of u over the known flow of a region. */
    double (*sum_rightward)(const nlds_plane_shape *shape, const float *u, const float *v,
                            const nlds_region *region);
};
NLDS_DECLARE_LOOPS(nlds_covariance_loops);

/* The planes that one frame of a cuboid reads. */
typedef struct nlds_cuboid_slice {
    const float *before;
    const float *now;
    const float *after;
    const float *u;
    const float *v;
} nlds_cuboid_slice;

static inline nlds_cuboid_slice nlds_cuboid_slice_at(const nlds_cuboid *cuboid, size_t t)
{
    const size_t flow_time = nlds_clamped(t, 0, cuboid->flow_count);
    return (nlds_cuboid_slice){
        nlds_ring_plane(cuboid->grey, nlds_clamped(t, -1, cuboid->frame_count)),
        nlds_ring_plane(cuboid->grey, t),
        nlds_ring_plane(cuboid->grey, nlds_clamped(t, 1, cuboid->frame_count)),
        nlds_ring_plane(cuboid->u, flow_time),
        nlds_ring_plane(cuboid->v, flow_time),
    };
}

/* At either end of an axis a difference spans one step, and so counts double. */
static inline double nlds_difference_weight(size_t index, size_t count)
{
    return index == 0 || index + 1 == count ? 2 : 1;
}

void nlds_cuboid_covariance(const nlds_cuboid *cuboid, const nlds_context *context,
                            double *covariance);

#endif
