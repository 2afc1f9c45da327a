/* Checking and reading the caller's images and flow, whatever their strides and alignment. */
#ifndef NLDS_CORE_VIEW_H
#define NLDS_CORE_VIEW_H

#include <nlds/status.h>
#include <nlds/view.h>

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

/* The Middlebury convention: a larger part marks unknown flow. */
#define NLDS_LARGEST_KNOWN_FLOW 1e9F

/* Without a branch, so that loops over it are vectorised. */
static inline bool nlds_flow_is_known(float u, float v)
{
    return (fabsf(u) <= NLDS_LARGEST_KNOWN_FLOW) & (fabsf(v) <= NLDS_LARGEST_KNOWN_FLOW);
}

static inline bool nlds_flow_is_interleaved(const nlds_flow *flow)
{
    return flow->pixel_stride == 2 * sizeof(float) &&
           (uintptr_t)flow->v == (uintptr_t)flow->u + sizeof(float);
}

/* A row of interleaved flow, whose floats may be unaligned. */
const unsigned char *nlds_flow_fetch_pairs(const nlds_flow *flow, size_t y);

/* These check pointers, sizes, strides and the pixel type, and read no pixel. */
nlds_status nlds_validate_flow(const char *name, const nlds_flow *flow);
nlds_status nlds_validate_image(const char *name, const nlds_image *image);

/* A NULL mask passes; any other must be a valid image of the given size. */
nlds_status nlds_validate_mask(const nlds_image *mask, size_t width, size_t height);

/* A valid image whose float pixels are grey values: finite, and not on a 0 to 255 scale. */
nlds_status nlds_validate_frame(const char *name, const nlds_image *frame);

/* A valid flow field of the frame's size. */
nlds_status nlds_validate_flow_of_frame(const nlds_flow *flow, const nlds_image *frame);

/* Writes `width` grey values on the scale 0 to 1. */
void nlds_image_read_row(const nlds_image *image, size_t y, float *out);

/* Writes `width` values to each of u and v, unknown vectors as they are. */
void nlds_flow_read_row(const nlds_flow *flow, size_t y, float *u, float *v);

#endif
