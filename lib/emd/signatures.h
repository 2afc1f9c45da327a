/* Checking the caller's signatures and listing their words with mass. */
#ifndef NLDS_EMD_SIGNATURES_H
#define NLDS_EMD_SIGNATURES_H

#include "emd/emd.h"

typedef struct nlds_signature_set {
    nlds_signature *signatures;
    uint32_t *words;
    double *masses;
} nlds_signature_set;

/* An argument of the caller: `count` signatures, each with a mass for every word. */
typedef struct nlds_masses {
    const char *name;
    const double *values;
    size_t count;
} nlds_masses;

/* `a` is on the rows and `b` on the columns. The same argument twice makes them one array. */
typedef struct nlds_signature_sets {
    const nlds_signature *a;
    const nlds_signature *b;
    nlds_signature_set storage[2];
} nlds_signature_sets;

/* The sets start zeroed, and need releasing even after a failure. */
nlds_status nlds_signature_sets_read(nlds_signature_sets *sets, const nlds_emd *emd, nlds_masses a,
                                     nlds_masses b);
void nlds_signature_sets_release(nlds_signature_sets *sets);

#endif
