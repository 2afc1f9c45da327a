#include "system/payload.h"

#include "core/validate.h"
#include "system/given.h"

#include <float.h>
#include <math.h>

/* Well above what identification gives. */
static const double LARGEST_NOISE = 1e305;
static const double LARGEST_STATE = 1e150;
static const double LENGTH_SLACK = 1e-2;

static void write_dynamics(nlds_writer *writer, const nlds_system *system)
{
    const size_t order = system->order;
    nlds_write_doubles(writer, system->transition, order * order);
    for (size_t i = 0; i < order; i++) {
        nlds_write_doubles(writer, system->state_noise + i * order, i + 1);
    }
}

/* With n the order, N the frame count and D the dimension; matrices row by row:
 *
 *   the frame kernel's settings
 *   u64      D, N, n, and 1 if A was scaled or else 0
 *   double   r
 *   doubles  the eigenvalues (n), A (n x n), Q's lower triangle (n (n + 1) / 2), the states (N x n)
 *   doubles  C (D x n) for the geodesic and linear kernels; for the others, unless n is 0, the
 *            frames as the kernel compares them (N x D) */
void nlds_system_write(nlds_writer *writer, const void *object)
{
    const nlds_system *system = object;
    const size_t order = system->order;
    nlds_kernel_write(writer, &system->kernel);
    nlds_write_u64(writer, system->dimension);
    nlds_write_u64(writer, system->frame_count);
    nlds_write_u64(writer, order);
    nlds_write_u64(writer, system->was_scaled);
    nlds_write_double(writer, system->output_noise);
    nlds_write_doubles(writer, system->eigenvalues, order);
    write_dynamics(writer, system);
    nlds_write_doubles(writer, system->states, system->frame_count * order);
    if (system->observation != NULL) {
        nlds_write_doubles(writer, system->observation, system->dimension * order);
    } else if (order > 0) {
        nlds_write_doubles(writer, system->frames, system->frame_count * system->dimension);
    }
}

static nlds_status as_format_error(nlds_status status)
{
    if (status == NLDS_OK || status == NLDS_ERROR_MEMORY) {
        return status;
    }
    nlds_error_prefix("the data is malformed");
    return NLDS_ERROR_FORMAT;
}

/* Allocates only once the data is known to be long enough to fill the largest arrays. */
static nlds_status read_shape(nlds_reader *reader, nlds_system **out)
{
    nlds_kernel kernel = {0};
    size_t dimension = 0;
    size_t frame_count = 0;
    size_t order = 0;
    NLDS_TRY(nlds_kernel_read(reader, &kernel));
    NLDS_TRY(nlds_read_size(reader, "the dimension", 1, NLDS_MAX_DIMENSION, &dimension));
    NLDS_TRY(as_format_error(nlds_kernel_validate_dimension(&kernel, dimension)));
    NLDS_TRY(nlds_read_size(reader, "the frame count", 1, NLDS_MAX_COUNT, &frame_count));
    NLDS_TRY(nlds_read_size(reader, "the order", 0,
                            nlds_min(frame_count - 1, NLDS_SYSTEM_MAX_ORDER), &order));
    if (order > 0) {
        const size_t rows = nlds_kernel_has_feature_map(&kernel) ? order : frame_count;
        NLDS_TRY(nlds_reader_expect(reader, "the states", frame_count, order * sizeof(double)));
        NLDS_TRY(nlds_reader_expect(reader, "the features", rows, dimension * sizeof(double)));
    }
    return nlds_system_allocate(&kernel, dimension, order, frame_count, out);
}

/* Each column's sum of squares is the given one, or 1 if `squares` is NULL. */
static nlds_status check_columns(const char *name, const double *matrix, size_t rows, size_t order,
                                 const double *squares)
{
    for (size_t j = 0; j < order; j++) {
        double square = 0;
        for (size_t i = 0; i < rows; i++) {
            square += matrix[i * order + j] * matrix[i * order + j];
        }
        const double expected = squares != NULL ? squares[j] : 1;
        if (!(fabs(square - expected) <= LENGTH_SLACK * expected)) {
            return as_format_error(NLDS_FAIL(NLDS_ERROR_DATA,
                                             "the squares in column %zu of %s sum to %g, not %g", j,
                                             name, square, expected));
        }
    }
    return NLDS_OK;
}

static nlds_status read_transition(nlds_reader *reader, nlds_system *system)
{
    const size_t order = system->order;
    double radius = 0;
    NLDS_TRY(nlds_read_doubles(reader, "the transition matrix", NLDS_LARGEST_TRANSITION,
                               system->transition, order * order));
    NLDS_TRY(as_format_error(nlds_transition_radius(system, &radius)));
    return as_format_error(nlds_validate_range("the spectral radius", radius, 0,
                                               NLDS_LARGEST_RADIUS + NLDS_RADIUS_SLACK));
}

