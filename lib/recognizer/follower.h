/* The strongest cuboids of each frame, in a scene that the camera may pan across. */
#ifndef NLDS_RECOGNIZER_FOLLOWER_H
#define NLDS_RECOGNIZER_FOLLOWER_H

#include "recognizer/track.h"

typedef struct nlds_follower nlds_follower;

/* One frame at the working size. The flow and the moving cells lie on the previous frame. */
typedef struct nlds_working_frame {
    const float *grey;
    const float *u;
    const float *v;
    const nlds_cells *grid;
    nlds_shift pan;
} nlds_working_frame;

nlds_status nlds_follower_create(size_t width, size_t height, nlds_follower **out);
void nlds_follower_destroy(nlds_follower *follower);

/* Takes note of the camera's motion in a frame that is skipped. */
void nlds_follower_skip(nlds_follower *follower, nlds_shift pan);

/* Takes the frame of the track's last moment. An earlier moment may then get its cuboids. */
void nlds_follower_push(nlds_follower *follower, const nlds_context *context,
                        const nlds_working_frame *frame, nlds_track *track);

/* Gives the waiting moments their cuboids, and starts afresh. */
void nlds_follower_flush(nlds_follower *follower, const nlds_context *context, nlds_track *track);

/* How many of the track's last moments wait for their cuboids. */
size_t nlds_follower_get_waiting(const nlds_follower *follower);

#endif
