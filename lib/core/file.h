/* Whole files, read with care and replaced atomically. */
#ifndef NLDS_CORE_FILE_H
#define NLDS_CORE_FILE_H

#include "core/record.h"

/* Reads no more than the record at the start of a regular file claims, and one byte beyond if there
 * is one, for nlds_record_open() to judge. The caller frees the bytes, after a failure too. */
nlds_status nlds_file_read_record(const char *path, nlds_record_kind kind, unsigned char **bytes,
                                  size_t *size);

/* Writes a file beside the target, syncs it and renames it into place. */
nlds_status nlds_file_replace(const char *path, const void *bytes, size_t size);

#endif
