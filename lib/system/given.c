#include "system/given.h"

#include "core/memory.h"
#include "core/validate.h"
#include "linalg/product.h"
#include "linalg/scale.h"
#include "linalg/small.h"

#include <string.h>

/* The share of Q's largest entry that single precision may leave as asymmetry, or below 0. */
static const double ROUNDING = 1e-5;

/* C'C is singular to rounding if its eigenvalues are further apart. */
static const double LEAST_EIGENVALUE_RATIO = 1e-13;

/* A power of A with no larger entry adds less than rounding to the covariance. */
static const double NEGLIGIBLE_POWER = 1e-12;

/* 0.9999^(2^40) outweighs any growth on the way. */
enum {
    MOST_DOUBLINGS = 40
};

static bool all_within(const double *values, size_t count, double largest)
{
    bool within = true;
    for (size_t i = 0; i < count; i++) {
        within &= fabs(values[i]) <= largest;
    }
    return within;
}

/* out = a b', for square matrices. `spare` is one more. */
static void multiply_by_transpose(size_t order, const double *a, const double *b, double *spare,
                                  double *out)
{
    for (size_t i = 0; i < order; i++) {
        for (size_t j = 0; j < order; j++) {
            spare[j * order + i] = b[i * order + j];
        }
    }
    nlds_multiply(NULL, order, order, order, a, spare, out);
}

/* Each step doubles the number of terms in the sum of A^t Q A'^t. */
nlds_status nlds_system_derive_covariance(nlds_system *system)
{
    const size_t order = system->order;
    const size_t size = order * order;
    double *power = NULL;
    NLDS_TRY(NLDS_NEW_COPY(system->state_covariance, system->state_noise, size));
    NLDS_TRY(NLDS_NEW(power, 4 * size));
    double *product = power + size;
    double *terms = product + size;
    double *covariance = system->state_covariance;
    memcpy(power, system->transition, size * sizeof *power);
    for (size_t i = 0; i < MOST_DOUBLINGS && !all_within(power, size, NEGLIGIBLE_POWER); i++) {
        nlds_multiply(NULL, order, order, order, power, covariance, product);
        multiply_by_transpose(order, product, power, terms + size, terms);
        for (size_t row = 0; row < order; row++) {
            for (size_t column = 0; column <= row; column++) {
                covariance[row * order + column] += terms[row * order + column];
                covariance[column * order + row] = covariance[row * order + column];
            }
        }
        nlds_multiply(NULL, order, order, order, power, power, product);
        memcpy(power, product, size * sizeof *power);
    }
    const bool settled = all_within(power, size, NEGLIGIBLE_POWER) &&
                         all_within(covariance, size, NLDS_LARGEST_EIGENVALUE);
    nlds_free(power);
    return settled ? NLDS_OK
                   : NLDS_FAIL(NLDS_ERROR_NUMERIC, "the transition matrix makes the state grow so "
                                                   "far that its covariance overflows");
}

/* A system in the making, whose `state_noise` holds a root B of Q until the basis is settled. */
typedef struct draft {
    nlds_system *system;
    double *square, *vectors, *root, *inverse_root; /* order x order */
    double *eigenvalues;
    double *spare; /* dimension x order */
} draft;

/* out = the matrix that was last decomposed, to this power. */
static void raise_to(const draft *self, double exponent, double *out)
{
    const size_t order = self->system->order;
    for (size_t k = 0; k < order; k++) {
        const double factor = pow(fmax(self->eigenvalues[k], 0), exponent);
        for (size_t j = 0; j < order; j++) {
            self->square[k * order + j] = self->vectors[k * order + j] * factor;
        }
    }
    nlds_multiply_transposed(NULL, order, order, order, self->vectors, self->square, out);
}

