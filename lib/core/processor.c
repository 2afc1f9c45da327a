#include "core/processor.h"

#ifdef __x86_64__

#include <cpuid.h>
#include <stdatomic.h>
#include <stdbool.h>

/* The bits of XCR0 by which the operating system says that it saves a level's registers. */
enum {
    AVX_STATE = 0x06,
    AVX512_STATE = 0xe6
};

static bool has_all(unsigned bits, unsigned wanted)
{
    return (bits & wanted) == wanted;
}

/* __builtin_cpu_supports() needs a runtime library that not every toolchain for macOS has. */
static nlds_simd detect(void)
{
    unsigned eax = 0, ebx = 0, ecx = 0, edx = 0, state = 0;
    if (!__get_cpuid(1, &eax, &ebx, &ecx, &edx) || !has_all(ecx, bit_OSXSAVE | bit_AVX | bit_FMA) ||
        !__get_cpuid_count(7, 0, &eax, &ebx, &ecx, &edx)) {
        return NLDS_SIMD_PORTABLE;
    }
    __asm__ volatile("xgetbv" : "=a"(state), "=d"(edx) : "c"(0));
    if (!has_all(state, AVX_STATE) || !has_all(ebx, bit_AVX2)) {
        return NLDS_SIMD_PORTABLE;
    }
    const unsigned avx512 = bit_AVX512F | bit_AVX512DQ | bit_AVX512BW | bit_AVX512VL;
    return has_all(state, AVX512_STATE) && has_all(ebx, avx512) ? NLDS_SIMD_AVX512 : NLDS_SIMD_AVX2;
}

/* The answer is kept, since CPUID takes microseconds in a virtual machine. */
nlds_simd nlds_processor_simd(void)
{
    static _Atomic nlds_simd level = NLDS_SIMD_SCALAR;
    if (level == NLDS_SIMD_SCALAR) {
        level = detect();
    }
    return level;
}

#else

nlds_simd nlds_processor_simd(void)
{
    return NLDS_SIMD_PORTABLE;
}

#endif
