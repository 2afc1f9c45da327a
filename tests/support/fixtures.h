/* The stored files in tests/formats. The build defines FIXTURE_FOLDER. */
#ifndef NLDS_TESTS_FIXTURES_H
#define NLDS_TESTS_FIXTURES_H

#include "support/suite.h"

#include <stdio.h>

enum {
    LARGEST_FIXTURE = 1 << 19
};

/* The bytes last until the test ends. */
static inline unsigned char *read_fixture(const char *name, size_t *size)
{
    char path[4096];
    snprintf(path, sizeof path, "%s/%s", FIXTURE_FOLDER, name);
    unsigned char *bytes = scratch(LARGEST_FIXTURE, 1);
    FILE *file = fopen(path, "rb");
    assert_true(file != NULL);
    *size = fread(bytes, 1, LARGEST_FIXTURE, file);
    fclose(file);
    return bytes;
}

#endif
