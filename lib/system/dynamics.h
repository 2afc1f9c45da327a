/* The transition matrix and the state noise, from the states. */
#ifndef NLDS_SYSTEM_DYNAMICS_H
#define NLDS_SYSTEM_DYNAMICS_H

#include "system/system.h"

/* Fills the states, A, Q and `was_scaled` of a system that has its eigenvalues. `unit_states` is a
 * panel (linalg/panel.h) of the states, with each column scaled to length 1. */
nlds_status nlds_fit_dynamics(nlds_context *context, const double *unit_states,
                              nlds_system *system);

/* The spectral radius of A. */
nlds_status nlds_transition_radius(const nlds_system *system, double *radius);

#endif
