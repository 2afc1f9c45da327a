/* All that differs between operating systems. posix/ and windows/ each define every function. */
#ifndef NLDS_CORE_OS_H
#define NLDS_CORE_OS_H

#include <nlds/status.h>

#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* For core/memory.c alone. Gives NULL if there is no memory. */
void *nlds_os_allocate(size_t bytes, size_t alignment);
void nlds_os_free(void *block);

/* Whether the system would now grant a mapping of this size, to a library that cannot report that
 * it did not. */
bool nlds_os_can_map(size_t bytes);

/* The cores that the process may run on, or its CPU quota, rounded up, if that is less. At least 1.
 */
size_t nlds_os_usable_cores(void);

/* Never 0. */
int64_t nlds_os_process_id(void);

/* Starts a thread that takes none of the program's signals, and tells whether it could. */
bool nlds_os_start_thread(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *),
                          void *argument);

/* As pthread_atfork(), where there is a fork. */
void nlds_os_on_fork(void (*before)(void), void (*in_parent)(void), void (*in_child)(void));

/* Sets the size of the calling thread's OpenMP teams and gives the earlier one. It does nothing if
 * no runtime is loaded, or on Windows and macOS, where none hangs after a fork. */
int nlds_os_swap_openmp_threads(int count);

typedef union nlds_os_file {
    int descriptor;
    void *handle;
} nlds_os_file;

/* Opens a regular file for reading. The calls on files fail with the cause, without the path. */
nlds_status nlds_os_open(const char *path, nlds_os_file *file, size_t *size);

/* Reads from the file's start, and lowers `size` if it ends sooner. */
nlds_status nlds_os_read_start(nlds_os_file file, unsigned char *bytes, size_t *size);
void nlds_os_close(nlds_os_file file);

/* Writes a file beside the target, syncs it and renames it into place. */
nlds_status nlds_os_replace(const char *path, const unsigned char *bytes, size_t size);

#endif
