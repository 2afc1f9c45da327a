#include "core/memory.h"
#include "core/validate.h"
#include "recognizer/extractor.h"
#include "recognizer/prediction.h"
#include "recognizer/recognizer.h"

#include <nlds/scanner.h>

#include <string.h>

enum {
    LEAST_WINDOW = 8,
    /* Each step is seen by this many windows. */
    OVERLAP = 4
};

/* A run of steps with one verdict. Its class is the class count where none is familiar. */
typedef struct span {
    size_t class_index;
    size_t start;
    size_t end;
    size_t step_count;
    double score_sum;
} span;

/* The timeline starts with the next window. Each step gathers the scores of the windows that hold
 * it, and gets its verdict when the window moves past it. A long stillness ends the run. */
struct nlds_scanner {
    nlds_model *model;
    nlds_span_callback *callback;
    void *user_data;
    size_t window;
    double least_familiarity;
    nlds_extractor extractor;
    double *votes;  /* a row for each step of the window: scores, familiarity, windows */
    size_t voted;   /* rows that some window has reached */
    span open_span; /* there is none if it has no steps */
};

static size_t vote_size(const nlds_scanner *self)
{
    return self->model->labels.count + 2;
}

static nlds_status allocate_votes(nlds_scanner *self, size_t window)
{
    double *votes = NULL;
    NLDS_TRY(NLDS_NEW_ZEROED(votes, window * vote_size(self)));
    nlds_free(self->votes);
    self->votes = votes;
    self->window = window;
    return NLDS_OK;
}

nlds_status nlds_scanner_create(const nlds_recognizer *recognizer, nlds_span_callback *callback,
                                void *user_data, nlds_scanner **out)
{
    nlds_status status = NLDS_OK;
    nlds_scanner *self = NULL;
    NLDS_TRY(NLDS_CLEAR_OUT(out));
    NLDS_TRY(nlds_recognizer_validate_trained(recognizer));
    NLDS_TRY(NLDS_NOT_NULL(callback));
    NLDS_TRY(NLDS_NEW(self, 1));
    *self = (nlds_scanner){
        .model = nlds_model_hold(recognizer->model),
        .callback = callback,
        .user_data = user_data,
        .extractor = nlds_extractor_start(&recognizer->options),
    };
    self->extractor.skips_drift = !self->model->knows_drift;
    NLDS_TRY_OR_CLEAN_UP(allocate_votes(self, nlds_recognizer_get_window(recognizer)));
    *out = self;
    self = NULL;
clean_up:
    nlds_scanner_destroy(self);
    return status;
}

void nlds_scanner_destroy(nlds_scanner *scanner)
{
    if (scanner != NULL) {
        nlds_model_release(scanner->model);
        nlds_extractor_release(&scanner->extractor);
        nlds_free(scanner->votes);
        nlds_free(scanner);
    }
}

static nlds_status validate_unstarted(const nlds_scanner *scanner)
{
    NLDS_TRY(NLDS_NOT_NULL(scanner));
    if (scanner->extractor.frame_count > 0) {
        return NLDS_FAIL(NLDS_ERROR_STATE,
                         "a scanner's options cannot change after its first frame");
    }
    return NLDS_OK;
}

nlds_status nlds_scanner_set_window(nlds_scanner *scanner, size_t frames)
{
    NLDS_TRY(validate_unstarted(scanner));
    NLDS_TRY(nlds_validate_size("frames", frames, LEAST_WINDOW, NLDS_SCANNER_MAX_WINDOW));
    return allocate_votes(scanner, frames);
}

size_t nlds_scanner_get_window(const nlds_scanner *scanner)
{
    return scanner != NULL ? scanner->window : 0;
}

nlds_status nlds_scanner_set_least_familiarity(nlds_scanner *scanner, double familiarity)
{
    NLDS_TRY(validate_unstarted(scanner));
    NLDS_TRY(nlds_validate_range("familiarity", familiarity, 0, 1));
    scanner->least_familiarity = familiarity;
    return NLDS_OK;
}

double nlds_scanner_get_least_familiarity(const nlds_scanner *scanner)
{
    return scanner != NULL ? scanner->least_familiarity : 0;
}

static void close_span(nlds_scanner *self)
{
    const span ended = self->open_span;
    const nlds_labels *labels = &self->model->labels;
    self->open_span = (span){0};
    if (ended.step_count > 0 && ended.class_index < labels->count) {
        self->callback(self->user_data, ended.start, ended.end, labels->texts[ended.class_index],
                       ended.score_sum / (double)ended.step_count);
    }
}

static void extend_span(nlds_scanner *self, size_t frame, const double *vote)
{
    const size_t class_count = self->model->labels.count;
    const double windows = vote[class_count + 1];
    const size_t best = nlds_best_class(vote, class_count);
    const bool is_known = windows > 0 && vote[class_count] / windows >= self->least_familiarity;
    const size_t class_index = is_known ? best : class_count;
    span *open = &self->open_span;
    if (open->step_count == 0 || open->class_index != class_index) {
        /* A step lies between two frames, and the first of a run brings both. */
        const size_t start = open->step_count > 0 ? open->end : frame - 1;
        close_span(self);
        *open = (span){.class_index = class_index, .start = start};
    }
    open->end = frame + 1;
    open->step_count++;
    open->score_sum += is_known ? vote[best] / windows : 0;
}

