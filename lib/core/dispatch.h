/* Choosing a hot loop's SIMD level at run time.
 *
 * A header declares a struct of function pointers, `struct nlds_x_loops`, and follows it with
 * NLDS_DECLARE_LOOPS(nlds_x_loops). The file x_simd.c, compiled once for each level, fills it in
 * with NLDS_DEFINE_LOOPS from core/vector.h. Callers get the table from nlds_x_loops_for(context).
 */
#ifndef NLDS_CORE_DISPATCH_H
#define NLDS_CORE_DISPATCH_H

#include <nlds/context.h>

/* The lanes of the widest level, for padding that suits every level. */
enum {
    NLDS_MAX_DOUBLE_LANES = 8,
    NLDS_MAX_FLOAT_LANES = 16
};

#ifdef __x86_64__
#define NLDS_LOOP_TABLES(name) &name##_scalar, &name##_portable, &name##_avx2, &name##_avx512
#else
#define NLDS_LOOP_TABLES(name) &name##_scalar, &name##_portable
#endif

#define NLDS_DECLARE_LOOPS(name)                                                                   \
    extern const struct name name##_scalar, name##_portable, name##_avx2, name##_avx512;           \
    static inline const struct name *name##_for(const nlds_context *context)                       \
    {                                                                                              \
        const struct name *const tables[] = {NLDS_LOOP_TABLES(name)};                              \
        return tables[nlds_context_get_simd(context)];                                             \
    }                                                                                              \
    struct name

#endif
