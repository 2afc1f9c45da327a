/* Making a feed, for the handles that have options and can be filled. */
#ifndef NLDS_FEED_FEED_H
#define NLDS_FEED_FEED_H

#include "feed/working_frame.h"

#include <nlds/feed.h>

/* All is copied. */
typedef struct nlds_feed_settings {
    const double *options; /* NLDS_MOST_OPTIONS of the feed's own, and as many of the motion's */
    const double *motion_options;
    double frame_rate;
    size_t wide_height; /* from which a frame may be a wide view */
    nlds_feed_sink sink;
    nlds_flow_function *function;
    void *user_data;
} nlds_feed_settings;

nlds_status nlds_feed_create_with(const nlds_feed_settings *settings, nlds_feed **out);

#endif
