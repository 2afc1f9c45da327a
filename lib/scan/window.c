#include "scan/window.h"

#include "core/memory.h"
#include "core/size.h"
#include "model/prediction.h"

#include <string.h>

/* Familiarity that is short of the least by 1 makes "unknown" lead by this much in score. */
static const double UNKNOWN_LEAD = 2;
/* In windows, each of whose steps counts. */
static const nlds_change_rule SPAN_RULE = {
    .least_steps = 0.75, .least_lead = 0.25, .ample_steps = 4};
/* The current label has one vote from each window. */
static const nlds_change_rule LIVE_RULE = {.least_steps = 1, .least_lead = 0.25, .ample_steps = 3};

enum {
    /* Ten seconds of usual video. */
    MOST_KEPT_STEPS = 250
};

static size_t class_count_of(const nlds_window *self)
{
    return nlds_scan_count_classes(self->subject.scan);
}

static size_t row_size(const nlds_window *self)
{
    return nlds_vote_size(class_count_of(self)) + 2;
}

static bool has_features(const nlds_window *self)
{
    return self->subject.extractor.window.takes_features;
}

/* Features alone are still where they are missing. Beside them, a still frame has much to tell. */
static bool stops_at_stillness(const nlds_window *self)
{
    return !has_features(self) || !self->subject.extractor.window.takes_frames;
}

/* What a class's sensitivity adds to its score. */
static double bias_of(const nlds_window *self, size_t class_index)
{
    const nlds_model *model = self->subject.scan->model;
    const nlds_classifier *classifier =
        model->clip_length > 0 ? &model->for_windows : &model->for_clips;
    return self->subject.scan->log_sensitivities[class_index] /
           fmax(classifier->inverse_temperature, 1);
}

/* Scores are told as a prediction has them. */
static nlds_span label_span(const nlds_window *self, nlds_span span, size_t class_index,
                            bool is_unknown, const double *sums, double count)
{
    span = nlds_scan_label_span(self->subject.scan, span, class_index, is_unknown, sums, count);
    span.score -= span.label != NULL ? bias_of(self, class_index) : 0;
    return span;
}

static void update_current(nlds_window *self)
{
    const size_t class_count = class_count_of(self);
    nlds_smoother_add(&self->live, 0, 0, self->latest, 1);
    const size_t held = nlds_smoother_get_held(&self->live);
    const bool is_unknown = held == class_count;
    const size_t shown = is_unknown ? nlds_best_class(self->latest, class_count) : held;
    nlds_subject_set_current(&self->subject,
                             label_span(self, (nlds_span){0}, shown, is_unknown, self->latest, 1));
}

static void vote_for_unknown(const nlds_window *self, double *sums, double familiarity,
                             double count)
{
    const size_t class_count = class_count_of(self);
    const double least = self->subject.scan->least_familiarity;
    sums[class_count] = least > 0 ? sums[nlds_best_class(sums, class_count)] +
                                        count * UNKNOWN_LEAD * (least - familiarity)
                                  : -INFINITY;
}

static void write_vote(nlds_window *self, const nlds_prediction *prediction)
{
    const size_t class_count = class_count_of(self);
    double *vote = self->latest;
    for (size_t i = 0; i < class_count; i++) {
        vote[i] = prediction->scores[i] + bias_of(self, i);
    }
    vote_for_unknown(self, vote, prediction->familiarity, 1);
    memcpy(vote + nlds_vote_probabilities(class_count), prediction->probabilities,
           class_count * sizeof *vote);
    vote[nlds_vote_familiarity(class_count)] = prediction->familiarity;
}

/* Traces the frames before `end` with the mean of a row of votes. Without one, or if it is
 * unfamiliar, they show no class. */
static void trace(nlds_window *self, size_t end, const double *row)
{
    const size_t class_count = class_count_of(self);
    if (self->trace_row == NULL || self->subject.scan->trace_listener == NULL) {
        return;
    }
    const double voters = row != NULL ? row[row_size(self) - 1] : 0;
    const bool shows_class =
        voters > 0 && !nlds_scan_is_unfamiliar(self->subject.scan, row, voters);
    for (size_t i = 0; i < class_count; i++) {
        self->trace_row[i] =
            shows_class ? row[nlds_vote_probabilities(class_count) + i] / voters : 0;
    }
    self->trace_row[class_count] = shows_class ? 0 : 1;
    nlds_subject_trace(&self->subject, end, self->trace_row);
}

