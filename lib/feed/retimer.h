/* Pictures at their own times in, and frames at the working rate out. */
#ifndef NLDS_FEED_RETIMER_H
#define NLDS_FEED_RETIMER_H

#include "feed/sparse_flow.h"

typedef struct nlds_retimer {
    double interval; /* between working frames, in the caller's seconds */
    double least_pause;
    size_t longest_hold; /* the still frames that stand for a pause; its rest is skipped */

    nlds_byte_picture earlier; /* around the next frame */
    nlds_byte_picture later;
    bool is_due;   /* frames are still to be made up to the later picture */
    bool has_flow; /* between the two */
    size_t held;
    double origin; /* the next frame is `ticks` intervals after this second */
    size_t ticks;
    double last_frame; /* its second */

    nlds_flow_field flow;
    float *scratch;
    size_t scratch_capacity;
} nlds_retimer;

/* Fills a zeroed struct, for pictures up to this size. After a failure too, it is to be released.
 */
nlds_status nlds_retimer_init(nlds_retimer *retimer, nlds_frame_size largest);
void nlds_retimer_release(nlds_retimer *retimer);

/* While nothing is due: gives the picture to fill with the source's next one. */
nlds_byte_picture *nlds_retimer_advance(nlds_retimer *retimer);

typedef enum nlds_retimed {
    NLDS_RETIMED_NOTHING,
    NLDS_RETIMED_FOLLOWING,
    NLDS_RETIMED_WITH_FLOW, /* which is a share of the pictures' own */
    NLDS_RETIMED_RESUMING /* at the start, after a pause or at a new size: it follows from no frame
                           */
} nlds_retimed;

/* While something is due: fills `out` with the next frame, if the later picture leads to one,
 * and perhaps `flow` too. */
nlds_status nlds_retimer_make_frame(nlds_retimer *retimer, const nlds_context *context,
                                    nlds_flow_source *flow_source, nlds_byte_picture *out,
                                    nlds_flow_field *flow, nlds_retimed *result);

#endif
