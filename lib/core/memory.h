/* Checked allocation: all of the library's memory comes from here. */
#ifndef NLDS_CORE_MEMORY_H
#define NLDS_CORE_MEMORY_H

#include "core/error.h"

#include <stdbool.h>
#include <stddef.h>

/* Every block is aligned to a cache line, which suits the widest vector. */
enum {
    NLDS_ALIGNMENT = 64
};

/* Each gives a block even for a count of 0, or NULL with the sentence set. */
void *nlds_allocate(size_t count, size_t size) __attribute__((malloc));
void *nlds_allocate_zeroed(size_t count, size_t size) __attribute__((malloc));
void *nlds_allocate_copy(const void *source, size_t count, size_t size) __attribute__((malloc));

void nlds_free(void *block);

/* These assign to a typed pointer and yield a status, for use with NLDS_TRY. */
#define NLDS_ALLOCATED(assignment) ((assignment) != NULL ? NLDS_OK : NLDS_ERROR_MEMORY)
#define NLDS_ELEMENT_SIZE(pointer) sizeof(__typeof__(*(pointer)))
#define NLDS_NEW(pointer, count)                                                                   \
    NLDS_ALLOCATED((pointer) = nlds_allocate((count), NLDS_ELEMENT_SIZE(pointer)))
#define NLDS_NEW_ZEROED(pointer, count)                                                            \
    NLDS_ALLOCATED((pointer) = nlds_allocate_zeroed((count), NLDS_ELEMENT_SIZE(pointer)))
#define NLDS_NEW_COPY(pointer, source, count)                                                      \
    NLDS_ALLOCATED((pointer) = nlds_allocate_copy((source), (count), NLDS_ELEMENT_SIZE(pointer)))

/* Grows an array geometrically until it holds `needed` elements. Failure leaves it as it was. */
#define NLDS_RESERVE(pointer, capacity, needed)                                                    \
    nlds_reserve(&(pointer), &(capacity), (needed), NLDS_ELEMENT_SIZE(pointer))
nlds_status nlds_reserve(void *pointer_address, size_t *capacity, size_t needed, size_t size);

#endif
