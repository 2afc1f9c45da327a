/* Keeping other actors out of one actor's description. */
#ifndef NLDS_ACTORS_OCCLUSION_H
#define NLDS_ACTORS_OCCLUSION_H

#include "actors/viewport.h"

/* Whether another of the actors covers so much of this one that their motions mix. */
bool nlds_actor_is_occluded(const nlds_actor_settings *settings, const nlds_actor *actor,
                            const nlds_actors *actors);

/* Fills packed rows of the viewport's size with 1 where pixels count, and with 0 on other actors
 * and where the frame's mask has 0. That mask is NULL, or 8-bit with packed pixels; `given` may be
 * NULL too. False if all count, and then `pixels` holds nothing. */
bool nlds_mask_others(const nlds_actor_settings *settings, nlds_viewport viewport,
                      const nlds_actor *actor, const nlds_actors *found, const nlds_actors *given,
                      const nlds_image *mask, unsigned char *pixels);

#endif
