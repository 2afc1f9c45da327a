/* Computing under the default floating-point environment, whatever the caller's is.
 *
 * The vector loops make NaN and infinity on purpose, in lanes that they then discard, so a program
 * with traps on would get SIGFPE. The error bounds also assume rounding to nearest, with subnormal
 * numbers. */
#ifndef NLDS_CORE_FLOATING_H
#define NLDS_CORE_FLOATING_H

#include <fenv.h>

static inline fenv_t nlds_environment_replace(void)
{
    fenv_t callers;
    fegetenv(&callers);
    fesetenv(FE_DFL_ENV);
    return callers;
}

static inline void nlds_environment_restore(const fenv_t *callers)
{
    fesetenv(callers);
}

/* The first line of a public call that takes a context, an array of numbers or stored bytes, as
 * tests/docs/layers.py checks. The caller's modes and flags come back at every return. */
#define NLDS_DEFAULT_FLOATING_POINT                                                                \
    const fenv_t callers_environment __attribute__((cleanup(nlds_environment_restore), unused)) =  \
        nlds_environment_replace()

#endif
