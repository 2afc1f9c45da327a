#include "model/labels.h"

#include "core/memory.h"
#include "core/validate.h"

#include <nlds/recognizer.h>

#include <string.h>

nlds_status nlds_validate_label(const char *label)
{
    NLDS_TRY(NLDS_NOT_NULL(label));
    if (label[0] == '\0') {
        return NLDS_FAIL(NLDS_ERROR_ARGUMENT, "label is empty");
    }
    if (strnlen(label, NLDS_RECOGNIZER_MAX_LABEL + 1) > NLDS_RECOGNIZER_MAX_LABEL) {
        return NLDS_FAIL(NLDS_ERROR_LIMIT, "label is longer than the limit of %d bytes",
                         NLDS_RECOGNIZER_MAX_LABEL);
    }
    return NLDS_OK;
}

size_t nlds_labels_find(const nlds_labels *labels, const char *label)
{
    size_t index = 0;
    while (index < labels->count && strcmp(labels->texts[index], label) != 0) {
        index++;
    }
    return index;
}

nlds_status nlds_labels_append(nlds_labels *labels, const char *label)
{
    NLDS_TRY(nlds_validate_size("the number of classes", labels->count + 1, 0,
                                NLDS_RECOGNIZER_MAX_CLASSES));
    NLDS_TRY(NLDS_RESERVE(labels->texts, labels->capacity, labels->count + 1));
    NLDS_TRY(NLDS_NEW_COPY(labels->texts[labels->count], label, strlen(label) + 1));
    labels->count++;
    return NLDS_OK;
}

nlds_status nlds_labels_merge(nlds_labels *labels, const nlds_labels *others)
{
    const size_t known = labels->count;
    nlds_status status = NLDS_OK;
    for (size_t i = 0; i < others->count && status == NLDS_OK; i++) {
        if (nlds_labels_find(labels, others->texts[i]) == labels->count) {
            status = nlds_labels_append(labels, others->texts[i]);
        }
    }
    if (status != NLDS_OK) {
        nlds_labels_truncate(labels, known);
    }
    return status;
}

void nlds_labels_truncate(nlds_labels *labels, size_t count)
{
    while (labels->count > count) {
        nlds_free(labels->texts[--labels->count]);
    }
}

void nlds_labels_release(nlds_labels *labels)
{
    nlds_labels_truncate(labels, 0);
    nlds_free(labels->texts);
}

void nlds_labels_write(nlds_writer *writer, const nlds_labels *labels)
{
    nlds_write_u64(writer, labels->count);
    for (size_t i = 0; i < labels->count; i++) {
        nlds_write_text(writer, labels->texts[i]);
    }
}

nlds_status nlds_labels_read(nlds_reader *reader, size_t least, nlds_labels *labels)
{
    size_t count = 0;
    NLDS_TRY(nlds_read_size(reader, "the class count", least, NLDS_RECOGNIZER_MAX_CLASSES, &count));
    for (size_t i = 0; i < count; i++) {
        char label[NLDS_RECOGNIZER_MAX_LABEL + 1];
        NLDS_TRY(nlds_read_text(reader, "a label", NLDS_RECOGNIZER_MAX_LABEL, label));
        NLDS_TRY(nlds_require(label[0] != '\0', "a label is empty"));
        NLDS_TRY(nlds_labels_append(labels, label));
    }
    return NLDS_OK;
}
