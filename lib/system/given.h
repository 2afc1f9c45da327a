/* Systems that the caller gives as matrices, with no series behind them. */
#ifndef NLDS_SYSTEM_GIVEN_H
#define NLDS_SYSTEM_GIVEN_H

#include "system/system.h"

/* Makes `state_covariance` from A and Q. One that overflows is NLDS_ERROR_NUMERIC. */
nlds_status nlds_system_derive_covariance(nlds_system *system);

#endif
