/* How much of the machine this process may use. */
#ifndef NLDS_CORE_CORES_H
#define NLDS_CORE_CORES_H

#include <stddef.h>

/* The cores that it may run on, or its control group's CPU quota, rounded up, if that is less.
 * From 1 to NLDS_MAX_THREADS. */
size_t nlds_usable_cores(void);

#endif
