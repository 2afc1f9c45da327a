/* Runs a call on all cores, hears of its progress, cancels it, and reads the error. */
#include "check.h"

#include <nlds/nlds.h>

enum {
    DIMENSION = 32,
    COUNT = 600
};

static int stop_if_asked(void *user_data, const char *stage, size_t done, size_t total)
{
    printf("%s: %zu of %zu\n", stage, done, total);
    return *(const int *)user_data;
}

int main(void)
{
    static double rows[COUNT * DIMENSION];
    static double distances[COUNT * COUNT];
    const size_t capacity = sizeof distances / sizeof *distances;
    nlds_kernel *kernel = NULL;
    CHECK(nlds_kernel_create(NLDS_KERNEL_CHI2, &kernel));

    int stop = 1;
    nlds_context *context = NULL;
    CHECK(nlds_context_create(&context));
    CHECK(nlds_context_set_progress(context, stop_if_asked, &stop));

    const nlds_status status = nlds_kernel_distances(kernel, context, DIMENSION, rows, COUNT, rows,
                                                     COUNT, distances, capacity);
    if (status != NLDS_OK) {
        printf("%s: %s\n", nlds_status_name(status), nlds_last_error());
    }
    nlds_context_destroy(context);
    nlds_kernel_destroy(kernel);
    return status == NLDS_ERROR_CANCELLED ? EXIT_SUCCESS : EXIT_FAILURE;
}
