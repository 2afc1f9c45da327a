/* What the rest of the recognizer needs of a clip. */
#ifndef NLDS_RECOGNIZER_CLIP_H
#define NLDS_RECOGNIZER_CLIP_H

#include "recognizer/options.h"
#include "recognizer/track.h"

#include <nlds/clip.h>

/* The moments of a clip that is finished, has motion and suits the options. The clip owns them. */
nlds_status nlds_clip_get_track(const nlds_clip *clip, const nlds_options *options,
                                const nlds_track **out);

#endif
