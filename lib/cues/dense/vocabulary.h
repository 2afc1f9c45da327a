/* A Fisher encoder for each kind of descriptor that a cue of dense blocks uses. */
#ifndef NLDS_CUES_DENSE_VOCABULARY_H
#define NLDS_CUES_DENSE_VOCABULARY_H

#include "cues/dense/coordinates.h"
#include "fisher/encoder.h"

enum {
    NLDS_MOST_DENSE_COMPONENTS = 128,
    NLDS_MOST_DENSE_GAUSSIANS = 256
};

typedef struct nlds_dense_vocabulary {
    nlds_fisher *encoders[NLDS_DENSE_KINDS]; /* NULL for a kind without weight */
    /* Of a training clip. A larger sample gives larger cosines, so no segment gets to use more. */
    size_t most_blocks;
    /* A descriptor is followed by its block's coordinates times this, unless it is 0. */
    float coordinate_gain;
    /* Number i of a block's mirror image is the block's number mirror_sources[i], times this. */
    unsigned short mirror_sources[NLDS_BLOCK_NUMBERS];
    float mirror_signs[NLDS_BLOCK_NUMBERS];
} nlds_dense_vocabulary;

/* As in nlds_cue_methods. */
nlds_status nlds_dense_fit(const nlds_cue_settings *settings, nlds_context *context,
                           const nlds_segment *clips, size_t count, void **vocabulary);
void nlds_dense_destroy_vocabulary(void *vocabulary);
void nlds_dense_write_vocabulary(nlds_writer *writer, const void *vocabulary);
nlds_status nlds_dense_read_vocabulary(nlds_reader *reader, const nlds_cue_settings *settings,
                                       void **vocabulary);

/* Adds one kind of descriptor to Fisher sums: the blocks' own to `sums`, and their mirror images'
 * to `mirror_sums`, which may be the same or NULL. */
nlds_status nlds_dense_accumulate(const nlds_dense_vocabulary *vocabulary,
                                  const nlds_context *context, const nlds_located_blocks *blocks,
                                  size_t kind, float *sums, float *mirror_sums);

#endif
