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
    /* Each takes a descriptor to the point of its mirror image. */
    nlds_whitening mirror_whitenings[NLDS_DENSE_KINDS];
    /* Of a training clip. A larger sample gives larger cosines, so no segment gets to use more. */
    size_t most_blocks;
    /* A descriptor is followed by its block's coordinates times this, unless it is 0. */
    float coordinate_gain;
    /* Number i of a block's mirror image is the block's number mirror_sources[i], times this. */
    unsigned short mirror_sources[NLDS_BLOCK_NUMBERS];
    float mirror_signs[NLDS_BLOCK_NUMBERS];
} nlds_dense_vocabulary;

static inline size_t nlds_dense_count_coordinates(const nlds_dense_vocabulary *vocabulary)
{
    return vocabulary->coordinate_gain > 0 ? NLDS_BLOCK_COORDINATES : 0;
}

/* As in nlds_cue_methods. */
nlds_status nlds_dense_fit(const nlds_cue_settings *settings, nlds_context *context,
                           const nlds_segment *clips, size_t count, void **vocabulary);
void nlds_dense_destroy_vocabulary(void *vocabulary);
void nlds_dense_write_vocabulary(nlds_writer *writer, const void *vocabulary);
nlds_status nlds_dense_read_vocabulary(nlds_reader *reader, const nlds_cue_settings *settings,
                                       void **vocabulary);

/* Writes one kind of a block's descriptors as floats. */
void nlds_dense_read_descriptor(const unsigned char *block, size_t kind, float *row);

/* Writes the coordinates of a block or its mirror image before `end`, if the vocabulary has any. */
void nlds_dense_set_coordinates(const nlds_dense_vocabulary *vocabulary,
                                const nlds_located_block *block, bool is_mirrored, float *end);

#endif
