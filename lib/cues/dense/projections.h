/* From a segment's blocks to Fisher sums.
 *
 * Most of the work is a block's projection: its whitened descriptor, and how far that is from each
 * Gaussian. Only its coordinates depend on the segment. A scan's windows share most of their
 * blocks, so the last one's projections are kept. */
#ifndef NLDS_CUES_DENSE_PROJECTIONS_H
#define NLDS_CUES_DENSE_PROJECTIONS_H

#include "cues/dense/vocabulary.h"

/* For one vocabulary. Blocks are known by their bytes, so it never goes stale. */
typedef struct nlds_projections nlds_projections;

nlds_status nlds_projections_create(nlds_projections **out);
void nlds_projections_destroy(void *projections);

/* Finds which blocks of a new segment are known. Then each kind in use is to be accumulated, on any
 * thread, and nlds_projections_end() called if all of them succeed. */
nlds_status nlds_projections_begin(nlds_projections *projections, const nlds_context *context,
                                   const nlds_located_blocks *blocks);
void nlds_projections_end(nlds_projections *projections);

/* Adds one kind of descriptor to Fisher sums: the blocks' own to `sums`, and their mirror images'
 * to `mirror_sums`, which may be the same or NULL. Without `projections`, nothing is kept. */
nlds_status nlds_dense_accumulate(const nlds_dense_vocabulary *vocabulary,
                                  const nlds_context *context, const nlds_located_blocks *blocks,
                                  nlds_projections *projections, size_t kind, float *sums,
                                  float *mirror_sums);

#endif
