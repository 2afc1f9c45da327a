/* A cue is one way to describe and compare clips. docs/adding-a-cue.md walks through one.
 *
 *     steps of a video --observer--> observations --encode--> an encoding --compare--> distances
 *
 * Functions marked optional may be NULL. Objects are given back only on success, and their
 * destroy functions are never called on NULL. */
#ifndef NLDS_CUES_CUE_H
#define NLDS_CUES_CUE_H

#include "core/option.h"
#include "core/record.h"
#include "cues/observations.h"
#include "motion/analyser.h"

/* Every cue's table starts with these, and its own options follow. */
enum {
    NLDS_CUE_IS_ON,
    NLDS_CUE_WEIGHT, /* where the choice of weights starts, unless it is fixed */
    NLDS_CUE_WEIGHT_IS_FIXED,
    NLDS_CUE_MAY_BE_LEFT_OUT,
    NLDS_CUE_OWN_OPTIONS
};

/* A cue that is `tuned` starts on, and training may weigh it or leave it out. */
#define NLDS_CUE_OPTIONS_WITH(phrase, effect, weight, is_in_version_1, tuned)                      \
    {"is on",          "whether the " phrase " is on", NLDS_OPTION_WHOLE, (effect), 0, 1, (tuned), \
     (is_in_version_1)},                                                                           \
        {"weight", "weight", NLDS_OPTION_REAL, NLDS_SHAPES_MODEL, 0, 1e6, (weight), 0},            \
        {"weight is fixed", "a weight", NLDS_OPTION_WHOLE, NLDS_SHAPES_MODEL, 0, 1, !(tuned), 1},  \
    {                                                                                              \
        "may be left out", "whether a cue may be left out", NLDS_OPTION_WHOLE, NLDS_SHAPES_MODEL,  \
            0, 1, (tuned), 0                                                                       \
    }

#define NLDS_COMMON_CUE_OPTIONS(cue, weight, is_in_version_1)                                      \
    NLDS_CUE_OPTIONS_WITH(cue " cue", NLDS_SHAPES_FEATURES, weight, is_in_version_1, true)

/* For a cue with a lender, which has weight only where training finds that it helps. */
#define NLDS_BORROWING_CUE_OPTIONS(cue)                                                            \
    NLDS_CUE_OPTIONS_WITH(cue " cue", NLDS_SHAPES_MODEL, 0, false, true)

typedef struct nlds_cue_settings {
    const double *options; /* indexed like the cue's table */
    uint64_t seed;
    bool mirrors;       /* an action and its mirror image are the same */
    bool seeks_novelty; /* so what never varies in training still counts */
    size_t numbers;     /* in one observation */
} nlds_cue_settings;

/* One cue's part of a clip, or of a window of one. It has at least one observation. */
typedef struct nlds_segment {
    nlds_observations observations;
    size_t step_count;
    /* NULL, unless overlapping segments follow: then a place, NULL at first, where `encode` may
     * keep what spares it work on the next. No encoding may depend on that. */
    void **memo;
} nlds_segment;

typedef enum nlds_number_type {
    NLDS_BYTES,
    NLDS_FLOATS,
    NLDS_DOUBLES
} nlds_number_type;

typedef enum nlds_flaw {
    NLDS_FLAW_WILD, /* far beyond the usual values, or a code for a missing one */
    NLDS_FLAW_FROZEN,
    NLDS_FLAW_COUNT
} nlds_flaw;

