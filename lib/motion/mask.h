/* A copy of the caller's mask, which is above 0 where pixels count. */
#ifndef NLDS_MOTION_MASK_H
#define NLDS_MOTION_MASK_H

#include <nlds/status.h>
#include <nlds/view.h>

/* Zeroed, it lets all pixels count. */
typedef struct nlds_mask {
    unsigned char *pixels;
    nlds_image view;
} nlds_mask;

/* Takes a valid image, or NULL for no mask. A failure changes nothing. */
nlds_status nlds_mask_replace(nlds_mask *mask, const nlds_image *image);

/* Stretches another mask over this size. A pixel counts only if all that it covers does. A failure
 * changes nothing. */
nlds_status nlds_mask_stretch(nlds_mask *mask, const nlds_mask *source, size_t width,
                              size_t height);

void nlds_mask_release(nlds_mask *mask);

static inline const nlds_image *nlds_mask_view(const nlds_mask *mask)
{
    return mask->pixels != NULL ? &mask->view : NULL;
}

#endif
