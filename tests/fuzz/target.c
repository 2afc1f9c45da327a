/* The entry point for libFuzzer. */
#include "fuzz/loader.h"

int LLVMFuzzerTestOneInput(const unsigned char *bytes, size_t size);

int LLVMFuzzerTestOneInput(const unsigned char *bytes, size_t size)
{
    load_and_use(bytes, size);
    return 0;
}
