/* The second half of a feed: each working frame loses its flicker, gets its flow, and goes to the
 * sink and the listener, at once or by a queue. After a failure it goes on where it stopped. */
#ifndef NLDS_FEED_DELIVERY_H
#define NLDS_FEED_DELIVERY_H

#include "feed/queue.h"
#include "feed/working_frame.h"
#include "motion/lighting.h"
#include "motion/mask.h"
#include "motion/resample.h"

typedef enum nlds_delivery_stage {
    NLDS_DELIVERED,
    NLDS_AWAITS_PREPARING,
    NLDS_AWAITS_FLOW,
    NLDS_AWAITS_SINK
} nlds_delivery_stage;

typedef struct nlds_delivery {
    nlds_feed_sink sink;
    nlds_frame_listener *listener;
    void *listener_data;
    const double *motion_options;
    bool deflickers;
    bool is_queueing;
    bool has_ready_made_flow;
    nlds_mask source_mask;
    nlds_frame_size source_size;
    double interval;

    nlds_delivery_stage stage;
    size_t frame_count; /* that have been delivered or queued */
    bool resumes;       /* the current frame follows from no other, and gets no flow */
    bool has_flow;      /* the current frame has come with it */
    nlds_byte_picture current;
    nlds_byte_picture previous;
    nlds_flow_field flow;
    nlds_source_notes notes;

    /* These are for frames of `prepared_size`. */
    nlds_frame_size prepared_size;
    nlds_mask mask;
    nlds_lighting lighting;

    nlds_frame_queue queue;
    /* With a queue, these belong to the thread that empties it. */
    bool sink_has_frame; /* which the listener has yet to accept */
    nlds_source_notes delivered_notes;
} nlds_delivery;

/* For frames up to this size. After a failure it may be called again. */
nlds_status nlds_delivery_allocate(nlds_delivery *delivery, nlds_frame_size largest);
void nlds_delivery_release(nlds_delivery *delivery);

/* Brings ready-made flow to the size of the next frame, for a source without a flow function. */
nlds_status nlds_delivery_set_flow(nlds_delivery *delivery, const nlds_flow *flow,
                                   nlds_frame_size size);

/* Delivers `current`, once it is filled and the stage is NLDS_AWAITS_PREPARING. */
nlds_status nlds_delivery_run(nlds_delivery *delivery, nlds_context *context,
                              nlds_flow_source *flow_source);

/* Gives the oldest queued frame, which must exist, to the sink and the listener. */
nlds_status nlds_delivery_dequeue(nlds_delivery *delivery, nlds_context *context);

#endif
