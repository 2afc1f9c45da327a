/* What the processor can do. */
#ifndef NLDS_CORE_PROCESSOR_H
#define NLDS_CORE_PROCESSOR_H

#include <nlds/context.h>

/* The best level that the processor has and whose registers the operating system saves. */
nlds_simd nlds_processor_simd(void);

#endif
