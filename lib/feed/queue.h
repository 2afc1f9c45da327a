/* Working frames that wait for the sink. One thread may fill the queue while another empties it,
 * and neither ever waits. */
#ifndef NLDS_FEED_QUEUE_H
#define NLDS_FEED_QUEUE_H

#include "feed/sparse_flow.h"
#include "motion/mask.h"

#include <stdatomic.h>

enum {
    NLDS_MOST_QUEUED_FRAMES = 16,
    NLDS_RATE_NOTE_SIZE = 160
};

/* What the caller's frames have shown so far. */
typedef struct nlds_source_notes {
    bool is_noisy;
    bool is_slow;
    char slowness[NLDS_RATE_NOTE_SIZE];
} nlds_source_notes;

/* It keeps its memory for the frames that later take its place. */
typedef struct nlds_queued_frame {
    nlds_byte_picture picture;
    size_t capacity;
    nlds_flow_field flow;
    bool has_flow;
    nlds_mask mask;
    nlds_source_notes notes;
} nlds_queued_frame;

typedef struct nlds_frame_queue {
    size_t length;
    atomic_size_t added;
    atomic_size_t removed;
    nlds_queued_frame frames[NLDS_MOST_QUEUED_FRAMES];
} nlds_frame_queue;

/* Before the first frame. The larger the frames may be, the fewer of them it holds. */
void nlds_frame_queue_fit(nlds_frame_queue *queue, nlds_frame_size largest);
void nlds_frame_queue_release(nlds_frame_queue *queue);

/* Copies the picture, the mask and the notes. `flow` is NULL, or is exchanged for a used field.
 * A full queue fails with NLDS_ERROR_CAPACITY, and no failure changes `flow`. */
nlds_status nlds_frame_queue_add(nlds_frame_queue *queue, const nlds_byte_picture *picture,
                                 nlds_flow_field *flow, const nlds_mask *mask,
                                 const nlds_source_notes *notes);

/* The oldest frame, which lasts until it is removed; NULL if there is none. */
const nlds_queued_frame *nlds_frame_queue_peek(const nlds_frame_queue *queue);
void nlds_frame_queue_remove(nlds_frame_queue *queue);

#endif
