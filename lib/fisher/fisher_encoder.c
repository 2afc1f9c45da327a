#include "fisher/fisher_encoder.h"

#include "core/memory.h"
#include "core/parallel.h"
#include "core/validate.h"
#include "fisher/mixture.h"

#include <string.h>

#define CHUNK "fisher"

void nlds_fisher_encoder_destroy(nlds_fisher_encoder *encoder)
{
    if (encoder != NULL) {
        nlds_units_release(&encoder->units);
        nlds_fisher_destroy(encoder->fisher);
        nlds_free(encoder);
    }
}

size_t nlds_fisher_encoder_get_dimension(const nlds_fisher_encoder *encoder)
{
    return encoder != NULL ? encoder->units.dimension : 0;
}

size_t nlds_fisher_encoder_get_component_count(const nlds_fisher_encoder *encoder)
{
    return encoder != NULL ? encoder->fisher->whitening.components : 0;
}

size_t nlds_fisher_encoder_get_size(const nlds_fisher_encoder *encoder)
{
    return encoder != NULL ? nlds_fisher_get_size(encoder->fisher) : 0;
}

nlds_status nlds_fisher_encoder_get_mean(const nlds_fisher_encoder *encoder, double *out,
                                         size_t capacity)
{
    NLDS_TRY(NLDS_NOT_NULL(encoder));
    const nlds_units *units = &encoder->units;
    NLDS_TRY(nlds_validate_output("out", out, capacity, units->dimension, 1));
    for (size_t j = 0; j < units->dimension; j++) {
        out[j] = units->origins[j] + encoder->fisher->whitening.mean[j] / units->scales[j];
    }
    return NLDS_OK;
}

nlds_status nlds_fisher_encoder_get_whitening(const nlds_fisher_encoder *encoder, double *out,
                                              size_t capacity)
{
    NLDS_TRY(NLDS_NOT_NULL(encoder));
    const nlds_whitening *whitening = &encoder->fisher->whitening;
    const size_t components = whitening->components;
    NLDS_TRY(nlds_validate_output("out", out, capacity, whitening->dimension, components));
    for (size_t j = 0; j < whitening->dimension; j++) {
        for (size_t c = 0; c < components; c++) {
            out[j * components + c] =
                whitening->basis[j * nlds_padded(components) + c] * encoder->units.scales[j];
        }
    }
    return NLDS_OK;
}

nlds_status nlds_fisher_encoder_copy_mixture(const nlds_fisher_encoder *encoder, nlds_mixture **out)
{
    NLDS_TRY(NLDS_CLEAR_OUT(out));
    NLDS_TRY(NLDS_NOT_NULL(encoder));
    return nlds_mixture_of(&encoder->fisher->gaussians, out);
}

/* Each run is summed in floats, and the runs in the doubles of `totals`. */
static nlds_status sum_points(const nlds_fisher_encoder *encoder, nlds_context *context,
                              const double *points, size_t count, float *sums, double *totals)
{
    const size_t dimension = encoder->units.dimension;
    const size_t sum_count = nlds_fisher_get_sum_count(encoder->fisher);
    nlds_status status = NLDS_OK;
    float *rows = NULL;
    NLDS_TRY(NLDS_NEW(rows, nlds_min(count, NLDS_RUN_ROWS) * dimension));
    for (size_t first = 0; first < count; first += NLDS_RUN_ROWS) {
        const size_t length = nlds_min(NLDS_RUN_ROWS, count - first);
        NLDS_TRY_OR_CLEAN_UP(nlds_parallel_report(context, "encoding points", first, count));
        nlds_units_apply(&encoder->units, points + first * dimension, length, rows, dimension);
        memset(sums, 0, sum_count * sizeof *sums);
        NLDS_TRY_OR_CLEAN_UP(
            nlds_fisher_accumulate_floats(encoder->fisher, context, rows, dimension, length, sums));
        for (size_t i = 0; i < sum_count; i++) {
            totals[i] += sums[i];
        }
    }
    for (size_t i = 0; i < sum_count; i++) {
        sums[i] = (float)totals[i];
    }
clean_up:
    nlds_free(rows);
    return status;
}

nlds_status nlds_fisher_encoder_encode(const nlds_fisher_encoder *encoder, nlds_context *context,
                                       const double *points, size_t count, double *out,
                                       size_t capacity)
{
    NLDS_DEFAULT_FLOATING_POINT;
    NLDS_TRY(NLDS_NOT_NULL(encoder));
    const size_t size = nlds_fisher_get_size(encoder->fisher);
    const size_t sum_count = nlds_fisher_get_sum_count(encoder->fisher);
    NLDS_TRY(nlds_validate_output("out", out, capacity, size, 1));
    NLDS_TRY(nlds_validate_coordinates("points", points, count, encoder->units.dimension));
    nlds_status status = NLDS_OK;
    float *sums = NULL;
    double *totals = NULL;
    NLDS_TRY_OR_CLEAN_UP(NLDS_NEW(sums, sum_count + size));
    NLDS_TRY_OR_CLEAN_UP(NLDS_NEW_ZEROED(totals, sum_count));
    NLDS_TRY_OR_CLEAN_UP(sum_points(encoder, context, points, count, sums, totals));
    float *vector = sums + sum_count;
    nlds_fisher_finish_floats(encoder->fisher, sums, vector);
    for (size_t i = 0; i < size; i++) {
        out[i] = vector[i];
    }
clean_up:
    nlds_free(totals);
    nlds_free(sums);
    return status;
}

static void write_fisher(nlds_writer *writer, const void *fisher)
{
    nlds_fisher_write(writer, fisher);
}

static void write_chunks(nlds_writer *writer, const void *object)
{
    const nlds_fisher_encoder *self = object;
    nlds_units_write_chunk(writer, &self->units);
    nlds_write_chunk(writer, CHUNK, 1, write_fisher, self->fisher);
}

static nlds_status read_chunks(nlds_reader *reader, void *object)
{
    nlds_fisher_encoder *self = object;
    nlds_reader fields;
    NLDS_TRY(nlds_units_read_chunk(reader, &self->units));
    NLDS_TRY(nlds_read_chunk(reader, CHUNK, 1, &fields));
    NLDS_TRY(nlds_fisher_read(&fields, &self->fisher));
    NLDS_TRY(nlds_require(nlds_fisher_get_dimension(self->fisher) == self->units.dimension,
                          "the units and the whitening differ in dimension"));
    return nlds_record_close(&fields);
}

size_t nlds_fisher_encoder_get_saved_size(const nlds_fisher_encoder *encoder)
{
    return encoder != NULL ? nlds_record_size(write_chunks, encoder) : 0;
}

nlds_status nlds_fisher_encoder_save(const nlds_fisher_encoder *encoder, void *buffer,
                                     size_t capacity)
{
    NLDS_TRY(NLDS_NOT_NULL(encoder));
    return nlds_record_write(NLDS_RECORD_FISHER, write_chunks, encoder, buffer, capacity);
}

nlds_status nlds_fisher_encoder_load(const void *buffer, size_t size, nlds_fisher_encoder **out)
{
    NLDS_DEFAULT_FLOATING_POINT;
    NLDS_TRY(NLDS_CLEAR_OUT(out));
    NLDS_TRY(NLDS_NEW_ZEROED(*out, 1));
    const nlds_status status =
        nlds_record_read(NLDS_RECORD_FISHER, read_chunks, buffer, size, *out);
    if (status != NLDS_OK) {
        nlds_fisher_encoder_destroy(*out);
        *out = NULL;
    }
    return status;
}
