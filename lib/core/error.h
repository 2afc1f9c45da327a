/* Failing with a sentence, and passing a failure up. */
#ifndef NLDS_CORE_ERROR_H
#define NLDS_CORE_ERROR_H

#include <nlds/status.h>

enum {
    NLDS_ERROR_TEXT_SIZE = 1024
};

/* To MinGW's GCC, "printf" means Microsoft's, which has no %zu. The build asks for MinGW's own. */
#if defined(__MINGW32__) && !defined(__clang__)
#define NLDS_FORMATS_ERROR __attribute__((format(gnu_printf, 1, 2), cold))
#else
#define NLDS_FORMATS_ERROR __attribute__((format(printf, 1, 2), cold))
#endif

void nlds_error_set(const char *format, ...) NLDS_FORMATS_ERROR;

/* Puts "<words>: " before this thread's sentence, to say which of many inputs it concerns. */
void nlds_error_prefix(const char *format, ...) NLDS_FORMATS_ERROR;

/* It changes whenever this thread's sentence is set. */
unsigned nlds_error_get_serial(void);

/* Passes on a callback's status. A failure gets a sentence unless it has set one since `serial`. */
static inline nlds_status nlds_explain_callback(nlds_status status, unsigned serial,
                                                const char *callback)
{
    if (status != NLDS_OK && serial == nlds_error_get_serial()) {
        nlds_error_set("%s failed with %s", callback, nlds_status_name(status));
    }
    return status;
}

/* Sets the sentence and yields `status`. A macro, so that static analysis sees the value. */
#define NLDS_FAIL(status, ...) (nlds_error_set(__VA_ARGS__), (status))

/* Returns a failure to the caller. For functions that hold nothing. */
#define NLDS_TRY(call)                                                                             \
    do {                                                                                           \
        const nlds_status tried = (call);                                                          \
        if (tried != NLDS_OK) {                                                                    \
            return tried;                                                                          \
        }                                                                                          \
    } while (0)

/* Leaves a failure in `status` and jumps to the function's one label, `clean_up`. */
#define NLDS_TRY_OR_CLEAN_UP(call)                                                                 \
    do {                                                                                           \
        status = (call);                                                                           \
        if (status != NLDS_OK) {                                                                   \
            goto clean_up;                                                                         \
        }                                                                                          \
    } while (0)

#endif
