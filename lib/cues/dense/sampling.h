/* Keeping a random sample of blocks: each has a key, and those with the lowest keys stay. */
#ifndef NLDS_CUES_DENSE_SAMPLING_H
#define NLDS_CUES_DENSE_SAMPLING_H

#include "core/random.h"
#include "cues/observations.h"

enum {
    NLDS_SAMPLING_KEYS = 1 << 24,
    NLDS_SAMPLING_KEY_BYTES = 3,
    NLDS_MOST_SLAB_BLOCKS = 256
};

/* A block that has not been described yet. */
typedef struct nlds_candidate {
    size_t scale;
    size_t cell; /* the block's first */
    float sampling_key;
} nlds_candidate;

typedef struct nlds_sample_limits {
    size_t candidates; /* at the end of one slab */
    size_t slab_blocks;
    size_t clip_blocks; /* 0 for a sliding window, which is never thinned */
    size_t key_offset;  /* in an observation */
} nlds_sample_limits;

typedef struct nlds_sampler {
    nlds_sample_limits limits;
    nlds_random random; /* for the caller to draw keys from */
    float highest_key;
    nlds_candidate *candidates;
    float *keys; /* room for those of all candidates, or of all of a clip's blocks */
} nlds_sampler;

/* After a failure too, the sampler is to be released. */
nlds_status nlds_sampler_init(nlds_sampler *sampler, nlds_sample_limits limits);
void nlds_sampler_release(nlds_sampler *sampler);

/* Moves the slab's share of the first `count` candidates to the front, and tells how many. */
size_t nlds_sampler_draw(nlds_sampler *sampler, size_t count);

void nlds_write_sampling_key(float key, unsigned char *bytes);

/* Keeps the lowest keys of the whole clip, however long it is. That moves all blocks, so
 * unless it `is_final` it waits until there are well too many. */
void nlds_sampler_thin_out(nlds_sampler *sampler, bool is_final, nlds_observations *blocks);

#endif
