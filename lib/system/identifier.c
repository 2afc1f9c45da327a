#include "core/memory.h"
#include "core/parallel.h"
#include "core/validate.h"
#include "system/pca.h"

#include <nlds/identifier.h>

struct nlds_identifier {
    nlds_kernel kernel;
    size_t order;
    nlds_delays delays;
};

nlds_status nlds_identifier_create(const nlds_kernel *kernel, size_t order, nlds_identifier **out)
{
    NLDS_TRY(NLDS_CLEAR_OUT(out));
    NLDS_TRY(NLDS_NOT_NULL(kernel));
    nlds_identifier identifier = {.kernel = *kernel, .delays = NLDS_NO_DELAYS};
    NLDS_TRY(nlds_identifier_set_order(&identifier, order));
    return NLDS_NEW_COPY(*out, &identifier, 1);
}

void nlds_identifier_destroy(nlds_identifier *identifier)
{
    nlds_free(identifier);
}

nlds_status nlds_identifier_set_order(nlds_identifier *identifier, size_t order)
{
    NLDS_TRY(NLDS_NOT_NULL(identifier));
    NLDS_TRY(nlds_validate_size("order", order, 1, NLDS_SYSTEM_MAX_ORDER));
    identifier->order = order;
    return NLDS_OK;
}

size_t nlds_identifier_get_order(const nlds_identifier *identifier)
{
    return identifier != NULL ? identifier->order : 0;
}

nlds_status nlds_identifier_set_delays(nlds_identifier *identifier, size_t delays)
{
    NLDS_TRY(NLDS_NOT_NULL(identifier));
    NLDS_TRY(nlds_validate_size("delays", delays, 1, NLDS_IDENTIFIER_MAX_DELAYS));
    identifier->delays.count = delays;
    return NLDS_OK;
}

size_t nlds_identifier_get_delays(const nlds_identifier *identifier)
{
    return identifier != NULL ? identifier->delays.count : 0;
}

nlds_status nlds_identifier_set_delay_step(nlds_identifier *identifier, size_t step)
{
    NLDS_TRY(NLDS_NOT_NULL(identifier));
    NLDS_TRY(nlds_validate_size("step", step, 1, NLDS_IDENTIFIER_MAX_DELAY_STEP));
    identifier->delays.step = step;
    return NLDS_OK;
}

size_t nlds_identifier_get_delay_step(const nlds_identifier *identifier)
{
    return identifier != NULL ? identifier->delays.step : 0;
}

/* A step means nothing to a single frame, and must not keep systems from being compared. */
static nlds_series series_of(const nlds_identifier *identifier, size_t dimension,
                             const double *frames, size_t frame_count)
{
    const nlds_delays delays = identifier->delays.count > 1 ? identifier->delays : NLDS_NO_DELAYS;
    return (nlds_series){&identifier->kernel, delays,      frames,
                         dimension,           frame_count, identifier->order};
}

static nlds_status validate_series(const nlds_series *series)
{
    const bool has_features = nlds_kernel_has_feature_map(series->kernel);
    NLDS_TRY(nlds_validate_size("frame_count", series->frame_count, 1, NLDS_MAX_COUNT));
    NLDS_TRY(nlds_delays_validate_length(series->delays, "frame_count", series->frame_count));
    const size_t stack_size = nlds_size_product(series->dimension, series->delays.count);
    const size_t lost = nlds_delays_span(series->delays) - 1;
    NLDS_TRY(nlds_validate_size("dimension x delays", stack_size, 1, NLDS_MAX_DIMENSION));
    if (series->frame_count - lost > NLDS_IDENTIFIER_MAX_GRAM_SIDE &&
        (!has_features || stack_size > NLDS_IDENTIFIER_MAX_GRAM_SIDE)) {
        return NLDS_FAIL(NLDS_ERROR_LIMIT, "frame_count is %zu, but the limit is %zu %s",
                         series->frame_count, NLDS_IDENTIFIER_MAX_GRAM_SIDE + lost,
                         has_features ? "when the dimension is past that too"
                                      : "unless the kernel is the geodesic or the linear one");
    }
    NLDS_TRY(nlds_validate_array("frames", series->frames, series->frame_count, series->dimension));
    return nlds_validate_shape("the stacked frames", series->frame_count - lost, stack_size);
}

nlds_status nlds_identifier_fit(const nlds_identifier *identifier, nlds_context *context,
                                size_t dimension, const double *frames, size_t frame_count,
                                nlds_system **out)
{
    NLDS_DEFAULT_FLOATING_POINT;
    NLDS_TRY(NLDS_CLEAR_OUT(out));
    NLDS_TRY(NLDS_NOT_NULL(identifier));
    NLDS_TRY(nlds_kernel_validate_dimension(&identifier->kernel, dimension));
    const nlds_series series = series_of(identifier, dimension, frames, frame_count);
    NLDS_TRY(validate_series(&series));
    return nlds_identify(context, &series, out);
}

typedef struct batch {
    const nlds_identifier *identifier;
    nlds_context *context;
    size_t dimension;
    double *const *series;
    const size_t *frame_counts;
    nlds_system **out;
} batch;

static nlds_series series_at(const batch *self, size_t index)
{
    return series_of(self->identifier, self->dimension, self->series[index],
                     self->frame_counts[index]);
}

static nlds_status name_series(nlds_status status, size_t index)
{
    if (status != NLDS_OK && status != NLDS_ERROR_CANCELLED) {
        nlds_error_prefix("series %zu", index);
    }
    return status;
}

static nlds_status fit_one(void *argument, size_t index, size_t worker)
{
    (void)worker;
    const batch *self = argument;
    const nlds_series series = series_at(self, index);
    return name_series(nlds_identify(self->context, &series, &self->out[index]), index);
}

nlds_status nlds_identifier_fit_many(const nlds_identifier *identifier, nlds_context *context,
                                     size_t dimension, double *const *series,
                                     const size_t *frame_counts, size_t count, nlds_system **out,
                                     size_t capacity)
{
    NLDS_DEFAULT_FLOATING_POINT;
    NLDS_TRY(nlds_validate_array("out", out, count, 1));
    for (size_t i = 0; i < nlds_min(count, capacity); i++) {
        out[i] = NULL;
    }
    NLDS_TRY(nlds_validate_output("out", out, capacity, count, 1));
    NLDS_TRY(NLDS_NOT_NULL(identifier));
    NLDS_TRY(nlds_kernel_validate_dimension(&identifier->kernel, dimension));
    NLDS_TRY(nlds_validate_array("series", series, count, 1));
    NLDS_TRY(nlds_validate_array("frame_counts", frame_counts, count, 1));
    batch self = {identifier, context, dimension, series, frame_counts, out};
    for (size_t i = 0; i < count; i++) {
        const nlds_series one = series_at(&self, i);
        NLDS_TRY(name_series(validate_series(&one), i));
    }
    const nlds_status status =
        nlds_parallel_for(context, "identifying systems", count, fit_one, &self);
    for (size_t i = 0; i < count; i++) {
        nlds_system_keep_if_ok(status, &out[i]);
    }
    return status;
}
