/* The caller's own text in a recognizer. It is NULL if it is empty. */
#ifndef NLDS_RECOGNIZER_METADATA_H
#define NLDS_RECOGNIZER_METADATA_H

#include "core/record.h"

/* A failure changes nothing. */
nlds_status nlds_metadata_set(char **metadata, const char *text);

/* A chunk, which is absent if the text is empty. The caller frees what is read, even on failure. */
void nlds_metadata_write(nlds_writer *writer, const char *metadata);
nlds_status nlds_metadata_read(nlds_reader *reader, char **metadata);

#endif
