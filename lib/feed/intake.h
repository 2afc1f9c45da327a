/* The first half of a feed: the caller's frames in, and a few frames later, 8-bit pictures out, at
 * the right size and levels and without their noise. */
#ifndef NLDS_FEED_INTAKE_H
#define NLDS_FEED_INTAKE_H

#include "feed/denoiser.h"
#include "feed/framing.h"
#include "feed/levels.h"
#include "feed/scaler.h"

enum {
    NLDS_MOST_HELD_PICTURES = 14,
    NLDS_MOST_PICTURES = NLDS_MOST_HELD_PICTURES + 2 * NLDS_SMOOTHING_RADIUS + 2
};

typedef struct nlds_intake {
    const double *options;
    nlds_changes *changes; /* room to work in */
    nlds_frame_size close_size;
    nlds_frame_size wide_size; /* the same, unless there is a choice */
    double interval;           /* between working frames */
    bool smooths;
    bool is_finished;

    /* The oldest first. Those before `next` are kept as neighbours, and those from `framed` on wait
     * to learn their size. */
    nlds_picture pictures[NLDS_MOST_PICTURES];
    size_t next;
    size_t framed;
    size_t count;

    nlds_scaler source_scaler;
    nlds_scaler held_scaler;
    nlds_picture spare;
    nlds_framing framing;
    nlds_denoiser denoiser;
    nlds_levels levels;
} nlds_intake;

void nlds_intake_release(nlds_intake *intake);

/* Takes a valid frame, once all pictures that were due have been taken out. A failure changes
 * nothing. */
nlds_status nlds_intake_add(nlds_intake *intake, const nlds_context *context,
                            const nlds_image *frame, nlds_ramp range, double seconds);

/* The next picture, or NULL if none is due. It lasts until the next call. */
nlds_status nlds_intake_peek(nlds_intake *intake, const nlds_context *context,
                             const nlds_picture **out);

/* Writes that picture in bytes, and moves past it. */
void nlds_intake_take(nlds_intake *intake, const nlds_context *context, const nlds_picture *picture,
                      nlds_byte_picture *out);

#endif
