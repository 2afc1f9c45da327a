/* The inside of a frame kernel, and frames in the form in which it compares them. */
#ifndef NLDS_KERNEL_KERNEL_H
#define NLDS_KERNEL_KERNEL_H

#include "core/record.h"

#include <nlds/kernel.h>

#include <stdbool.h>

/* It owns nothing, so it is copied by value. */
struct nlds_kernel {
    nlds_kernel_type type;
    double gamma;
    size_t bands;
    nlds_kernel_callback *callback;
    void *user_data;
};

/* The dimension is from 1 to the limit, and MDPA's bands divide it. */
nlds_status nlds_kernel_validate_dimension(const nlds_kernel *kernel, size_t dimension);

/* NLDS_ERROR_MISMATCH unless both give the same values. Settings that a type ignores may differ. */
nlds_status nlds_kernel_validate_same(const nlds_kernel *a, const nlds_kernel *b);

static inline bool nlds_kernel_takes_histograms(const nlds_kernel *kernel)
{
    return kernel->type <= NLDS_KERNEL_HIST;
}

/* True if the kernel is the dot product of prepared rows. */
static inline bool nlds_kernel_has_feature_map(const nlds_kernel *kernel)
{
    return kernel->type == NLDS_KERNEL_GEODESIC || kernel->type == NLDS_KERNEL_LINEAR;
}

/* Checks the dimension and the rows, which sentences call `name`, and writes count x dimension
 * numbers: the scaled histogram (chi2, HIST), its square root (geodesic), its cumulative sums
 * (MDPA), or the row itself. A histogram kernel's are from 0 to 1. */
nlds_status nlds_kernel_prepare(const nlds_kernel *kernel, nlds_context *context, const char *name,
                                size_t dimension, const double *rows, size_t count,
                                double *prepared);

/* Fills out[i * b_count + j] from prepared rows. It is cheap on small blocks and may be called in a
 * task. Any finite rows give finite values or a status. */
nlds_status nlds_kernel_prepared_values(const nlds_kernel *kernel, nlds_context *context,
                                        size_t dimension, const double *a, size_t a_count,
                                        const double *b, size_t b_count, double *out);

/* Settings only. A custom kernel cannot be stored: refuse it before writing. */
void nlds_kernel_write(nlds_writer *writer, const nlds_kernel *kernel);
nlds_status nlds_kernel_read(nlds_reader *reader, nlds_kernel *out);

#endif
