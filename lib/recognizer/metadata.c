#include "recognizer/metadata.h"

#include "core/memory.h"
#include "core/validate.h"

#include <nlds/recognizer.h>

#include <string.h>

static const char CHUNK[] = "metadata";

nlds_status nlds_metadata_set(char **metadata, const char *text)
{
    NLDS_TRY(NLDS_NOT_NULL(text));
    const size_t length = strnlen(text, NLDS_RECOGNIZER_MAX_METADATA + 1);
    if (length > NLDS_RECOGNIZER_MAX_METADATA) {
        return NLDS_FAIL(NLDS_ERROR_LIMIT, "text is longer than the limit of %d bytes",
                         NLDS_RECOGNIZER_MAX_METADATA);
    }
    char *copy = NULL;
    if (length > 0) {
        NLDS_TRY(NLDS_NEW_COPY(copy, text, length + 1));
    }
    nlds_free(*metadata);
    *metadata = copy;
    return NLDS_OK;
}

static void write_fields(nlds_writer *writer, const void *text)
{
    nlds_write_text(writer, text);
}

void nlds_metadata_write(nlds_writer *writer, const char *metadata)
{
    if (metadata != NULL) {
        nlds_write_chunk(writer, CHUNK, 1, write_fields, metadata);
    }
}

nlds_status nlds_metadata_read(nlds_reader *reader, char **metadata)
{
    if (!nlds_next_chunk_is(reader, CHUNK)) {
        return NLDS_OK;
    }
    nlds_reader fields;
    NLDS_TRY(nlds_read_chunk(reader, CHUNK, 1, &fields));
    NLDS_TRY(nlds_require(fields.remaining <= NLDS_RECOGNIZER_MAX_METADATA + sizeof(uint64_t),
                          "the metadata is too long"));
    NLDS_TRY(NLDS_NEW(*metadata, fields.remaining + 1));
    NLDS_TRY(nlds_read_text(&fields, "the metadata", fields.remaining, *metadata));
    NLDS_TRY(nlds_require(**metadata != '\0', "the metadata is empty"));
    return nlds_record_close(&fields);
}
