/* The names that a caller has given to training clips. */
#ifndef NLDS_RECOGNIZER_CLIP_NAMES_H
#define NLDS_RECOGNIZER_CLIP_NAMES_H

#include "core/record.h"

/* A clip past the count, or with NULL, has no name. The last is never NULL. */
typedef struct nlds_clip_names {
    char **texts;
    size_t count;
    size_t capacity;
} nlds_clip_names;

/* An empty name removes the old one. A failure changes nothing. */
nlds_status nlds_clip_names_set(nlds_clip_names *names, size_t clip, const char *name);

const char *nlds_clip_names_get(const nlds_clip_names *names, size_t clip);

void nlds_clip_names_release(nlds_clip_names *names);

/* A chunk, which is absent if no clip has a name. */
void nlds_clip_names_write(nlds_writer *writer, const nlds_clip_names *names);
nlds_status nlds_clip_names_read(nlds_reader *reader, size_t clip_count, nlds_clip_names *names);

#endif
