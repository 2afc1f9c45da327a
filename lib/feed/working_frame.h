/* What a feed hands to the clip or scanner that it fills. */
#ifndef NLDS_FEED_WORKING_FRAME_H
#define NLDS_FEED_WORKING_FRAME_H

#include "feed/picture.h"

#include <nlds/context.h>

typedef struct nlds_working_frame {
    const nlds_image *frame; /* its size may differ from the last one's */
    const nlds_flow *flow;   /* NULL for the first */
    const nlds_image *mask;  /* NULL, or 8-bit with packed pixels */
    double seconds;
    double interval;        /* to the next, unless a pause follows */
    nlds_frame_size source; /* of the caller's first frame */
} nlds_working_frame;

typedef struct nlds_feed_sink {
    void *target; /* NULL for none */
    /* After a failure, both are called again with the same arguments. */
    nlds_status (*add)(void *target, nlds_context *context, const nlds_working_frame *frame);
    nlds_status (*finish)(void *target, nlds_context *context);
    const char *(*get_note)(const void *target); /* optional; it gives NULL for none */
    const nlds_image *mask;                      /* NULL, or the one that the feed starts with */
    bool wants_wide_views; /* always, as for actors; otherwise they are told from close-ups */
    size_t least_hold;     /* of a pause's frames, so that it is seen as one */
} nlds_feed_sink;

#endif
