/* The public view of what training chose and noticed. */
#include "recognizer/recognizer.h"

double nlds_recognizer_get_trained_penalty(const nlds_recognizer *recognizer)
{
    return nlds_recognizer_is_trained(recognizer) ? recognizer->model->penalty : 0;
}

size_t nlds_recognizer_get_note_count(const nlds_recognizer *recognizer)
{
    return nlds_recognizer_is_trained(recognizer) ? recognizer->model->notes.count : 0;
}

static nlds_note note_at(const nlds_recognizer *recognizer, size_t note)
{
    return note < nlds_recognizer_get_note_count(recognizer)
               ? recognizer->model->notes.list[note]
               : (nlds_note){NLDS_NOTE_NONE, SIZE_MAX};
}

nlds_note_kind nlds_recognizer_get_note_kind(const nlds_recognizer *recognizer, size_t note)
{
    return note_at(recognizer, note).kind;
}

size_t nlds_recognizer_get_note_subject(const nlds_recognizer *recognizer, size_t note)
{
    return note_at(recognizer, note).subject;
}

const char *nlds_recognizer_get_note_text(const nlds_recognizer *recognizer, size_t note)
{
    return nlds_note_text(note_at(recognizer, note).kind);
}
