#include "recognizer/clip_names.h"

#include "core/memory.h"
#include "core/validate.h"

#include <nlds/recognizer.h>

#include <string.h>

static const char CHUNK[] = "clip names";

nlds_status nlds_clip_names_set(nlds_clip_names *names, size_t clip, const char *name)
{
    NLDS_TRY(NLDS_NOT_NULL(name));
    const size_t length = strnlen(name, NLDS_RECOGNIZER_MAX_CLIP_NAME + 1);
    if (length > NLDS_RECOGNIZER_MAX_CLIP_NAME) {
        return NLDS_FAIL(NLDS_ERROR_LIMIT, "name is longer than the limit of %d bytes",
                         NLDS_RECOGNIZER_MAX_CLIP_NAME);
    }
    char *copy = NULL;
    if (length > 0) {
        NLDS_TRY(NLDS_RESERVE(names->texts, names->capacity, clip + 1));
        NLDS_TRY(NLDS_NEW_COPY(copy, name, length + 1));
        while (names->count <= clip) {
            names->texts[names->count++] = NULL;
        }
    }
    if (clip < names->count) {
        nlds_free(names->texts[clip]);
        names->texts[clip] = copy;
    }
    while (names->count > 0 && names->texts[names->count - 1] == NULL) {
        names->count--;
    }
    return NLDS_OK;
}

const char *nlds_clip_names_get(const nlds_clip_names *names, size_t clip)
{
    return clip < names->count && names->texts[clip] != NULL ? names->texts[clip] : "";
}

void nlds_clip_names_release(nlds_clip_names *names)
{
    for (size_t i = 0; i < names->count; i++) {
        nlds_free(names->texts[i]);
    }
    nlds_free(names->texts);
}

static void write_fields(nlds_writer *writer, const void *object)
{
    const nlds_clip_names *names = object;
    nlds_write_u64(writer, names->count);
    for (size_t i = 0; i < names->count; i++) {
        nlds_write_text(writer, nlds_clip_names_get(names, i));
    }
}

void nlds_clip_names_write(nlds_writer *writer, const nlds_clip_names *names)
{
    if (names->count > 0) {
        nlds_write_chunk(writer, CHUNK, 1, write_fields, names);
    }
}

nlds_status nlds_clip_names_read(nlds_reader *reader, size_t clip_count, nlds_clip_names *names)
{
    if (!nlds_next_chunk_is(reader, CHUNK)) {
        return NLDS_OK;
    }
    nlds_reader fields;
    size_t count = 0;
    NLDS_TRY(nlds_read_chunk(reader, CHUNK, 1, &fields));
    NLDS_TRY(nlds_read_size(&fields, "the count of clip names", 1, clip_count, &count));
    for (size_t i = 0; i < count; i++) {
        char name[NLDS_RECOGNIZER_MAX_CLIP_NAME + 1];
        NLDS_TRY(nlds_read_text(&fields, "a clip's name", NLDS_RECOGNIZER_MAX_CLIP_NAME, name));
        NLDS_TRY(nlds_clip_names_set(names, i, name));
    }
    NLDS_TRY(nlds_require(names->count == count, "the last clip name is empty"));
    return nlds_record_close(&fields);
}
