/* Scanning the scene with a model that was trained on recordings.
 *
 * Each hop is described once its frames are complete, classified once the hops of its context are
 * described, and goes to the smoother once the decoder has seen a few more. */
#ifndef NLDS_SCAN_DECODING_H
#define NLDS_SCAN_DECODING_H

#include "scan/subject.h"

nlds_status nlds_decoding_create(const nlds_scan *scan, nlds_subject **out);

/* Scans a finished recording's timeline to its end, in place of the subject's own. After a failure
 * it may be called again with the same one. */
nlds_status nlds_decoding_scan_all(nlds_subject *subject, nlds_context *context,
                                   const nlds_timeline *timeline, size_t frame_count);

#endif
