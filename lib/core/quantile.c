#include "core/quantile.h"

#include "core/random.h"

#include <stdbool.h>

/* Moves the values below the pivot, or those up to it, to the front; gives their number. It has no
 * branch on the data, which would be mispredicted half the time. */
static size_t partition(float *values, size_t count, float pivot, bool take_equal)
{
    size_t taken = 0;
    for (size_t i = 0; i < count; i++) {
        const float value = values[i];
        values[i] = values[taken];
        values[taken] = value;
        taken += take_equal ? value <= pivot : value < pivot;
    }
    return taken;
}

float nlds_value_of_rank(float *values, size_t count, size_t rank)
{
    nlds_random random = {0};
    for (;;) {
        const float pivot = values[nlds_random_index(&random, count)];
        const size_t below = partition(values, count, pivot, false);
        if (rank < below) {
            count = below;
            continue;
        }
        const size_t passed = below + partition(values + below, count - below, pivot, true);
        if (rank < passed) {
            return pivot;
        }
        values += passed;
        count -= passed;
        rank -= passed;
    }
}

float nlds_quantile(float *values, size_t count, double share)
{
    if (count == 0) {
        return 0;
    }
    return nlds_value_of_rank(values, count, (size_t)(share * (double)(count - 1) + 0.5));
}

float nlds_median(float *values, size_t count)
{
    if (count == 0) {
        return 0;
    }
    const float upper = nlds_value_of_rank(values, count, count / 2);
    if (count % 2 == 1) {
        return upper;
    }
    /* Finding the upper one has moved all smaller values before it. */
    float lower = values[0];
    for (size_t i = 1; i < count / 2; i++) {
        lower = values[i] > lower ? values[i] : lower;
    }
    return 0.5F * (upper + lower);
}
