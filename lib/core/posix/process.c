#include "core/os.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

void *nlds_os_allocate(size_t bytes, size_t alignment)
{
    void *block = NULL;
    return posix_memalign(&block, alignment, bytes) == 0 ? block : NULL;
}

void nlds_os_free(void *block)
{
    free(block);
}

bool nlds_os_can_map(size_t bytes)
{
    void *block = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return block != MAP_FAILED && munmap(block, bytes) == 0;
}

int64_t nlds_os_process_id(void)
{
    return getpid();
}

/* The thread inherits the mask. Signals that it raises by its own fault stay open: blocked, they
 * would kill the process past any handler. */
bool nlds_os_start_thread(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *),
                          void *argument)
{
    static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS, SIGABRT};
    sigset_t blocked;
    sigset_t previous;
    sigfillset(&blocked);
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++) {
        sigdelset(&blocked, faults[i]);
    }
    pthread_sigmask(SIG_SETMASK, &blocked, &previous);
    const bool started = pthread_create(thread, attributes, run, argument) == 0;
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    return started;
}

void nlds_os_on_fork(void (*before)(void), void (*in_parent)(void), void (*in_child)(void))
{
    pthread_atfork(before, in_parent, in_child);
}

#ifdef __ELF__
/* Weak, so that they are NULL unless the BLAS or the program has brought an OpenMP runtime. */
int omp_get_max_threads(void) __attribute__((weak));
void omp_set_num_threads(int count) __attribute__((weak));
#endif

int nlds_os_swap_openmp_threads(int count)
{
#ifdef __ELF__
    if (omp_get_max_threads != NULL && omp_set_num_threads != NULL) {
        const int earlier = omp_get_max_threads();
        omp_set_num_threads(count);
        return earlier;
    }
#endif
    return count;
}
