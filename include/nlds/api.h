/** @file
 *  Macros that every other header uses. */
#ifndef NLDS_API_H
#define NLDS_API_H

/** Marks a function that the shared library exports. A DLL takes its exports from the linker's
 *  version script, so that the same headers serve the static library. */
#if defined(__GNUC__) && !defined(_WIN32)
#define NLDS_API __attribute__((visibility("default")))
#else
#define NLDS_API
#endif

/** `const` in C++ and empty in C, so that an ordinary array of pointers passes in both. */
#ifdef __cplusplus
#define NLDS_CXX_CONST const
#else
#define NLDS_CXX_CONST
#endif

/** @cond */
#ifdef __cplusplus
#define NLDS_BEGIN_DECLARATIONS extern "C" {
#define NLDS_END_DECLARATIONS }
#else
#define NLDS_BEGIN_DECLARATIONS
#define NLDS_END_DECLARATIONS
#endif
/** @endcond */

#endif
