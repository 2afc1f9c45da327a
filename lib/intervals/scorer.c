#include "core/memory.h"
#include "core/validate.h"
#include "intervals/intervals.h"

#include <nlds/scorer.h>

#include <math.h>
#include <string.h>

/* Times that were rounded, such as to hundredths, must not lose a match at exactly the overlap. */
static const double ROUNDING = 1e-9;

typedef struct class_counts {
    size_t events;
    size_t reported;
    size_t matched;
} class_counts;

struct nlds_scorer {
    double overlap;
    double seconds;
    double wrong_seconds;
    nlds_labels labels;
    class_counts *classes;
    size_t capacity;
};

nlds_status nlds_scorer_create(double overlap, nlds_scorer **out)
{
    NLDS_DEFAULT_FLOATING_POINT;
    NLDS_TRY(NLDS_CLEAR_OUT(out));
    NLDS_TRY(nlds_validate_range("overlap", overlap, 2 * ROUNDING, 1));
    NLDS_TRY(NLDS_NEW_ZEROED(*out, 1));
    (*out)->overlap = overlap;
    return NLDS_OK;
}

void nlds_scorer_destroy(nlds_scorer *scorer)
{
    if (scorer != NULL) {
        nlds_labels_release(&scorer->labels);
        nlds_free(scorer->classes);
        nlds_free(scorer);
    }
}

static nlds_status add_classes(nlds_scorer *self, const nlds_intervals *truth,
                               const nlds_intervals *found)
{
    const size_t known = self->labels.count;
    NLDS_TRY(NLDS_RESERVE(self->classes, self->capacity,
                          known + truth->labels.count + found->labels.count));
    NLDS_TRY(nlds_labels_merge(&self->labels, &truth->labels));
    const nlds_status status = nlds_labels_merge(&self->labels, &found->labels);
    if (status != NLDS_OK) {
        nlds_labels_truncate(&self->labels, known);
    }
    for (size_t i = known; i < self->labels.count; i++) {
        self->classes[i] = (class_counts){0};
    }
    return status;
}

static class_counts *counts_of(const nlds_scorer *self, nlds_interval interval)
{
    return &self->classes[nlds_labels_find(&self->labels, interval.label)];
}

static nlds_interval cut(nlds_interval interval, double start, double end)
{
    interval.start = fmin(fmax(interval.start, start), end);
    interval.end = fmin(fmax(interval.end, start), end);
    return interval;
}

/* All marked time counts as wrong, until compare() finds that it is shared. */
static void count_intervals(nlds_scorer *self, const nlds_intervals *list, bool is_truth,
                            double start, double end)
{
    for (size_t i = 0; i < list->count; i++) {
        const nlds_interval interval = cut(list->items[i], start, end);
        if (interval.end > interval.start) {
            class_counts *counts = counts_of(self, interval);
            counts->events += is_truth;
            counts->reported += !is_truth;
            self->wrong_seconds += interval.end - interval.start;
        }
    }
}

/* Neither list overlaps itself, so taking each match as it comes gives the most matches. */
static void compare(nlds_scorer *self, const nlds_intervals *truth, const nlds_intervals *found,
                    double start, double end)
{
    size_t matched_event = SIZE_MAX;
    size_t matched_span = SIZE_MAX;
    for (size_t i = 0, j = 0; i < truth->count && j < found->count;) {
        const nlds_interval event = cut(truth->items[i], start, end);
        const nlds_interval span = cut(found->items[j], start, end);
        const double shared = fmin(event.end, span.end) - fmax(event.start, span.start);
        const double joined = fmax(event.end, span.end) - fmin(event.start, span.start);
        if (shared > 0) {
            const bool agree = strcmp(event.label, span.label) == 0;
            self->wrong_seconds -= agree ? 2 * shared : shared;
            if (agree && i != matched_event && j != matched_span &&
                shared >= (self->overlap - ROUNDING) * joined) {
                counts_of(self, event)->matched++;
                matched_event = i;
                matched_span = j;
            }
        }
        if (event.end <= span.end) {
            i++;
        } else {
            j++;
        }
    }
}

nlds_status nlds_scorer_add(nlds_scorer *scorer, const nlds_intervals *truth,
                            const nlds_intervals *found, double start, double end)
{
    NLDS_DEFAULT_FLOATING_POINT;
    NLDS_TRY(NLDS_NOT_NULL(scorer));
    NLDS_TRY(NLDS_NOT_NULL(truth));
    NLDS_TRY(NLDS_NOT_NULL(found));
    NLDS_TRY(nlds_validate_times(start, end));
    NLDS_TRY(add_classes(scorer, truth, found));
    scorer->seconds += end - start;
    count_intervals(scorer, truth, true, start, end);
    count_intervals(scorer, found, false, start, end);
    compare(scorer, truth, found, start, end);
    return NLDS_OK;
}

double nlds_scorer_get_frame_accuracy(const nlds_scorer *scorer)
{
    NLDS_DEFAULT_FLOATING_POINT;
    if (scorer == NULL || scorer->seconds == 0) {
        return 0;
    }
    return fmin(fmax(1 - scorer->wrong_seconds / scorer->seconds, 0), 1);
}

double nlds_scorer_get_event_f1(const nlds_scorer *scorer)
{
    NLDS_DEFAULT_FLOATING_POINT;
    if (scorer == NULL) {
        return 0;
    }
    size_t matched = 0;
    size_t total = 0;
    for (size_t i = 0; i < scorer->labels.count; i++) {
        matched += scorer->classes[i].matched;
        total += scorer->classes[i].events + scorer->classes[i].reported;
    }
    return total > 0 ? 2 * (double)matched / (double)total : 1;
}

size_t nlds_scorer_get_class_count(const nlds_scorer *scorer)
{
    return scorer != NULL ? scorer->labels.count : 0;
}

const char *nlds_scorer_get_label(const nlds_scorer *scorer, size_t class_index)
{
    return class_index < nlds_scorer_get_class_count(scorer) ? scorer->labels.texts[class_index]
                                                             : NULL;
}

nlds_status nlds_scorer_get_events(const nlds_scorer *scorer, size_t class_index,
                                   size_t *found_count, size_t *false_count, size_t *missed_count)
{
    NLDS_TRY(NLDS_NOT_NULL(scorer));
    NLDS_TRY(NLDS_NOT_NULL(found_count));
    NLDS_TRY(NLDS_NOT_NULL(false_count));
    NLDS_TRY(NLDS_NOT_NULL(missed_count));
    if (class_index >= scorer->labels.count) {
        return NLDS_FAIL(NLDS_ERROR_ARGUMENT, "class_index is %zu, but there are %zu classes",
                         class_index, scorer->labels.count);
    }
    const class_counts counts = scorer->classes[class_index];
    *found_count = counts.matched;
    *false_count = counts.reported - counts.matched;
    *missed_count = counts.events - counts.matched;
    return NLDS_OK;
}
