/* The sum of the squared logarithms of a matrix's eigenvalues, found without the eigenvalues. */
#ifndef NLDS_LINALG_LOG_SPECTRUM_H
#define NLDS_LINALG_LOG_SPECTRUM_H

#include <nlds/context.h>

/* The sum of (log eigenvalue + offset)^2 for a packed symmetric matrix, to about 1e-13 times its
 * size. It is NaN unless the eigenvalues are positive, within NLDS_HARMLESS_SPECTRUM_SPAN of each
 * other and within 1e18 of 1. Tasks may call it. */
nlds_status nlds_sum_squared_logarithms(nlds_context *context, size_t size, const double *matrix,
                                        double offset, double *sum);

#endif
