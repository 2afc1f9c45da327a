/* Describing a recording a hop at a time.
 *
 * A hop is a few frames, and is encoded once, as a short *row* of numbers. What the classifier sees
 * of it is its *context*: the mean rows of several windows around, before and after it. */
#ifndef NLDS_MODEL_HOPS_H
#define NLDS_MODEL_HOPS_H

#include "model/fusion.h"

enum {
    /* Of each cue in a row. */
    NLDS_HOP_COORDINATES = 64,
    /* The earlier and the later hops that a context takes in. */
    NLDS_PAST_HOPS = 24,
    NLDS_FUTURE_HOPS = 8,
    NLDS_LONGEST_HOP = 1024
};

/* From a cue's distances to the fusion's landmarks to its leading principal components, as in
 * landmark multidimensional scaling (de Silva and Tenenbaum, 2004). */
typedef struct nlds_projection {
    double *matrix; /* NLDS_HOP_COORDINATES x landmarks; NULL if the cue is not used */
    double offsets[NLDS_HOP_COORDINATES];
} nlds_projection;

typedef struct nlds_hops {
    const nlds_fusion *fusion;
    size_t length; /* in frames; with video, a multiple of NLDS_SUMMARY_FRAMES */
    bool takes_frames;
    nlds_projection projections[NLDS_CUE_COUNT];
    double usual_motion; /* the mean root of the foreground's share */
} nlds_hops;

/* What a part of a context rests on. Each helps in some recordings, and is noise in others. */
typedef enum nlds_context_basis {
    NLDS_PRESENT_MOTION, /* or the caller's features, around the hop */
    NLDS_SURROUNDINGS,   /* what comes before and after, and how the scene looks */
    NLDS_PLACE           /* in the frame, which other cameras do not share */
} nlds_context_basis;

/* Consecutive columns of a context that are one part of the row, over one window. */
typedef struct nlds_context_block {
    size_t size;
    double weight;
    bool has_mixed_units; /* so each column is to be scaled on its own */
    nlds_context_basis basis;
} nlds_context_block;

void nlds_hops_release(nlds_hops *hops);

size_t nlds_hops_get_row_size(const nlds_hops *hops);
size_t nlds_hops_get_context_size(const nlds_hops *hops);

/* The blocks in order. False past the last. */
bool nlds_hops_get_block(const nlds_hops *hops, size_t index, nlds_context_block *out);

/* The frames over which a hop's features are described. They include the hop's own. */
size_t nlds_hops_get_window(const nlds_hops *hops);

/* How many hops have their whole window within so many frames. */
size_t nlds_hops_count_ready(const nlds_hops *hops, size_t frame_count);

/* The observations of the hop that starts at frame `first`, in the timeline's own memory. Its
 * window of features is shifted to lie within frames `start` to `end - 1`. */
nlds_timeline nlds_hops_view(const nlds_hops *hops, const nlds_timeline *timeline, size_t first,
                             size_t start, size_t end);

/* The landmarks from `first` to before `end`, which were taken from beside a training hop. */
typedef struct nlds_own_landmarks {
    size_t first;
    size_t end;
} nlds_own_landmarks;

/* Writes a row, but for its memory. Tasks may call it. `has_data` is false if the recording has no
 * frames, and its features are missing here. */
nlds_status nlds_hops_describe(const nlds_hops *hops, nlds_context *context,
                               const nlds_timeline *view, nlds_own_landmarks own, double *row,
                               bool *has_data);

/* How much moves in a row's hop. */
double nlds_hops_get_motion(const nlds_hops *hops, const double *row);

/* Completes a row with a memory of the last motion, which tells one still posture from another.
 * `before` is NULL for a recording's first. */
void nlds_hops_remember(const nlds_hops *hops, const double *before, double *row);

/* The context of one of `count` consecutive rows. Windows are cut to these. */
void nlds_hops_get_context(const nlds_hops *hops, const double *rows, size_t count, size_t index,
                           double *out);

#endif
