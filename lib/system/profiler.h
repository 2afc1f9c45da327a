/* Making a system's profile. */
#ifndef NLDS_SYSTEM_PROFILER_H
#define NLDS_SYSTEM_PROFILER_H

#include "system/measure.h"
#include "system/system.h"

size_t nlds_profile_size(const nlds_system *system);

/* Fills all but the value with itself. `work` holds nlds_profile_work_size() aligned numbers. */
nlds_status nlds_profile_fill(nlds_measure measure, const nlds_context *context,
                              const nlds_system *system, double *profile, double *work);

size_t nlds_profile_work_size(size_t order);

#endif
