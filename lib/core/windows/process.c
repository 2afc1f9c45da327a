#include "core/os.h"

#include <malloc.h>
#include <windows.h>

void *nlds_os_allocate(size_t bytes, size_t alignment)
{
    return _aligned_malloc(bytes, alignment);
}

void nlds_os_free(void *block)
{
    _aligned_free(block);
}

bool nlds_os_can_map(size_t bytes)
{
    void *block = VirtualAlloc(NULL, bytes, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
    return block != NULL && VirtualFree(block, 0, MEM_RELEASE);
}

/* The mask is empty for a process that spans several groups of 64 processors. */
size_t nlds_os_usable_cores(void)
{
    DWORD_PTR allowed = 0;
    DWORD_PTR present = 0;
    if (GetProcessAffinityMask(GetCurrentProcess(), &allowed, &present) && allowed != 0) {
        return (size_t)__builtin_popcountll(allowed);
    }
    const DWORD active = GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
    return active > 0 ? active : 1;
}

int64_t nlds_os_process_id(void)
{
    return GetCurrentProcessId();
}

bool nlds_os_start_thread(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *),
                          void *argument)
{
    return pthread_create(thread, attributes, run, argument) == 0;
}

void nlds_os_on_fork(void (*before)(void), void (*in_parent)(void), void (*in_child)(void))
{
    (void)before;
    (void)in_parent;
    (void)in_child;
}

int nlds_os_swap_openmp_threads(int count)
{
    return count;
}
