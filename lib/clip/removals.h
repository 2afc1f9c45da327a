/* A tally of what the remedies took out of a clip. No cue sees it, but training can tell from it
 * that a remedy stands in the way. */
#ifndef NLDS_CLIP_REMOVALS_H
#define NLDS_CLIP_REMOVALS_H

#include "core/record.h"
#include "motion/analyser.h"

/* Each is a number a step. */
typedef enum nlds_signal {
    NLDS_SIGNAL_PAN_X,
    NLDS_SIGNAL_PAN_Y,
    NLDS_SIGNAL_LIGHT,
    NLDS_SIGNAL_CLUTTER,
    NLDS_SIGNAL_STILLNESS,
    /* Of steps that move, as logarithms of lengths in the caller's own pixels. */
    NLDS_SIGNAL_SIZE,
    NLDS_SIGNAL_SPEED,
    NLDS_SIGNAL_FRAME_HEIGHT,
    NLDS_SIGNAL_COUNT
} nlds_signal;

/* What a signal comes to. */
enum {
    NLDS_SIGNAL_MEAN,
    NLDS_SIGNAL_DEVIATION,
    NLDS_SIGNAL_CHANGE, /* the root mean square of that from step to step */
    NLDS_SIGNAL_MEASURES
};

typedef struct nlds_signal_tally {
    double count, sum, squares, squared_changes;
    double latest;
} nlds_signal_tally;

typedef struct nlds_removals {
    nlds_signal_tally tallies[NLDS_SIGNAL_COUNT];
} nlds_removals;

/* `frame_height` is that of the caller's frames. */
void nlds_removals_add(nlds_removals *removals, const nlds_motion *motion, size_t frame_height);

/* All are 0 for a signal without steps. */
void nlds_removals_measure(const nlds_removals *removals,
                           float measures[NLDS_SIGNAL_COUNT][NLDS_SIGNAL_MEASURES]);

/* A chunk, unless there were no steps. */
void nlds_removals_write(nlds_writer *writer, const nlds_removals *removals);
nlds_status nlds_removals_read(nlds_reader *reader, nlds_removals *removals);

#endif
