/* Running a system forwards: forecasts without noise, and synthesis with it. */
#include "core/memory.h"
#include "core/parallel.h"
#include "core/random.h"
#include "core/validate.h"
#include "linalg/scale.h"
#include "system/system.h"

#include <float.h>
#include <string.h>

enum {
    PRODUCTS_BETWEEN_REPORTS = 1 << 20
};

typedef struct simulation {
    const nlds_system *system;
    double state[NLDS_SYSTEM_MAX_ORDER];
    const double *gain;      /* B, or NULL for no noise */
    double output_deviation; /* of each feature */
    nlds_random state_random, output_random;
} simulation;

static double dot(const double *a, const double *b, size_t count)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        sum += a[i] * b[i];
    }
    return sum;
}

static void advance(simulation *self)
{
    const size_t order = self->system->order;
    double earlier[NLDS_SYSTEM_MAX_ORDER];
    double noise[NLDS_SYSTEM_MAX_ORDER];
    memcpy(earlier, self->state, order * sizeof *earlier);
    for (size_t i = 0; self->gain != NULL && i < order; i++) {
        noise[i] = nlds_random_normal(&self->state_random);
    }
    for (size_t i = 0; i < order; i++) {
        const double value = dot(self->system->transition + i * order, earlier, order) +
                             (self->gain != NULL ? dot(self->gain + i * order, noise, order) : 0);
        /* A state that dies away would otherwise linger among the slow subnormal numbers. */
        self->state[i] = fabs(value) < DBL_MIN ? 0 : value;
    }
}

/* The histogram whose roots point most nearly along the features; uniform if none is positive. */
static void square_into_histogram(double *features, size_t count)
{
    const double largest = nlds_largest(features, count);
    double total = 0;
    for (size_t j = 0; j < count; j++) {
        const double root = largest > 0 ? fmax(features[j], 0) / largest : 1;
        total += features[j] = root * root;
    }
    nlds_scale_all(features, count, 1 / total);
}

/* Writes the newest frame of the stack that the state stands for. */
static nlds_status observe(simulation *self, double *frame)
{
    const nlds_system *system = self->system;
    const size_t size = nlds_system_get_dimension(system);
    for (size_t j = 0, row = system->dimension - size; j < size; j++, row++) {
        frame[j] = system->mean[row] +
                   dot(system->observation + row * system->order, self->state, system->order);
        if (self->output_deviation > 0) {
            frame[j] += self->output_deviation * nlds_random_normal(&self->output_random);
        }
        if (!isfinite(frame[j])) {
            return NLDS_FAIL(NLDS_ERROR_NUMERIC, "the system's frames overflow");
        }
    }
    if (system->kernel.type == NLDS_KERNEL_GEODESIC) {
        square_into_histogram(frame, size);
    }
    return NLDS_OK;
}

/* The first frame is that of the present state. */
static nlds_status run(simulation *self, nlds_context *context, size_t count, double *out)
{
    const size_t size = nlds_system_get_dimension(self->system);
    const size_t order = self->system->order;
    const size_t period = nlds_divide_up(PRODUCTS_BETWEEN_REPORTS, (size + order) * (order + 1));
    for (size_t t = 0; t < count; t++) {
        if (t % period == 0) {
            NLDS_TRY(nlds_parallel_report(context, "running a system", t, count));
        }
        NLDS_TRY(observe(self, out + t * size));
        advance(self);
    }
    return NLDS_OK;
}

static nlds_status validate_run(const nlds_system *system, size_t count, const double *out,
                                size_t capacity)
{
    NLDS_TRY(nlds_system_require_mean(system));
    return nlds_validate_output("out", out, capacity, count, nlds_system_get_dimension(system));
}

/* The state of the last stack of frames: C' (features - mean). */
static nlds_status infer_state(const nlds_system *system, nlds_context *context,
                               const double *recent, size_t count, double *state)
{
    const size_t size = nlds_system_get_dimension(system);
    const size_t span = nlds_delays_span(system->delays);
    NLDS_TRY(nlds_validate_array("recent", recent, count, size));
    NLDS_TRY(nlds_delays_validate_length(system->delays, "recent_count", count));
    double *features = NULL;
    const nlds_status status =
        nlds_delays_prepare(system->delays, &system->kernel, context, "the end of recent", size,
                            recent + (count - span) * size, span, &features);
    for (size_t j = 0; status == NLDS_OK && j < system->dimension; j++) {
        for (size_t i = 0; i < system->order; i++) {
            state[i] +=
                system->observation[j * system->order + i] * (features[j] - system->mean[j]);
        }
    }
    nlds_free(features);
    return status;
}

nlds_status nlds_system_forecast(const nlds_system *system, nlds_context *context,
                                 const double *recent, size_t recent_count, size_t frame_count,
                                 double *out, size_t capacity)
{
    NLDS_DEFAULT_FLOATING_POINT;
    NLDS_TRY(validate_run(system, frame_count, out, capacity));
    simulation self = {.system = system};
    if (recent_count > 0) {
        NLDS_TRY(infer_state(system, context, recent, recent_count, self.state));
    } else {
        memcpy(self.state, system->states + (nlds_system_state_count(system) - 1) * system->order,
               system->order * sizeof *self.state);
    }
    advance(&self);
    return run(&self, context, frame_count, out);
}

nlds_status nlds_system_synthesize(const nlds_system *system, nlds_context *context, uint64_t seed,
                                   bool with_output_noise, size_t frame_count, double *out,
                                   size_t capacity)
{
    NLDS_DEFAULT_FLOATING_POINT;
    NLDS_TRY(validate_run(system, frame_count, out, capacity));
    const size_t order = system->order;
    double *gain = NULL;
    NLDS_TRY(NLDS_NEW(gain, order * order));
    nlds_random seeds = {seed};
    simulation self = {.system = system, .gain = gain};
    self.state_random.state = nlds_random_bits(&seeds);
    self.output_random.state = nlds_random_bits(&seeds);
    if (with_output_noise) {
        self.output_deviation = sqrt(system->output_noise / (double)system->dimension);
    }
    memcpy(self.state, system->states, order * sizeof *self.state);
    nlds_status status = nlds_system_get_noise_gain(system, gain, order * order);
    if (status == NLDS_OK) {
        status = run(&self, context, frame_count, out);
    }
    nlds_free(gain);
    return status;
}
