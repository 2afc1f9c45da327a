#include "intervals/intervals.h"

#include "core/memory.h"
#include "core/validate.h"

#include <math.h>
#include <string.h>

/* The share of the shorter interval up to which an overlap is an observer's slip. */
static const double SLIGHT_OVERLAP = 0.25;

nlds_status nlds_validate_times(double start, double end)
{
    NLDS_TRY(nlds_validate_range("start", start, -NLDS_MOST_SECONDS, NLDS_MOST_SECONDS));
    return nlds_validate_range("end", end, start, NLDS_MOST_SECONDS);
}

nlds_status nlds_intervals_create(nlds_intervals **out)
{
    NLDS_TRY(NLDS_CLEAR_OUT(out));
    return NLDS_NEW_ZEROED(*out, 1);
}

void nlds_intervals_destroy(nlds_intervals *intervals)
{
    if (intervals != NULL) {
        nlds_labels_release(&intervals->labels);
        nlds_free(intervals->items);
        nlds_free(intervals);
    }
}

static size_t count_ended_by(const nlds_intervals *self, double time)
{
    size_t low = 0;
    size_t high = self->count;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (self->items[middle].end <= time) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static bool overlap_slightly(nlds_interval a, nlds_interval b)
{
    return fmin(a.end, b.end) - fmax(a.start, b.start) <=
           SLIGHT_OVERLAP * fmin(a.end - a.start, b.end - b.start);
}

/* Items `first` to `end - 1` make way for the new one, which meets any neighbour halfway. */
static void replace(nlds_intervals *self, size_t first, size_t end, nlds_interval added)
{
    nlds_interval *items = self->items;
    if (first > 0 && items[first - 1].end > added.start) {
        added.start = items[first - 1].end = (items[first - 1].end + added.start) / 2;
    }
    if (end < self->count && items[end].start < added.end) {
        added.end = items[end].start = (items[end].start + added.end) / 2;
    }
    memmove(items + first + 1, items + end, (self->count - end) * sizeof *items);
    items[first] = added;
    self->count = self->count + 1 - (end - first);
}

nlds_status nlds_intervals_add(nlds_intervals *intervals, double start, double end,
                               const char *label)
{
    NLDS_DEFAULT_FLOATING_POINT;
    NLDS_TRY(NLDS_NOT_NULL(intervals));
    NLDS_TRY(nlds_validate_label(label));
    NLDS_TRY(nlds_validate_times(start, end));
    if (end == start) {
        return NLDS_FAIL(NLDS_ERROR_ARGUMENT, "\"%s\" starts and ends at %g s", label, start);
    }
    NLDS_TRY(nlds_validate_size("the number of intervals", intervals->count + 1, 0,
                                NLDS_INTERVALS_MAX_COUNT));
    const nlds_interval given = {start, end, label};
    nlds_interval added = given;
    size_t first = count_ended_by(intervals, start);
    size_t merged = 0;
    for (size_t i = first; i < intervals->count && intervals->items[i].start < end; i++) {
        const nlds_interval other = intervals->items[i];
        if (overlap_slightly(given, other)) {
            first += other.start < start;
        } else if (strcmp(other.label, label) == 0) {
            added.start = fmin(added.start, other.start);
            added.end = fmax(added.end, other.end);
            merged++;
        } else {
            return NLDS_FAIL(NLDS_ERROR_DATA,
                             "\"%s\" (%g to %g s) overlaps \"%s\" (%g to %g s): for behaviours "
                             "that happen at once, train one model for each",
                             label, start, end, other.label, other.start, other.end);
        }
    }
    NLDS_TRY(NLDS_RESERVE(intervals->items, intervals->capacity, intervals->count + 1));
    const size_t class_index = nlds_labels_find(&intervals->labels, label);
    if (class_index == intervals->labels.count) {
        NLDS_TRY(nlds_labels_append(&intervals->labels, label));
    }
    added.label = intervals->labels.texts[class_index];
    replace(intervals, first, first + merged, added);
    return NLDS_OK;
}

size_t nlds_intervals_get_count(const nlds_intervals *intervals)
{
    return intervals != NULL ? intervals->count : 0;
}

double nlds_intervals_get_start(const nlds_intervals *intervals, size_t index)
{
    return index < nlds_intervals_get_count(intervals) ? intervals->items[index].start : 0;
}

double nlds_intervals_get_end(const nlds_intervals *intervals, size_t index)
{
    return index < nlds_intervals_get_count(intervals) ? intervals->items[index].end : 0;
}

const char *nlds_intervals_get_label(const nlds_intervals *intervals, size_t index)
{
    return index < nlds_intervals_get_count(intervals) ? intervals->items[index].label : NULL;
}

nlds_status nlds_intervals_count_bouts(const nlds_intervals *intervals, const char *label,
                                       size_t *count, double *total, double *first_onset)
{
    NLDS_DEFAULT_FLOATING_POINT;
    NLDS_TRY(NLDS_NOT_NULL(intervals));
    NLDS_TRY(NLDS_NOT_NULL(label));
    NLDS_TRY(NLDS_NOT_NULL(count));
    NLDS_TRY(NLDS_NOT_NULL(total));
    NLDS_TRY(NLDS_NOT_NULL(first_onset));
    *count = 0;
    *total = *first_onset = 0;
    for (size_t i = intervals->count; i-- > 0;) {
        const nlds_interval bout = intervals->items[i];
        if (strcmp(bout.label, label) == 0) {
            ++*count;
            *total += bout.end - bout.start;
            *first_onset = bout.start;
        }
    }
    return NLDS_OK;
}
