/* Identifying a system in one line. */
#ifndef NLDS_TESTS_FIT_H
#define NLDS_TESTS_FIT_H

#include "support/suite.h"

#include <nlds/identifier.h>

#include <string.h>

static inline nlds_identifier *make_identifier(nlds_kernel_type type, size_t order)
{
    nlds_kernel *kernel = NULL;
    nlds_identifier *identifier = NULL;
    assert_ok(nlds_kernel_create(type, &kernel));
    assert_ok(nlds_identifier_create(kernel, order, &identifier));
    nlds_kernel_destroy(kernel);
    return identifier;
}

static inline nlds_system *fit_system(nlds_context *context, nlds_kernel_type type, size_t order,
                                      size_t dimension, const double *frames, size_t frame_count)
{
    nlds_identifier *identifier = make_identifier(type, order);
    nlds_system *system = NULL;
    assert_ok(nlds_identifier_fit(identifier, context, dimension, frames, frame_count, &system));
    nlds_identifier_destroy(identifier);
    return system;
}

/* The saved form, which lasts until the test ends. */
static inline unsigned char *saved_system(const nlds_system *system)
{
    const size_t size = nlds_system_get_saved_size(system);
    unsigned char *bytes = scratch(size, 1);
    assert_ok(nlds_system_save(system, bytes, size));
    return bytes;
}

static inline void assert_same_system(const nlds_system *a, const nlds_system *b)
{
    const size_t size = nlds_system_get_saved_size(a);
    assert_true(size == nlds_system_get_saved_size(b));
    assert_true(memcmp(saved_system(a), saved_system(b), size) == 0);
}

#endif
