#include "scan/window.h"

#include "core/memory.h"
#include "core/size.h"
#include "model/prediction.h"

#include <string.h>

/* Familiarity that is short of the least by 1 makes "unknown" lead by this much in score. */
static const double UNKNOWN_LEAD = 2;
/* The current label gives way at once to a class whose score leads by this much. */
static const double CLEAR_LEAD = 0.25;

enum {
    /* Each step is seen by this many windows. */
    OVERLAP = 4,
    /* Without a clear lead, the current label gives way after losing so many windows in a row. */
    MOST_LOST_WINDOWS = 3,
    /* Ten seconds of usual video. */
    MOST_KEPT_STEPS = 250
};

static size_t class_count_of(const nlds_window *self)
{
    return self->scan->model->labels.count;
}

static size_t row_size(const nlds_window *self)
{
    return nlds_vote_size(class_count_of(self)) + 1;
}

/* With the caller's features, no frame is still. */
static bool has_features(const nlds_window *self)
{
    return self->extractor.window.takes_features;
}

static nlds_status create(const nlds_scan *scan, size_t frame, size_t most_border_steps,
                          nlds_window **out)
{
    const nlds_model *model = scan->model;
    const nlds_window_needs needs = {
        .first_frame = frame,
        .takes_frames = nlds_fusion_takes_frames(&model->fusion),
        .takes_features = nlds_fusion_count_channels(&model->fusion) > 0,
        .keeps_drift = model->knows_drift,
        .most_border_steps = most_border_steps,
    };
    nlds_status status = NLDS_OK;
    nlds_window *self = NULL;
    NLDS_TRY(NLDS_NEW_ZEROED(self, 1));
    self->scan = scan;
    self->extractor = nlds_extractor_for_window(&model->options, needs);
    self->current =
        (nlds_span){.start = frame, .end = frame, .clock = scan->clock, .trail = &self->trail};
    self->current_class = SIZE_MAX;
    NLDS_TRY_OR_CLEAN_UP(nlds_smoother_init(&self->smoother, class_count_of(self), scan->length));
    NLDS_TRY_OR_CLEAN_UP(NLDS_NEW_ZEROED(self->votes, scan->length * row_size(self)));
    NLDS_TRY_OR_CLEAN_UP(NLDS_NEW_ZEROED(self->latest, row_size(self)));
    *out = self;
    self = NULL;
clean_up:
    nlds_window_destroy(self);
    return status;
}

nlds_status nlds_window_create_for_scene(const nlds_scan *scan, nlds_window **out)
{
    return create(scan, 0, scan->length, out);
}

nlds_status nlds_window_create_for_actor(const nlds_scan *scan, size_t frame, nlds_window **out)
{
    return create(scan, frame, 0, out);
}

void nlds_window_destroy(nlds_window *window)
{
    if (window != NULL) {
        nlds_extractor_release(&window->extractor);
        nlds_smoother_release(&window->smoother);
        nlds_free(window->votes);
        nlds_free(window->latest);
        nlds_free(window);
    }
}

/* Gives the span a class's label and its means over `count` votes; no label if it is no class. */
static void label_span(const nlds_window *self, nlds_span *span, size_t class_index,
                       const double *sums, double count)
{
    const size_t class_count = class_count_of(self);
    const bool is_class = class_index < class_count;
    span->label = is_class ? self->scan->model->labels.texts[class_index] : NULL;
    span->score = is_class ? sums[class_index] / count : 0;
    span->probability =
        is_class ? sums[nlds_vote_probabilities(class_count) + class_index] / count : 0;
}

static void set_current(nlds_window *self, size_t class_index)
{
    const char *label_before = self->current.label;
    self->lost_windows = class_index == self->current_class ? self->lost_windows : 0;
    self->current_class = class_index;
    label_span(self, &self->current, class_index, self->latest, 1);
    if (self->current.label != label_before) {
        self->current.start = self->current.end - (self->current.end > 0);
    }
}