/* Gives the first `count` steps their verdict, and moves the window past them. */
static void pass_steps(nlds_scanner *self, size_t count)
{
    const size_t size = vote_size(self);
    nlds_timeline *timeline = &self->extractor.timeline;
    for (size_t i = 0; i < count; i++) {
        if (timeline->steps[i].kind != NLDS_STEP_STILL) {
            extend_span(self, timeline->steps[i].frame, self->votes + i * size);
        }
    }
    const size_t kept = (self->window - count) * size;
    memmove(self->votes, self->votes + count * size, kept * sizeof *self->votes);
    memset(self->votes + kept, 0, count * size * sizeof *self->votes);
    self->voted -= count;
    nlds_timeline_drop_first(timeline, count);
}

/* Classifies the first `count` steps as one clip. A failure changes nothing. */
static nlds_status vote(nlds_scanner *self, nlds_context *context, size_t count)
{
    nlds_status status = NLDS_OK;
    const nlds_timeline view = nlds_timeline_view(&self->extractor.timeline, 0, count);
    const size_t class_count = self->model->labels.count;
    nlds_timeline window = {0};
    float *scratch = NULL;
    nlds_prediction *prediction = NULL;
    NLDS_TRY_OR_CLEAN_UP(nlds_timeline_copy(&view, &window));
    NLDS_TRY_OR_CLEAN_UP(nlds_timeline_prepare_to_keep(&window, &scratch));
    nlds_timeline_keep_action(&window, &self->model->options, scratch);
    if (window.count > 0) {
        NLDS_TRY_OR_CLEAN_UP(nlds_predict_timeline(self->model, context, &window, &prediction));
    }
    for (size_t i = 0; prediction != NULL && i < count; i++) {
        double *row = self->votes + i * vote_size(self);
        for (size_t class_index = 0; class_index < class_count; class_index++) {
            row[class_index] += prediction->scores[class_index];
        }
        row[class_count] += prediction->familiarity;
        row[class_count + 1]++;
    }
    self->voted = count;
clean_up:
    nlds_timeline_release(&window);
    nlds_free(scratch);
    nlds_prediction_destroy(prediction);
    return status;
}

static nlds_status slide(nlds_scanner *self, nlds_context *context)
{
    while (nlds_extractor_get_complete(&self->extractor) >= self->window) {
        NLDS_TRY(vote(self, context, self->window));
        pass_steps(self, self->window / OVERLAP);
    }
    return NLDS_OK;
}

static nlds_status end_run(nlds_scanner *self, nlds_context *context)
{
    nlds_extractor_flush(&self->extractor, context);
    NLDS_TRY(slide(self, context));
    const size_t left = self->extractor.timeline.count;
    if (self->voted < left) {
        NLDS_TRY(vote(self, context, left));
    }
    pass_steps(self, left);
    close_span(self);
    return NLDS_OK;
}

/* A shorter pause, as at the turn of a movement, is part of the action. */
static bool has_fallen_still(const nlds_scanner *self)
{
    const nlds_timeline *timeline = &self->extractor.timeline;
    for (size_t i = timeline->count; i-- > 0;) {
        if (timeline->steps[i].kind != NLDS_STEP_STILL) {
            return self->extractor.frame_count - timeline->steps[i].frame > self->window / 2;
        }
    }
    return timeline->count > 0;
}

/* The work that earlier frames left due comes first, so that a failure leaves this one untaken. */
nlds_status nlds_scanner_add_frame(nlds_scanner *scanner, nlds_context *context,
                                   const nlds_image *frame, const nlds_flow *flow)
{
    NLDS_DEFAULT_FLOATING_POINT;
    NLDS_TRY(NLDS_NOT_NULL(scanner));
    NLDS_TRY(nlds_extractor_validate(&scanner->extractor, frame, flow, NULL));
    NLDS_TRY(has_fallen_still(scanner) ? end_run(scanner, context) : slide(scanner, context));
    /* A model that was trained with its pauses is shown those within a run. */
    scanner->extractor.skips_stillness =
        nlds_own_option(&scanner->model->options, NLDS_SKIPS_STILL_FRAMES) != 0 ||
        scanner->extractor.timeline.count == 0;
    return nlds_extractor_add(&scanner->extractor, context, frame, flow, NULL);
}

nlds_status nlds_scanner_finish(nlds_scanner *scanner, nlds_context *context)
{
    NLDS_DEFAULT_FLOATING_POINT;
    NLDS_TRY(NLDS_NOT_NULL(scanner));
    NLDS_TRY(end_run(scanner, context));
    nlds_extractor_finish(&scanner->extractor, context);
    return NLDS_OK;
}
