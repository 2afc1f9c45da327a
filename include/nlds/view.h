/** @file
 *  Views of the caller's images and optical flow.
 *
 *  A view owns nothing, and the library keeps no pointer into one after a call returns. Strides
 *  are in bytes and may be negative, so crops, flips and single channels pass without a copy.
 *  x runs rightwards and y downwards. The layout of both structs is frozen. */
#ifndef NLDS_VIEW_H
#define NLDS_VIEW_H

#include <nlds/api.h>
#include <nlds/limits.h>

#include <stddef.h>
#include <stdint.h>

NLDS_BEGIN_DECLARATIONS

/** How a grey value is stored. */
typedef enum nlds_pixel_type {
    NLDS_PIXEL_U8 = 0,                    /**< `unsigned char`, 0 to 255. */
    NLDS_PIXEL_F32 = 1,                   /**< `float`, 0 to 1. */
    NLDS_PIXEL_U16 = 2,                   /**< `uint16_t`, 0 to 65535. */
    NLDS_PIXEL_FORCE_32_BITS = 0x7fffffff /**< Fixes the enum's width; not a value. */
} nlds_pixel_type;

/** A field of flow vectors, in pixels a frame. A vector with a part that is NaN, infinite or above
 *  1e9 in size is unknown, and is skipped. */
typedef struct nlds_flow {
    const float *u;         /**< The rightward part of the top left vector. */
    const float *v;         /**< The downward part of the top left vector. */
    size_t width;           /**< Vectors in a row, 1 to #NLDS_MAX_FRAME_SIDE. */
    size_t height;          /**< Rows, 1 to #NLDS_MAX_FRAME_SIDE. */
    ptrdiff_t pixel_stride; /**< Bytes from one vector to the next on its right. */
    ptrdiff_t row_stride;   /**< Bytes from one row to the next below it. */
} nlds_flow;

/** One grey channel. As a mask, it selects the pixels that are above 0. */
typedef struct nlds_image {
    const void *data;       /**< The top left pixel. */
    size_t width;           /**< Pixels in a row, 1 to #NLDS_MAX_FRAME_SIDE. */
    size_t height;          /**< Rows, 1 to #NLDS_MAX_FRAME_SIDE. */
    ptrdiff_t pixel_stride; /**< Bytes from one pixel to the next on its right. */
    ptrdiff_t row_stride;   /**< Bytes from one row to the next below it. */
    nlds_pixel_type type;   /**< How a pixel is stored. */
} nlds_image;

/** Views flow stored as (u, v) pairs, such as OpenCV's `CV_32FC2`. Cannot fail: the call that is
 *  given the view checks it.
 *  @param row_stride Bytes from row to row; 0 means that rows follow without a gap.
 *  @threads Any. */
NLDS_API nlds_flow nlds_flow_interleaved(const float *pairs, size_t width, size_t height,
                                         ptrdiff_t row_stride);

/** Views flow stored as two planes. Cannot fail: the call that is given the view checks it.
 *  @param row_stride Bytes from row to row; 0 means that rows follow without a gap.
 *  @threads Any. */
NLDS_API nlds_flow nlds_flow_planar(const float *u, const float *v, size_t width, size_t height,
                                    ptrdiff_t row_stride);

/** Views 8-bit grey pixels. Cannot fail: the call that is given the view checks it.
 *  @param row_stride Bytes from row to row; 0 means that rows follow without a gap.
 *  @threads Any. */
NLDS_API nlds_image nlds_image_u8(const unsigned char *data, size_t width, size_t height,
                                  ptrdiff_t row_stride);

/** Views 16-bit grey pixels, in this machine's byte order. Cannot fail: the call that is given the
 *  view checks it.
 *  @param row_stride Bytes from row to row; 0 means that rows follow without a gap.
 *  @threads Any. */
NLDS_API nlds_image nlds_image_u16(const uint16_t *data, size_t width, size_t height,
                                   ptrdiff_t row_stride);

/** Views `float` grey pixels. Cannot fail: the call that is given the view checks it.
 *  @param row_stride Bytes from row to row; 0 means that rows follow without a gap.
 *  @threads Any. */
NLDS_API nlds_image nlds_image_f32(const float *data, size_t width, size_t height,
                                   ptrdiff_t row_stride);

NLDS_END_DECLARATIONS

#endif
