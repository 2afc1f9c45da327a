#include <nlds/martin.h>

#include "core/floating.h"
#include "system/comparison.h"

nlds_status nlds_martin_similarities(nlds_context *context, nlds_system *const *a, size_t a_count,
                                     nlds_system *const *b, size_t b_count, double *out,
                                     size_t capacity)
{
    NLDS_DEFAULT_FLOATING_POINT;
    return nlds_compare_sets(NLDS_MARTIN_MEASURE, NLDS_FORM_SIMILARITIES, context, a, a_count, b,
                             b_count, out, capacity);
}

nlds_status nlds_martin_distances(nlds_context *context, nlds_system *const *a, size_t a_count,
                                  nlds_system *const *b, size_t b_count, double *out,
                                  size_t capacity)
{
    NLDS_DEFAULT_FLOATING_POINT;
    return nlds_compare_sets(NLDS_MARTIN_MEASURE, NLDS_FORM_DISTANCES, context, a, a_count, b,
                             b_count, out, capacity);
}
