/* A sliding window over one subject: the scene, or an actor.
 *
 * Each step of the extractor's timeline gathers the votes of the windows
 * that hold it, and goes to the smoother when the window moves past it. A long stillness ends the
 * run of steps. */
#ifndef NLDS_SCAN_WINDOW_H
#define NLDS_SCAN_WINDOW_H

#include "clip/extractor.h"
#include "model/model.h"
#include "scan/smoother.h"
#include "scan/span.h"

#include <nlds/scanner.h>

/* What the windows of a scanner share. It outlives them. */
typedef struct nlds_scan {
    nlds_model *model;
    size_t length; /* of a window, in steps */
    double least_familiarity;
    const nlds_clock *clock;
    nlds_shift enlargement; /* from the frames' pixels to those that boxes are told in */
    nlds_span_listener *listener;
    void *user_data;
} nlds_scan;

typedef struct nlds_window {
    const nlds_scan *scan;
    nlds_extractor extractor;
    nlds_smoother smoother;
    double *votes; /* a ring, with a row for each step of the next window: the sum of its votes, and
                      their number */
    size_t first_row;
    size_t passed;                /* steps before that window, which are kept for their span */
    size_t due;                   /* steps of the window that have all their votes */
    const nlds_tally *unreported; /* a span that has ended, or NULL */
    double *latest;               /* the last window's vote */
    size_t voted;                 /* rows that some window has reached */
    size_t current_until;         /* the first frame that the current label does not know of */
    size_t hidden_until;          /* the last frame in which the subject could not be seen */
    size_t least_steps;           /* in a span that is reported */
    size_t current_class;
    size_t lost_windows; /* windows in a row that the current class has lost */
    nlds_span current;
    nlds_trail trail;
} nlds_window;

nlds_status nlds_window_create_for_scene(const nlds_scan *scan, nlds_window **out);

/* Starts at frame number `frame`. The caller sets `current.actor` once the actor has a number. */
nlds_status nlds_window_create_for_actor(const nlds_scan *scan, size_t frame, nlds_window **out);

void nlds_window_destroy(nlds_window *window);

/* Classifies all that earlier frames have left due. After a failure of this or of ending the run,
 * it may be called again. */
nlds_status nlds_window_catch_up(nlds_window *window, nlds_context *context);

/* Notes where the subject is in the frame that the extractor has just taken or passed. */
void nlds_window_note_box(nlds_window *window, nlds_box box);

/* Classifies the steps that are left, and reports the last spans. */
nlds_status nlds_window_end_run(nlds_window *window, nlds_context *context);

#endif
