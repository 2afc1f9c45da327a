/* A sliding window for each actor in view, fed through the actor's own viewport. */
#ifndef NLDS_SCAN_ACTOR_WINDOWS_H
#define NLDS_SCAN_ACTOR_WINDOWS_H

#include "scan/window.h"

typedef struct nlds_actor_window {
    size_t serial; /* the actor's */
    size_t age;    /* in frames */
    size_t frames_hidden;
    bool was_seen; /* in the last frame */
    nlds_window *window;
} nlds_actor_window;

/* All zeros is empty. */
typedef struct nlds_actor_windows {
    size_t count;
    nlds_actor_window members[NLDS_MOST_TRACKS];
    size_t last_number;
    unsigned char *mask; /* room for one viewport's */
    size_t mask_capacity;
} nlds_actor_windows;

/* One frame, and who is in it. */
typedef struct nlds_actor_frame {
    size_t frame_number;
    const nlds_image *frame;
    const nlds_flow *flow;
    const nlds_image *mask; /* NULL, or 8-bit with packed pixels */
    const nlds_actors *found;
    const nlds_actors *given; /* the caller's, who then get the windows; or NULL */
} nlds_actor_frame;

void nlds_actor_windows_release(nlds_actor_windows *actor_windows);

/* After a failure of either call it may be made again, and goes on where it stopped. */
nlds_status nlds_actor_windows_add(nlds_actor_windows *actor_windows, const nlds_scan *scan,
                                   nlds_context *context, const nlds_actor_frame *input);
nlds_status nlds_actor_windows_finish(nlds_actor_windows *actor_windows, nlds_context *context);

/* The current spans of the members that have a number; NULL past the last. */
const nlds_span *nlds_actor_windows_get(const nlds_actor_windows *actor_windows, size_t index);

#endif
