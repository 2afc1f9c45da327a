/* What Debian's OpenBLAS takes from glibc and libgfortran, for musl.sh to link it against musl. */
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void *checked_memset(void *block, int value, size_t count) __asm__("__memset_chk");
int checked_snprintf(char *out, size_t size, int level, size_t room, const char *format,
                     ...) __asm__("__snprintf_chk");
void concatenate(size_t size, char *out, size_t a_size, const char *a, size_t b_size,
                 const char *b) __asm__("_gfortran_concat_string");
int checked_sprintf(char *out, int level, size_t room, const char *format,
                    ...) __asm__("__sprintf_chk");
void never_called(void);

void *checked_memset(void *block, int value, size_t count)
{
    return memset(block, value, count);
}

int checked_snprintf(char *out, size_t size, int level, size_t room, const char *format, ...)
{
    (void)level;
    va_list arguments;
    va_start(arguments, format);
    const int length = vsnprintf(out, size < room ? size : room, format, arguments);
    va_end(arguments);
    return length;
}

int checked_sprintf(char *out, int level, size_t room, const char *format, ...)
{
    (void)level;
    va_list arguments;
    va_start(arguments, format);
    const int length = vsnprintf(out, room, format, arguments);
    va_end(arguments);
    return length;
}

/* Fortran cuts a string to its variable's length, or pads it with spaces. */
void concatenate(size_t size, char *out, size_t a_size, const char *a, size_t b_size, const char *b)
{
    memset(out, ' ', size);
    for (size_t i = 0; i < size && i < a_size + b_size; i++) {
        out[i] = *(i < a_size ? a + i : b + (i - a_size));
    }
}

/* These serve only to print errors, and to count more than 1024 processors. */
void never_called(void)
{
    abort();
}

#define NEVER_CALLED(name)                                                                         \
    void glibc_##name(void) __asm__("__" #name) __attribute__((alias("never_called")))

NEVER_CALLED(fprintf_chk);
NEVER_CALLED(printf_chk);
NEVER_CALLED(sched_cpualloc);
NEVER_CALLED(sched_cpufree);
