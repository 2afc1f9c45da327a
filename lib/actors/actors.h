/* Who is where in the caller's frames: found in the foreground, or given as boxes. */
#ifndef NLDS_ACTORS_ACTORS_H
#define NLDS_ACTORS_ACTORS_H

#include "actors/tracker.h"

#include <nlds/view.h>

/* In the caller's pixels. */
typedef struct nlds_actor {
    size_t serial; /* a track's, or the caller's number */
    nlds_box box;
    nlds_shift velocity;
    /* Where only a limb moves, the body's height is known only to lie between these. */
    float least_height;
    float most_height;
    size_t frames_seen;
    size_t frames_unseen;
    bool is_confirmed;
    bool is_crossing_border; /* only part of it has come into the frame, or is still there */
} nlds_actor;

typedef struct nlds_actors {
    size_t count;
    nlds_actor list[NLDS_MOST_TRACKS];
} nlds_actors;

/* NULL if there is none. */
const nlds_actor *nlds_actors_find(const nlds_actors *actors, size_t serial);

/* Checks the arguments of nlds_scanner_set_boxes(), and takes each serial and box. A failure
 * changes nothing. */
nlds_status nlds_actors_from_boxes(const size_t *numbers, const double *boxes, size_t count,
                                   nlds_actors *out);

/* Goes on to a frame of size `frame`, for which the caller gives the serial and box of each actor
 * in `given`. An actor that is missing is kept through a pause, while there is room. */
void nlds_actors_follow(const nlds_actor_settings *settings, nlds_actors *actors,
                        const nlds_actors *given, nlds_box frame);

typedef struct nlds_finder nlds_finder;

/* Starts on the first frame. The options and views are as for an analyser. */
nlds_status nlds_finder_create(const nlds_actor_settings *settings, const double *options,
                               const nlds_image *frame, const nlds_image *mask, nlds_finder **out);
void nlds_finder_destroy(nlds_finder *finder);

void nlds_finder_update(nlds_finder *finder, const nlds_context *context, const nlds_image *frame,
                        const nlds_flow *flow, const nlds_image *mask);

/* Both are of the last frame. */
const nlds_actors *nlds_finder_get_actors(const nlds_finder *finder);
const nlds_cells *nlds_finder_get_grid(const nlds_finder *finder);

#endif
