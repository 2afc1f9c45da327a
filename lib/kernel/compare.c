/* Kernel values and distances between sets of frames. */
#include "core/memory.h"
#include "core/validate.h"
#include "kernel/custom.h"
#include "kernel/kernel.h"
#include "linalg/pairwise.h"

static nlds_pair_measure value_measure(const nlds_kernel *kernel)
{
    const nlds_pair_measure measures[] = {
        [NLDS_KERNEL_GEODESIC] = {NLDS_TERM_PRODUCT, NLDS_FINISH_CAPPED, 1},
        [NLDS_KERNEL_CHI2] = {NLDS_TERM_CHI2, NLDS_FINISH_DECAY, kernel->gamma / 2},
        [NLDS_KERNEL_MDPA] = {NLDS_TERM_UNIT_ABSOLUTE, NLDS_FINISH_DECAY, kernel->gamma},
        [NLDS_KERNEL_HIST] = {NLDS_TERM_LESSER, NLDS_FINISH_CAPPED, 1},
        [NLDS_KERNEL_LINEAR] = {NLDS_TERM_PRODUCT, NLDS_FINISH_NONE, 1},
        [NLDS_KERNEL_RBF] = {NLDS_TERM_SQUARE, NLDS_FINISH_DECAY, kernel->gamma},
    };
    return measures[kernel->type];
}

/* None cancels, so all are accurate near 0. Between histograms that sum to 1,
 * 1 - sum min(a, b) is half of sum |a - b|. */
static nlds_pair_measure distance_measure(const nlds_kernel *kernel)
{
    static const nlds_pair_measure measures[] = {
        [NLDS_KERNEL_GEODESIC] = {NLDS_TERM_SQUARE, NLDS_FINISH_ANGLE, 1},
        [NLDS_KERNEL_CHI2] = {NLDS_TERM_CHI2, NLDS_FINISH_CAPPED, 0.5},
        [NLDS_KERNEL_MDPA] = {NLDS_TERM_UNIT_ABSOLUTE, NLDS_FINISH_NONE, 1},
        [NLDS_KERNEL_HIST] = {NLDS_TERM_UNIT_ABSOLUTE, NLDS_FINISH_CAPPED, 0.5},
        [NLDS_KERNEL_LINEAR] = {NLDS_TERM_SQUARE, NLDS_FINISH_LENGTH, 1},
        [NLDS_KERNEL_RBF] = {NLDS_TERM_SQUARE, NLDS_FINISH_LENGTH, 1},
    };
    return measures[kernel->type];
}

static nlds_status compare_prepared(const nlds_kernel *kernel, nlds_context *context,
                                    bool as_distances, size_t dimension, const double *a,
                                    size_t a_count, const double *b, size_t b_count, double *out)
{
    if (kernel->type == NLDS_KERNEL_CUSTOM) {
        return nlds_custom_kernel_compare(kernel, context, as_distances, dimension, a, a_count, b,
                                          b_count, out);
    }
    return nlds_pairwise(context, as_distances ? distance_measure(kernel) : value_measure(kernel),
                         dimension, a, a_count, b, b_count, out);
}

nlds_status nlds_kernel_prepared_values(const nlds_kernel *kernel, nlds_context *context,
                                        size_t dimension, const double *a, size_t a_count,
                                        const double *b, size_t b_count, double *out)
{
    return compare_prepared(kernel, context, false, dimension, a, a_count, b, b_count, out);
}

/* Points `rows` at prepared rows. Only histograms need the room at `copy`. */
static nlds_status prepare_set(const nlds_kernel *kernel, nlds_context *context, const char *name,
                               size_t dimension, const double **rows, size_t count, double *copy)
{
    if (!nlds_kernel_takes_histograms(kernel)) {
        return nlds_validate_matrix(name, *rows, count, dimension);
    }
    NLDS_TRY(nlds_kernel_prepare(kernel, context, name, dimension, *rows, count, copy));
    *rows = copy;
    return NLDS_OK;
}

static nlds_status compare(const nlds_kernel *kernel, nlds_context *context, bool as_distances,
                           size_t dimension, const double *a, size_t a_count, const double *b,
                           size_t b_count, double *out, size_t capacity)
{
    NLDS_TRY(NLDS_NOT_NULL(kernel));
    NLDS_TRY(nlds_kernel_validate_dimension(kernel, dimension));
    NLDS_TRY(nlds_validate_array("a", a, a_count, dimension));
    NLDS_TRY(nlds_validate_array("b", b, b_count, dimension));
    NLDS_TRY(nlds_validate_output("out", out, capacity, a_count, b_count));
    if (a_count == 0 || b_count == 0) {
        return NLDS_OK;
    }
    const bool same_set = a == b && a_count == b_count;
    nlds_status status = NLDS_OK;
    /* Both sets share one allocation. With two, glibc returns the memory to the system after each
     * call, and the next call pays for the page faults. */
    double *copies = NULL;
    if (nlds_kernel_takes_histograms(kernel)) {
        NLDS_TRY(NLDS_NEW(copies, (a_count + (same_set ? 0 : b_count)) * dimension));
    }
    NLDS_TRY_OR_CLEAN_UP(prepare_set(kernel, context, "a", dimension, &a, a_count, copies));
    if (same_set) {
        b = a;
    } else {
        double *b_copy = copies != NULL ? copies + a_count * dimension : NULL;
        NLDS_TRY_OR_CLEAN_UP(prepare_set(kernel, context, "b", dimension, &b, b_count, b_copy));
    }
    status =
        compare_prepared(kernel, context, as_distances, dimension, a, a_count, b, b_count, out);
clean_up:
    nlds_free(copies);
    return status;
}

nlds_status nlds_kernel_values(const nlds_kernel *kernel, nlds_context *context, size_t dimension,
                               const double *a, size_t a_count, const double *b, size_t b_count,
                               double *out, size_t capacity)
{
    NLDS_DEFAULT_FLOATING_POINT;
    return compare(kernel, context, false, dimension, a, a_count, b, b_count, out, capacity);
}

nlds_status nlds_kernel_distances(const nlds_kernel *kernel, nlds_context *context,
                                  size_t dimension, const double *a, size_t a_count,
                                  const double *b, size_t b_count, double *out, size_t capacity)
{
    NLDS_DEFAULT_FLOATING_POINT;
    return compare(kernel, context, true, dimension, a, a_count, b, b_count, out, capacity);
}
