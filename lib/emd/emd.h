/* EMD between signatures that list only their words with mass. */
#ifndef NLDS_EMD_EMD_H
#define NLDS_EMD_EMD_H

#include <nlds/emd.h>

#include <stdint.h>

/* From 1 to NLDS_EMD_MAX_SUPPORT words, rising, with finite masses above 0. */
typedef struct nlds_signature {
    size_t count;
    const uint32_t *words;
    const double *masses;
} nlds_signature;

/* Fills out[i * b_count + j] with the bits of nlds_emd_distances(). The caller has checked the
 * signatures. The same array twice takes the symmetric path. Callable inside a task. */
nlds_status nlds_emd_sparse_distances(const nlds_emd *emd, nlds_context *context,
                                      const nlds_signature *a, size_t a_count,
                                      const nlds_signature *b, size_t b_count, double *out);

#endif
