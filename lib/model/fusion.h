/* Running all cues on a timeline, and joining their distances to a model's landmarks: the training
 * clips and windows that others are compared with. Only this module scales, mirrors and weighs. */
#ifndef NLDS_MODEL_FUSION_H
#define NLDS_MODEL_FUSION_H

#include "clip/timeline.h"

/* NULL where a cue has nothing to say. */
typedef struct nlds_description {
    void *encodings[NLDS_CUE_COUNT];
} nlds_description;

/* What the cues keep from one window of a scan for the next. It is zeroed at first, and once
 * released. */
typedef struct nlds_memos {
    void *by_cue[NLDS_CUE_COUNT];
} nlds_memos;

/* Between two descriptions. */
typedef struct nlds_distances {
    double by_cue[NLDS_CUE_COUNT];
} nlds_distances;

typedef struct nlds_fused_cue {
    size_t numbers; /* in one observation; 0 if the cue is not used */
    void *vocabulary;
    double mean_distance; /* over pairs of landmarks */

    /* Made by nlds_fusion_prepare(). */
    void **members; /* the encodings that are not NULL */
    void *gallery;  /* of the members, if there are any */
} nlds_fused_cue;

typedef struct nlds_fusion {
    const nlds_options *options;
    bool tries_borrowers; /* whether cues that borrow or refine are fitted even without a weight */
    bool seeks_novelty;   /* as in nlds_cue_settings, while it learns */
    nlds_fused_cue cues[NLDS_CUE_COUNT];
    double weights[NLDS_CUE_COUNT]; /* they sum to 1 */

    /* These follow from the weights. */
    double novelty_weights[NLDS_CUE_COUNT];
    double gamma; /* see nlds_fusion_kernel() */
    size_t count;
    nlds_description *landmarks;
} nlds_fusion;

void nlds_description_release(nlds_description *description);
void nlds_memos_release(nlds_memos *memos);
void nlds_fusion_release(nlds_fusion *fusion);

/* Frees all that belongs to a cue without weight. */
void nlds_fusion_leave_out(nlds_fusion *fusion, size_t cue);

/* Turns off the cues that were left out, but for those that are on in `unless_on`, if it is not
 * NULL. */
void nlds_fusion_skip_unused_cues(const nlds_fusion *fusion, const nlds_options *unless_on,
                                  nlds_options *options);

nlds_cue_settings nlds_fusion_settings(const nlds_fusion *fusion, size_t cue);

/* What the cues in use need: the channels of the caller's features, or 0; and frames. */
size_t nlds_fusion_count_channels(const nlds_fusion *fusion);
bool nlds_fusion_takes_frames(const nlds_fusion *fusion);

/* Learns the vocabularies from one or more whole clips. */
nlds_status nlds_fusion_fit(nlds_fusion *fusion, nlds_context *context, const nlds_timeline *clips,
                            size_t count);

/* Fills a zeroed description. After a failure too, it is to be released. `memos` may be NULL. */
nlds_status nlds_fusion_describe(const nlds_fusion *fusion, nlds_context *context,
                                 const nlds_timeline *timeline, nlds_memos *memos,
                                 nlds_description *out);

/* Zeroed room for so many landmarks. */
nlds_status nlds_fusion_allocate(nlds_fusion *fusion, size_t count);

/* Learns the vocabularies from the first `whole_count` of the landmarks' timelines, takes the
 * options' weights, and describes and prepares the landmarks. */
nlds_status nlds_fusion_learn(nlds_fusion *fusion, nlds_context *context,
                              const nlds_timeline *landmarks, size_t whole_count);

/* Makes the landmarks ready to be compared with. */
nlds_status nlds_fusion_prepare(nlds_fusion *fusion);

/* The cues' own distances to the first `count` landmarks. Under the mirror remedy, each landmark
 * meets the side of the description that is nearer to it by the first cue that tells sides apart.
 */
nlds_status nlds_fusion_measure(const nlds_fusion *fusion, nlds_context *context,
                                const nlds_description *description, size_t count,
                                nlds_distances *out);

/* The same from a timeline that has steps to all landmarks, in memory for the caller to free. */
nlds_status nlds_fusion_measure_timeline(const nlds_fusion *fusion, nlds_context *context,
                                         const nlds_timeline *timeline, nlds_memos *memos,
                                         nlds_distances **out);

/* Of two different landmarks, in distances below the diagonal, row by row. */
static inline const nlds_distances *nlds_pair_at(const nlds_distances *pairs, size_t a, size_t b)
{
    return a > b ? &pairs[a * (a - 1) / 2 + b] : &pairs[b * (b - 1) / 2 + a];
}

/* Takes each cue's mean from the distances between all pairs of landmarks that are not far. */
void nlds_fusion_learn_scales(nlds_fusion *fusion, const nlds_distances *pairs, const bool *is_far);

/* Turns measured distances into units of their means. */
void nlds_fusion_scale(const nlds_fusion *fusion, nlds_distances *distances, size_t count);

/* Sets the weights in these proportions, and the gamma that suits them. False if all that count are
 * 0. */
bool nlds_fusion_weigh(nlds_fusion *fusion, const double *weights);

/* The weighted mean of scaled distances. Over pairs of landmarks it averages about 1. */
double nlds_fusion_join(const nlds_fusion *fusion, const nlds_distances *scaled);

/* The same under the more even weights by which novelty is judged. */
double nlds_fusion_find_novelty(const nlds_fusion *fusion, const nlds_distances *scaled);

/* A weighted sum of the cues' kernels, which starts at 1 and falls as gamma x the joint distance. A
 * ridge penalty is to be multiplied by gamma too. In a product, as 1.1 took, a noisy cue would blur
 * what the others say. */
double nlds_fusion_kernel(const nlds_fusion *fusion, const nlds_distances *scaled);

#endif
