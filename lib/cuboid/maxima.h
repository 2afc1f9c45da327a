/* Reducing each frame's peaks to one maximum for each plateau.
 *
 * Peaks that touch, also by a corner or from one frame to the next, form a plateau. Its maximum is
 * the peak nearest its centre in the frame where it begins. */
#ifndef NLDS_CUBOID_MAXIMA_H
#define NLDS_CUBOID_MAXIMA_H

#include "cuboid/maximum.h"
#include "cuboid/response.h"

typedef struct nlds_maxima {
    nlds_plane_shape shape;
    nlds_cuboid_maximum *found;
    size_t found_count;
    nlds_pixel *peaks;
    nlds_pixel *earlier_peaks; /* those of the frame before */
    size_t earlier_count;
    nlds_pixel *plateau;
    bool *unclaimed; /* for each pixel: a peak that is in no plateau yet */
} nlds_maxima;

/* No two maxima touch. */
static inline size_t nlds_maxima_most(const nlds_plane_shape *shape)
{
    return ((shape->width + 1) / 2) * ((shape->height + 1) / 2);
}

nlds_status nlds_maxima_allocate(nlds_maxima *maxima, nlds_plane_shape shape);
void nlds_maxima_free(nlds_maxima *maxima);

/* Finds the next frame's maxima from NLDS_PEAK_FRAMES responses around it. */
void nlds_maxima_find(nlds_maxima *maxima, const nlds_context *context,
                      const float *const *responses, const nlds_region *mask);

void nlds_maxima_scroll(nlds_maxima *maxima, ptrdiff_t dx, ptrdiff_t dy);

#endif
