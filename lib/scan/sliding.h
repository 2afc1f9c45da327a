/* A subject whose windows are a fixed number of frames, still or not, and are each judged alone.
 * They are the windows that nlds_window_layout gives a clip. */
#ifndef NLDS_SCAN_SLIDING_H
#define NLDS_SCAN_SLIDING_H

#include "scan/subject.h"

typedef struct nlds_sliding nlds_sliding;

/* Takes the window of frames `start` to `end - 1`. After a failure it is offered again. */
typedef nlds_status nlds_window_judge(nlds_sliding *sliding, nlds_context *context,
                                      const nlds_timeline *window, size_t start, size_t end);

struct nlds_sliding {
    nlds_subject subject;
    nlds_window_layout layout;
    nlds_window_judge *judge;
    size_t next_start;
    size_t judged_end; /* of the last window */
};

/* Creates a zeroed struct of `size` bytes that starts with one. */
nlds_status nlds_sliding_create(size_t size, const nlds_subject_methods *methods,
                                const nlds_scan *scan, nlds_window_layout layout,
                                nlds_window_judge *judge, nlds_subject **out);

/* For nlds_subject_methods. */
nlds_status nlds_sliding_catch_up(nlds_subject *subject, nlds_context *context);
nlds_status nlds_sliding_finish(nlds_subject *subject, nlds_context *context);

#endif
