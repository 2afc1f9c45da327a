/* Labelled recordings, as they were added to a recognizer: the lengths of all their events, and as
 * many excerpts of their features as a bounded memory holds. */
#ifndef NLDS_TRAIN_RECORDINGS_RECORDING_SET_H
#define NLDS_TRAIN_RECORDINGS_RECORDING_SET_H

#include "clip/clip.h"
#include "core/random.h"
#include "intervals/intervals.h"

#include <nlds/recording.h>

enum {
    /* In place of a class, while more classes may come. */
    NLDS_BACKGROUND = NLDS_RECORDING_MAX_CLASSES
};

/* Consecutive frames of one class, or of the background. */
typedef struct nlds_bout {
    uint32_t length;
    uint8_t class_index;
    bool is_first; /* of its recording */
} nlds_bout;

typedef struct nlds_excerpt {
    nlds_timeline timeline; /* without steps */
    size_t start;           /* in its recording's frames */
    size_t end;
    uint8_t *classes; /* of each frame */
    bool has_class[NLDS_BACKGROUND + 1];
    size_t recording;
    uint64_t group;
    double draw; /* at random, from 0 to 1 */
} nlds_excerpt;

/* All zeros is empty. */
typedef struct nlds_recording_set {
    size_t count;
    bool has_frames;
    size_t channel_count;
    nlds_labels labels;
    double class_frames[NLDS_BACKGROUND + 1];
    nlds_bout *bouts;
    size_t bout_count;
    size_t bout_capacity;
    nlds_excerpt *excerpts; /* in the order of recordings and time */
    size_t excerpt_count;
    size_t excerpt_capacity;
    double excerpt_bytes;
    nlds_random random;
} nlds_recording_set;

void nlds_recording_set_release(nlds_recording_set *set);

/* Takes a finished recording; `intervals` may be NULL. A failure changes nothing. */
nlds_status nlds_recording_set_add(nlds_recording_set *set, const nlds_options *options,
                                   const nlds_clip *recording, const nlds_intervals *intervals,
                                   uint64_t group);

/* The frames in a short event: the lower quartile, or less if a class is mostly shorter. 0 without
 * events. */
nlds_status nlds_recording_set_find_short_length(const nlds_recording_set *set, double *out);

/* Samples excerpts that hold at most so many frames, or else just one, and flags them in `*chosen`,
 * which the caller frees. */
nlds_status nlds_recording_set_sample(const nlds_recording_set *set, double most_frames,
                                      bool **chosen);

#endif