/* Classifies some steps as one clip, into the latest vote, unless they show no motion. A failure
 * changes nothing. */
static nlds_status classify(nlds_window *self, nlds_context *context, size_t first, size_t count,
                            nlds_memos *memos, bool *has_vote)
{
    nlds_status status = NLDS_OK;
    nlds_model *model = self->subject.scan->model;
    const nlds_timeline view = nlds_timeline_view(&self->subject.extractor.timeline, first, count);
    nlds_timeline steps = {0};
    nlds_prediction *prediction = NULL;
    NLDS_TRY_OR_CLEAN_UP(nlds_timeline_copy_action(&view, &model->options, &steps));
    *has_vote = steps.count > 0;
    if (*has_vote) {
        NLDS_TRY_OR_CLEAN_UP(nlds_predict_timeline(model, context, &steps, memos, &prediction));
        write_vote(self, prediction);
    }
clean_up:
    nlds_timeline_release(&steps);
    nlds_prediction_destroy(prediction);
    return status;
}

static double *row_of(const nlds_window *self, size_t step)
{
    return self->votes + (self->first_row + step) % self->subject.scan->length * row_size(self);
}

/* Gives the next `count` steps the vote of a window over them, and makes the first `due` due. */
static nlds_status vote(nlds_window *self, nlds_context *context, size_t count, size_t due)
{
    const size_t size = nlds_vote_size(class_count_of(self));
    bool has_vote = false;
    NLDS_TRY(classify(self, context, self->passed, count, &self->memos, &has_vote));
    for (size_t step = 0; has_vote && step < count; step++) {
        double *row = row_of(self, step);
        for (size_t i = 0; i < size; i++) {
            row[i] += self->latest[i];
        }
        row[size] = fmax(row[size], self->latest[nlds_vote_familiarity(class_count_of(self))]);
        row[size + 1]++;
    }
    self->voted = count;
    self->due = due;
    return NLDS_OK;
}

/* How many of the steps that have been passed lead to frames before this one. */
static size_t count_before(const nlds_window *self, size_t frame)
{
    size_t count = 0;
    while (count < self->passed && self->subject.extractor.timeline.steps[count].frame < frame) {
        count++;
    }
    return count;
}

/* A span whose steps are still kept is classified as one clip, so that scanning and predicting
 * agree. A longer one gets the mean of its votes. */
static nlds_status report(nlds_window *self, nlds_context *context, const nlds_tally *ended)
{
    const size_t class_count = class_count_of(self);
    const size_t first = count_before(self, ended->start);
    const size_t kept = count_before(self, ended->end) - first;
    bool is_whole = false;
    if (ended->step_count < self->least_steps) {
        return NLDS_OK;
    }
    if (kept >= ended->step_count) {
        NLDS_TRY(classify(self, context, first, kept, NULL, &is_whole));
    }
    const double *sums = is_whole ? self->latest : ended->sums;
    const double count = is_whole ? 1 : (double)ended->step_count;
    const bool is_unknown = nlds_scan_is_unfamiliar(self->subject.scan, sums, count);
    const nlds_span stretch = nlds_subject_get_stretch(&self->subject, ended->start, ended->end);
    nlds_scan_report(
        self->subject.scan,
        label_span(self, stretch, nlds_best_class(sums, class_count), is_unknown, sums, count));
    return NLDS_OK;
}

