/* Medians and other quantiles, in linear time. */
#ifndef NLDS_CORE_QUANTILE_H
#define NLDS_CORE_QUANTILE_H

#include <stddef.h>

/* The value with `rank` others before it in rising order. None is NaN. */
float nlds_value_of_rank(const float *values, size_t count, size_t rank);

/* The value at the rank nearest to `share` of the way up; 0 if there are no values. */
float nlds_quantile(const float *values, size_t count, double share);

/* Negating the values negates it exactly, so a mirrored clip gets the mirrored answer. */
float nlds_median(const float *values, size_t count);

#endif
