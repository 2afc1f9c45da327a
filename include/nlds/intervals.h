/** @file
 *  What happens when in one recording: labelled intervals, as an observer marked them or a scanner
 *  found them. Time outside them is background. */
#ifndef NLDS_INTERVALS_H
#define NLDS_INTERVALS_H

#include <nlds/status.h>

#include <stddef.h>

/** The most intervals in one recording. */
#define NLDS_INTERVALS_MAX_COUNT 1000000

NLDS_BEGIN_DECLARATIONS

/** Labelled intervals in seconds, which are kept in order and never overlap. */
typedef struct nlds_intervals nlds_intervals;

/** Creates an empty list.
 *  @param[out] out The list, for nlds_intervals_destroy(); NULL on failure.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_MEMORY.
 *  @threads Any. */
NLDS_API nlds_status nlds_intervals_create(nlds_intervals **out);

/** Frees a list. NULL is harmless. Cannot fail.
 *  @threads Needs the list to itself. */
NLDS_API void nlds_intervals_destroy(nlds_intervals *intervals);

/** Adds an interval, in any order. Two that overlap by at most a quarter of the shorter one meet in
 *  the middle of their overlap. Two that overlap by more become one if they have the same label,
 *  and are refused otherwise: behaviours that happen at once need a model each.
 *  @param start Finite, in seconds.
 *  @param end   Finite, and later.
 *  @param label Any text of 1 to #NLDS_RECOGNIZER_MAX_LABEL bytes. Copied.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_DATA (such an overlap), #NLDS_ERROR_LIMIT,
 *          #NLDS_ERROR_MEMORY.
 *  @threads Needs the list to itself. */
NLDS_API nlds_status nlds_intervals_add(nlds_intervals *intervals, double start, double end,
                                        const char *label);

/** The number of intervals; 0 for NULL. Cannot fail.
 *  @threads May share the list. */
NLDS_API size_t nlds_intervals_get_count(const nlds_intervals *intervals);

/** When an interval starts, counting them in order of time; 0 if there is none. Cannot fail.
 *  @threads May share the list. */
NLDS_API double nlds_intervals_get_start(const nlds_intervals *intervals, size_t index);

/** When an interval ends; 0 if there is no such interval. Cannot fail.
 *  @threads May share the list. */
NLDS_API double nlds_intervals_get_end(const nlds_intervals *intervals, size_t index);

/** An interval's label. Cannot fail.
 *  @return Text that lives as long as the list; NULL if there is no such interval.
 *  @threads May share the list. */
NLDS_API const char *nlds_intervals_get_label(const nlds_intervals *intervals, size_t index);

/** Sums up the intervals of one label, its bouts. All three results are 0 if it has none.
 *  @param[out] count       How many there are.
 *  @param[out] total       The seconds in all of them.
 *  @param[out] first_onset When the first starts.
 *  @errors #NLDS_ERROR_ARGUMENT.
 *  @threads May share the list. */
NLDS_API nlds_status nlds_intervals_count_bouts(const nlds_intervals *intervals, const char *label,
                                                size_t *count, double *total, double *first_onset);

NLDS_END_DECLARATIONS

#endif
