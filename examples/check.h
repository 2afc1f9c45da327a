/* The examples stop at the first failure, and say what it was. */
#ifndef EXAMPLES_CHECK_H
#define EXAMPLES_CHECK_H

#include <nlds/status.h>

#include <stdio.h>
#include <stdlib.h>

#define CHECK(call) exit_on_failure(call)

static inline void exit_on_failure(nlds_status status)
{
    if (status != NLDS_OK) {
        fprintf(stderr, "%s\n", nlds_last_error());
        exit(EXIT_FAILURE);
    }
}

#endif
