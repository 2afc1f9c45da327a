/* A source's frames on their way through a feed, as packed rows. They have 16 bits until their
 * levels are set, since the mean of several dark pixels is finer than a grey level. */
#ifndef NLDS_FEED_PICTURE_H
#define NLDS_FEED_PICTURE_H

#include <nlds/view.h>

#include <stdbool.h>
#include <stdint.h>

typedef struct nlds_frame_size {
    size_t width;
    size_t height;
} nlds_frame_size;

static inline bool nlds_same_size(nlds_frame_size a, nlds_frame_size b)
{
    return a.width == b.width && a.height == b.height;
}

static inline size_t nlds_pixel_count(nlds_frame_size size)
{
    return size.width * size.height;
}

/* As shares of the whole range. */
typedef struct nlds_brightness {
    float least;
    float most;
    /* The ends and the middle of the bulk, without pure black and white: bars and captions. */
    float low;
    float median;
    float high;
    float below_lamps; /* the high end without the brightest pixels, which may be lamps */
    float quantum;     /* the step between the source's values */
} nlds_brightness;

typedef struct nlds_picture {
    nlds_frame_size size;
    double seconds;
    nlds_brightness brightness;
    uint16_t *pixels;
    size_t capacity;
} nlds_picture;

typedef struct nlds_byte_picture {
    nlds_frame_size size;
    double seconds;
    unsigned char *pixels;
} nlds_byte_picture;

static inline nlds_image nlds_picture_view(const nlds_picture *picture)
{
    return nlds_image_u16(picture->pixels, picture->size.width, picture->size.height, 0);
}

static inline nlds_image nlds_byte_picture_view(const nlds_byte_picture *picture)
{
    return nlds_image_u8(picture->pixels, picture->size.width, picture->size.height, 0);
}

#endif
