/* The inside of a system: x[t + 1] = A x[t] + noise, and a frame's features are C x[t] + noise. */
#ifndef NLDS_SYSTEM_SYSTEM_H
#define NLDS_SYSTEM_SYSTEM_H

#include "core/record.h"
#include "core/size.h"
#include "system/delays.h"

#include <nlds/system.h>

#define NLDS_LARGEST_RADIUS 0.9999
#define NLDS_RADIUS_SLACK 1e-9
#define NLDS_LARGEST_TRANSITION 1e12
#define NLDS_LEAST_EIGENVALUE 1e-290
#define NLDS_LARGEST_EIGENVALUE 1e290

/* One block of memory holds the struct and its row-major arrays, but for the last two. Every number
 * is finite, though products of them may overflow. The radius of nlds_real_schur(transition) is at
 * most NLDS_LARGEST_RADIUS + NLDS_RADIUS_SLACK. All this holds for a loaded system too. */
struct nlds_system {
    nlds_kernel kernel;
    nlds_delays delays; /* below, a frame is a whole stack */
    size_t dimension;
    size_t order;
    size_t
        frame_count; /* 0 if it was given as matrices: then it has one state, and no eigenvalues */
    bool was_scaled;
    double output_noise; /* r, at least 0 */
    double *transition;  /* A: order x order */
    double *state_noise; /* Q: order x order, symmetric */
    double *states;      /* frame_count x order; states' states = diag(eigenvalues) */
    double *eigenvalues; /* order, above 0, largest first */

    /* If the kernel has a feature map, and NULL otherwise. */
    double *observation; /* C: dimension x order, with orthonormal columns */

    /* If it has none, and NULL otherwise. At order 0 no frames are kept. */
    double *frames;  /* frame_count x dimension, from nlds_kernel_prepare() */
    double *weights; /* alpha: frame_count x order; each column sums to 0 */

    double *mean;             /* dimension, if there is a C and the stored form had it; or NULL */
    double *state_covariance; /* of a given system, and otherwise NULL: S = A S A' + Q */
};

static inline bool nlds_system_is_given(const nlds_system *system)
{
    return system->frame_count == 0;
}

static inline size_t nlds_system_state_count(const nlds_system *system)
{
    return nlds_max(system->frame_count, 1);
}

/* A system of this shape, without delays or a mean, whose arrays are yet to be filled. */
nlds_status nlds_system_allocate(const nlds_kernel *kernel, size_t dimension, size_t order,
                                 size_t frame_count, nlds_system **out);

/* Passes a status on; if it is a failure, destroys the system and leaves NULL. */
static inline nlds_status nlds_system_keep_if_ok(nlds_status status, nlds_system **system)
{
    if (status != NLDS_OK) {
        nlds_system_destroy(*system);
        *system = NULL;
    }
    return status;
}

/* Fills `weights` from the states and eigenvalues. */
void nlds_system_derive_weights(nlds_system *system);

/* Fails unless there is a system, and it has C and a mean. */
nlds_status nlds_system_require_mean(const nlds_system *system);

/* The spectral radius of A. */
nlds_status nlds_transition_radius(const nlds_system *system, double *radius);

/* The payload of format version 1, for embedding. It holds all that comparisons need of an
 * identified system that has no delays and no custom kernel, and leaves out the mean. */
void nlds_system_write(nlds_writer *writer, const void *object);
nlds_status nlds_system_read(nlds_reader *reader, nlds_system **out);

#endif
