#include <nlds/binet_cauchy.h>

#include "core/memory.h"
#include "core/validate.h"
#include "system/comparison.h"

static const double DEFAULT_DECAY = 0.9;

nlds_status nlds_binet_cauchy_create(nlds_binet_cauchy_type type, nlds_binet_cauchy **out)
{
    NLDS_TRY(NLDS_CLEAR_OUT(out));
    if ((unsigned)type > NLDS_BINET_CAUCHY_FROBENIUS) {
        return NLDS_FAIL(NLDS_ERROR_ARGUMENT, "type is %d, which is no Binet-Cauchy kernel",
                         (int)type);
    }
    const nlds_binet_cauchy kernel = {{(nlds_measure_type)type, DEFAULT_DECAY}};
    return NLDS_NEW_COPY(*out, &kernel, 1);
}

void nlds_binet_cauchy_destroy(nlds_binet_cauchy *kernel)
{
    nlds_free(kernel);
}

nlds_binet_cauchy_type nlds_binet_cauchy_get_type(const nlds_binet_cauchy *kernel)
{
    return (nlds_binet_cauchy_type)(kernel != NULL ? kernel->measure.type : 0);
}

nlds_status nlds_binet_cauchy_set_decay(nlds_binet_cauchy *kernel, double decay)
{
    NLDS_TRY(NLDS_NOT_NULL(kernel));
    if (!(decay > 0 && decay < 1)) {
        return NLDS_FAIL(NLDS_ERROR_ARGUMENT, "decay is %.17g, but must be above 0 and below 1",
                         decay);
    }
    kernel->measure.decay = decay;
    return NLDS_OK;
}

double nlds_binet_cauchy_get_decay(const nlds_binet_cauchy *kernel)
{
    return kernel != NULL ? kernel->measure.decay : 0;
}

nlds_status nlds_binet_cauchy_values(const nlds_binet_cauchy *kernel, nlds_context *context,
                                     nlds_system *const *a, size_t a_count, nlds_system *const *b,
                                     size_t b_count, double *out, size_t capacity)
{
    NLDS_DEFAULT_FLOATING_POINT;
    NLDS_TRY(NLDS_NOT_NULL(kernel));
    return nlds_compare_sets(kernel->measure, NLDS_FORM_VALUES, context, a, a_count, b, b_count,
                             out, capacity);
}

nlds_status nlds_binet_cauchy_similarities(const nlds_binet_cauchy *kernel, nlds_context *context,
                                           nlds_system *const *a, size_t a_count,
                                           nlds_system *const *b, size_t b_count, double *out,
                                           size_t capacity)
{
    NLDS_DEFAULT_FLOATING_POINT;
    NLDS_TRY(NLDS_NOT_NULL(kernel));
    return nlds_compare_sets(kernel->measure, NLDS_FORM_SIMILARITIES, context, a, a_count, b,
                             b_count, out, capacity);
}

nlds_status nlds_binet_cauchy_distances(const nlds_binet_cauchy *kernel, nlds_context *context,
                                        nlds_system *const *a, size_t a_count,
                                        nlds_system *const *b, size_t b_count, double *out,
                                        size_t capacity)
{
    NLDS_DEFAULT_FLOATING_POINT;
    NLDS_TRY(NLDS_NOT_NULL(kernel));
    return nlds_compare_sets(kernel->measure, NLDS_FORM_DISTANCES, context, a, a_count, b, b_count,
                             out, capacity);
}
