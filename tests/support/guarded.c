#include "support/guarded.h"

#include "core/size.h"
#include "support/suite.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    PATTERN = 0xa5,
    PATTERN_BYTES = 128
};

static size_t page_size(void)
{
    return (size_t)sysconf(_SC_PAGESIZE);
}

static size_t usable_size(size_t bytes)
{
    return nlds_round_up(bytes + PATTERN_BYTES, page_size());
}

void *guarded_allocate(size_t bytes)
{
    const size_t usable = usable_size(bytes);
    unsigned char *pages = mmap(NULL, usable + page_size(), PROT_READ | PROT_WRITE,
                                MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    assert_true((intptr_t)pages != -1);
    assert_true(mprotect(pages + usable, page_size(), PROT_NONE) == 0);
    unsigned char *block = pages + usable - bytes;
    memset(block - PATTERN_BYTES, PATTERN, PATTERN_BYTES);
    return block;
}

void guarded_free(void *block, size_t bytes)
{
    unsigned char *start = block;
    for (ptrdiff_t i = 1; i <= PATTERN_BYTES; i++) {
        assert_true(start[-i] == PATTERN);
    }
    const size_t usable = usable_size(bytes);
    assert_true(munmap(start + bytes - usable, usable + page_size()) == 0);
}
