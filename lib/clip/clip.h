/* The inside of a clip. */
#ifndef NLDS_CLIP_CLIP_H
#define NLDS_CLIP_CLIP_H

#include "clip/extractor.h"
#include "motion/mask.h"

#include <nlds/clip.h>

struct nlds_clip {
    nlds_extractor extractor;
    nlds_mask mask;
    nlds_finder *finder; /* in a wide view, until the clip is finished */
};

nlds_status nlds_clip_create_with(const nlds_options *options, nlds_clip **out);

/* Not NULL, and finished. */
nlds_status nlds_clip_validate_finished(const nlds_clip *clip);

/* The timeline, maybe empty, of a clip that is finished, long enough, and suits the options. The
 * clip owns it. */
nlds_status nlds_clip_get_timeline(const nlds_clip *clip, const nlds_options *options,
                                   const nlds_timeline **out);

#endif