static nlds_status read_state_noise(nlds_reader *reader, nlds_system *system)
{
    const size_t order = system->order;
    for (size_t i = 0; i < order; i++) {
        double *row = system->state_noise + i * order;
        NLDS_TRY(nlds_read_doubles(reader, "the state noise", LARGEST_NOISE, row, i));
        NLDS_TRY(nlds_read_double(reader, "a variance", 0, LARGEST_NOISE, &row[i]));
        for (size_t j = 0; j < i; j++) {
            system->state_noise[j * order + i] = row[j];
        }
    }
    return NLDS_OK;
}

static nlds_status read_features(nlds_reader *reader, nlds_system *system)
{
    if (system->observation != NULL) {
        const char *name = "the observation matrix";
        NLDS_TRY(nlds_read_doubles(reader, name, 1 + LENGTH_SLACK, system->observation,
                                   system->dimension * system->order));
        return check_columns(name, system->observation, system->dimension, system->order, NULL);
    }
    const bool histograms = nlds_kernel_takes_histograms(&system->kernel);
    for (size_t i = 0; system->order > 0 && i < system->frame_count * system->dimension; i++) {
        NLDS_TRY(nlds_read_double(reader, "an entry of a frame", histograms ? 0 : -DBL_MAX,
                                  histograms ? 1 + LENGTH_SLACK : DBL_MAX, &system->frames[i]));
    }
    nlds_system_derive_weights(system);
    return NLDS_OK;
}

static nlds_status read_contents(nlds_reader *reader, nlds_system *system)
{
    const size_t order = system->order;
    size_t was_scaled = 0;
    NLDS_TRY(nlds_read_size(reader, "the mark of scaling", 0, 1, &was_scaled));
    system->was_scaled = was_scaled != 0;
    NLDS_TRY(nlds_read_double(reader, "the output noise", 0, LARGEST_NOISE, &system->output_noise));
    for (size_t i = 0; i < order; i++) {
        NLDS_TRY(nlds_read_double(reader, "an eigenvalue", NLDS_LEAST_EIGENVALUE,
                                  i > 0 ? system->eigenvalues[i - 1] : NLDS_LARGEST_EIGENVALUE,
                                  &system->eigenvalues[i]));
    }
    NLDS_TRY(read_transition(reader, system));
    NLDS_TRY(read_state_noise(reader, system));
    NLDS_TRY(nlds_read_doubles(reader, "the states", LARGEST_STATE, system->states,
                               system->frame_count * order));
    NLDS_TRY(check_columns("the states", system->states, system->frame_count, order,
                           system->eigenvalues));
    return read_features(reader, system);
}

nlds_status nlds_system_read(nlds_reader *reader, nlds_system **out)
{
    *out = NULL;
    NLDS_TRY(read_shape(reader, out));
    return nlds_system_keep_if_ok(read_contents(reader, *out), out);
}

/*   the frame kernel's settings
 *   u64      D, n
 *   double   r
 *   doubles  A (n x n), Q's lower triangle (n (n + 1) / 2), the first state (n), C (D x n) */
void nlds_system_write_given(nlds_writer *writer, const void *object)
{
    const nlds_system *system = object;
    nlds_kernel_write(writer, &system->kernel);
    nlds_write_u64(writer, system->dimension);
    nlds_write_u64(writer, system->order);
    nlds_write_double(writer, system->output_noise);
    write_dynamics(writer, system);
    nlds_write_doubles(writer, system->states, system->order);
    nlds_write_doubles(writer, system->observation, system->dimension * system->order);
}

static nlds_status read_given_contents(nlds_reader *reader, nlds_system *system)
{
    NLDS_TRY(nlds_read_double(reader, "the output noise", 0, LARGEST_NOISE, &system->output_noise));
    NLDS_TRY(read_transition(reader, system));
    NLDS_TRY(read_state_noise(reader, system));
    NLDS_TRY(
        nlds_read_doubles(reader, "the first state", LARGEST_STATE, system->states, system->order));
    NLDS_TRY(read_features(reader, system));
    return as_format_error(nlds_system_derive_covariance(system));
}

nlds_status nlds_system_read_given(nlds_reader *reader, nlds_system **out)
{
    *out = NULL;
    nlds_kernel kernel = {0};
    size_t dimension = 0;
    size_t order = 0;
    NLDS_TRY(nlds_kernel_read(reader, &kernel));
    NLDS_TRY(nlds_require(nlds_kernel_has_feature_map(&kernel),
                          "a given system has a kernel without features"));
    NLDS_TRY(nlds_read_size(reader, "the dimension", 1, NLDS_MAX_DIMENSION, &dimension));
    NLDS_TRY(
        nlds_read_size(reader, "the order", 1, nlds_min(dimension, NLDS_SYSTEM_MAX_ORDER), &order));
    NLDS_TRY(nlds_reader_expect(reader, "the features", order, dimension * sizeof(double)));
    NLDS_TRY(nlds_system_allocate(&kernel, dimension, order, 0, out));
    return nlds_system_keep_if_ok(read_given_contents(reader, *out), out);
}
