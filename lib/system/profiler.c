#include "system/profiler.h"

#include "core/error.h"
#include "linalg/product.h"
#include "linalg/rotation.h"
#include "linalg/scale.h"
#include "linalg/schur.h"
#include "linalg/small.h"
#include "system/pairs.h"
#include "system/profile.h"

#include <float.h>
#include <math.h>
#include <string.h>

/* The share of the states' covariance that the noise kernel adds to Q. */
static const double NOISE_FLOOR = 0.01;

/* A profile in the making. */
typedef struct draft {
    const nlds_system *system;
    const nlds_context *context;
    size_t order;
    double *profile;
    double *transition;
    double *basis; /* one vector a column */
    double *spare; /* order x order */
    double *work;
} draft;

static size_t component_rows(const nlds_system *system)
{
    return nlds_kernel_has_feature_map(&system->kernel) ? system->dimension : system->frame_count;
}

size_t nlds_profile_size(const nlds_system *system)
{
    return nlds_profile_components(system->order) + component_rows(system) * system->order;
}

size_t nlds_profile_work_size(size_t order)
{
    return nlds_pair_work_size(order) + nlds_small_work_size(order) + 2 * order * order;
}

/* Turns basis vectors `at + column` and the next so that rows[row][column] becomes 0. */
static void turn_to_clear(const draft *self, size_t at, double rows[2][3], size_t row,
                          size_t column)
{
    const double length = hypot(rows[row][column], rows[row][column + 1]);
    if (length < DBL_MIN) {
        return;
    }
    const nlds_rotation by = {rows[row][column + 1] / length, -rows[row][column] / length};
    const size_t order = self->order;
    const size_t first = at + column;
    for (size_t i = 0; i < 2; i++) {
        nlds_rotate(by, &rows[i][column], &rows[i][column + 1], 1, 1);
    }
    nlds_rotate(by, self->basis + first, self->basis + first + 1, order, order);
    nlds_rotate(by, self->transition + first, self->transition + first + 1, order, order);
    nlds_rotate(by, self->transition + first * order, self->transition + (first + 1) * order, order,
                1);
}

/* Moves the real eigenvalue at `at + 2` above the 2 x 2 block at `at`, by turning its eigenvector
 * to the front. Rotations alone find that vector, so close eigenvalues do no harm. */
static void lift_real_eigenvalue(const draft *self, size_t at)
{
    const size_t order = self->order;
    double *corner = self->transition + at * order + at;
    const double eigenvalue = corner[2 * order + 2];
    double shifted[2][3] = {
        {corner[0] - eigenvalue, corner[1], corner[2]},
        {corner[order], corner[order + 1] - eigenvalue, corner[order + 2]},
    };
    turn_to_clear(self, at, shifted, 1, 0);
    turn_to_clear(self, at, shifted, 1, 1);
    turn_to_clear(self, at, shifted, 0, 0);
    corner[order] = 0;
    corner[2 * order] = 0;
}

/* Gives a real Schur form the shape of a profile. Going up from the bottom, a real eigenvalue
 * shares a block with the one above it, or else changes places with the complex pair there. */
static void align_blocks(const draft *self)
{
    const size_t order = self->order;
    const double *schur = self->transition;
    for (size_t end = order; end >= 3; end -= 2) {
        if (schur[(end - 2) * order + end - 3] != 0) {
            lift_real_eigenvalue(self, end - 3);
        }
    }
}

/* matrix = matrix factor^-1, for an upper triangular factor. */
static void divide_by_factor(size_t order, double *matrix, const double *factor)
{
    for (double *row = matrix; row < matrix + order * order; row += order) {
        for (size_t k = 0; k < order; k++) {
            row[k] /= factor[k * order + k];
            for (size_t j = k + 1; j < order; j++) {
                row[j] -= row[k] * factor[k * order + j];
            }
        }
    }
}

/* Changes to the basis in which the system's P with itself is I, so that the singular values of a
 * pair's P are the Martin cosines. The change is triangular, and keeps the transition's shape. */
static void whiten(const draft *self)
{
    const size_t order = self->order;
    double *factor = self->spare;
    nlds_pair_loops_for(self->context)->gramian(order, self->profile, factor, self->work);
    nlds_small_cholesky(order, factor, 1); /* The Gramian is at least I. */
    divide_by_factor(order, self->basis, factor);
    divide_by_factor(order, self->transition, factor);
    nlds_multiply(self->context, order, order, order, factor, self->transition, self->work);
    memcpy(self->transition, self->work, order * order * sizeof *self->work);
}

