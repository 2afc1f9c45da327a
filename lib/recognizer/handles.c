/* The handles that are made from a recognizer, and copy what they need of it. */
#include "clip/clip.h"
#include "core/validate.h"
#include "recognizer/recognizer.h"
#include "scan/scanner.h"

nlds_status nlds_clip_create(const nlds_recognizer *recognizer, nlds_clip **out)
{
    NLDS_TRY(NLDS_CLEAR_OUT(out));
    NLDS_TRY(NLDS_NOT_NULL(recognizer));
    return nlds_clip_create_with(&recognizer->options, out);
}

nlds_status nlds_scanner_create(const nlds_recognizer *recognizer, nlds_span_callback *callback,
                                void *user_data, nlds_scanner **out)
{
    NLDS_TRY(NLDS_CLEAR_OUT(out));
    NLDS_TRY(nlds_recognizer_validate_trained(recognizer));
    NLDS_TRY(NLDS_NOT_NULL(callback));
    return nlds_scanner_create_on(recognizer->model, NULL, callback, user_data, out);
}

nlds_status nlds_scanner_create_with_listener(const nlds_recognizer *recognizer,
                                              nlds_span_listener *listener, void *user_data,
                                              nlds_scanner **out)
{
    NLDS_TRY(NLDS_CLEAR_OUT(out));
    NLDS_TRY(nlds_recognizer_validate_trained(recognizer));
    NLDS_TRY(NLDS_NOT_NULL(listener));
    return nlds_scanner_create_on(recognizer->model, listener, NULL, user_data, out);
}
