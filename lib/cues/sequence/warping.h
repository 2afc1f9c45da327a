/* The course of a sequence, whatever its pace: its distances under dynamic time warping to some
 * training sequences, as coordinates by Nystrom's method. The distances themselves would not make
 * a positive definite kernel. */
#ifndef NLDS_CUES_SEQUENCE_WARPING_H
#define NLDS_CUES_SEQUENCE_WARPING_H

#include "cues/sequence/arithmetic.h"

typedef struct nlds_warping {
    size_t count; /* of examples; may be 0 */
    size_t channels;
    size_t points;
    float inverse_mean; /* of the distances between examples */
    float *examples;    /* laid out as nlds_warped_examples has them */
    float *whitener;    /* count x count */
} nlds_warping;

/* These two start from zeros, and leave it to be released even on failure. The sequences are the
 * examples: at most NLDS_MOST_WARPED_EXAMPLES, of at most NLDS_MOST_COMPONENTS channels. */
nlds_status nlds_warping_fit(nlds_warping *warping, nlds_context *context,
                             const nlds_sequence *sequences, size_t count, size_t typical_length);
nlds_status nlds_warping_read(nlds_warping *warping, size_t channels, nlds_reader *reader);
void nlds_warping_write(const nlds_warping *warping, nlds_writer *writer);
void nlds_warping_release(nlds_warping *warping);

/* The numbers in a description. */
static inline size_t nlds_warping_size(const nlds_warping *warping)
{
    return warping->count > 0 ? warping->count + 1 : 0;
}

void nlds_warping_describe(const nlds_warping *warping, const nlds_context *context,
                           const nlds_sequence *sequence, float *out);

#endif
