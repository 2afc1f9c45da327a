/** @file
 *  The library's version, at compile time and at run time. */
#ifndef NLDS_VERSION_H
#define NLDS_VERSION_H

#include <nlds/api.h>

/** Rises, with the soname, when the ABI breaks. */
#define NLDS_VERSION_MAJOR 1
/** Rises when calls or enum members are added. */
#define NLDS_VERSION_MINOR 2
/** Rises with a release that only mends. */
#define NLDS_VERSION_PATCH 0
/** The headers' version as text. */
#define NLDS_VERSION_STRING "1.2.0"
/** The headers' version as one number that orders releases. */
#define NLDS_VERSION_NUMBER                                                                        \
    (NLDS_VERSION_MAJOR * 10000 + NLDS_VERSION_MINOR * 100 + NLDS_VERSION_PATCH)

NLDS_BEGIN_DECLARATIONS

/** The #NLDS_VERSION_NUMBER of the library that is loaded. Cannot fail.
 *  @threads Any. */
NLDS_API int nlds_version_number(void);

/** The #NLDS_VERSION_STRING of the library that is loaded, in static storage. Cannot fail.
 *  @threads Any. */
NLDS_API const char *nlds_version_string(void);

NLDS_END_DECLARATIONS

#endif
