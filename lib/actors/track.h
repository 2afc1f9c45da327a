/* One moving thing over time: where it was seen lately, and what follows from that. Lengths are in
 * cells, and times in frames. */
#ifndef NLDS_ACTORS_TRACK_H
#define NLDS_ACTORS_TRACK_H

#include "actors/settings.h"
#include "motion/blobs.h"

enum {
    /* About one period of a slow gesture. */
    NLDS_TRACK_SIGHTINGS = 32
};

typedef struct nlds_sighting {
    nlds_box box;
    size_t age; /* the frames since */
} nlds_sighting;

typedef struct nlds_track {
    const nlds_actor_settings *settings;
    size_t serial; /* tells it from all others of its tracker */
    size_t frames_seen;
    size_t frames_unseen;   /* since the last sighting */
    size_t frames_apart;    /* for which it has been in two distant pieces */
    size_t frames_joined;   /* for which it has shared a blob with another track */
    size_t frames_in_depth; /* for which it has kept going up or down the picture */
    size_t sighting_count;
    nlds_sighting sightings[NLDS_TRACK_SIGHTINGS]; /* the latest first */
    nlds_shift velocity;                           /* of the body, whatever its limbs do */
    nlds_box extent; /* what it sweeps, seen from a camera that keeps pace with it */
    /* The share of the extent's height that moves at one time: near 1 for a whole body, and far
     * less for an arm that waves. */
    float fullness;
    bool travels;  /* rather than acts in one place */
    bool is_pair;  /* of limbs that were found apart, side by side */
    float stature; /* its height when it last travelled; 0 if it never has */
} nlds_track;

nlds_track nlds_track_start(const nlds_actor_settings *settings, size_t serial,
                            const nlds_patch *patch);

/* Goes on to the next frame, in which the camera has moved the scene by `camera`. */
void nlds_track_predict(nlds_track *track, nlds_shift camera);

/* Takes in this frame's cells. `scene` bounds what can be seen. */
void nlds_track_observe(nlds_track *track, const nlds_patch *patch, nlds_box scene);

/* The same for cells that were told from another track's by guess: they may steer the track, but
 * not change its size. */
void nlds_track_steer(nlds_track *track, const nlds_patch *patch, nlds_box scene);

/* Makes a part of the same body part of the track. */
void nlds_track_absorb(nlds_track *track, const nlds_track *part, nlds_box scene);

bool nlds_track_is_whole_body(const nlds_track *track);

#endif
