/* The inside of the public Fisher encoder. */
#ifndef NLDS_FISHER_FISHER_ENCODER_H
#define NLDS_FISHER_FISHER_ENCODER_H

#include "fisher/encoder.h"
#include "fisher/units.h"

#include <nlds/fisher_encoder.h>

struct nlds_fisher_encoder {
    nlds_units units;
    nlds_fisher *fisher; /* on rows in those units */
};

#endif