static nlds_status take_root_of_noise(const draft *self, const double *noise)
{
    const size_t order = self->system->order;
    const double slack = ROUNDING * nlds_largest_magnitude(noise, order * order);
    for (size_t i = 0; i < order; i++) {
        for (size_t j = 0; j < order; j++) {
            if (fabs(noise[i * order + j] - noise[j * order + i]) > slack) {
                return NLDS_FAIL(NLDS_ERROR_DATA,
                                 "state_noise is not symmetric: entry (%zu, %zu) is %g, and its "
                                 "mirror image %g",
                                 i, j, noise[i * order + j], noise[j * order + i]);
            }
            self->square[i * order + j] = (noise[i * order + j] + noise[j * order + i]) / 2;
        }
    }
    nlds_small_eigen(order, self->square, self->eigenvalues, self->vectors);
    if (self->eigenvalues[order - 1] < -slack) {
        return NLDS_FAIL(NLDS_ERROR_DATA, "state_noise is no covariance: it has the eigenvalue %g",
                         self->eigenvalues[order - 1]);
    }
    raise_to(self, 0.5, self->system->state_noise);
    return NLDS_OK;
}

/* out = a b, where b has `columns` columns and `out` may be either of them. */
static void replace_by_product(const draft *self, size_t rows, size_t columns, const double *a,
                               const double *b, double *out)
{
    nlds_multiply(NULL, rows, columns, self->system->order, a, b, self->spare);
    memcpy(out, self->spare, rows * columns * sizeof *out);
}

/* Changes the state to sqrt(C'C) x, which is no change if C is orthonormal already. */
static nlds_status orthonormalise(const draft *self)
{
    const nlds_system *system = self->system;
    const size_t order = system->order;
    double *observation = system->observation;
    nlds_multiply_transposed(NULL, order, order, system->dimension, observation, observation,
                             self->square);
    nlds_small_eigen(order, self->square, self->eigenvalues, self->vectors);
    if (self->eigenvalues[order - 1] <=
        fmax(LEAST_EIGENVALUE_RATIO * self->eigenvalues[0], NLDS_LEAST_EIGENVALUE)) {
        return NLDS_FAIL(NLDS_ERROR_DATA,
                         "the columns of observation depend on each other, or nearly: its singular "
                         "values run from %g down to %g",
                         sqrt(self->eigenvalues[0]), sqrt(fabs(self->eigenvalues[order - 1])));
    }
    raise_to(self, 0.5, self->root);
    raise_to(self, -0.5, self->inverse_root);
    replace_by_product(self, system->dimension, order, observation, self->inverse_root,
                       observation);
    replace_by_product(self, order, order, system->transition, self->inverse_root,
                       system->transition);
    replace_by_product(self, order, order, self->root, system->transition, system->transition);
    replace_by_product(self, order, order, self->root, system->state_noise, system->state_noise);
    replace_by_product(self, order, 1, self->root, system->states, system->states);
    return NLDS_OK;
}

static nlds_status check_transition(const nlds_system *system)
{
    if (!all_within(system->transition, system->order * system->order, NLDS_LARGEST_TRANSITION)) {
        return NLDS_FAIL(NLDS_ERROR_DATA,
                         "transition has an entry above %g once the observation is orthonormal",
                         NLDS_LARGEST_TRANSITION);
    }
    double radius = 0;
    NLDS_TRY(nlds_transition_radius(system, &radius));
    if (radius > NLDS_LARGEST_RADIUS + NLDS_RADIUS_SLACK) {
        return NLDS_FAIL(NLDS_ERROR_DATA,
                         "the spectral radius of transition is %.9g, but must be at most %g",
                         radius, NLDS_LARGEST_RADIUS);
    }
    return NLDS_OK;
}

