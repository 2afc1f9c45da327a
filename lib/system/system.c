#include "system/system.h"

#include "core/memory.h"
#include "core/validate.h"
#include "linalg/schur.h"
#include "linalg/small.h"

#include <string.h>

static size_t kept_frame_numbers(const nlds_system *system)
{
    return system->order > 0 ? nlds_size_product(system->frame_count, system->dimension) : 0;
}

/* The numbers in the arrays that follow the struct. */
static size_t number_count(const nlds_system *system)
{
    const size_t order = system->order;
    const size_t shared = (2 * order + nlds_system_state_count(system) + 1) * order;
    if (nlds_kernel_has_feature_map(&system->kernel)) {
        return shared + system->dimension * order;
    }
    return shared + system->frame_count * order + kept_frame_numbers(system);
}

nlds_status nlds_system_allocate(const nlds_kernel *kernel, size_t dimension, size_t order,
                                 size_t frame_count, nlds_system **out)
{
    const nlds_system shape = {
        .kernel = *kernel,
        .delays = NLDS_NO_DELAYS,
        .dimension = dimension,
        .order = order,
        .frame_count = frame_count,
    };
    nlds_system *system = nlds_allocate(1, sizeof shape + number_count(&shape) * sizeof(double));
    NLDS_TRY(NLDS_ALLOCATED(system));
    *system = shape;
    system->transition = (double *)(system + 1);
    system->state_noise = system->transition + order * order;
    system->eigenvalues = system->state_noise + order * order;
    system->states = system->eigenvalues + order;
    if (nlds_kernel_has_feature_map(kernel)) {
        system->observation = system->states + nlds_system_state_count(system) * order;
    } else {
        system->weights = system->states + frame_count * order;
        system->frames = system->weights + frame_count * order;
    }
    *out = system;
    return NLDS_OK;
}

void nlds_system_derive_weights(nlds_system *system)
{
    const size_t order = system->order;
    for (size_t first = 0; first < system->frame_count * order; first += order) {
        for (size_t i = 0; i < order; i++) {
            system->weights[first + i] = system->states[first + i] / system->eigenvalues[i];
        }
    }
}

nlds_status nlds_transition_radius(const nlds_system *system, double *radius)
{
    double *schur = NULL;
    NLDS_TRY(NLDS_NEW_COPY(schur, system->transition, system->order * system->order));
    const nlds_status status = nlds_real_schur(system->order, schur, NULL);
    *radius = nlds_schur_radius(system->order, schur);
    nlds_free(schur);
    return status;
}

static nlds_status copy_if_present(const double *source, size_t count, double **out)
{
    return source != NULL ? NLDS_NEW_COPY(*out, source, count) : NLDS_OK;
}

static nlds_status copy_contents(const nlds_system *system, nlds_system *copy)
{
    copy->delays = system->delays;
    copy->was_scaled = system->was_scaled;
    copy->output_noise = system->output_noise;
    memcpy(copy->transition, system->transition, number_count(system) * sizeof(double));
    NLDS_TRY(copy_if_present(system->mean, system->dimension, &copy->mean));
    return copy_if_present(system->state_covariance, system->order * system->order,
                           &copy->state_covariance);
}

nlds_status nlds_system_copy(const nlds_system *system, nlds_system **out)
{
    NLDS_TRY(NLDS_CLEAR_OUT(out));
    NLDS_TRY(NLDS_NOT_NULL(system));
    NLDS_TRY(nlds_system_allocate(&system->kernel, system->dimension, system->order,
                                  system->frame_count, out));
    return nlds_system_keep_if_ok(copy_contents(system, *out), out);
}

void nlds_system_destroy(nlds_system *system)
{
    if (system != NULL) {
        nlds_free(system->mean);
        nlds_free(system->state_covariance);
        nlds_free(system);
    }
}

size_t nlds_system_get_order(const nlds_system *system)
{
    return system != NULL ? system->order : 0;
}

