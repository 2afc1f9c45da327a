/** @file
 *  How well the intervals found in recordings match the true ones, by time and by event.
 *
 *  An event is found if an interval of its label overlaps it by enough of their union. Each is
 *  matched at most once. Events that are left over are missed, and found intervals false. */
#ifndef NLDS_SCORER_H
#define NLDS_SCORER_H

#include <nlds/intervals.h>

NLDS_BEGIN_DECLARATIONS

/** Totals over any number of recordings. */
typedef struct nlds_scorer nlds_scorer;

/** Creates a scorer that has seen nothing.
 *  @param overlap  The least intersection over union of a match: above 0, up to 1. Usually 0.5.
 *  @param[out] out The scorer, for nlds_scorer_destroy(); NULL on failure.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_MEMORY.
 *  @threads Any. */
NLDS_API nlds_status nlds_scorer_create(double overlap, nlds_scorer **out);

/** Frees a scorer. NULL is harmless. Cannot fail.
 *  @threads Needs the scorer to itself. */
NLDS_API void nlds_scorer_destroy(nlds_scorer *scorer);

/** Scores one recording, which lasts from `start` to `end` seconds. Intervals are cut to that time.
 *  Classes are numbered as their labels first appear, the true ones first.
 *  @errors #NLDS_ERROR_ARGUMENT, #NLDS_ERROR_LIMIT, #NLDS_ERROR_MEMORY.
 *  @threads Needs the scorer to itself; may share the lists. */
NLDS_API nlds_status nlds_scorer_add(nlds_scorer *scorer, const nlds_intervals *truth,
                                     const nlds_intervals *found, double start, double end);

/** The share of all time that has the right label, background included; 0 for NULL or no time.
 *  Cannot fail.
 *  @threads May share the scorer. */
NLDS_API double nlds_scorer_get_frame_accuracy(const nlds_scorer *scorer);

/** 2 x found / (2 x found + false + missed) over all classes; 1 if all three are 0, and 0 for NULL.
 *  Cannot fail.
 *  @threads May share the scorer. */
NLDS_API double nlds_scorer_get_event_f1(const nlds_scorer *scorer);

/** The number of classes; 0 for NULL. Cannot fail.
 *  @threads May share the scorer. */
NLDS_API size_t nlds_scorer_get_class_count(const nlds_scorer *scorer);

/** The label of a class. Cannot fail.
 *  @return Text that lives as long as the scorer; NULL if there is no such class.
 *  @threads May share the scorer. */
NLDS_API const char *nlds_scorer_get_label(const nlds_scorer *scorer, size_t class_index);

/** Gives a class's counts of events.
 *  @errors #NLDS_ERROR_ARGUMENT.
 *  @threads May share the scorer. */
NLDS_API nlds_status nlds_scorer_get_events(const nlds_scorer *scorer, size_t class_index,
                                            size_t *found_count, size_t *false_count,
                                            size_t *missed_count);

NLDS_END_DECLARATIONS

#endif
