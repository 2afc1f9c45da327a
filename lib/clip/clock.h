/* The seconds of the frames of a scanner or a recording: knots, with steady time between them. */
#ifndef NLDS_CLIP_CLOCK_H
#define NLDS_CLIP_CLOCK_H

#include "core/record.h"

typedef struct nlds_knot {
    size_t frame;
    double seconds;
} nlds_knot;

/* Without knots, it runs steadily from 0. */
typedef struct nlds_clock {
    double interval; /* from frame to frame, beyond the knots */
    nlds_knot *knots;
    size_t count;
    size_t capacity;
    bool keeps_all_knots; /* or else takes bounded memory */
} nlds_clock;

void nlds_clock_release(nlds_clock *clock);

/* Frames rise by 1, but the last may be given again. A failure changes nothing. */
nlds_status nlds_clock_add(nlds_clock *clock, size_t frame, double seconds);

double nlds_clock_get_seconds(const nlds_clock *clock, size_t frame);

/* How many frames' time is skipped just before this one, which is not the first. */
double nlds_clock_measure_pause(const nlds_clock *clock, size_t frame);

/* When frames `start` to `end - 1` are over. A pause after the last is not theirs. */
double nlds_clock_get_end(const nlds_clock *clock, size_t start, size_t end);

/* Replaces `copy`. A failure changes nothing. */
nlds_status nlds_clock_copy(const nlds_clock *clock, nlds_clock *copy);

nlds_payload_writer nlds_clock_write;

/* Into a clock without knots, which is to be released after a failure too. */
nlds_status nlds_clock_read(nlds_reader *reader, nlds_clock *clock);

#endif