static void update_current(nlds_window *self)
{
    const size_t held = self->current_class;
    const size_t leader = nlds_best_class(self->latest, class_count_of(self) + 1);
    self->lost_windows = leader == held ? 0 : self->lost_windows + 1;
    const bool gives_way = held == SIZE_MAX || self->lost_windows >= MOST_LOST_WINDOWS ||
                           self->latest[leader] - self->latest[held] >= CLEAR_LEAD;
    set_current(self, gives_way ? leader : held);
}

static void write_vote(nlds_window *self, const nlds_prediction *prediction)
{
    const size_t class_count = class_count_of(self);
    const double shortfall = self->scan->least_familiarity - prediction->familiarity;
    double *vote = self->latest;
    memcpy(vote, prediction->scores, class_count * sizeof *vote);
    vote[class_count] = self->scan->least_familiarity > 0
                            ? vote[prediction->class_index] + UNKNOWN_LEAD * shortfall
                            : -INFINITY;
    memcpy(vote + nlds_vote_probabilities(class_count), prediction->probabilities,
           class_count * sizeof *vote);
    vote[nlds_vote_familiarity(class_count)] = prediction->familiarity;
    vote[nlds_vote_size(class_count)] = 1;
}

/* Classifies some steps as one clip, into the latest vote, unless they show no motion. A failure
 * changes nothing. */
static nlds_status classify(nlds_window *self, nlds_context *context, size_t first, size_t count,
                            bool *has_vote)
{
    nlds_status status = NLDS_OK;
    nlds_model *model = self->scan->model;
    const nlds_timeline view = nlds_timeline_view(&self->extractor.timeline, first, count);
    nlds_timeline steps = {0};
    float *scratch = NULL;
    nlds_prediction *prediction = NULL;
    NLDS_TRY_OR_CLEAN_UP(nlds_timeline_copy(&view, &steps));
    NLDS_TRY_OR_CLEAN_UP(nlds_timeline_prepare_to_keep(&steps, &scratch));
    nlds_timeline_keep_action(&steps, &model->options, scratch);
    *has_vote = steps.count > 0;
    if (*has_vote) {
        NLDS_TRY_OR_CLEAN_UP(nlds_predict_timeline(model, context, &steps, &prediction));
        write_vote(self, prediction);
    }
clean_up:
    nlds_timeline_release(&steps);
    nlds_free(scratch);
    nlds_prediction_destroy(prediction);
    return status;
}

static double *row_of(const nlds_window *self, size_t step)
{
    return self->votes + (self->first_row + step) % self->scan->length * row_size(self);
}

/* Gives the next `count` steps the vote of a window over them, and makes the first `due` due. */
static nlds_status vote(nlds_window *self, nlds_context *context, size_t count, size_t due)
{
    bool has_vote = false;
    NLDS_TRY(classify(self, context, self->passed, count, &has_vote));
    for (size_t step = 0; has_vote && step < count; step++) {
        double *row = row_of(self, step);
        for (size_t i = 0; i < row_size(self); i++) {
            row[i] += self->latest[i];
        }
    }
    self->voted = count;
    self->due = due;
    return NLDS_OK;
}

/* How many of the steps that have been passed lead to frames before this one. */
static size_t count_before(const nlds_window *self, size_t frame)
{
    size_t count = 0;
    while (count < self->passed && self->extractor.timeline.steps[count].frame < frame) {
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
        NLDS_TRY(classify(self, context, first, kept, &is_whole));
    }
    const double *sums = is_whole ? self->latest : ended->sums;
    const double count = is_whole ? 1 : (double)ended->step_count;
    if (sums[nlds_vote_familiarity(class_count)] / count >= self->scan->least_familiarity) {
        nlds_span span = self->current;
        span.start = ended->start;
        span.end = ended->end;
        label_span(self, &span, nlds_best_class(sums, class_count), sums, count);
        self->scan->listener(self->scan->user_data, &span);
    }
    return NLDS_OK;
}

static void pass_step(nlds_window *self)
{
    const size_t size = row_size(self);
    const nlds_step step = self->extractor.timeline.steps[self->passed++];
    double *row = row_of(self, 0);
    if (row[size - 1] > 0 && (step.kind != NLDS_STEP_STILL || has_features(self))) {
        self->unreported = nlds_smoother_add(&self->smoother, step.frame, row, row[size - 1]);
    }
    memset(row, 0, size * sizeof *row);
    self->first_row = (self->first_row + 1) % self->scan->length;
    self->voted--;
    self->due--;
}

