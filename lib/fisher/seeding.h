/* Where a mixture's means start. */
#ifndef NLDS_FISHER_SEEDING_H
#define NLDS_FISHER_SEEDING_H

#include "fisher/gaussians.h"

/* Sets the means to distinct points by greedy k-means++, and lowers the count if they run out. */
nlds_status nlds_gaussians_seed(nlds_gaussians *self, nlds_context *context,
                                const nlds_points *points, uint64_t seed);

#endif
