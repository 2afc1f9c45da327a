/* The dynamics cue: the foreground's histograms of flow, as a system under the geodesic kernel.
 * Such histograms are their own mirror image. */
#include "core/memory.h"
#include "cues/cue.h"
#include "system/collection.h"
#include "system/system.h"

#include <nlds/hoof.h>
#include <nlds/identifier.h>

enum {
    BINS = NLDS_CUE_OWN_OPTIONS,
    BANDS,
    ORDER
};

static const nlds_option OPTIONS[] = {
    NLDS_COMMON_CUE_OPTIONS("dynamics", 0.25, true),
    [BINS] = {"bins", "the number of bins", NLDS_OPTION_WHOLE, NLDS_SHAPES_FEATURES, 2, 256, 16,
              16},
    [BANDS] = {"bands", "the number of bands", NLDS_OPTION_WHOLE, NLDS_SHAPES_FEATURES, 1, 16, 3,
               3},
    [ORDER] = {"order", "order", NLDS_OPTION_WHOLE, NLDS_SHAPES_MODEL, 1, 32, 5, 5},
};

typedef struct observer {
    nlds_hoof *hoof;
    double *histogram;
} observer;

static size_t count_numbers(const double *options)
{
    return (size_t)options[BINS] * (size_t)options[BANDS];
}

static void destroy_observer(void *state)
{
    observer *self = state;
    nlds_hoof_destroy(self->hoof);
    nlds_free(self->histogram);
    nlds_free(self);
}

static nlds_status create_observer(const double *options, const nlds_context *context, size_t width,
                                   size_t height, bool keeps_all, void **out)
{
    (void)context, (void)width, (void)height, (void)keeps_all;
    nlds_status status = NLDS_OK;
    observer *self = NULL;
    NLDS_TRY(NLDS_NEW_ZEROED(self, 1));
    NLDS_TRY_OR_CLEAN_UP(nlds_hoof_create((size_t)options[BINS], &self->hoof));
    NLDS_TRY_OR_CLEAN_UP(nlds_hoof_set_bands(self->hoof, (size_t)options[BANDS]));
    NLDS_TRY_OR_CLEAN_UP(NLDS_NEW(self->histogram, count_numbers(options)));
    *out = self;
    return NLDS_OK;
clean_up:
    destroy_observer(self);
    return status;
}

static nlds_status push(void *state, const double *options, nlds_context *context,
                        const nlds_motion *motion, size_t frame, nlds_observations *out)
{
    observer *self = state;
    const nlds_cells *grid = motion->grid;
    const nlds_flow flow = {
        .u = &grid->cells->motion.x,
        .v = &grid->cells->motion.y,
        .width = grid->columns,
        .height = grid->rows,
        .pixel_stride = sizeof *grid->cells,
        .row_stride = (ptrdiff_t)(grid->columns * sizeof *grid->cells),
    };
    const size_t size = count_numbers(options);
    NLDS_TRY(nlds_hoof_compute(self->hoof, context, &flow, NULL, self->histogram, size, NULL));
    float *kept = nlds_observations_append(out, frame);
    for (size_t i = 0; i < size; i++) {
        kept[i] = (float)self->histogram[i];
    }
    return NLDS_OK;
}

static nlds_status encode(const nlds_cue_settings *settings, const void *vocabulary,
                          nlds_context *context, const nlds_segment *segment, void **encoding)
{
    (void)vocabulary;
    nlds_status status = NLDS_OK;
    nlds_kernel *kernel = NULL;
    nlds_identifier *identifier = NULL;
    nlds_system *system = NULL;
    double *frames = NULL;
    const size_t count = segment->observations.count;
    const float *histograms = nlds_observation_at(&segment->observations, 0);
    NLDS_TRY_OR_CLEAN_UP(nlds_kernel_create(NLDS_KERNEL_GEODESIC, &kernel));
    NLDS_TRY_OR_CLEAN_UP(
        nlds_identifier_create(kernel, (size_t)settings->options[ORDER], &identifier));
    NLDS_TRY_OR_CLEAN_UP(NLDS_NEW(frames, count * settings->numbers));
    for (size_t i = 0; i < count * settings->numbers; i++) {
        frames[i] = histograms[i];
    }
    status = nlds_identifier_fit(identifier, context, settings->numbers, frames, count, &system);
    *encoding = system;
clean_up:
    nlds_kernel_destroy(kernel);
    nlds_identifier_destroy(identifier);
    nlds_free(frames);
    return status;
}

static void destroy_encoding(void *encoding)
{
    nlds_system_destroy(encoding);
}

static nlds_status read_encoding(nlds_reader *reader, const nlds_cue_settings *settings,
                                 const void *vocabulary, void **encoding)
{
    (void)vocabulary;
    nlds_system *system = NULL;
    NLDS_TRY(nlds_system_read(reader, &system));
    if (system->kernel.type != NLDS_KERNEL_GEODESIC || system->dimension != settings->numbers) {
        nlds_system_destroy(system);
        return nlds_require(false, "a system does not fit the histograms");
    }
    *encoding = system;
    return NLDS_OK;
}

static nlds_status collect(const void *vocabulary, void *const *encodings, size_t count,
                           void **gallery)
{
    (void)vocabulary;
    nlds_status status = NLDS_OK;
    nlds_binet_cauchy *kernel = NULL;
    nlds_system **systems = NULL;
    nlds_collection *collection = NULL;
    NLDS_TRY_OR_CLEAN_UP(NLDS_NEW(systems, count));
    for (size_t i = 0; i < count; i++) {
        systems[i] = encodings[i];
    }
    NLDS_TRY_OR_CLEAN_UP(nlds_binet_cauchy_create(NLDS_BINET_CAUCHY_NOISE, &kernel));
    status = nlds_collection_create(kernel, NULL, systems, count, &collection);
    *gallery = collection;
clean_up:
    nlds_binet_cauchy_destroy(kernel);
    nlds_free(systems);
    return status;
}

static void destroy_gallery(void *gallery)
{
    nlds_collection_destroy(gallery);
}

static nlds_status compare(const void *gallery, nlds_context *context, void *encoding,
                           bool mirrored, const bool *wanted, size_t count, double *out)
{
    (void)mirrored, (void)wanted;
    return nlds_collection_distances_to_first(gallery, context, encoding, count, out);
}

static const nlds_observer OBSERVER = {
    .count_numbers = count_numbers,
    .most_observations = 1,
    .create = create_observer,
    .destroy = destroy_observer,
    .push = push,
};

const nlds_cue_methods nlds_dynamics_cue = {
    .name = "dynamics",
    .version = 1,
    .options = NLDS_OPTION_TABLE(OPTIONS),
    .number_type = NLDS_FLOATS,
    .largest_number = 2,
    .observer = &OBSERVER,
    .encode = encode,
    .destroy_encoding = destroy_encoding,
    .write_encoding = nlds_system_write,
    .read_encoding = read_encoding,
    .collect = collect,
    .destroy_gallery = destroy_gallery,
    .compare = compare,
};