static void pass_step(nlds_window *self)
{
    const size_t size = row_size(self);
    const nlds_step step = self->subject.extractor.timeline.steps[self->passed++];
    double *row = row_of(self, 0);
    if (row[size - 1] > 0 && (step.kind != NLDS_STEP_STILL || !stops_at_stillness(self))) {
        /* Windows across a change are like neither action. That is no stretch of the unknown, so
         * one familiar window vouches for a step. */
        if (self->subject.scan->unknown_label != NULL) {
            row[nlds_vote_familiarity(class_count_of(self))] = row[size - 2] * row[size - 1];
            vote_for_unknown(self, row, row[size - 2], row[size - 1]);
        }
        /* A step lies between two frames, and the first of a run brings both. */
        const size_t start = step.frame - (step.frame > 0);
        if (self->subject.smoother.open.step_count == 0) {
            trace(self, start, NULL);
        }
        trace(self, step.frame + 1, row);
        self->unreported =
            nlds_smoother_add(&self->subject.smoother, start, step.frame + 1, row, row[size - 1]);
    }
    memset(row, 0, size * sizeof *row);
    self->first_row = (self->first_row + 1) % self->subject.scan->length;
    self->voted--;
    self->due--;
}

/* Keeps the steps of the spans that are not yet reported, unless there are too many. */
static void drop_passed_steps(nlds_window *self)
{
    const nlds_tally *tallies[] = {&self->subject.smoother.open, &self->subject.smoother.rival};
    size_t count = self->passed;
    for (size_t i = 0; i < 2 && count == self->passed; i++) {
        const size_t first = count_before(self, tallies[i]->start);
        const size_t kept = self->passed - first;
        if (tallies[i]->step_count > 0 && tallies[i]->step_count <= kept &&
            kept <= MOST_KEPT_STEPS) {
            count = first;
        }
    }
    nlds_timeline_drop_first(&self->subject.extractor.timeline, count);
    self->passed -= count;
}

/* Hands the steps that are due to the smoother, and reports the spans that they end. */
static nlds_status settle(nlds_window *self, nlds_context *context)
{
    if (self->due == 0 && self->unreported == NULL) {
        return NLDS_OK;
    }
    while (self->due > 0 || self->unreported != NULL) {
        if (self->unreported != NULL) {
            NLDS_TRY(report(self, context, self->unreported));
            self->unreported = NULL;
        } else {
            pass_step(self);
        }
    }
    drop_passed_steps(self);
    return NLDS_OK;
}

static nlds_status slide(nlds_window *self, nlds_context *context)
{
    const size_t length = self->subject.scan->length;
    NLDS_TRY(settle(self, context));
    while (nlds_extractor_get_complete(&self->subject.extractor) >= self->passed + length) {
        NLDS_TRY(vote(self, context, length, length / NLDS_WINDOW_OVERLAP));
        NLDS_TRY(settle(self, context));
    }
    return NLDS_OK;
}

/* Votes wait for observations that lag by some frames. The current label cannot, so it comes from
 * a window of its own over the latest steps, which at first is a short one. */
static nlds_status classify_latest_steps(nlds_window *self, nlds_context *context)
{
    const nlds_timeline *timeline = &self->subject.extractor.timeline;
    const size_t hop = self->subject.scan->length / NLDS_WINDOW_OVERLAP;
    const size_t end = has_features(self) ? nlds_extractor_get_complete(&self->subject.extractor)
                                          : timeline->count;
    const size_t count = nlds_min(end, self->subject.scan->length);
    if (count < self->subject.scan->length - hop ||
        timeline->steps[end - hop].frame < self->current_until) {
        return NLDS_OK;
    }
    bool has_vote = false;
    NLDS_TRY(classify(self, context, end - count, count, &self->memos, &has_vote));
    if (has_vote) {
        update_current(self);
    }
    self->current_until = timeline->steps[end - 1].frame + 1;
    return NLDS_OK;
}

static nlds_status end_run(nlds_window *self, nlds_context *context)
{
    nlds_extractor_flush(&self->subject.extractor, context);
    NLDS_TRY(slide(self, context));
    const size_t left = self->subject.extractor.timeline.count - self->passed;
    if (self->voted < left) {
        NLDS_TRY(vote(self, context, left, left));
    }
    self->due = left;
    NLDS_TRY(settle(self, context));
    self->unreported = nlds_smoother_end_run(&self->subject.smoother);
    NLDS_TRY(settle(self, context));
    nlds_smoother_end_run(&self->live);
    nlds_memos_release(&self->memos);
    nlds_subject_set_current(&self->subject, (nlds_span){0});
    return NLDS_OK;
}

