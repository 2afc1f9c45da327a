/* A clip as a vector: its leading coordinates by kernel PCA on the fusion's landmarks, scaled to a
 * length of 1. */
#ifndef NLDS_MODEL_EMBEDDING_H
#define NLDS_MODEL_EMBEDDING_H

#include "model/fusion.h"

#include <math.h>

enum {
    /* With fewer whole clips, windows of them add the directions that the clips are too few to
     * span. With more, windows would crowd out what tells the clips apart. */
    NLDS_AMPLE_WHOLE_CLIPS = 32
};

typedef struct nlds_embedding {
    size_t count; /* it uses so many of the first landmarks */
    size_t rank;  /* later coordinates are 0 */
    /* (1 + rank) x count: each landmark's mean kernel value or 0, and then the principal axes. */
    float *rows;
} nlds_embedding;

/* The kernel of an embedding. Unlike a classifier's, it falls with the joint distance alone. */
static inline double nlds_embedding_kernel(const nlds_fusion *fusion, const nlds_distances *scaled)
{
    return exp(-nlds_fusion_join(fusion, scaled));
}

/* Fills in the kernel between the first `count` landmarks. */
nlds_status nlds_embedding_measure_kernel(const nlds_fusion *fusion, nlds_context *context,
                                          size_t count, double *kernel);

/* After a failure of these three too, the rows are to be freed. The fit overwrites the kernel.
 * Uncentred vectors keep the kernel's distances. Centred ones give better neighbours and clusters:
 * they are directions from the mean clip, so a nondescript clip is not near to all others, and lack
 * the weaker half of the axes, which tell of single clips. */
nlds_status nlds_embedding_fit(nlds_embedding *embedding, double *kernel, size_t count,
                               bool centres);
nlds_status nlds_embedding_copy(const nlds_embedding *embedding, nlds_embedding *copy);
nlds_status nlds_embedding_read(nlds_reader *reader, size_t landmark_count,
                                nlds_embedding *embedding);

void nlds_embedding_write(nlds_writer *writer, const nlds_embedding *embedding);

/* Writes NLDS_EMBEDDING_SIZE numbers. A failure writes none. */
nlds_status nlds_embed_timeline(const nlds_embedding *embedding, const nlds_fusion *fusion,
                                nlds_context *context, const nlds_timeline *timeline, double *out);

#endif
