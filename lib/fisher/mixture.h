/* The inside of the public mixture. */
#ifndef NLDS_FISHER_MIXTURE_H
#define NLDS_FISHER_MIXTURE_H

#include "fisher/gaussians.h"
#include "fisher/units.h"

struct nlds_mixture {
    nlds_units units;
    nlds_gaussians gaussians; /* on points in those units */
};

/* A mixture of a copy of the Gaussians, whose units change nothing. `out` starts as NULL. */
nlds_status nlds_mixture_of(const nlds_gaussians *gaussians, nlds_mixture **out);

#endif
