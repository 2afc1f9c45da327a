/* Every LAPACK or BLAS call stands between these two.
 *
 * OpenBLAS has a fixed table of work buffers, and prints or exits when too many threads are inside
 * it at once. The gate lets a few in and makes the others wait. Gates do not nest. */
#ifndef NLDS_LINALG_GATE_H
#define NLDS_LINALG_GATE_H

void nlds_blas_enter(void);
void nlds_blas_leave(void);

#endif
