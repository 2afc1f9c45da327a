/* A sliding window over one subject, for a model that was trained on clips.
 *
 * Each step of the extractor's timeline gathers the votes of the windows that hold it, and goes to
 * the smoother when the window moves past it. A long stillness ends the run of steps. */
#ifndef NLDS_SCAN_WINDOW_H
#define NLDS_SCAN_WINDOW_H

#include "scan/subject.h"

typedef struct nlds_window {
    nlds_subject subject;
    double *votes; /* a ring, with a row for each step of the next window: the sum of its votes,
                      their greatest familiarity and their number */
    size_t first_row;
    size_t passed;                /* steps before that window, which are kept for their span */
    size_t due;                   /* steps of the window that have all their votes */
    const nlds_tally *unreported; /* a span that has ended, or NULL */
    double *latest;               /* the last window's vote */
    size_t voted;                 /* rows that some window has reached */
    size_t hidden_until;          /* the last frame in which the subject could not be seen */
    size_t least_steps;           /* in a span that is reported */
    nlds_smoother live;           /* cuts the windows over the latest steps into current labels */
    size_t current_until;         /* the first frame that the current label does not know of */
    double *trace_row;            /* NULL for an actor, who has no trace */
    nlds_memos memos;
} nlds_window;

nlds_status nlds_window_create_for_scene(const nlds_scan *scan, nlds_subject **out);

/* Starts at frame number `frame`. The caller sets `current.actor` once the actor has a number. */
nlds_status nlds_window_create_for_actor(const nlds_scan *scan, size_t frame, nlds_window **out);

#endif
