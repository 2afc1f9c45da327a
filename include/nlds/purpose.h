/** @file
 *  Training without labels. A recognizer's purpose says what it learns from its clips, and so what
 *  its model is good for. */
#ifndef NLDS_PURPOSE_H
#define NLDS_PURPOSE_H

#include <nlds/recognizer.h>

NLDS_BEGIN_DECLARATIONS

/** What a recognizer is trained for. */
typedef enum nlds_purpose {
    NLDS_PURPOSE_CLASSIFY = 0,     /**< Naming actions, from labelled clips. */
    NLDS_PURPOSE_EMBED = 1,        /**< Giving vectors, from any clips; see embedder.h. */
    NLDS_PURPOSE_FIND_UNUSUAL = 2, /**< Finding what normal clips do not show; see novelty.h. */
    NLDS_PURPOSE_FORCE_32_BITS = 0x7fffffff /**< Fixes the enum's width; not a value. */
} nlds_purpose;

/** Sets the purpose, before any other option and any clip; #NLDS_PURPOSE_CLASSIFY unless set. Under
 *  the others, a clip's label may be NULL, and nlds_recognizer_predict() is refused.
 *
 *  It also sets the purpose's own defaults. #NLDS_PURPOSE_EMBED weighs motion more, and
 *  appearance less. #NLDS_PURPOSE_FIND_UNUSUAL has a cue of its own for frames, no remedy for
 *  small actors, a window of 128 rows of features, in which only NaN is missing, and 256 MB for
 *  `recognizer/sample bytes`.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_STATE (it is loaded, or has clips).
 *  @threads Needs the recognizer to itself. */
NLDS_API nlds_status nlds_recognizer_set_purpose(nlds_recognizer *recognizer, nlds_purpose purpose);

/** The purpose; #NLDS_PURPOSE_CLASSIFY for NULL. Cannot fail.
 *  @threads May share the recognizer. */
NLDS_API nlds_purpose nlds_recognizer_get_purpose(const nlds_recognizer *recognizer);

NLDS_END_DECLARATIONS

#endif
