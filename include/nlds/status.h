/** @file
 *  Status codes and error sentences.
 *
 *  A call that fails returns a status other than #NLDS_OK, leaves a sentence in nlds_last_error()
 *  and leaves every handle as it was. The contents of its output arrays are then unspecified.
 *  The library never prints, aborts or exits. */
#ifndef NLDS_STATUS_H
#define NLDS_STATUS_H

#include <nlds/api.h>

NLDS_BEGIN_DECLARATIONS

/** The outcome of a call. */
typedef enum nlds_status {
    NLDS_OK = 0,              /**< Success. */
    NLDS_ERROR_ARGUMENT = 1,  /**< A NULL pointer, or a size or setting out of range. */
    NLDS_ERROR_DATA = 2,      /**< Input values that cannot be used, such as NaN. */
    NLDS_ERROR_CAPACITY = 3,  /**< An output array is too short. */
    NLDS_ERROR_MISMATCH = 4,  /**< Two inputs do not belong together. */
    NLDS_ERROR_LIMIT = 5,     /**< A size is past a documented limit. */
    NLDS_ERROR_STATE = 6,     /**< The handle is not ready for this call. */
    NLDS_ERROR_MEMORY = 7,    /**< An allocation failed. */
    NLDS_ERROR_NUMERIC = 8,   /**< A result overflows, or an iteration did not converge. */
    NLDS_ERROR_CANCELLED = 9, /**< The progress callback asked to stop. */
    NLDS_ERROR_FILE = 10,     /**< A file could not be read or written. */
    NLDS_ERROR_FORMAT = 11,   /**< Stored data is truncated, altered, newer or of another kind. */
    NLDS_STATUS_FORCE_32_BITS = 0x7fffffff /**< Fixes the enum's width; not a value. */
} nlds_status;

/** The cause of this thread's latest failure, as a sentence; empty before the first.
 *  @return Text that the library owns, never NULL, valid until this thread's next failing call.
 *  @threads Any; each thread has its own sentence. */
NLDS_API const char *nlds_last_error(void);

/** Replaces this thread's sentence. A callback that returns a failure names the cause with it, as
 *  does a library that is built on this one. Cannot fail.
 *  @param text Copied, and cut to 1,023 bytes; NULL counts as empty.
 *  @threads Any. */
NLDS_API void nlds_set_last_error(const char *text);

/** The name of a status, such as "NLDS_ERROR_DATA".
 *  @return Static text, never NULL; "unknown status" for a value that is none.
 *  @threads Any. */
NLDS_API const char *nlds_status_name(nlds_status status);

NLDS_END_DECLARATIONS

#endif
