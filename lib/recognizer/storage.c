/* Recognizers to and from buffers and files. */
#include "core/file.h"
#include "core/memory.h"
#include "core/validate.h"
#include "model/format.h"
#include "model/version_1.h"
#include "recognizer/metadata.h"
#include "recognizer/recognizer.h"

/* Options that are only recorded may have changed since the model took its copy of the options. */
static void write_recognizer(nlds_writer *writer, const void *object)
{
    const nlds_recognizer *recognizer = object;
    nlds_options_write(writer, &recognizer->options, NLDS_ONLY_RECORDED);
    nlds_model_write(writer, recognizer->model);
    nlds_clip_names_write(writer, &recognizer->clip_names);
    nlds_metadata_write(writer, recognizer->metadata);
}

size_t nlds_recognizer_get_saved_size(const nlds_recognizer *recognizer)
{
    return nlds_recognizer_is_trained(recognizer) ? nlds_record_size(write_recognizer, recognizer)
                                                  : 0;
}

nlds_status nlds_recognizer_save(const nlds_recognizer *recognizer, void *buffer, size_t capacity)
{
    NLDS_TRY(nlds_recognizer_validate_trained(recognizer));
    return nlds_record_write(NLDS_RECORD_RECOGNIZER, write_recognizer, recognizer, buffer,
                             capacity);
}

static nlds_status read_model(nlds_reader *reader, unsigned version, nlds_recognizer *recognizer)
{
    nlds_model *model = recognizer->model;
    if (version == 1) {
        NLDS_TRY(nlds_model_read_version_1(reader, model));
    } else {
        NLDS_TRY(nlds_options_read(reader, &model->options));
        NLDS_TRY(nlds_model_read(reader, model));
        NLDS_TRY(nlds_clip_names_read(reader, model->clip_count, &recognizer->clip_names));
        NLDS_TRY(nlds_metadata_read(reader, &recognizer->metadata));
    }
    NLDS_TRY(nlds_record_close(reader));
    const nlds_status status = nlds_fusion_prepare(&model->fusion);
    if (status != NLDS_OK && status != NLDS_ERROR_MEMORY) {
        nlds_error_prefix("the data is malformed");
        return NLDS_ERROR_FORMAT;
    }
    return status;
}

nlds_status nlds_recognizer_load(const void *buffer, size_t size, nlds_recognizer **out)
{
    NLDS_DEFAULT_FLOATING_POINT;
    nlds_status status = NLDS_OK;
    nlds_reader reader;
    nlds_recognizer *self = NULL;
    NLDS_TRY(NLDS_CLEAR_OUT(out));
    NLDS_TRY(nlds_record_open(NLDS_RECORD_RECOGNIZER, buffer, size, &reader));
    NLDS_TRY(nlds_recognizer_create(&self));
    NLDS_TRY_OR_CLEAN_UP(nlds_model_create(&self->model));
    NLDS_TRY_OR_CLEAN_UP(read_model(&reader, nlds_record_version(buffer), self));
    self->options = self->model->options;
    self->purpose = self->model->purpose;
    self->is_loaded = true;
    *out = self;
    self = NULL;
clean_up:
    nlds_recognizer_destroy(self);
    return status;
}

nlds_status nlds_recognizer_save_file(const nlds_recognizer *recognizer, const char *path)
{
    nlds_status status = NLDS_OK;
    unsigned char *bytes = NULL;
    NLDS_TRY(nlds_recognizer_validate_trained(recognizer));
    NLDS_TRY(NLDS_NOT_NULL(path));
    const size_t size = nlds_recognizer_get_saved_size(recognizer);
    NLDS_TRY(NLDS_NEW(bytes, size));
    NLDS_TRY_OR_CLEAN_UP(nlds_recognizer_save(recognizer, bytes, size));
    status = nlds_file_replace(path, bytes, size);
clean_up:
    nlds_free(bytes);
    return status;
}

nlds_status nlds_recognizer_load_file(const char *path, nlds_recognizer **out)
{
    unsigned char *bytes = NULL;
    size_t size = 0;
    NLDS_TRY(NLDS_CLEAR_OUT(out));
    NLDS_TRY(NLDS_NOT_NULL(path));
    nlds_status status = nlds_file_read_record(path, NLDS_RECORD_RECOGNIZER, &bytes, &size);
    if (status == NLDS_OK) {
        status = nlds_recognizer_load(bytes, size, out);
    }
    if (status != NLDS_OK) {
        nlds_error_prefix("cannot load \"%.600s\"", path);
    }
    nlds_free(bytes);
    return status;
}
