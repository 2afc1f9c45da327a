/* Sharing out the foreground among separate moving things, frame after frame. */
#ifndef NLDS_ACTORS_TRACKER_H
#define NLDS_ACTORS_TRACKER_H

#include "actors/track.h"

enum {
    NLDS_MOST_TRACKS = 64
};

typedef struct nlds_tracker {
    const nlds_actor_settings *settings;
    nlds_box scene; /* the whole grid */
    nlds_blobs blobs;
    size_t last_serial;
    size_t count;
    nlds_track tracks[NLDS_MOST_TRACKS]; /* in order of serial */
} nlds_tracker;

/* The settings outlive it. After a failure too, the tracker is to be released. */
nlds_status nlds_tracker_init(nlds_tracker *tracker, const nlds_actor_settings *settings,
                              const nlds_cells *grid);
void nlds_tracker_release(nlds_tracker *tracker);

/* Takes the next frame's foreground. Each track has been through nlds_track_predict(). */
void nlds_tracker_update(nlds_tracker *tracker, const nlds_cells *grid);

static inline bool nlds_track_is_confirmed(const nlds_track *track)
{
    return track->frames_seen >= track->settings->confirming_frames;
}

#endif