size_t nlds_system_get_dimension(const nlds_system *system)
{
    return system != NULL ? system->dimension / system->delays.count : 0;
}

size_t nlds_system_get_delays(const nlds_system *system)
{
    return system != NULL ? system->delays.count : 0;
}

size_t nlds_system_get_delay_step(const nlds_system *system)
{
    return system != NULL ? system->delays.step : 0;
}

size_t nlds_system_get_frame_count(const nlds_system *system)
{
    return system != NULL ? system->frame_count : 0;
}

bool nlds_system_was_scaled(const nlds_system *system)
{
    return system != NULL && system->was_scaled;
}

double nlds_system_get_output_noise(const nlds_system *system)
{
    return system != NULL ? system->output_noise : 0;
}

/* Every array has one column for each coordinate of the state. */
static nlds_status copy_rows(const nlds_system *system, const double *source, size_t rows,
                             double *out, size_t capacity)
{
    NLDS_TRY(nlds_validate_output("out", out, capacity, rows, system->order));
    if (system->order > 0) {
        memcpy(out, source, rows * system->order * sizeof *out);
    }
    return NLDS_OK;
}

nlds_status nlds_system_get_transition(const nlds_system *system, double *out, size_t capacity)
{
    NLDS_TRY(NLDS_NOT_NULL(system));
    return copy_rows(system, system->transition, system->order, out, capacity);
}

nlds_status nlds_system_get_state_noise(const nlds_system *system, double *out, size_t capacity)
{
    NLDS_TRY(NLDS_NOT_NULL(system));
    return copy_rows(system, system->state_noise, system->order, out, capacity);
}

nlds_status nlds_system_get_noise_gain(const nlds_system *system, double *out, size_t capacity)
{
    NLDS_TRY(nlds_system_get_state_noise(system, out, capacity));
    double *work = NULL;
    NLDS_TRY(NLDS_NEW(work, nlds_small_work_size(system->order)));
    nlds_small_root(system->order, out, out, work);
    nlds_free(work);
    return NLDS_OK;
}

static nlds_status require_features(const nlds_system *system, const char *part)
{
    NLDS_TRY(NLDS_NOT_NULL(system));
    if (system->observation == NULL) {
        return NLDS_FAIL(NLDS_ERROR_STATE,
                         "the system has no %s, since its kernel is neither the geodesic nor the "
                         "linear one",
                         part);
    }
    return NLDS_OK;
}

nlds_status nlds_system_get_observation(const nlds_system *system, double *out, size_t capacity)
{
    NLDS_TRY(require_features(system, "observation matrix"));
    return copy_rows(system, system->observation, system->dimension, out, capacity);
}

bool nlds_system_has_mean(const nlds_system *system)
{
    return system != NULL && system->mean != NULL;
}

nlds_status nlds_system_require_mean(const nlds_system *system)
{
    NLDS_TRY(require_features(system, "mean and no observation matrix"));
    if (system->mean == NULL) {
        return NLDS_FAIL(NLDS_ERROR_STATE, "the system has no mean, since libnlds 1.0 stored none: "
                                           "identify its series again");
    }
    return NLDS_OK;
}

nlds_status nlds_system_get_mean(const nlds_system *system, double *out, size_t capacity)
{
    NLDS_TRY(nlds_system_require_mean(system));
    return nlds_copy_out("out", system->mean, system->dimension, out, capacity);
}

nlds_status nlds_system_get_states(const nlds_system *system, double *out, size_t capacity)
{
    NLDS_TRY(NLDS_NOT_NULL(system));
    return copy_rows(system, system->states, nlds_system_state_count(system), out, capacity);
}

nlds_status nlds_system_get_eigenvalues(const nlds_system *system, double *out, size_t capacity)
{
    NLDS_TRY(NLDS_NOT_NULL(system));
    if (nlds_system_is_given(system)) {
        return NLDS_FAIL(NLDS_ERROR_STATE,
                         "the system has no Gram matrix, since it was given as matrices");
    }
    return copy_rows(system, system->eigenvalues, 1, out, capacity);
}
