/* The transition matrix and the state noise, from the states. */
#ifndef NLDS_SYSTEM_DYNAMICS_H
#define NLDS_SYSTEM_DYNAMICS_H

#include "system/system.h"

/* Fills A, Q and `was_scaled` of a system that has its eigenvalues, and states whose columns have
 * length 1. The states are given their true lengths. `work` holds as many numbers as they do. */
nlds_status nlds_fit_dynamics(nlds_context *context, nlds_system *system, double *work);

#endif
