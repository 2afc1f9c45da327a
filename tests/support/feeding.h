/* A plain optical flow for feeds, and a listener that keeps what it hears. */
#ifndef NLDS_TESTS_FEEDING_H
#define NLDS_TESTS_FEEDING_H

#include <nlds/nlds.h>

enum {
    MOST_HEARD = 200
};

/* Lucas and Kanade's, in blocks. `user_data` is NULL, or a size_t that counts the pixels given. */
nlds_flow_function block_flow;

/* Pixels and flow are packed, and last until the test ends. */
typedef struct heard_frame {
    size_t width, height;
    double seconds;
    unsigned char *pixels;
    unsigned char *mask; /* NULL if there is none */
    float *u;            /* NULL for the first frame */
} heard_frame;

typedef struct hearing {
    size_t count;
    heard_frame frames[MOST_HEARD];
} hearing;

/* `user_data` is a hearing. */
nlds_frame_listener keep_frame;

/* Makes the feed's listener keep its frames in the result, which lasts until the test ends. */
hearing *listen_to(nlds_feed *feed);

#endif
