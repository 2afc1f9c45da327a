#include "actors/occlusion.h"

#include <string.h>

static bool is_other(const nlds_actor_settings *settings, const nlds_actor *other,
                     const nlds_actor *actor)
{
    return other != actor && other->frames_unseen <= settings->longest_blink;
}

bool nlds_actor_is_occluded(const nlds_actor_settings *settings, const nlds_actor *actor,
                            const nlds_actors *actors)
{
    for (const nlds_actor *other = actors->list; other < actors->list + actors->count; other++) {
        if (is_other(settings, other, actor) && other->is_confirmed &&
            nlds_box_shared_area(other->box, actor->box) >
                settings->occluded_share * nlds_box_area(actor->box)) {
            return true;
        }
    }
    return false;
}

static void fill_box(nlds_viewport viewport, nlds_box box, unsigned char value,
                     unsigned char *pixels)
{
    const nlds_box part = nlds_box_clipped(box, nlds_viewport_box(viewport));
    const size_t left = (size_t)part.left;
    for (size_t y = (size_t)part.top; y < (size_t)part.bottom; y++) {
        memset(pixels + (y - viewport.top) * viewport.width + (left - viewport.left), value,
               (size_t)part.right - left);
    }
}

/* What is found around the middle of a given box is its own actor. */
static bool mask_list(const nlds_actor_settings *settings, nlds_viewport viewport,
                      const nlds_actor *actor, const nlds_actors *actors, unsigned char *pixels)
{
    bool masks = false;
    for (const nlds_actor *other = actors->list; other < actors->list + actors->count; other++) {
        const nlds_shift centre = nlds_box_centre(other->box);
        const nlds_box spill =
            nlds_box_padded(other->box, settings->spill * nlds_box_height(other->box));
        if (is_other(settings, other, actor) &&
            !nlds_box_holds(actor->box, (nlds_box){centre.x, centre.y, centre.x, centre.y}) &&
            nlds_box_shared_area(spill, nlds_viewport_box(viewport)) > 0) {
            fill_box(viewport, spill, 0, pixels);
            masks = true;
        }
    }
    return masks;
}

bool nlds_mask_others(const nlds_actor_settings *settings, nlds_viewport viewport,
                      const nlds_actor *actor, const nlds_actors *found, const nlds_actors *given,
                      const nlds_image *mask, unsigned char *pixels)
{
    memset(pixels, 1, viewport.width * viewport.height);
    const bool masks_found = mask_list(settings, viewport, actor, found, pixels);
    const bool masks_given = given != NULL && mask_list(settings, viewport, actor, given, pixels);
    fill_box(viewport, actor->box, 1, pixels);
    if (mask != NULL) {
        const nlds_image crop = nlds_viewport_crop_image(viewport, mask);
        for (size_t y = 0; y < viewport.height; y++, pixels += viewport.width) {
            const unsigned char *row =
                (const unsigned char *)crop.data + (ptrdiff_t)y * crop.row_stride;
            for (size_t x = 0; x < viewport.width; x++) {
                pixels[x] &= row[x] > 0;
            }
        }
    }
    return masks_found || masks_given || mask != NULL;
}
