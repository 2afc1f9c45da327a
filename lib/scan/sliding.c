#include "scan/sliding.h"

#include "core/memory.h"

enum {
    /* In hops. A shorter span is a flicker, and a shorter gap is part of the span. */
    LEAST_SPAN = 2
};

nlds_status nlds_sliding_create(size_t size, const nlds_subject_methods *methods,
                                const nlds_scan *scan, nlds_window_layout layout,
                                nlds_window_judge *judge, nlds_subject **out)
{
    const nlds_model *model = scan->model;
    const nlds_window_needs needs = {
        .takes_frames = nlds_fusion_takes_frames(&model->fusion),
        .takes_features = nlds_fusion_count_channels(&model->fusion) > 0,
        .keeps_drift = model->knows_drift,
    };
    nlds_sliding *self = NULL;
    NLDS_TRY(NLDS_ALLOCATED(self = nlds_allocate_zeroed(1, size)));
    self->layout = layout;
    self->judge = judge;
    const nlds_status status = nlds_subject_init(
        &self->subject, methods, scan, nlds_extractor_for_window(&model->options, needs),
        (nlds_change_rule){.least_steps = (double)(LEAST_SPAN * layout.hop)});
    if (status == NLDS_OK) {
        *out = &self->subject;
    } else {
        nlds_subject_destroy(&self->subject);
    }
    return status;
}

/* The first frames that have all their observations. */
static size_t count_complete_frames(const nlds_extractor *extractor)
{
    const size_t steps = nlds_extractor_get_complete(extractor);
    if (steps < extractor->timeline.count) {
        return extractor->timeline.steps[steps].frame;
    }
    return extractor->window.takes_frames ? extractor->frame_count : extractor->feature_count;
}

static nlds_status judge_until(nlds_sliding *self, nlds_context *context, size_t end)
{
    nlds_timeline *timeline = &self->subject.extractor.timeline;
    const size_t start = end - nlds_min(end, self->layout.length);
    const nlds_timeline window = nlds_timeline_view_steps(timeline, start, end);
    NLDS_TRY(self->judge(self, context, &window, start, end));
    self->judged_end = end;
    nlds_timeline_drop_first(timeline, nlds_timeline_view_steps(timeline, 0, start).count);
    return NLDS_OK;
}

nlds_status nlds_sliding_catch_up(nlds_subject *subject, nlds_context *context)
{
    nlds_sliding *self = (nlds_sliding *)subject;
    while (self->next_start + self->layout.length <= count_complete_frames(&subject->extractor)) {
        NLDS_TRY(judge_until(self, context, self->next_start + self->layout.length));
        self->next_start += self->layout.hop;
    }
    return NLDS_OK;
}

nlds_status nlds_sliding_finish(nlds_subject *subject, nlds_context *context)
{
    nlds_sliding *self = (nlds_sliding *)subject;
    nlds_extractor_flush(&subject->extractor, context);
    NLDS_TRY(nlds_sliding_catch_up(subject, context));
    const size_t end = count_complete_frames(&subject->extractor);
    return end > self->judged_end ? judge_until(self, context, end) : NLDS_OK;
}
