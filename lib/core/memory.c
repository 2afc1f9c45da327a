#include "core/memory.h"

#include "core/os.h"
#include "core/size.h"

#include <stdint.h>
#include <string.h>

void *nlds_allocate(size_t count, size_t size)
{
    const size_t bytes = nlds_size_product(count, size);
    void *block =
        bytes <= PTRDIFF_MAX ? nlds_os_allocate(nlds_max(bytes, 1), NLDS_ALIGNMENT) : NULL;
    if (block == NULL) {
        nlds_error_set("there is no memory for %zu items of %zu bytes", count, size);
    }
    return block;
}

void *nlds_allocate_zeroed(size_t count, size_t size)
{
    void *block = nlds_allocate(count, size);
    if (block != NULL) {
        memset(block, 0, count * size);
    }
    return block;
}

void *nlds_allocate_copy(const void *source, size_t count, size_t size)
{
    void *block = nlds_allocate(count, size);
    if (block != NULL && count > 0) {
        memcpy(block, source, count * size);
    }
    return block;
}

void nlds_free(void *block)
{
    nlds_os_free(block);
}

nlds_status nlds_reserve(void *pointer_address, size_t *capacity, size_t needed, size_t size)
{
    if (needed <= *capacity) {
        return NLDS_OK;
    }
    const size_t grown = nlds_max(needed, *capacity + *capacity / 2);
    void *block = nlds_allocate(grown, size);
    if (block == NULL) {
        return NLDS_ERROR_MEMORY;
    }
    void *old = NULL;
    memcpy(&old, pointer_address, sizeof old);
    if (old != NULL) {
        memcpy(block, old, *capacity * size);
    }
    nlds_free(old);
    memcpy(pointer_address, &block, sizeof block);
    *capacity = grown;
    return NLDS_OK;
}
