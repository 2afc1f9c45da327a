/* The caller's own kernel on all pairs of two sets of finite rows. */
#ifndef NLDS_KERNEL_CUSTOM_H
#define NLDS_KERNEL_CUSTOM_H

#include "kernel/kernel.h"

nlds_status nlds_custom_kernel_compare(const nlds_kernel *kernel, nlds_context *context,
                                       bool as_distances, size_t dimension, const double *a,
                                       size_t a_count, const double *b, size_t b_count,
                                       double *out);

#endif
