#include "model/notes.h"

#include "core/error.h"
#include "core/memory.h"

static const char *const TEXTS[] = {
    [NLDS_NOTE_STILL_CLIP] = "it shows no motion, unlike most clips of its class",
    [NLDS_NOTE_OUTLIER] = "it lies far from all other clips, or its values are wild, frozen or "
                          "codes for missing ones",
    [NLDS_NOTE_REMEDY] = "it takes out what tells some classes apart; turn it off",
};

enum {
    LAST_KIND = sizeof TEXTS / sizeof *TEXTS - 1
};

nlds_status nlds_notes_add(nlds_notes *notes, nlds_note_kind kind, size_t subject)
{
    NLDS_TRY(NLDS_RESERVE(notes->list, notes->capacity, notes->count + 1));
    notes->list[notes->count++] = (nlds_note){kind, subject};
    return NLDS_OK;
}

bool nlds_notes_have(const nlds_notes *notes, nlds_note_kind kind, size_t subject)
{
    for (size_t i = 0; i < notes->count; i++) {
        if (notes->list[i].kind == kind && notes->list[i].subject == subject) {
            return true;
        }
    }
    return false;
}

void nlds_notes_release(nlds_notes *notes)
{
    nlds_free(notes->list);
}

const char *nlds_note_text(nlds_note_kind kind)
{
    return TEXTS[kind];
}

void nlds_notes_write(nlds_writer *writer, const nlds_notes *notes)
{
    for (size_t i = 0; i < notes->count; i++) {
        nlds_write_u64(writer, notes->list[i].kind);
        nlds_write_u64(writer, notes->list[i].subject);
    }
}

nlds_status nlds_notes_read(nlds_reader *reader, size_t clip_count, nlds_notes *notes)
{
    while (reader->remaining > 0) {
        size_t kind = 0;
        size_t subject = 0;
        NLDS_TRY(nlds_read_size(reader, "a note's kind", 1, LAST_KIND, &kind));
        NLDS_TRY(nlds_read_size(reader, "a note's subject", 0,
                                kind == NLDS_NOTE_REMEDY ? NLDS_REMEDY_CLUTTER : clip_count - 1,
                                &subject));
        NLDS_TRY(nlds_notes_add(notes, (nlds_note_kind)kind, subject));
    }
    return NLDS_OK;
}
