/* Choosing a system's order from the eigenvalues of a centred Gram matrix. */
#ifndef NLDS_SYSTEM_SPECTRUM_H
#define NLDS_SYSTEM_SPECTRUM_H

#include <nlds/context.h>

typedef struct nlds_gram {
    const double *matrix; /* scaled as linalg/leading.h asks */
    size_t size, stride;
    double floor; /* eigenvalues up to this are dropped */
} nlds_gram;

typedef struct nlds_spectrum {
    size_t order;
    double left_over; /* the sum of the eigenvalues not kept */
    double *values;   /* `order` numbers, largest first */
    double *vectors;  /* size x order */
} nlds_spectrum;

double nlds_gram_trace(const nlds_gram *gram);

/* Keeps `wanted` eigenvalues, or as many as the floor and ties allow. `out` starts as all zeros,
 * and needs nlds_spectrum_free() even after a failure. */
nlds_status nlds_spectrum_find(nlds_context *context, const nlds_gram *gram, size_t wanted,
                               nlds_spectrum *out);
void nlds_spectrum_free(nlds_spectrum *spectrum);

#endif
