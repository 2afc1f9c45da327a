/* The part of a frame in which an actor looks like the subject of a close clip. A viewport stands
 * still, so that the flow in it is the real one, and leaps when its actor nears an edge or changes
 * size. */
#ifndef NLDS_ACTORS_VIEWPORT_H
#define NLDS_ACTORS_VIEWPORT_H

#include "actors/actors.h"

/* It lies within the frame. One of all zeros is none. */
typedef struct nlds_viewport {
    size_t left;
    size_t top;
    size_t width;
    size_t height;
} nlds_viewport;

static inline nlds_viewport nlds_viewport_whole(const nlds_image *frame)
{
    return (nlds_viewport){0, 0, frame->width, frame->height};
}

static inline nlds_box nlds_viewport_box(nlds_viewport viewport)
{
    return (nlds_box){(float)viewport.left, (float)viewport.top,
                      (float)(viewport.left + viewport.width),
                      (float)(viewport.top + viewport.height)};
}

nlds_image nlds_viewport_crop_image(nlds_viewport viewport, const nlds_image *image);
nlds_flow nlds_viewport_crop_flow(nlds_viewport viewport, const nlds_flow *flow);

/* The viewport of an actor: `current` while it serves. */
nlds_viewport nlds_viewport_of_actor(const nlds_actor_settings *settings, nlds_viewport current,
                                     const nlds_actor *actor, const nlds_image *frame);

/* The viewport of the whole scene: around its main actors if they are small and close together, and
 * otherwise the whole frame. */
nlds_viewport nlds_viewport_of_scene(const nlds_actor_settings *settings, nlds_viewport current,
                                     const nlds_actors *actors, const nlds_image *frame);

/* Whether what was seen through one is of no use beside what is seen through the other. */
bool nlds_viewports_differ_in_scale(const nlds_actor_settings *settings, nlds_viewport a,
                                    nlds_viewport b);

#endif
