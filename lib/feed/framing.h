/* Telling a close-up, which is shrunk to the working height, from a wide view of small actors,
 * which keeps its size. The first frames that change decide, and are held back until they have. */
#ifndef NLDS_FEED_FRAMING_H
#define NLDS_FEED_FRAMING_H

#include "feed/changes.h"

typedef enum nlds_shot {
    NLDS_SHOT_UNDECIDED,
    NLDS_SHOT_CLOSE_UP,
    NLDS_SHOT_WIDE
} nlds_shot;

/* All zeros is undecided. */
typedef struct nlds_framing {
    nlds_shot shot;
    size_t close_frames; /* these two count while it is undecided */
    size_t wide_frames;
    size_t frames_unconfirmed; /* since the last that spoke for the shot, or for any */
} nlds_framing;

/* Takes the changes between two pictures in a row, of this height. */
void nlds_framing_follow(nlds_framing *framing, const nlds_changes *changes, size_t height,
                         const double *options);

/* Decides by what has been seen, at the end of the video. */
void nlds_framing_conclude(nlds_framing *framing);

#endif