/* Turns steps into observations. Room for them has been reserved. */
typedef struct nlds_observer {
    size_t (*count_numbers)(const double *options); /* in one observation */
    size_t most_observations;                       /* from one push and a flush */

    /* Optional. `keeps_all` tells a clip, whose observations pile up, from a sliding window. */
    nlds_status (*create)(const double *options, const nlds_context *context, size_t width,
                          size_t height, bool keeps_all, void **out);
    void (*destroy)(void *state);

    /* Takes the step to frame number `frame`. Only an observer without `flush` may fail. */
    nlds_status (*push)(void *state, const double *options, nlds_context *context,
                        const nlds_motion *motion, size_t frame, nlds_observations *out);

    /* Optional, for observers that look at several steps: hears of a step that is left out; gives
     * all that is owed and starts afresh; tells how many of the last steps are still owed some. */
    void (*skip)(void *state, const nlds_motion *motion);
    void (*flush)(void *state, const nlds_context *context, nlds_observations *out);
    size_t (*count_waiting)(const void *state);
} nlds_observer;

typedef struct nlds_cue_methods {
    const char *name; /* of its chunks */
    uint64_t version;
    nlds_option_table options;

    /* What observations are made of, and the bound that stored ones must keep. */
    nlds_number_type number_type;
    double largest_number;

    /* Whether they are a random sample, which a very large training set may thin out. */
    bool is_sample;

    /* NULL for the cue that observes the caller's own features: one row of doubles a frame. */
    const nlds_observer *observer;

    /* In place of an observer: the cue whose observations this one uses. */
    const struct nlds_cue_methods *lender;

    /* Optional: the cue to which this one adds detail. It goes off with that one, starts without
     * weight if that one's is fixed, and leaves it to that one to tell what is unfamiliar. */
    const struct nlds_cue_methods *refined;

    /* Optional: learns from whole clips, at least one and a bounded number. */
    nlds_status (*fit)(const nlds_cue_settings *settings, nlds_context *context,
                       const nlds_segment *clips, size_t count, void **vocabulary);
    void (*destroy_vocabulary)(void *vocabulary);
    nlds_payload_writer *write_vocabulary;
    nlds_status (*read_vocabulary)(nlds_reader *reader, const nlds_cue_settings *settings,
                                   void **vocabulary);

    /* Optional: the share of a training clip's numbers that have this flaw. */
    double (*find_flawed_share)(const void *vocabulary, const nlds_observations *observations,
                                nlds_flaw flaw);

    /* Runs inside tasks. Leaves NULL if the cue has nothing to say about the segment. A cue that
     * only observes has neither this nor what follows, and fusion passes over it. */
    nlds_status (*encode)(const nlds_cue_settings *settings, const void *vocabulary,
                          nlds_context *context, const nlds_segment *segment, void **encoding);
    void (*destroy_encoding)(void *encoding);
    void (*destroy_memo)(void *memo); /* needed if `encode` keeps one */
    nlds_payload_writer *write_encoding;
    nlds_status (*read_encoding)(nlds_reader *reader, const nlds_cue_settings *settings,
                                 const void *vocabulary, void **encoding);

    /* Optional; without these two the gallery is the array of encodings.
     * Prepares one or more encodings, which outlive the gallery, to be compared with. It takes no
     * context, so that a loaded model has the bits of the one that was saved. */
    nlds_status (*collect)(const void *vocabulary, void *const *encodings, size_t count,
                           void **gallery);
    void (*destroy_gallery)(void *gallery);

    /* Whether distances are squared Euclidean ones, as learning from recordings needs. */
    bool is_euclidean;

    /* Whether classes are best told apart by planes, as with Fisher vectors. */
    bool is_nearly_linear;

    /* Whether a mirror image has other distances. If not, `mirrored` is always false. */
    bool is_handed;

    /* Runs inside tasks. Gives the distances, 0 or more, from an encoding or its mirror image to
     * the gallery's first `count` members. It may leave out those that are not `wanted`. */
    nlds_status (*compare)(const void *gallery, nlds_context *context, void *encoding,
                           bool mirrored, const bool *wanted, size_t count, double *out);
} nlds_cue_methods;

static inline size_t nlds_number_size(nlds_number_type type)
{
    return type == NLDS_BYTES ? 1 : type == NLDS_FLOATS ? sizeof(float) : sizeof(double);
}

#endif
