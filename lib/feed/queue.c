#include "feed/queue.h"

#include "core/memory.h"
#include "core/size.h"

#include <string.h>

/* A pixel takes ten bytes with its flow and mask, so these are 80 MiB. */
static const size_t MOST_QUEUED_PIXELS = (size_t)8 << 20;

void nlds_frame_queue_fit(nlds_frame_queue *queue, nlds_frame_size largest)
{
    queue->length = nlds_min(nlds_max(MOST_QUEUED_PIXELS / nlds_pixel_count(largest), 2),
                             NLDS_MOST_QUEUED_FRAMES);
}

void nlds_frame_queue_release(nlds_frame_queue *queue)
{
    for (size_t i = 0; i < queue->length; i++) {
        nlds_free(queue->frames[i].picture.pixels);
        nlds_free(queue->frames[i].flow.pairs);
        nlds_mask_release(&queue->frames[i].mask);
    }
}

nlds_status nlds_frame_queue_add(nlds_frame_queue *queue, const nlds_byte_picture *picture,
                                 nlds_flow_field *flow, const nlds_mask *mask,
                                 const nlds_source_notes *notes)
{
    const size_t added = atomic_load(&queue->added);
    if (added - atomic_load(&queue->removed) == queue->length) {
        return NLDS_FAIL(NLDS_ERROR_CAPACITY,
                         "the feed's queue is full with %zu working frames; deliver one, and offer "
                         "this frame again",
                         queue->length);
    }
    nlds_queued_frame *queued = &queue->frames[added % queue->length];
    const size_t count = nlds_pixel_count(picture->size);
    NLDS_TRY(NLDS_RESERVE(queued->picture.pixels, queued->capacity, count));
    /* A video's mask changes only with the size of its working frames. */
    if (!nlds_same_size(queued->picture.size, picture->size)) {
        NLDS_TRY(nlds_mask_replace(&queued->mask, nlds_mask_view(mask)));
    }
    memcpy(queued->picture.pixels, picture->pixels, count);
    queued->picture.size = picture->size;
    queued->picture.seconds = picture->seconds;
    queued->notes = *notes;
    queued->has_flow = flow != NULL;
    if (flow != NULL) {
        const nlds_flow_field used = queued->flow;
        queued->flow = *flow;
        *flow = used;
    }
    atomic_store(&queue->added, added + 1);
    return NLDS_OK;
}

const nlds_queued_frame *nlds_frame_queue_peek(const nlds_frame_queue *queue)
{
    const size_t removed = atomic_load(&queue->removed);
    return removed != atomic_load(&queue->added) ? &queue->frames[removed % queue->length] : NULL;
}

void nlds_frame_queue_remove(nlds_frame_queue *queue)
{
    atomic_fetch_add(&queue->removed, 1);
}
