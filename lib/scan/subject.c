#include "scan/subject.h"

#include "core/memory.h"
#include "core/size.h"

nlds_status nlds_subject_init(nlds_subject *subject, const nlds_subject_methods *methods,
                              const nlds_scan *scan, nlds_extractor extractor,
                              nlds_change_rule rule)
{
    const size_t frame = extractor.frame_count;
    subject->methods = methods;
    subject->scan = scan;
    subject->extractor = extractor;
    subject->current = nlds_subject_get_stretch(subject, frame, frame);
    return nlds_smoother_init(&subject->smoother, nlds_scan_count_classes(scan), rule);
}

void nlds_subject_destroy(nlds_subject *subject)
{
    if (subject != NULL) {
        if (subject->methods->release != NULL) {
            subject->methods->release(subject);
        }
        nlds_extractor_release(&subject->extractor);
        nlds_smoother_release(&subject->smoother);
        nlds_free(subject);
    }
}

void nlds_subject_note_box(nlds_subject *subject, nlds_box box)
{
    const nlds_extractor *extractor = &subject->extractor;
    const nlds_tally *open = &subject->smoother.open;
    subject->current.end = nlds_max(extractor->frame_count, extractor->feature_count);
    size_t needed = nlds_min(subject->current.start, open->step_count > 0 ? open->start : SIZE_MAX);
    if (extractor->timeline.count > 0) {
        const size_t first = extractor->timeline.steps[0].frame;
        needed = nlds_min(needed, first - (first > 0));
    }
    nlds_trail_drop_before(&subject->trail, needed);
    nlds_trail_add(&subject->trail, subject->current.end - 1,
                   nlds_box_scaled(box, subject->scan->enlargement));
}

nlds_span nlds_subject_get_stretch(const nlds_subject *subject, size_t start, size_t end)
{
    return (nlds_span){.actor = subject->current.actor,
                       .start = start,
                       .end = end,
                       .clock = subject->scan->clock,
                       .trail = &subject->trail};
}

void nlds_subject_set_current(nlds_subject *subject, nlds_span judged)
{
    const nlds_span before = subject->current;
    judged.actor = before.actor;
    judged.start = judged.label == before.label ? before.start : before.end - (before.end > 0);
    judged.end = before.end;
    judged.clock = before.clock;
    judged.trail = before.trail;
    subject->current = judged;
}

void nlds_subject_trace(nlds_subject *subject, size_t end, const double *probabilities)
{
    const nlds_scan *scan = subject->scan;
    for (size_t frame = subject->traced + 1; frame <= end; frame++) {
        if (frame == end ||
            (scan->trace_listener != NULL && nlds_clock_measure_pause(scan->clock, frame) >= 1)) {
            nlds_scan_trace(scan, nlds_subject_get_stretch(subject, subject->traced, frame),
                            probabilities);
            subject->traced = frame;
        }
    }
}