static nlds_status settle_basis(nlds_system *system, const double *noise)
{
    const size_t order = system->order;
    const size_t size = order * order;
    nlds_status status = NLDS_OK;
    double *memory = NULL;
    NLDS_TRY(NLDS_NEW(memory, 4 * size + order + system->dimension * order));
    const draft self = {
        .system = system,
        .square = memory,
        .vectors = memory + size,
        .root = memory + 2 * size,
        .inverse_root = memory + 3 * size,
        .eigenvalues = memory + 4 * size,
        .spare = memory + 4 * size + order,
    };
    NLDS_TRY_OR_CLEAN_UP(take_root_of_noise(&self, noise));
    /* C'C has the square of C's condition number. The second time mends what that cost. */
    NLDS_TRY_OR_CLEAN_UP(orthonormalise(&self));
    NLDS_TRY_OR_CLEAN_UP(orthonormalise(&self));
    memcpy(self.root, system->state_noise, size * sizeof *memory);
    multiply_by_transpose(order, self.root, self.root, self.square, system->state_noise);
    NLDS_TRY_OR_CLEAN_UP(check_transition(system));
    status = nlds_system_derive_covariance(system);
clean_up:
    nlds_free(memory);
    return status;
}

static nlds_status validate_entries(const char *name, const double *values, size_t rows,
                                    size_t columns)
{
    NLDS_TRY(nlds_validate_matrix(name, values, rows, columns));
    const double largest = nlds_largest_magnitude(values, rows * columns);
    if (largest > NLDS_SYSTEM_MAX_ENTRY) {
        return NLDS_FAIL(NLDS_ERROR_DATA, "%s has an entry of size %g, but the limit is %g", name,
                         largest, NLDS_SYSTEM_MAX_ENTRY);
    }
    return NLDS_OK;
}

static nlds_status validate_shape(const nlds_kernel *kernel, size_t dimension, size_t order)
{
    NLDS_TRY(NLDS_NOT_NULL(kernel));
    if (!nlds_kernel_has_feature_map(kernel)) {
        return NLDS_FAIL(NLDS_ERROR_ARGUMENT, "kernel must be the geodesic or the linear one, "
                                              "since the others have no observation matrix");
    }
    NLDS_TRY(nlds_kernel_validate_dimension(kernel, dimension));
    NLDS_TRY(nlds_validate_size("order", order, 1, NLDS_SYSTEM_MAX_ORDER));
    if (order > dimension) {
        return NLDS_FAIL(NLDS_ERROR_ARGUMENT,
                         "order is %zu, but a frame of dimension %zu cannot show the whole state: "
                         "stack C, CA, CAA and so on into a taller observation",
                         order, dimension);
    }
    return NLDS_OK;
}

static void copy_or_clear(double *target, const double *source, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        target[i] = source != NULL ? source[i] : 0;
    }
}

nlds_status nlds_system_create(const nlds_kernel *kernel, size_t dimension, size_t order,
                               const double *transition, const double *observation,
                               const double *state_noise, double output_noise, const double *mean,
                               const double *first_state, nlds_system **out)
{
    NLDS_DEFAULT_FLOATING_POINT;
    NLDS_TRY(NLDS_CLEAR_OUT(out));
    NLDS_TRY(validate_shape(kernel, dimension, order));
    NLDS_TRY(validate_entries("transition", transition, order, order));
    NLDS_TRY(validate_entries("observation", observation, dimension, order));
    NLDS_TRY(validate_entries("state_noise", state_noise, order, order));
    NLDS_TRY(nlds_validate_range("output_noise", output_noise, 0, NLDS_SYSTEM_MAX_ENTRY));
    NLDS_TRY(validate_entries("mean", mean, 1, mean != NULL ? dimension : 0));
    NLDS_TRY(validate_entries("first_state", first_state, 1, first_state != NULL ? order : 0));
    NLDS_TRY(nlds_system_allocate(kernel, dimension, order, 0, out));
    nlds_system *system = *out;
    NLDS_TRY(nlds_system_keep_if_ok(NLDS_NEW(system->mean, dimension), out));
    system->output_noise = output_noise;
    memcpy(system->transition, transition, order * order * sizeof *transition);
    memcpy(system->observation, observation, dimension * order * sizeof *observation);
    copy_or_clear(system->mean, mean, dimension);
    copy_or_clear(system->states, first_state, order);
    return nlds_system_keep_if_ok(settle_basis(system, state_noise), out);
}
