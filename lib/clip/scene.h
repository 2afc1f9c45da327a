/* Feeding an extractor with the whole scene, or with the part of a wide view where it happens. */
#ifndef NLDS_CLIP_SCENE_H
#define NLDS_CLIP_SCENE_H

#include "clip/extractor.h"

/* As nlds_extractor_add(). If the first frame is wide and `*finder` is NULL, it makes a finder,
 * which the caller destroys. A finder gets every frame. `may_forget` lets a short start at the
 * wrong scale be dropped from the timeline. */
nlds_status nlds_scene_add(nlds_extractor *extractor, nlds_finder **finder, bool may_forget,
                           nlds_context *context, const nlds_image *frame, const nlds_flow *flow,
                           const nlds_image *mask);

/* Lets the next frame have another size than the last. That costs one step, as a cut would. */
void nlds_scene_follow_size(nlds_extractor *extractor, nlds_finder **finder,
                            const nlds_context *context, const nlds_image *frame);

#endif
