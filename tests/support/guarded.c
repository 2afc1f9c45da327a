#include "support/guarded.h"

#include "core/size.h"
#include "support/suite.h"

#include <string.h>

#ifdef _WIN32
#include <windows.h>
#else
#include <sys/mman.h>
#endif

enum {
    FILL = 0xa5,
    FILL_BYTES = 128,
    /* A multiple of every system's page. */
    GUARD_BYTES = 1 << 16
};

/* Usable memory, followed by a guard that faults when touched. */
static unsigned char *map(size_t usable)
{
#ifdef _WIN32
    unsigned char *pages = VirtualAlloc(NULL, usable + GUARD_BYTES, MEM_RESERVE, PAGE_NOACCESS);
    assert_true(pages != NULL && VirtualAlloc(pages, usable, MEM_COMMIT, PAGE_READWRITE) != NULL);
#else
    unsigned char *pages =
        mmap(NULL, usable + GUARD_BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    assert_true((intptr_t)pages != -1 && mprotect(pages, usable, PROT_READ | PROT_WRITE) == 0);
#endif
    return pages;
}

static void unmap(unsigned char *pages, size_t usable)
{
#ifdef _WIN32
    (void)usable;
    assert_true(VirtualFree(pages, 0, MEM_RELEASE));
#else
    assert_true(munmap(pages, usable + GUARD_BYTES) == 0);
#endif
}

static size_t usable_size(size_t bytes)
{
    return nlds_round_up(bytes + FILL_BYTES, GUARD_BYTES);
}

void *guarded_allocate(size_t bytes)
{
    const size_t usable = usable_size(bytes);
    unsigned char *block = map(usable) + usable - bytes;
    memset(block - FILL_BYTES, FILL, FILL_BYTES);
    return block;
}

void guarded_free(void *block, size_t bytes)
{
    unsigned char *start = block;
    for (ptrdiff_t i = 1; i <= FILL_BYTES; i++) {
        assert_true(start[-i] == FILL);
    }
    const size_t usable = usable_size(bytes);
    unmap(start + bytes - usable, usable);
}
