/* Memory that ends at a forbidden page, so that reading or writing past it faults in any build. */
#ifndef NLDS_TESTS_GUARDED_H
#define NLDS_TESTS_GUARDED_H

#include <stddef.h>

/* The block is zeroed. The bytes before it hold a pattern that guarded_free() checks. */
void *guarded_allocate(size_t bytes) __attribute__((returns_nonnull));
void guarded_free(void *block, size_t bytes);

#endif
