/* A sliding window for each actor in view, fed through the actor's own viewport. */
#ifndef NLDS_RECOGNIZER_CAST_H
#define NLDS_RECOGNIZER_CAST_H

#include "recognizer/window.h"

typedef struct nlds_member {
    size_t serial; /* the actor's */
    size_t age;    /* in frames */
    size_t frames_hidden;
    bool was_seen; /* in the last frame */
    nlds_window *window;
} nlds_member;

/* All zeros is empty. */
typedef struct nlds_cast {
    size_t count;
    nlds_member members[NLDS_MOST_TRACKS];
    size_t last_number;
    unsigned char *mask; /* room for one viewport's */
    size_t mask_capacity;
} nlds_cast;

/* One frame, and who is in it. */
typedef struct nlds_stage {
    size_t frame_number;
    const nlds_image *frame;
    const nlds_flow *flow;
    const nlds_image *mask; /* NULL, or 8-bit with packed pixels */
    const nlds_actors *found;
    const nlds_actors *given; /* the caller's, who are then the cast; or NULL */
} nlds_stage;

void nlds_cast_release(nlds_cast *cast);

/* After a failure of either call it may be made again, and goes on where it stopped. */
nlds_status nlds_cast_add(nlds_cast *cast, const nlds_scan *scan, nlds_context *context,
                          const nlds_stage *stage);
nlds_status nlds_cast_finish(nlds_cast *cast, nlds_context *context);

/* The current spans of the members that have a number; NULL past the last. */
const nlds_span *nlds_cast_get(const nlds_cast *cast, size_t index);

#endif
