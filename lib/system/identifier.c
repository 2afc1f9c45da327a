#include "core/memory.h"
#include "core/parallel.h"
#include "core/validate.h"
#include "system/pca.h"

#include <nlds/identifier.h>

struct nlds_identifier {
    nlds_kernel kernel;
    size_t order;
};

nlds_status nlds_identifier_create(const nlds_kernel *kernel, size_t order, nlds_identifier **out)
{
    NLDS_TRY(NLDS_CLEAR_OUT(out));
    NLDS_TRY(NLDS_NOT_NULL(kernel));
    nlds_identifier identifier = {.kernel = *kernel};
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

static nlds_status validate_series(const nlds_series *series)
{
    const bool has_features = nlds_kernel_has_feature_map(series->kernel);
    NLDS_TRY(nlds_validate_size("frame_count", series->frame_count, 1, NLDS_MAX_COUNT));
    if (series->frame_count > NLDS_IDENTIFIER_MAX_GRAM_SIDE &&
        (!has_features || series->dimension > NLDS_IDENTIFIER_MAX_GRAM_SIDE)) {
        return NLDS_FAIL(NLDS_ERROR_LIMIT, "frame_count is %zu, but the limit is %d %s",
                         series->frame_count, NLDS_IDENTIFIER_MAX_GRAM_SIDE,
                         has_features ? "when the dimension is past that too"
                                      : "unless the kernel is the geodesic or the linear one");
    }
    return nlds_validate_array("frames", series->frames, series->frame_count, series->dimension);
}

nlds_status nlds_identifier_fit(const nlds_identifier *identifier, nlds_context *context,
                                size_t dimension, const double *frames, size_t frame_count,
                                nlds_system **out)
{
    NLDS_DEFAULT_FLOATING_POINT;
    NLDS_TRY(NLDS_CLEAR_OUT(out));
    NLDS_TRY(NLDS_NOT_NULL(identifier));
    NLDS_TRY(nlds_kernel_validate_dimension(&identifier->kernel, dimension));
    const nlds_series series = {&identifier->kernel, frames, dimension, frame_count,
                                identifier->order};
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
    return (nlds_series){&self->identifier->kernel, self->series[index], self->dimension,
                         self->frame_counts[index], self->identifier->order};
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
