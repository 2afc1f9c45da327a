#include "core/quantile.h"

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

enum {
    GUESSES = 16,
    FEW = 24
};

/* Integers in the order of the floats that they stand for, and back again. */
static int32_t flip_negative(int32_t bits)
{
    return bits < 0 ? bits ^ INT32_MAX : bits;
}

static int32_t key_of(float value)
{
    int32_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return flip_negative(bits);
}

static float value_of(int64_t key)
{
    const int32_t bits = flip_negative((int32_t)key);
    float value = 0;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* Without a branch, which would be mispredicted half the time. */
static int32_t key_if(bool is_wanted, float value, int32_t otherwise)
{
    const int32_t mask = -(int32_t)is_wanted;
    return (key_of(value) & mask) | (otherwise & ~mask);
}

static int32_t larger(int32_t a, int32_t b)
{
    return a > b ? a : b;
}

static int32_t smaller(int32_t a, int32_t b)
{
    return a < b ? a : b;
}

static size_t count_up_to(const float *values, size_t count, float bound)
{
    uint32_t found = 0;
    for (size_t i = 0; i < count; i++) {
        found += values[i] <= bound;
    }
    return found;
}

/* The nearest values on either side of a bound. */
typedef struct gap {
    float up_to;
    float above;
} gap;

static gap find_gap(const float *values, size_t count, float bound)
{
    int32_t up_to = INT32_MIN;
    int32_t above = INT32_MAX;
    for (size_t i = 0; i < count; i++) {
        up_to = larger(up_to, key_if(values[i] <= bound, values[i], INT32_MIN));
        above = smaller(above, key_if(!(values[i] <= bound), values[i], INT32_MAX));
    }
    return (gap){value_of(up_to), value_of(above)};
}

/* For a few values it is quicker to rank each. */
static gap rank_each(const float *values, size_t count, size_t rank)
{
    float padded[FEW] = {0};
    uint32_t below[FEW] = {0};
    memcpy(padded, values, count * sizeof *values);
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; j < FEW; j++) {
            below[j] += values[i] < padded[j];
        }
    }
    int32_t up_to = INT32_MIN;
    int32_t above = INT32_MIN;
    for (size_t i = 0; i < count; i++) {
        up_to = larger(up_to, key_if(below[i] < (uint32_t)rank, values[i], INT32_MIN));
        above = larger(above, key_if(below[i] <= (uint32_t)rank, values[i], INT32_MIN));
    }
    return (gap){value_of(up_to), value_of(above)};
}

/* The first bounds are some of the values themselves, which finds their scale at once. The next
 * lies just under the best of them, which settles a tie, as of the zeros in sparse flow. */
static int64_t choose_bound(const float *values, size_t count, size_t guess, int64_t low,
                            int64_t high)
{
    if (guess < GUESSES) {
        return key_of(values[guess * count / GUESSES]);
    }
    return guess == GUESSES ? key_of(nextafterf(value_of(high), -INFINITY))
                            : low + (high - low) / 2;
}

/* The values of ranks `rank - 1` and `rank`. Halving a range of floats takes many
 * passes, but they only count, which vectorises where a partition does not. */
static gap find_gap_below_rank(const float *values, size_t count, size_t rank)
{
    if (count <= FEW) {
        return rank_each(values, count, rank);
    }
    int64_t low = key_of(-INFINITY);
    int64_t high = key_of(INFINITY);
    for (size_t guess = 0; low < high; guess++) {
        const int64_t middle = choose_bound(values, count, guess, low, high);
        if (middle < low || middle >= high) {
            continue;
        }
        const size_t found = count_up_to(values, count, value_of(middle));
        if (found == rank) {
            return find_gap(values, count, value_of(middle));
        }
        low = found < rank ? middle + 1 : low;
        high = found < rank ? high : middle;
    }
    const float tied = value_of(low) + 0.0F;
    return (gap){tied, tied};
}

float nlds_value_of_rank(const float *values, size_t count, size_t rank)
{
    return find_gap_below_rank(values, count, rank).above;
}

float nlds_quantile(const float *values, size_t count, double share)
{
    if (count == 0) {
        return 0;
    }
    return nlds_value_of_rank(values, count, (size_t)(share * (double)(count - 1) + 0.5));
}

float nlds_median(const float *values, size_t count)
{
    if (count == 0) {
        return 0;
    }
    const gap middle = find_gap_below_rank(values, count, count / 2);
    return count % 2 == 1 ? middle.above : 0.5F * (middle.above + middle.up_to);
}
