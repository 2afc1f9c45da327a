#include "scan/alarms.h"

#include "core/error.h"
#include "scan/sliding.h"

#include <math.h>

/* A vote of one class. It only says which side of the threshold a window is on, and the usual side
 * wins ties: if strong evidence could lengthen a span, more time would be flagged than was asked.
 */
static const double USUAL_VOTE = 1.01;

enum {
    UNUSUAL,
    USUAL,
    PROBABILITY,
    PROBABILITY_OF_NONE,
    FAMILIARITY,
    VOTE_SIZE
};

typedef struct alarms {
    nlds_sliding sliding;
    double vote[VOTE_SIZE]; /* the last window's */
    nlds_trail trail;       /* of the open span's unusual windows */
} alarms;

/* Without a box of its own, a span has the whole frame. */
static nlds_span label_span(const alarms *self, nlds_span span, const double *sums, double count)
{
    const bool is_unusual = sums[UNUSUAL] > sums[USUAL];
    span.label = is_unusual ? self->sliding.subject.scan->model->labels.texts[0] : NULL;
    span.score =
        self->sliding.subject.scan->threshold * sums[PROBABILITY] / sums[PROBABILITY_OF_NONE];
    span.probability = sums[PROBABILITY] / count;
    span.familiarity = sums[FAMILIARITY] / count;
    span.trail = is_unusual && self->trail.count > 0 ? &self->trail : &self->sliding.subject.trail;
    return span;
}

static void report(alarms *self, const nlds_tally *ended)
{
    const nlds_subject *subject = &self->sliding.subject;
    if (ended == NULL) {
        return;
    }
    const nlds_span span =
        label_span(self, nlds_subject_get_stretch(subject, ended->start, ended->end), ended->sums,
                   (double)ended->step_count);
    nlds_scan_report(subject->scan, span);
    nlds_trail_drop_through(&self->trail, ended->end - 1);
}

/* Gives the last vote to the frames before `end` that have none. */
static void vote_until(alarms *self, size_t end)
{
    nlds_subject *subject = &self->sliding.subject;
    for (size_t frame = subject->traced; frame < end; frame++) {
        report(self, nlds_smoother_add(&subject->smoother, frame, frame + 1, self->vote, 1));
    }
    nlds_subject_trace(subject, end, self->vote + PROBABILITY);
}

static void note_box(alarms *self, const nlds_timeline *window, size_t frame)
{
    const nlds_subject *subject = &self->sliding.subject;
    const nlds_shift size = {(float)subject->extractor.source_width * subject->scan->enlargement.x,
                             (float)subject->extractor.source_height *
                                 subject->scan->enlargement.y};
    nlds_trail_add(
        &self->trail, frame,
        nlds_box_scaled(nlds_novelty_locate(&subject->scan->model->novelty, window), size));
}

/* A window speaks for the hop in its middle. */
static nlds_status judge(nlds_sliding *sliding, nlds_context *context, const nlds_timeline *window,
                         size_t start, size_t end)
{
    alarms *self = (alarms *)sliding;
    nlds_subject *subject = &sliding->subject;
    const nlds_scan *scan = subject->scan;
    double *vote = self->vote;
    double score = 0;
    NLDS_TRY(nlds_novelty_score_window(&scan->model->novelty, &scan->model->fusion, context, window,
                                       &score));
    const bool is_unusual = score * exp(scan->log_sensitivities[0]) > scan->threshold;
    vote[UNUSUAL] = is_unusual;
    vote[USUAL] = is_unusual ? 0 : USUAL_VOTE;
    vote[PROBABILITY] = score / (score + scan->threshold);
    vote[PROBABILITY_OF_NONE] = vote[FAMILIARITY] = scan->threshold / (score + scan->threshold);
    const size_t middle = (start + end) / 2;
    if (is_unusual && scan->model->novelty.map != NULL) {
        note_box(self, window, middle);
    }
    vote_until(self, nlds_min(middle + sliding->layout.hop / 2, end));
    if (scan->keeps_current_labels) {
        const nlds_span current = label_span(self, subject->current, vote, 1);
        nlds_subject_set_current(subject, current);
        subject->current.trail = current.trail;
    }
    return NLDS_OK;
}

static nlds_status finish(nlds_subject *subject, nlds_context *context)
{
    alarms *self = (alarms *)subject;
    NLDS_TRY(nlds_sliding_finish(subject, context));
    vote_until(self, self->sliding.judged_end);
    report(self, nlds_smoother_end_run(&subject->smoother));
    nlds_subject_set_current(subject, (nlds_span){0});
    subject->current.trail = &subject->trail;
    return NLDS_OK;
}

nlds_status nlds_alarms_create(const nlds_scan *scan, nlds_subject **out)
{
    static const nlds_subject_methods methods = {nlds_sliding_catch_up, finish, NULL};
    const nlds_model *model = scan->model;
    const nlds_window_layout layout =
        nlds_novelty_get_layout(&model->options, model->novelty.map == NULL);
    return nlds_sliding_create(sizeof(alarms), &methods, scan, layout, judge, out);
}
