/* What the fuzzer and the unit tests do with stored bytes. */
#ifndef NLDS_TESTS_LOADER_H
#define NLDS_TESTS_LOADER_H

#include <stdbool.h>
#include <stddef.h>

/* Gives the bytes to every loader, as they are and with their checksums and length made right, and
 * uses whatever loads. Aborts on a broken promise. Tells whether anything loaded. */
bool load_and_use(const unsigned char *bytes, size_t size);

#endif
