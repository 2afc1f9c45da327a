/* The labels of a recognizer's classes. */
#ifndef NLDS_MODEL_LABELS_H
#define NLDS_MODEL_LABELS_H

#include "core/record.h"

typedef struct nlds_labels {
    char **texts;
    size_t count;
    size_t capacity;
} nlds_labels;

nlds_status nlds_validate_label(const char *label);

/* The label's class; the count of labels if it is new. */
size_t nlds_labels_find(const nlds_labels *labels, const char *label);

/* A failure changes nothing. */
nlds_status nlds_labels_append(nlds_labels *labels, const char *label);

/* Appends those of `others` that are new. A failure changes nothing. */
nlds_status nlds_labels_merge(nlds_labels *labels, const nlds_labels *others);

/* Keeps the first `count`. */
void nlds_labels_truncate(nlds_labels *labels, size_t count);

void nlds_labels_release(nlds_labels *labels);

void nlds_labels_write(nlds_writer *writer, const nlds_labels *labels);
nlds_status nlds_labels_read(nlds_reader *reader, size_t least, nlds_labels *labels);

#endif