/* Keeps the steps of the spans that are not yet reported, unless there are too many. */
static void drop_passed_steps(nlds_window *self)
{
    const nlds_tally *tallies[] = {&self->smoother.open, &self->smoother.rival};
    size_t count = self->passed;
    for (size_t i = 0; i < 2 && count == self->passed; i++) {
        const size_t first = count_before(self, tallies[i]->start);
        const size_t kept = self->passed - first;
        if (tallies[i]->step_count > 0 && tallies[i]->step_count <= kept &&
            kept <= MOST_KEPT_STEPS) {
            count = first;
        }
    }
    nlds_timeline_drop_first(&self->extractor.timeline, count);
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
    const size_t length = self->scan->length;
    NLDS_TRY(settle(self, context));
    while (nlds_extractor_get_complete(&self->extractor) >= self->passed + length) {
        NLDS_TRY(vote(self, context, length, length / OVERLAP));
        NLDS_TRY(settle(self, context));
    }
    return NLDS_OK;
}

/* Votes wait for observations that lag by some frames. The current label cannot, so it comes from
 * a window of its own over the latest steps, which at first is a short one. */
static nlds_status classify_latest_steps(nlds_window *self, nlds_context *context)
{
    const nlds_timeline *timeline = &self->extractor.timeline;
    const size_t hop = self->scan->length / OVERLAP;
    const size_t end =
        has_features(self) ? nlds_extractor_get_complete(&self->extractor) : timeline->count;
    const size_t count = nlds_min(end, self->scan->length);
    if (count < self->scan->length - hop ||
        timeline->steps[end - hop].frame < self->current_until) {
        return NLDS_OK;
    }
    bool has_vote = false;
    NLDS_TRY(classify(self, context, end - count, count, &has_vote));
    if (has_vote) {
        update_current(self);
    }
    self->current_until = timeline->steps[end - 1].frame + 1;
    return NLDS_OK;
}

nlds_status nlds_window_end_run(nlds_window *window, nlds_context *context)
{
    nlds_extractor_flush(&window->extractor, context);
    NLDS_TRY(slide(window, context));
    const size_t left = window->extractor.timeline.count - window->passed;
    if (window->voted < left) {
        NLDS_TRY(vote(window, context, left, left));
    }
    window->due = left;
    NLDS_TRY(settle(window, context));
    window->unreported = nlds_smoother_end_run(&window->smoother);
    NLDS_TRY(settle(window, context));
    set_current(window, SIZE_MAX);
    return NLDS_OK;
}

/* A shorter pause, as at the turn of a movement, is part of the action. */
static bool has_fallen_still(const nlds_window *self)
{
    const nlds_timeline *timeline = &self->extractor.timeline;
    for (size_t i = timeline->count; i-- > 0;) {
        if (timeline->steps[i].kind != NLDS_STEP_STILL) {
            const size_t last = nlds_max(timeline->steps[i].frame, self->hidden_until);
            return self->extractor.frame_count - last > self->scan->length / 2;
        }
    }
    return timeline->count > 0;
}

nlds_status nlds_window_catch_up(nlds_window *window, nlds_context *context)
{
    if (!has_features(window) && has_fallen_still(window)) {
        NLDS_TRY(nlds_window_end_run(window, context));
    }
    NLDS_TRY(classify_latest_steps(window, context));
    return slide(window, context);
}

void nlds_window_note_box(nlds_window *window, nlds_box box)
{
    const nlds_extractor *extractor = &window->extractor;
    const nlds_tally *open = &window->smoother.open;
    window->current.end = nlds_max(extractor->frame_count, extractor->feature_count);
    size_t needed = nlds_min(window->current.start, open->step_count > 0 ? open->start : SIZE_MAX);
    if (extractor->timeline.count > 0) {
        const size_t first = extractor->timeline.steps[0].frame;
        needed = nlds_min(needed, first - (first > 0));
    }
    nlds_trail_drop_before(&window->trail, needed);
    nlds_trail_add(&window->trail, window->current.end - 1,
                   nlds_box_scaled(box, window->scan->enlargement));
}
