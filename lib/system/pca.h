/* Identifying one series. */
#ifndef NLDS_SYSTEM_PCA_H
#define NLDS_SYSTEM_PCA_H

#include "system/system.h"

/* A series whose shape is valid, and whose values are yet to be checked. */
typedef struct nlds_series {
    const nlds_kernel *kernel;
    nlds_delays delays;
    const double *frames;
    size_t dimension, frame_count;
    size_t order; /* as asked for */
} nlds_series;

/* `out` starts as NULL, and is NULL after a failure. Tasks may call this. */
nlds_status nlds_identify(nlds_context *context, const nlds_series *series, nlds_system **out);

#endif
