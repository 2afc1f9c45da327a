#include "core/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static _Thread_local char sentence[NLDS_ERROR_TEXT_SIZE];
static _Thread_local unsigned serial;

unsigned nlds_error_get_serial(void)
{
    return serial;
}

const char *nlds_last_error(void)
{
    return sentence;
}

void nlds_set_last_error(const char *text)
{
    /* The text may be this thread's own sentence, or a part of it. */
    const size_t length = text != NULL ? strnlen(text, sizeof sentence - 1) : 0;
    memmove(sentence, text != NULL ? text : "", length);
    sentence[length] = '\0';
    serial++;
}

void nlds_error_set(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(sentence, sizeof sentence, format, arguments);
    va_end(arguments);
    serial++;
}

void nlds_error_prefix(const char *format, ...)
{
    /* Half the room each, so that a long path cannot push the cause out. */
    char prefix[NLDS_ERROR_TEXT_SIZE / 2 - 2];
    char cause[NLDS_ERROR_TEXT_SIZE / 2] = {0};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(prefix, sizeof prefix, format, arguments);
    va_end(arguments);
    memcpy(cause, sentence, sizeof cause - 1);
    nlds_error_set("%s: %s", prefix, cause);
}

const char *nlds_status_name(nlds_status status)
{
    static const char *const names[] = {
        [NLDS_OK] = "NLDS_OK",
        [NLDS_ERROR_ARGUMENT] = "NLDS_ERROR_ARGUMENT",
        [NLDS_ERROR_DATA] = "NLDS_ERROR_DATA",
        [NLDS_ERROR_CAPACITY] = "NLDS_ERROR_CAPACITY",
        [NLDS_ERROR_MISMATCH] = "NLDS_ERROR_MISMATCH",
        [NLDS_ERROR_LIMIT] = "NLDS_ERROR_LIMIT",
        [NLDS_ERROR_STATE] = "NLDS_ERROR_STATE",
        [NLDS_ERROR_MEMORY] = "NLDS_ERROR_MEMORY",
        [NLDS_ERROR_NUMERIC] = "NLDS_ERROR_NUMERIC",
        [NLDS_ERROR_CANCELLED] = "NLDS_ERROR_CANCELLED",
        [NLDS_ERROR_FILE] = "NLDS_ERROR_FILE",
        [NLDS_ERROR_FORMAT] = "NLDS_ERROR_FORMAT",
    };
    return (size_t)status < sizeof names / sizeof *names ? names[status] : "unknown status";
}
