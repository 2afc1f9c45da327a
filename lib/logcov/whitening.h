/* One matrix as seen from another: what the affine-invariant calls share.
 *
 * They work on factors (see mapping.h). If C = F'F, then W'CW = (FW)'(FW), and the solver takes FW
 * as it is. So no whitened matrix is formed, and rounding cannot make one indefinite. */
#ifndef NLDS_LOGCOV_WHITENING_H
#define NLDS_LOGCOV_WHITENING_H

#include "logcov/logcov.h"

/* out = a b or a' b, all square. Tasks may call it for the sizes that they may solve. */
void nlds_multiply_squares(const nlds_context *context, size_t size, bool transpose_a,
                           const double *a, const double *b, double *out);

/* Allocates the factors of a caller's matrices, which errors call `name`. Free them even if this
 * fails. */
nlds_status nlds_factor_covariances(const nlds_logcov *logcov, nlds_context *context,
                                    nlds_logarithm_output kind, const char *name,
                                    const double *covariances, size_t count, double **factors);

/* Replaces a factor by its inverse W, with the scale negated: W'CW is then the identity. Scaling a
 * column of the factor only scales a row of W, so the features' units cost no accuracy. */
void nlds_invert_factor(size_t size, double *factor);

/* Puts factor x whitener in a lane, at about unit size, and returns the logarithm of the scale of
 * the matrix that it is the factor of. The mapper's `matrix` is overwritten. */
double nlds_whiten_into_lane(const nlds_context *context, nlds_jacobi *jacobi, size_t lane,
                             const double *factor, const double *whitener);

/* Solves all lanes, and leaves the logarithms of the eigenvalues in `values`. */
nlds_status nlds_solve_whitened(nlds_jacobi *jacobi);

/* Describes W'CW for the factor of each C, and replaces that by the factor of W'CW. */
nlds_status nlds_whiten_all(nlds_context *context, size_t dimension, const double *whitener,
                            double *factors, size_t count, double *descriptors);

/* out = exp(log_scale) a' b, which is known to be symmetric; an error if it is out of range. */
nlds_status nlds_symmetric_product(const nlds_context *context, size_t size, const double *a,
                                   const double *b, double log_scale, double *out);

#endif