/* A shorter pause, as at the turn of a movement, is part of the action. */
static bool has_fallen_still(const nlds_window *self)
{
    const nlds_timeline *timeline = &self->subject.extractor.timeline;
    for (size_t i = timeline->count; i-- > 0;) {
        if (timeline->steps[i].kind != NLDS_STEP_STILL) {
            const size_t last = nlds_max(timeline->steps[i].frame, self->hidden_until);
            return self->subject.current.end - last > self->subject.scan->length / 2;
        }
    }
    return timeline->count > 0;
}

static nlds_status catch_up(nlds_subject *subject, nlds_context *context)
{
    nlds_window *self = (nlds_window *)subject;
    if (stops_at_stillness(self) && has_fallen_still(self)) {
        NLDS_TRY(end_run(self, context));
    }
    if (subject->scan->keeps_current_labels) {
        NLDS_TRY(classify_latest_steps(self, context));
    }
    NLDS_TRY(slide(self, context));
    if (subject->extractor.timeline.count == 0 && subject->smoother.open.step_count == 0) {
        /* The last frame may yet start a step. */
        trace(self, subject->current.end - (subject->current.end > 0), NULL);
    }
    subject->may_forget = self->voted == 0;
    return NLDS_OK;
}

static nlds_status finish(nlds_subject *subject, nlds_context *context)
{
    nlds_window *self = (nlds_window *)subject;
    NLDS_TRY(end_run(self, context));
    trace(self, subject->current.end, NULL);
    return NLDS_OK;
}

static void release(nlds_subject *subject)
{
    nlds_window *self = (nlds_window *)subject;
    nlds_smoother_release(&self->live);
    nlds_memos_release(&self->memos);
    nlds_free(self->votes);
    nlds_free(self->latest);
    nlds_free(self->trace_row);
}

static const nlds_subject_methods METHODS = {catch_up, finish, release};

static nlds_status create(const nlds_scan *scan, size_t frame, bool is_scene, nlds_window **out)
{
    const nlds_model *model = scan->model;
    const nlds_window_needs needs = {
        .first_frame = frame,
        .takes_frames = nlds_fusion_takes_frames(&model->fusion),
        .takes_features = nlds_fusion_count_channels(&model->fusion) > 0,
        .keeps_drift = model->knows_drift,
        .most_border_steps = is_scene ? scan->length : 0,
    };
    nlds_options options = model->options;
    nlds_fusion_skip_unused_cues(&model->fusion, NULL, &options);
    const double length = (double)scan->length;
    const nlds_change_rule rule = {SPAN_RULE.least_steps * length, SPAN_RULE.least_lead * length,
                                   SPAN_RULE.ample_steps * length};
    nlds_status status = NLDS_OK;
    nlds_window *self = NULL;
    NLDS_TRY(NLDS_NEW_ZEROED(self, 1));
    NLDS_TRY_OR_CLEAN_UP(nlds_subject_init(&self->subject, &METHODS, scan,
                                           nlds_extractor_for_window(&options, needs), rule));
    NLDS_TRY_OR_CLEAN_UP(nlds_smoother_init(&self->live, class_count_of(self), LIVE_RULE));
    NLDS_TRY_OR_CLEAN_UP(NLDS_NEW_ZEROED(self->votes, scan->length * row_size(self)));
    NLDS_TRY_OR_CLEAN_UP(NLDS_NEW_ZEROED(self->latest, row_size(self)));
    if (is_scene) {
        NLDS_TRY_OR_CLEAN_UP(NLDS_NEW(self->trace_row, class_count_of(self) + 1));
    }
    *out = self;
    return NLDS_OK;
clean_up:
    nlds_subject_destroy(&self->subject);
    return status;
}

nlds_status nlds_window_create_for_scene(const nlds_scan *scan, nlds_subject **out)
{
    nlds_window *self = NULL;
    NLDS_TRY(create(scan, 0, true, &self));
    *out = &self->subject;
    return NLDS_OK;
}

nlds_status nlds_window_create_for_actor(const nlds_scan *scan, size_t frame, nlds_window **out)
{
    return create(scan, frame, false, out);
}
