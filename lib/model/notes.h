/* What training noticed about its clips and settings. */
#ifndef NLDS_MODEL_NOTES_H
#define NLDS_MODEL_NOTES_H

#include "core/record.h"

#include <nlds/training.h>

typedef struct nlds_note {
    nlds_note_kind kind;
    size_t subject; /* a clip, or a remedy */
} nlds_note;

typedef struct nlds_notes {
    nlds_note *list;
    size_t count;
    size_t capacity;
} nlds_notes;

nlds_status nlds_notes_add(nlds_notes *notes, nlds_note_kind kind, size_t subject);
bool nlds_notes_have(const nlds_notes *notes, nlds_note_kind kind, size_t subject);
void nlds_notes_release(nlds_notes *notes);

const char *nlds_note_text(nlds_note_kind kind);

void nlds_notes_write(nlds_writer *writer, const nlds_notes *notes);

/* Reads to the end of the reader. */
nlds_status nlds_notes_read(nlds_reader *reader, size_t clip_count, nlds_notes *notes);

#endif
