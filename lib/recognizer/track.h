/* What is kept of a video: one compact moment for each frame that is not skipped. */
#ifndef NLDS_RECOGNIZER_TRACK_H
#define NLDS_RECOGNIZER_TRACK_H

#include "recognizer/layout.h"

#include <nlds/cuboids.h>

#include <stdbool.h>

enum {
    NLDS_MOMENT_CUBOIDS = 4,
    /* One or two changing frames are a cut or a flicker. */
    NLDS_LEAST_MOVING_FRAMES = 3
};

typedef enum nlds_moment_kind {
    NLDS_MOMENT_STILL,
    NLDS_MOMENT_ACTION,
    /* The whole scene slides and nothing moves within it: an empty pan, or the action itself. */
    NLDS_MOMENT_DRIFT
} nlds_moment_kind;

typedef struct nlds_kept_cuboid {
    float strength;
    float covariance[NLDS_CUBOID_DESCRIPTOR_SIZE]; /* the upper triangle, row by row */
} nlds_kept_cuboid;

/* The step from the previous frame to frame number `frame`. */
typedef struct nlds_moment {
    size_t frame;
    nlds_moment_kind kind;
    float moving_cells;
    float layout[NLDS_LAYOUT_SIZE];
    size_t cuboid_count;
    nlds_kept_cuboid cuboids[NLDS_MOMENT_CUBOIDS];
} nlds_moment;

typedef struct nlds_track {
    size_t histogram_size;
    size_t count;
    nlds_moment *moments;
    size_t moment_capacity;
    float *histograms; /* count x histogram_size */
    size_t histogram_capacity;
} nlds_track;

void nlds_track_release(nlds_track *track);
nlds_status nlds_track_reserve(nlds_track *track, size_t count);

/* Moments first to first + count - 1, in the track's own memory. */
nlds_track nlds_track_view(const nlds_track *track, size_t first, size_t count);

/* After a failure too, the copy is to be released. */
nlds_status nlds_track_copy(const nlds_track *track, nlds_track *copy);

void nlds_track_drop_first(nlds_track *track, size_t count);

/* Keeps the moments that show the action: drift only if there is little else, and, if
 * `skip_faint`, none in which far fewer cells move than is usual. Leaves none if there is no
 * motion. `scratch` has room for one number a moment. */
void nlds_track_keep_action(nlds_track *track, bool skip_faint, float *scratch);

size_t nlds_track_count_kind(const nlds_track *track, nlds_moment_kind kind);

#endif
