/* A measure between every system of one set and every system of another. */
#ifndef NLDS_SYSTEM_COMPARISON_H
#define NLDS_SYSTEM_COMPARISON_H

#include "system/bundles.h"

/* Some rows of the result for two prepared sets that match and are not empty. A set that stands on
 * both sides takes the symmetric path, which needs all the rows. A copy of `right` with a lower
 * count stands for its first members. */
nlds_status nlds_compare_rows(const nlds_bundles *left, size_t first_row, size_t row_count,
                              const nlds_bundles *right, nlds_measure_form form,
                              nlds_context *context, double *out);

/* Each of these checks all its arguments, under the names that the public calls give them. */
nlds_status nlds_compare_sets(nlds_measure measure, nlds_measure_form form, nlds_context *context,
                              nlds_system *const *a, size_t a_count, nlds_system *const *b,
                              size_t b_count, double *out, size_t capacity);

nlds_status nlds_compare_queries(const nlds_bundles *set, nlds_measure_form form,
                                 nlds_context *context, nlds_system *const *queries,
                                 size_t query_count, double *out, size_t capacity);

#endif
