/* Turning frames and flow into a track, one frame at a time. Clips and scanners each have one. */
#ifndef NLDS_RECOGNIZER_EXTRACTOR_H
#define NLDS_RECOGNIZER_EXTRACTOR_H

#include "recognizer/options.h"
#include "recognizer/track.h"

#include <nlds/view.h>

typedef struct nlds_workspace nlds_workspace;

typedef struct nlds_extractor {
    nlds_options options;
    bool skips_stillness;
    bool skips_drift;
    size_t frame_count;
    nlds_track track;
    nlds_workspace *workspace; /* from the first frame to nlds_extractor_finish() */
    bool is_finished;
} nlds_extractor;

nlds_extractor nlds_extractor_start(const nlds_options *options);
void nlds_extractor_release(nlds_extractor *extractor);

/* Checks all that nlds_extractor_add() takes for granted. */
nlds_status nlds_extractor_validate(const nlds_extractor *extractor, const nlds_image *frame,
                                    const nlds_flow *flow);

/* Adds at most one moment to the track. A failure changes nothing. */
nlds_status nlds_extractor_add(nlds_extractor *extractor, nlds_context *context,
                               const nlds_image *frame, const nlds_flow *flow);

/* How many of the track's first moments have their cuboids. Others must not be dropped. */
size_t nlds_extractor_get_complete(const nlds_extractor *extractor);

/* Completes every moment; later cuboids see nothing of these frames. */
void nlds_extractor_flush(nlds_extractor *extractor, const nlds_context *context);

/* Flushes, and frees the working frames. */
void nlds_extractor_finish(nlds_extractor *extractor, const nlds_context *context);

#endif
