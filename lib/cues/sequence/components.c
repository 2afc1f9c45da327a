#include "cues/sequence/components.h"

#include "core/memory.h"
#include "core/size.h"
#include "system/system.h"

#include <nlds/identifier.h>

enum {
    PROJECTION_FRAMES = 1024
};

/* The principal components are the C of a linear system. Any beyond its order stay 0. */
static nlds_status find_weights(nlds_components *self, nlds_context *context,
                                const nlds_sequence *sequences, size_t count)
{
    const size_t channels = self->channels;
    const size_t each = nlds_divide_up(PROJECTION_FRAMES, count);
    nlds_status status = NLDS_OK;
    nlds_kernel *kernel = NULL;
    nlds_identifier *identifier = NULL;
    nlds_system *system = NULL;
    double *frames = NULL;
    size_t frame_count = 0;
    NLDS_TRY(NLDS_NEW_ZEROED(self->weights, self->count * channels));
    NLDS_TRY(NLDS_NEW(frames, each * count * channels));
    for (const nlds_sequence *sequence = sequences; sequence < sequences + count; sequence++) {
        const size_t taken = nlds_min(each, sequence->length);
        for (size_t i = 0; i < taken; i++, frame_count++) {
            const size_t t = (2 * i + 1) * sequence->length / (2 * taken);
            for (size_t j = 0; j < channels; j++) {
                frames[frame_count * channels + j] = sequence->values[j * sequence->stride + t];
            }
        }
    }
    NLDS_TRY_OR_CLEAN_UP(nlds_kernel_create(NLDS_KERNEL_LINEAR, &kernel));
    NLDS_TRY_OR_CLEAN_UP(nlds_identifier_create(kernel, self->count, &identifier));
    NLDS_TRY_OR_CLEAN_UP(
        nlds_identifier_fit(identifier, context, channels, frames, frame_count, &system));
    for (size_t k = 0; k < nlds_min(system->order, self->count); k++) {
        for (size_t j = 0; j < channels; j++) {
            self->weights[k * channels + j] = system->observation[j * system->order + k];
        }
    }
clean_up:
    nlds_system_destroy(system);
    nlds_identifier_destroy(identifier);
    nlds_kernel_destroy(kernel);
    nlds_free(frames);
    return status;
}

nlds_status nlds_components_fit(nlds_components *components, nlds_context *context,
                                const nlds_sequence *sequences, size_t count)
{
    components->channels = sequences->channels;
    components->count = nlds_min(components->channels, NLDS_MOST_COMPONENTS);
    return components->count < components->channels
               ? find_weights(components, context, sequences, count)
               : NLDS_OK;
}

nlds_status nlds_components_read(nlds_components *components, size_t channels, nlds_reader *reader)
{
    components->channels = channels;
    components->count = nlds_min(channels, NLDS_MOST_COMPONENTS);
    if (components->count == channels) {
        return NLDS_OK;
    }
    const size_t size = components->count * channels;
    NLDS_TRY(nlds_reader_expect(reader, "the projection", size, sizeof(double)));
    NLDS_TRY(NLDS_NEW(components->weights, size));
    return nlds_read_doubles(reader, "the projection", 2, components->weights, size);
}

void nlds_components_write(const nlds_components *components, nlds_writer *writer)
{
    if (components->weights != NULL) {
        nlds_write_doubles(writer, components->weights, components->count * components->channels);
    }
}

nlds_status nlds_components_project(const nlds_components *components,
                                    const nlds_sequence *sequence, nlds_sequence *out)
{
    const size_t stride = sequence->stride;
    *out = (nlds_sequence){
        .channels = components->count, .length = sequence->length, .stride = stride};
    if (components->weights == NULL) {
        return NLDS_NEW_COPY(out->values, sequence->values, out->channels * stride);
    }
    NLDS_TRY(NLDS_NEW_ZEROED(out->values, out->channels * stride));
    for (size_t j = 0; j < components->channels; j++) {
        const float *channel = sequence->values + j * stride;
        for (size_t k = 0; k < components->count; k++) {
            const float weight = (float)components->weights[k * components->channels + j];
            for (size_t t = 0; t < stride; t++) {
                out->values[k * stride + t] += weight * channel[t];
            }
        }
    }
    return NLDS_OK;
}
