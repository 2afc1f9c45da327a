/* The inside of a list of intervals. */
#ifndef NLDS_INTERVALS_INTERVALS_H
#define NLDS_INTERVALS_INTERVALS_H

#include "model/labels.h"

#include <nlds/intervals.h>

/* Times further from 0 than this are refused, so that their sums stay finite. */
#define NLDS_MOST_SECONDS 1e15

typedef struct nlds_interval {
    double start;
    double end;
    const char *label; /* one of the list's texts, so equal labels are equal pointers */
} nlds_interval;

struct nlds_intervals {
    nlds_labels labels;
    nlds_interval *items;
    size_t count;
    size_t capacity;
};

/* Both are in range, and the end is not before the start. */
nlds_status nlds_validate_times(double start, double end);

#endif