/* Keeps similarities clear of overflow and underflow, whatever the units of the frames. */
static void take_out_scale(size_t order, double *profile)
{
    double *signal = profile + NLDS_PROFILE_OUTPUT_NOISE; /* and the first state after it */
    double *root = profile + nlds_profile_root(order);
    const double factor = nlds_unit_scale(fmax(nlds_largest_magnitude(signal, 1 + order),
                                               nlds_largest_magnitude(root, order * order)));
    profile[NLDS_PROFILE_SCALE] = 1 / factor;
    nlds_scale_all(signal, 1 + order, factor);
    nlds_scale_all(root, order * order, factor);
}

static void add_noise_floor(const nlds_system *system, double *noise)
{
    const size_t order = system->order;
    if (nlds_system_is_given(system)) {
        for (size_t i = 0; i < order * order; i++) {
            noise[i] += NOISE_FLOOR * system->state_covariance[i];
        }
        return;
    }
    for (size_t i = 0; i < order; i++) {
        noise[i * order + i] += NOISE_FLOOR * system->eigenvalues[i] / (double)system->frame_count;
    }
}

/* The parts that only the trace and noise kernels read. */
static void fill_noise(const draft *self, nlds_measure measure)
{
    const nlds_system *system = self->system;
    const size_t order = self->order;
    double *root = self->profile + nlds_profile_root(order);
    memcpy(root, system->state_noise, order * order * sizeof *root);
    if (measure.type == NLDS_MEASURE_NOISE) {
        add_noise_floor(system, root);
    }
    nlds_small_root(order, root, root, self->work);
    nlds_multiply(self->context, order, order, order, root, self->basis, self->spare);
    nlds_multiply_transposed(self->context, order, order, order, self->basis, self->spare, root);
    if (measure.type == NLDS_MEASURE_TRACE) {
        nlds_scale_all(root, order * order, sqrt(measure.decay / (1 - measure.decay)));
        nlds_multiply(self->context, 1, order, order, system->states, self->basis,
                      self->profile + NLDS_PROFILE_START);
    }
}

static nlds_status fill_dynamics(const draft *self, nlds_measure measure)
{
    const nlds_system *system = self->system;
    const size_t order = self->order;
    memcpy(self->transition, system->transition, order * order * sizeof *self->transition);
    NLDS_TRY(nlds_real_schur(order, self->transition, self->basis));
    align_blocks(self);
    nlds_scale_all(self->transition, order * order, sqrt(measure.decay));
    if (measure.type == NLDS_MEASURE_MARTIN) {
        whiten(self);
    }
    if (measure.type == NLDS_MEASURE_TRACE || measure.type == NLDS_MEASURE_NOISE) {
        fill_noise(self, measure);
    }
    const double *components =
        nlds_kernel_has_feature_map(&system->kernel) ? system->observation : system->weights;
    nlds_multiply(self->context, component_rows(system), order, order, components, self->basis,
                  self->profile + nlds_profile_components(order));
    return NLDS_OK;
}

nlds_status nlds_profile_fill(nlds_measure measure, const nlds_context *context,
                              const nlds_system *system, double *profile, double *work)
{
    const size_t order = system->order;
    double *matrices = work + nlds_pair_work_size(order) + nlds_small_work_size(order);
    const draft self = {
        .system = system,
        .context = context,
        .order = order,
        .profile = profile,
        .transition = profile + nlds_profile_transition(order),
        .basis = matrices,
        .spare = matrices + order * order,
        .work = work,
    };
    memset(profile, 0, nlds_profile_components(order) * sizeof *profile);
    profile[NLDS_PROFILE_SCALE] = 1;
    if (order > 0) {
        NLDS_TRY(fill_dynamics(&self, measure));
    }
    if (measure.type == NLDS_MEASURE_TRACE) {
        profile[NLDS_PROFILE_OUTPUT_NOISE] = sqrt(system->output_noise) / sqrt(1 - measure.decay);
    }
    if (measure.type == NLDS_MEASURE_TRACE || measure.type == NLDS_MEASURE_NOISE) {
        take_out_scale(order, profile);
    }
    return NLDS_OK;
}
