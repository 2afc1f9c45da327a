/* The state of one run of k-means, and its steps. */
#ifndef NLDS_CODEBOOK_CLUSTERING_H
#define NLDS_CODEBOOK_CLUSTERING_H

#include "codebook/nearest.h"

typedef struct nlds_clustering {
    nlds_context *context;
    const struct nlds_nearest_loops *loops;
    const double *points;
    size_t count;
    size_t dimension;
    nlds_lexicon lexicon;
    size_t tile_count;
    bool is_sketched; /* if not, the points are too few for one tile, and `tiles` is empty */
    float *tiles;
    size_t *labels;    /* each point's word */
    size_t *previous;  /* its word when the means were last taken */
    double *gaps;      /* its squared distance to its word, while words are being placed */
    float *limits;     /* half that gap in the sketch's units, rounded up; whole tiles */
    double *tile_gaps; /* the sum of each tile's gaps */
    size_t *members;   /* each word's number of points */
    bool *is_stale;    /* whether a word's points have changed */
    double *sums;      /* word count x dimension */
} nlds_clustering;

/* Sketches the points, with room for `word_count` words and none yet. The clustering needs
 * releasing even after a failure. */
nlds_status nlds_clustering_begin(nlds_clustering *self, nlds_context *context, size_t dimension,
                                  const double *points, size_t count, size_t word_count);
void nlds_clustering_release(nlds_clustering *self);

/* Draws words by k-means++ until there are `word_count` or every point is one. */
nlds_status nlds_clustering_seed(nlds_clustering *self, size_t word_count, uint64_t seed);

/* Moves words to the means of their points. False if no word's points had changed. */
bool nlds_clustering_move_words(nlds_clustering *self);

/* Assigns every point. A word left with none moves to the point farthest from its own word. */
nlds_status nlds_clustering_assign(nlds_clustering *self);

#endif
