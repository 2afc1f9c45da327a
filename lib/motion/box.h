/* Upright rectangles with real edges. */
#ifndef NLDS_MOTION_BOX_H
#define NLDS_MOTION_BOX_H

#include "motion/cells.h"

#include <math.h>
#include <stdbool.h>

typedef struct nlds_box {
    float left;
    float top;
    float right;
    float bottom;
} nlds_box;

/* Its union with any box is that box. */
#define NLDS_EMPTY_BOX ((nlds_box){INFINITY, INFINITY, -INFINITY, -INFINITY})

static inline float nlds_box_width(nlds_box box)
{
    return box.right > box.left ? box.right - box.left : 0;
}

static inline float nlds_box_height(nlds_box box)
{
    return box.bottom > box.top ? box.bottom - box.top : 0;
}

static inline float nlds_box_area(nlds_box box)
{
    return nlds_box_width(box) * nlds_box_height(box);
}

static inline float nlds_box_longer_side(nlds_box box)
{
    return fmaxf(nlds_box_width(box), nlds_box_height(box));
}

static inline nlds_shift nlds_box_centre(nlds_box box)
{
    return (nlds_shift){0.5F * (box.left + box.right), 0.5F * (box.top + box.bottom)};
}

static inline nlds_box nlds_box_moved(nlds_box box, nlds_shift step, float times)
{
    const float x = times * step.x;
    const float y = times * step.y;
    return (nlds_box){box.left + x, box.top + y, box.right + x, box.bottom + y};
}

static inline nlds_box nlds_box_scaled(nlds_box box, nlds_shift factors)
{
    return (nlds_box){factors.x * box.left, factors.y * box.top, factors.x * box.right,
                      factors.y * box.bottom};
}

static inline nlds_box nlds_box_padded(nlds_box box, float margin)
{
    return (nlds_box){box.left - margin, box.top - margin, box.right + margin, box.bottom + margin};
}

static inline nlds_box nlds_box_union(nlds_box a, nlds_box b)
{
    return (nlds_box){fminf(a.left, b.left), fminf(a.top, b.top), fmaxf(a.right, b.right),
                      fmaxf(a.bottom, b.bottom)};
}

static inline nlds_box nlds_box_intersection(nlds_box a, nlds_box b)
{
    return (nlds_box){fmaxf(a.left, b.left), fmaxf(a.top, b.top), fminf(a.right, b.right),
                      fminf(a.bottom, b.bottom)};
}

/* Unlike the intersection, it lies within the bounds even if the box is outside them. */
static inline nlds_box nlds_box_clipped(nlds_box box, nlds_box bounds)
{
    return (nlds_box){fminf(fmaxf(box.left, bounds.left), bounds.right),
                      fminf(fmaxf(box.top, bounds.top), bounds.bottom),
                      fminf(fmaxf(box.right, bounds.left), bounds.right),
                      fminf(fmaxf(box.bottom, bounds.top), bounds.bottom)};
}

static inline float nlds_box_shared_area(nlds_box a, nlds_box b)
{
    return nlds_box_area(nlds_box_intersection(a, b));
}

static inline bool nlds_box_holds(nlds_box outer, nlds_box inner)
{
    return outer.left <= inner.left && outer.top <= inner.top && outer.right >= inner.right &&
           outer.bottom >= inner.bottom;
}

/* The room between two boxes along each axis; negative where they overlap along it. */
static inline nlds_shift nlds_box_gaps(nlds_box a, nlds_box b)
{
    const nlds_box shared = nlds_box_intersection(a, b);
    return (nlds_shift){shared.left - shared.right, shared.top - shared.bottom};
}

static inline float nlds_box_gap(nlds_box a, nlds_box b)
{
    const nlds_shift gaps = nlds_box_gaps(a, b);
    return fmaxf(gaps.x, gaps.y);
}

#endif
