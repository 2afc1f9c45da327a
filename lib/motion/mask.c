#include "motion/mask.h"

#include "core/memory.h"
#include "core/size.h"
#include "core/view.h"

#include <string.h>

static nlds_status copy_pixels(nlds_mask *copy, const nlds_image *image)
{
    float *row = NULL;
    NLDS_TRY(NLDS_NEW(copy->pixels, image->width * image->height));
    NLDS_TRY(NLDS_NEW(row, image->width));
    for (size_t y = 0; y < image->height; y++) {
        nlds_image_read_row(image, y, row);
        for (size_t x = 0; x < image->width; x++) {
            copy->pixels[y * image->width + x] = isgreater(row[x], 0) != 0;
        }
    }
    nlds_free(row);
    copy->view = nlds_image_u8(copy->pixels, image->width, image->height, 0);
    return NLDS_OK;
}

nlds_status nlds_mask_replace(nlds_mask *mask, const nlds_image *image)
{
    nlds_mask copy = {0};
    const nlds_status status = image != NULL ? copy_pixels(&copy, image) : NLDS_OK;
    nlds_mask_release(status == NLDS_OK ? mask : &copy);
    if (status == NLDS_OK) {
        *mask = copy;
    }
    return status;
}

nlds_status nlds_mask_stretch(nlds_mask *mask, const nlds_mask *source, size_t width, size_t height)
{
    const nlds_image *from = &source->view;
    unsigned char *pixels = NULL;
    NLDS_TRY(NLDS_NEW(pixels, width * height));
    memset(pixels, 1, width * height);
    for (size_t y = 0; y < height; y++) {
        const size_t end_row = nlds_divide_up((y + 1) * from->height, height);
        for (size_t row = y * from->height / height; row < end_row; row++) {
            for (size_t x = 0; x < width; x++) {
                const size_t first = x * from->width / width;
                const size_t count = nlds_divide_up((x + 1) * from->width, width) - first;
                pixels[y * width + x] &=
                    memchr(source->pixels + row * from->width + first, 0, count) == NULL;
            }
        }
    }
    nlds_free(mask->pixels);
    *mask = (nlds_mask){pixels, nlds_image_u8(pixels, width, height, 0)};
    return NLDS_OK;
}

void nlds_mask_release(nlds_mask *mask)
{
    nlds_free(mask->pixels);
    *mask = (nlds_mask){0};
}
