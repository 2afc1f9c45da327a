/* How a sequence's channels move together and on in time: the covariances of stacks of delayed
 * frames, as descriptors in the tangent space at the training sequences' mean. */
#ifndef NLDS_CUES_SEQUENCE_COVARIANCES_H
#define NLDS_CUES_SEQUENCE_COVARIANCES_H

#include "cues/sequence/arithmetic.h"

enum {
    NLDS_DELAY_STEPS = 2 /* a stack of neighbouring frames, and one that spans a third */
};

typedef struct nlds_delay_embedding {
    size_t components;
    size_t delays;
    size_t steps[NLDS_DELAY_STEPS];
    double whiteners[NLDS_DELAY_STEPS][NLDS_MOST_STACK_ROWS * NLDS_MOST_STACK_ROWS + 1];
} nlds_delay_embedding;

/* Starts from zeros. All sequences here have at most NLDS_MOST_COMPONENTS channels. */
nlds_status nlds_delay_embedding_fit(nlds_delay_embedding *embedding, nlds_context *context,
                                     const nlds_sequence *sequences, size_t count,
                                     size_t typical_length);
nlds_status nlds_delay_embedding_read(nlds_delay_embedding *embedding, size_t components,
                                      nlds_reader *reader);
void nlds_delay_embedding_write(const nlds_delay_embedding *embedding, nlds_writer *writer);

/* The numbers in a description. */
size_t nlds_delay_embedding_size(const nlds_delay_embedding *embedding);

nlds_status nlds_delay_embedding_describe(const nlds_delay_embedding *embedding,
                                          nlds_context *context, const nlds_sequence *sequence,
                                          float *out);

#endif
