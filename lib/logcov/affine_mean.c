/* The affine-invariant mean, by gradient descent with Barzilai and Borwein's step lengths.
 *
 * Each step whitens the matrices further, so that the estimate is always the identity to them. The
 * gradient is then the average of their descriptors, gradients of different steps can be compared
 * as they are, and the solver starts from the last step's eigenvectors. */
#include "core/memory.h"
#include "core/validate.h"
#include "logcov/whitening.h"

#include <math.h>
#include <string.h>

enum {
    MAX_STEPS = 1000 /* a guard: real data takes about ten */
};

/* The distance from the mean is at most the length of the gradient. */
static const double TOLERANCE = 1e-9;

typedef struct descent {
    const nlds_logcov *logcov;
    nlds_context *context;
    size_t count;
    double *shares;
    double *factors;
    double *descriptors;
    double *root; /* the estimate, in the form of a factor */
    double *whitener;
    double *gradient; /* one block with the three below */
    double *last_gradient;
    double *product;
    double *sum;
} descent;

/* Starts from the arithmetic mean of the matrices at unit scale. Scales commute with everything, so
 * their geometric mean is that of the result. */
static nlds_status start(descent *self)
{
    const size_t size = self->logcov->dimension;
    const size_t square = size * size;
    double *sum = self->sum;
    double log_scale = 0;
    for (size_t i = 0; i < self->count; i++) {
        const double *factor = self->factors + i * nlds_factor_size(size);
        nlds_multiply_squares(self->context, size, true, factor, factor, self->product);
        for (size_t j = 0; j < square; j++) {
            sum[j] += self->shares[i] * self->product[j];
        }
        log_scale += self->shares[i] * factor[square];
    }
    const nlds_logcov plain = {.dimension = size, .size = self->logcov->size};
    NLDS_TRY(nlds_factor_covariances(&plain, self->context, NLDS_GIVES_EIGENFACTORS, "their sum",
                                     sum, 1, &self->root));
    self->root[square] += log_scale;
    NLDS_TRY(NLDS_NEW_COPY(self->whitener, self->root, nlds_factor_size(size)));
    nlds_invert_factor(size, self->whitener);
    return NLDS_OK;
}

static double dot(const double *a, const double *b, size_t count)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        sum += a[i] * b[i];
    }
    return sum;
}

/* The cost's second derivatives lie between 1 and this: the mean of x / tanh x, where x is half the
 * logarithm of a whitened matrix's condition number. */
static double bound_curvature(const descent *self)
{
    const size_t size = self->logcov->dimension;
    double bound = 0;
    for (size_t i = 0; i < self->count; i++) {
        const double *factor = self->factors + i * nlds_factor_size(size);
        double least = INFINITY;
        double most = 0;
        for (const double *row = factor; row < factor + size * size; row += size) {
            const double eigenvalue = dot(row, row, size);
            least = fmin(least, eigenvalue);
            most = fmax(most, eigenvalue);
        }
        const double x = fmax(log(most / least) / 2, 1e-8);
        bound += self->shares[i] * x / tanh(x);
    }
    return bound;
}

/* Multiplies the root by exp(length x gradient / 2), and leaves the inverse of that to whiten by.
 */
static nlds_status move(descent *self, double length)
{
    const size_t size = self->logcov->dimension;
    for (size_t j = 0; j < self->logcov->size; j++) {
        self->product[j] = length / 2 * self->gradient[j];
    }
    const nlds_mapping mapping = nlds_exponentials_of(size, self->product, 1, self->whitener);
    NLDS_TRY(nlds_mapping_run(&mapping, self->context));
    nlds_multiply_squares(self->context, size, false, self->whitener, self->root, self->product);
    memcpy(self->root, self->product, size * size * sizeof *self->root);
    self->whitener[size * size] = 0;
    nlds_invert_factor(size, self->whitener);
    return NLDS_OK;
}

static nlds_status descend(descent *self)
{
    const size_t size = self->logcov->size;
    double length = 0;
    double last_square = 0;
    double least_square = INFINITY;
    for (size_t step = 0; step < MAX_STEPS; step++) {
        NLDS_TRY(nlds_whiten_all(self->context, self->logcov->dimension, self->whitener,
                                 self->factors, self->count, self->descriptors));
        nlds_average_rows(self->descriptors, self->count, size, self->shares, self->gradient);
        const double square = dot(self->gradient, self->gradient, size);
        if (square <= TOLERANCE * TOLERANCE) {
            return NLDS_OK;
        }
        /* The last step shows the curvature along it. If that step did harm, take a safe one. */
        const double fall = last_square - dot(self->gradient, self->last_gradient, size);
        length = fall > 0 && square < least_square ? fmin(length * last_square / fall, 1)
                                                   : 2 / (1 + bound_curvature(self));
        NLDS_TRY(move(self, length));
        memcpy(self->last_gradient, self->gradient, size * sizeof *self->gradient);
        last_square = square;
        least_square = fmin(least_square, square);
    }
    return NLDS_FAIL(NLDS_ERROR_NUMERIC,
                     "the mean did not converge in %d steps: its gradient is still %g long",
                     MAX_STEPS, sqrt(least_square));
}

nlds_status nlds_logcov_affine_mean(const nlds_logcov *logcov, nlds_context *context,
                                    const double *covariances, size_t count, const double *weights,
                                    double *mean, size_t capacity)
{
    NLDS_DEFAULT_FLOATING_POINT;
    NLDS_TRY(NLDS_NOT_NULL(logcov));
    const size_t size = logcov->dimension;
    const size_t square = size * size;
    NLDS_TRY(nlds_validate_size("count", count, 1, NLDS_MAX_COUNT));
    NLDS_TRY(nlds_validate_output("mean", mean, capacity, 1, square));
    nlds_status status = NLDS_OK;
    descent self = {.logcov = logcov, .context = context, .count = count};
    NLDS_TRY_OR_CLEAN_UP(nlds_factor_covariances(logcov, context, NLDS_GIVES_EIGENFACTORS,
                                                 "covariances", covariances, count, &self.factors));
    NLDS_TRY_OR_CLEAN_UP(nlds_shares_of_weights(weights, count, &self.shares));
    NLDS_TRY_OR_CLEAN_UP(NLDS_NEW(self.descriptors, count * logcov->size));
    NLDS_TRY_OR_CLEAN_UP(NLDS_NEW_ZEROED(self.gradient, 4 * square));
    self.last_gradient = self.gradient + square;
    self.product = self.last_gradient + square;
    self.sum = self.product + square;
    NLDS_TRY_OR_CLEAN_UP(start(&self));
    NLDS_TRY_OR_CLEAN_UP(descend(&self));
    status = nlds_symmetric_product(context, size, self.root, self.root, self.root[square], mean);
clean_up:
    nlds_free(self.gradient);
    nlds_free(self.whitener);
    nlds_free(self.root);
    nlds_free(self.descriptors);
    nlds_free(self.factors);
    nlds_free(self.shares);
    return status;
}
