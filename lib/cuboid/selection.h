/* A clip's points while its frames stream in: the strongest so far, or the caller's own. */
#ifndef NLDS_CUBOID_SELECTION_H
#define NLDS_CUBOID_SELECTION_H

#include "cuboid/stream.h"

typedef struct nlds_point {
    size_t x;
    size_t y;
    size_t t;
    double strength;
    size_t slot; /* where its covariance is; for a chosen point, also its place in the result */
} nlds_point;

typedef struct nlds_selection {
    size_t max_points;
    double threshold;
    bool with_covariances;
    bool is_chosen;     /* the points are the caller's */
    nlds_point *points; /* detected: a heap with the weakest on top; chosen: in order of time */
    size_t count;
    size_t capacity;
    double *covariances;
    size_t covariance_capacity;
    double strongest;
    size_t described; /* chosen points whose frame has passed */
} nlds_selection;

void nlds_selection_free(nlds_selection *selection);

/* Forgets the points and keeps the settings. */
void nlds_selection_reset(nlds_selection *selection);

/* Takes the caller's points in place of detected ones. Failure changes nothing. */
nlds_status nlds_selection_choose(nlds_selection *selection, const double *points, size_t count);

/* Checks that every chosen point lies in a clip of this size. */
nlds_status nlds_selection_validate_inside(const nlds_selection *selection, size_t width,
                                           size_t height, size_t frame_count);

/* The most points there can be after this many more maxima. */
size_t nlds_selection_most(const nlds_selection *selection, size_t maxima);

nlds_status nlds_selection_reserve(nlds_selection *selection, size_t count);

/* Takes what it wants of the stream's complete frame, for which there must be room. */
void nlds_selection_update(nlds_selection *selection, const nlds_cuboid_stream *stream,
                           const nlds_context *context);

/* Leaves the points in their final order, without those under the threshold. */
void nlds_selection_settle(nlds_selection *selection);

#endif
