/* The cue of the caller's own features: each channel's mean and deviation in four equal parts. */
#include "core/memory.h"
#include "core/size.h"
#include "cues/cue.h"

#include <math.h>

enum {
    PARTS = 4
};

static const double LARGEST_FEATURE = 1e12;

static const nlds_option OPTIONS[] = {NLDS_COMMON_CUE_OPTIONS("features", 4, false)};

typedef struct profile {
    size_t size;
    double numbers[];
} profile;

static nlds_status create_profile(const nlds_cue_settings *settings, profile **out)
{
    const size_t size = settings->numbers * 2 * PARTS;
    NLDS_TRY(NLDS_ALLOCATED(*out = nlds_allocate_zeroed(1, sizeof **out + size * sizeof(double))));
    (*out)->size = size;
    return NLDS_OK;
}

static nlds_status encode(const nlds_cue_settings *settings, const void *vocabulary,
                          nlds_context *context, const nlds_segment *segment, void **encoding)
{
    (void)vocabulary, (void)context;
    const size_t count = segment->observations.count;
    const size_t channels = settings->numbers;
    const double *rows = nlds_observation_at(&segment->observations, 0);
    profile *self = NULL;
    NLDS_TRY(create_profile(settings, &self));
    for (size_t i = 0; i < PARTS * channels; i++) {
        const size_t first = i / channels * count / PARTS;
        const size_t end = nlds_max(first + 1, (i / channels + 1) * count / PARTS);
        double *moments = self->numbers + 2 * i;
        for (size_t t = first; t < end; t++) {
            moments[0] += rows[t * channels + i % channels] / (double)(end - first);
        }
        for (size_t t = first; t < end; t++) {
            moments[1] += pow(rows[t * channels + i % channels] - moments[0], 2);
        }
        moments[1] = sqrt(moments[1] / (double)(end - first));
    }
    *encoding = self;
    return NLDS_OK;
}

static void write_encoding(nlds_writer *writer, const void *encoding)
{
    const profile *self = encoding;
    nlds_write_doubles(writer, self->numbers, self->size);
}

static nlds_status read_encoding(nlds_reader *reader, const nlds_cue_settings *settings,
                                 const void *vocabulary, void **encoding)
{
    (void)vocabulary;
    profile *self = NULL;
    NLDS_TRY(create_profile(settings, &self));
    const nlds_status status =
        nlds_read_doubles(reader, "a profile", 2 * LARGEST_FEATURE, self->numbers, self->size);
    if (status == NLDS_OK) {
        *encoding = self;
    } else {
        nlds_free(self);
    }
    return status;
}

static nlds_status collect(const void *vocabulary, void *const *encodings, size_t count,
                           void **gallery)
{
    (void)vocabulary;
    return NLDS_ALLOCATED(*gallery = nlds_allocate_copy(encodings, count, sizeof *encodings));
}

static nlds_status compare(const void *gallery, nlds_context *context, void *encoding,
                           bool mirrored, const bool *wanted, size_t count, double *out)
{
    (void)context, (void)mirrored, (void)wanted;
    const profile *query = encoding;
    for (size_t j = 0; j < count; j++) {
        const profile *other = ((void *const *)gallery)[j];
        out[j] = 0;
        for (size_t i = 0; i < query->size; i++) {
            out[j] += pow(query->numbers[i] - other->numbers[i], 2);
        }
    }
    return NLDS_OK;
}

const nlds_cue_methods nlds_sequence_cue = {
    .name = "features",
    .version = 1,
    .options = NLDS_OPTION_TABLE(OPTIONS),
    .number_type = NLDS_DOUBLES,
    .largest_number = 1e12,
    .encode = encode,
    .destroy_encoding = nlds_free,
    .write_encoding = write_encoding,
    .read_encoding = read_encoding,
    .collect = collect,
    .destroy_gallery = nlds_free,
    .compare = compare,
};
