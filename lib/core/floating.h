/* Computing under the default floating-point environment, whatever the caller's is.
 *
 * The vector loops make NaN and infinity on purpose, in lanes that they then discard, so a program
 * with traps on would get SIGFPE. The error bounds also assume rounding to nearest, with subnormal
 * numbers. */
#ifndef NLDS_CORE_FLOATING_H
#define NLDS_CORE_FLOATING_H

#include <fenv.h>

/* MinGW's fesetenv() leaves out MXCSR, the register of the vector unit, which does all the work. */
#if defined(__MINGW32__) && defined(__x86_64__)
#define NLDS_GET_MXCSR() __builtin_ia32_stmxcsr()
#define NLDS_SET_MXCSR(value) __builtin_ia32_ldmxcsr(value)
#else
#define NLDS_GET_MXCSR() 0
#define NLDS_SET_MXCSR(value) ((void)(value))
#endif

enum {
    NLDS_DEFAULT_MXCSR = 0x1f80
};

typedef struct nlds_environment {
    fenv_t standard;
    unsigned mxcsr;
} nlds_environment;

static inline nlds_environment nlds_environment_replace(void)
{
    nlds_environment callers = {.mxcsr = NLDS_GET_MXCSR()};
    fegetenv(&callers.standard);
    fesetenv(FE_DFL_ENV);
    NLDS_SET_MXCSR(NLDS_DEFAULT_MXCSR);
    return callers;
}

static inline void nlds_environment_restore(const nlds_environment *callers)
{
    fesetenv(&callers->standard);
    NLDS_SET_MXCSR(callers->mxcsr);
}

/* The first line of a public call that takes a context, an array of numbers or stored bytes, as
 * tests/docs/layers.py checks. The caller's modes and flags come back at every return. */
#define NLDS_DEFAULT_FLOATING_POINT                                                                \
    const nlds_environment callers_environment                                                     \
        __attribute__((cleanup(nlds_environment_restore), unused)) = nlds_environment_replace()

#endif
