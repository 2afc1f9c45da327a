/** @file
 *  What training chose, and what it noticed about the clips. A stored model keeps both.
 *
 *  nlds_recognizer_get_trained_weight() tells the rest of the choices: a cue with a share of 0 was
 *  left out. */
#ifndef NLDS_TRAINING_H
#define NLDS_TRAINING_H

#include <nlds/recognizer.h>

NLDS_BEGIN_DECLARATIONS

/** What a note says, and what its subject is. Later releases may add kinds. */
typedef enum nlds_note_kind {
    NLDS_NOTE_NONE = 0,       /**< There is no such note. */
    NLDS_NOTE_STILL_CLIP = 1, /**< This training clip is still, unlike its class. */
    NLDS_NOTE_OUTLIER = 2,    /**< This training clip is far from all others, or much flawed. */
    NLDS_NOTE_REMEDY = 3,     /**< This #nlds_remedy takes out what tells some classes apart. */
    NLDS_NOTE_FORCE_32_BITS = 0x7fffffff /**< Fixes the enum's width; not a value. */
} nlds_note_kind;

/** The ridge penalty of the trained model, whether fixed or chosen; 0 for NULL, an untrained
 *  recognizer, or a model of libnlds 1.1 that chose its own. Cannot fail.
 *  @threads May share the recognizer. */
NLDS_API double nlds_recognizer_get_trained_penalty(const nlds_recognizer *recognizer);

/** The number of notes that training left; 0 for NULL or an untrained recognizer. Cannot fail.
 *  @threads May share the recognizer. */
NLDS_API size_t nlds_recognizer_get_note_count(const nlds_recognizer *recognizer);

/** A note's kind; #NLDS_NOTE_NONE if there is no such note. Cannot fail.
 *  @threads May share the recognizer. */
NLDS_API nlds_note_kind nlds_recognizer_get_note_kind(const nlds_recognizer *recognizer,
                                                      size_t note);

/** The #nlds_remedy of an #NLDS_NOTE_REMEDY, and otherwise the number of the training clip that the
 *  note is about; `SIZE_MAX` if there is no such note. Cannot fail.
 *  @threads May share the recognizer. */
NLDS_API size_t nlds_recognizer_get_note_subject(const nlds_recognizer *recognizer, size_t note);

/** A note in words, to follow its subject's name and a colon. Cannot fail.
 *  @return Text that lives as long as the library; NULL if there is no such note.
 *  @threads May share the recognizer. */
NLDS_API const char *nlds_recognizer_get_note_text(const nlds_recognizer *recognizer, size_t note);

NLDS_END_DECLARATIONS

#endif
