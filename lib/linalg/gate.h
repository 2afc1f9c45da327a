/* Keeping OpenBLAS out of the states in which it hangs, prints or exits.
 *
 * - It maps a large work buffer for each thread inside it, and keeps them for later calls. If that
 *   fails it retries for ever (or, in newer versions, exits), and its table of buffers is fixed.
 * - It stops its threads before a fork, even while a call waits for them.
 * - Built with GNU's OpenMP, it waits in a forked child for threads that only the parent has. So in
 *   a child, each call asks OpenMP for one thread. */
#ifndef NLDS_LINALG_GATE_H
#define NLDS_LINALG_GATE_H

#include <nlds/status.h>

/* Makes OpenBLAS take its buffers now, or fails with NLDS_ERROR_MEMORY. It must have succeeded once
 * in the process before any other call of the BLAS, and is free after that. A long job calls it
 * first, so as not to fail at its end. */
nlds_status nlds_blas_reserve(void);

/* Every LAPACK or BLAS call stands between these two, which do not nest. A caller waits while there
 * is no buffer for it, and a fork waits until all have left. */
void nlds_blas_enter(void);
void nlds_blas_leave(void);

#endif
