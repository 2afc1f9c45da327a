#include "scan/decoding.h"

#include "classify/calibration.h"
#include "core/memory.h"
#include "core/parallel.h"
#include "core/validate.h"
#include "model/prediction.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum {
    KEPT_ROWS = NLDS_PAST_HOPS + 1 + NLDS_FUTURE_HOPS,
    KEPT_VOTES = NLDS_HMM_LAG + 1,
    EDGE_HOPS = 2
};

/* From a hop's score to its log-likelihood for the decoder. */
static const double SCORE_GAIN = 4.5;
/* The power of a class's prior by which its likelihood is divided. The decoder has priors of its
 * own, but neighbouring hops repeat each other's evidence, so a whole power would favour the rare.
 */
static const double PRIOR_POWER = 0.3;
/* Where data is missing, the background's log-likelihood leads by this much: the decoder bridges a
 * short gap, and finds nothing in a long one. */
static const double GAP_LEAD = 0.5;
/* The decoder has done the smoothing, so this only drops a lone hop between two spans. */
static const nlds_change_rule SPAN_RULE = {.least_steps = 2};

typedef struct decoding {
    nlds_subject subject;
    const nlds_segmenter *segmenter;
    size_t described; /* these three count hops */
    size_t classified;
    size_t decided;
    double *rows;             /* of the last KEPT_ROWS hops, in order, and room for one more */
    bool has_data[KEPT_ROWS]; /* a ring */
    double *votes;            /* a ring, for the hops that await the decoder */
    double *context;
    double *kernel_row;
    double *log_likelihoods;
    nlds_hmm_decoder decoder;
} decoding;

static size_t class_count_of(const decoding *self)
{
    return nlds_scan_count_classes(self->subject.scan);
}

static double *vote_of(const decoding *self, size_t hop)
{
    return self->votes + hop % KEPT_VOTES * nlds_vote_size(class_count_of(self));
}

static nlds_status describe_hop(decoding *self, nlds_context *context,
                                const nlds_timeline *timeline, size_t frame_count)
{
    const nlds_hops *hops = &self->segmenter->hops;
    const size_t size = nlds_hops_get_row_size(hops);
    const size_t held = nlds_min(self->described, KEPT_ROWS);
    const nlds_timeline view =
        nlds_hops_view(hops, timeline, self->described * hops->length, 0, frame_count);
    double *row = self->rows + held * size;
    bool has_data = false;
    NLDS_TRY(nlds_hops_describe(hops, context, &view, (nlds_own_landmarks){0}, row, &has_data));
    nlds_hops_remember(hops, held > 0 ? row - size : NULL, row);
    if (held == KEPT_ROWS) {
        memmove(self->rows, self->rows + size, held * size * sizeof *row);
    }
    self->has_data[self->described++ % KEPT_ROWS] = has_data;
    return NLDS_OK;
}

/* Gives the span the label, and the means, of `count` votes. The background has no label. */
static nlds_span label_span(const decoding *self, nlds_span span, const double *sums, double count)
{
    const nlds_scan *scan = self->subject.scan;
    const size_t class_count = class_count_of(self);
    const size_t class_index = nlds_best_class(sums, class_count + 1);
    return class_index < class_count
               ? nlds_scan_label_span(scan, span, class_index,
                                      nlds_scan_is_unfamiliar(scan, sums, count), sums, count)
               : span;
}

/* A vote holds the classifier's probabilities until the decoder adds its own as the scores. Those
 * are too sure of themselves, while the classifier's know nothing of order, so the two are
 * averaged. */
static void complete_vote(decoding *self, size_t hop, double *vote)
{
    const size_t class_count = class_count_of(self);
    double *probabilities = vote + nlds_vote_probabilities(class_count);
    nlds_hmm_decoder_get_posterior(&self->decoder, hop, vote);
    for (size_t i = 0; i <= class_count; i++) {
        probabilities[i] = (probabilities[i] + vote[i]) / 2;
    }
}

static void update_current(decoding *self)
{
    const size_t size = nlds_vote_size(class_count_of(self));
    double *vote = self->votes + KEPT_VOTES * size;
    memcpy(vote, vote_of(self, self->classified - 1), size * sizeof *vote);
    complete_vote(self, self->classified - 1, vote);
    nlds_subject_set_current(&self->subject, label_span(self, (nlds_span){0}, vote, 1));
}

static nlds_status score_hop(decoding *self, nlds_context *context, double *vote)
{
    const nlds_hop_classifier *classifier = &self->segmenter->classifier;
    const size_t held = nlds_min(self->described, KEPT_ROWS);
    nlds_hops_get_context(&self->segmenter->hops, self->rows, held,
                          held - (self->described - self->classified), self->context);
    for (size_t i = 0; i < classifier->size; i++) {
        self->context[i] *= classifier->scales[i];
    }
    NLDS_TRY(nlds_hop_classifier_compare(classifier, context, self->context, 1, self->kernel_row));
    nlds_hop_classifier_score(classifier, self->kernel_row, vote);
    const double distance =
        nlds_hop_kernel_distance(nlds_largest(self->kernel_row, classifier->landmark_count));
    vote[nlds_vote_familiarity(class_count_of(self))] =
        pow(NLDS_UNFAMILIAR, pow(distance / classifier->familiar_distance, 2));
    return NLDS_OK;
}

static nlds_status classify_hop(decoding *self, nlds_context *context)
{
    const nlds_hop_classifier *classifier = &self->segmenter->classifier;
    const size_t background = class_count_of(self);
    const bool has_data = self->has_data[self->classified % KEPT_ROWS];
    double *vote = vote_of(self, self->classified);
    double *probabilities = vote + nlds_vote_probabilities(background);
    NLDS_TRY(score_hop(self, context, vote));
    nlds_softmax(vote, background + 1, has_data ? classifier->inverse_temperature : 0,
                 probabilities);
    double total = 0;
    for (size_t i = 0; i <= background; i++) {
        const double prior = classifier->priors[i];
        const double bias = i < background ? SCORE_GAIN * classifier->event_offset +
                                                 self->subject.scan->log_sensitivities[i]
                                           : 0;
        if (prior == 0) {
            self->log_likelihoods[i] = -INFINITY;
        } else if (has_data) {
            self->log_likelihoods[i] = SCORE_GAIN * vote[i] - PRIOR_POWER * log(prior) + bias;
        } else {
            self->log_likelihoods[i] = i == background ? GAP_LEAD : 0;
        }
        probabilities[i] = prior > 0 ? fmax(probabilities[i], DBL_MIN) : 0;
        total += probabilities[i];
    }
    for (size_t i = 0; i <= background; i++) {
        probabilities[i] /= total;
    }
    nlds_hmm_decoder_add(&self->decoder, self->log_likelihoods);
    self->classified++;
    if (self->subject.scan->keeps_current_labels) {
        update_current(self);
    }
    return NLDS_OK;
}

/* A span's edges are uncertain by a hop or two. If the video pauses within that reach, the span
 * would gain the whole pause on no evidence, so it stops short of it. */
static nlds_span stop_at_pauses(const decoding *self, size_t start, size_t end)
{
    const nlds_clock *clock = self->subject.scan->clock;
    const size_t hop = self->segmenter->hops.length;
    const size_t reach = nlds_min(EDGE_HOPS * hop, (end - start - 1) / 2);
    nlds_span span = nlds_subject_get_stretch(&self->subject, start, end);
    for (size_t i = 1; i <= reach; i++) {
        span.start =
            nlds_clock_measure_pause(clock, start + i) > (double)hop ? start + i : span.start;
        span.end = nlds_clock_measure_pause(clock, end - i) > (double)hop ? end - i : span.end;
    }
    return span;
}

static void report(const decoding *self, const nlds_tally *ended)
{
    if (ended != NULL) {
        const nlds_span stretch = stop_at_pauses(self, ended->start, ended->end);
        nlds_scan_report(self->subject.scan,
                         label_span(self, stretch, ended->sums, (double)ended->step_count));
    }
}

static void decide_hop(decoding *self, size_t frame_count)
{
    const size_t start = self->decided * self->segmenter->hops.length;
    const size_t end = nlds_min(start + self->segmenter->hops.length, frame_count);
    double *vote = vote_of(self, self->decided);
    complete_vote(self, self->decided++, vote);
    nlds_subject_trace(&self->subject, end, vote + nlds_vote_probabilities(class_count_of(self)));
    report(self, nlds_smoother_add(&self->subject.smoother, start, end, vote, 1));
}

/* Does all that `frame_count` complete frames allow. Later stages go first, so that none of the
 * rings overflows. */
static nlds_status advance(decoding *self, nlds_context *context, const nlds_timeline *timeline,
                           size_t frame_count, bool is_at_end)
{
    const nlds_hops *hops = &self->segmenter->hops;
    const size_t ready = is_at_end ? nlds_divide_up(frame_count, hops->length)
                                   : nlds_hops_count_ready(hops, frame_count);
    for (;;) {
        const bool is_all_described = is_at_end && self->described == ready;
        const bool is_all_classified = is_all_described && self->classified == ready;
        if (self->classified - self->decided > (is_all_classified ? 0 : NLDS_HMM_LAG)) {
            decide_hop(self, frame_count);
        } else if (self->described - self->classified > (is_all_described ? 0 : NLDS_FUTURE_HOPS)) {
            NLDS_TRY(classify_hop(self, context));
        } else if (self->described < ready) {
            NLDS_TRY(describe_hop(self, context, timeline, frame_count));
        } else {
            return NLDS_OK;
        }
    }
}

static nlds_status catch_up(nlds_subject *subject, nlds_context *context)
{
    decoding *self = (decoding *)subject;
    const nlds_hops *hops = &self->segmenter->hops;
    nlds_timeline *timeline = &subject->extractor.timeline;
    const size_t described = self->described;
    NLDS_TRY(advance(self, context, timeline,
                     nlds_extractor_count_complete_frames(&subject->extractor), false));
    if (self->described > described) {
        /* The last hop's window is shifted back, by less than its length. */
        const size_t next = self->described * hops->length;
        nlds_timeline_drop_before(timeline, next - nlds_min(next, nlds_hops_get_window(hops)));
    }
    return NLDS_OK;
}

static nlds_status end(decoding *self, nlds_context *context, const nlds_timeline *timeline)
{
    NLDS_TRY(advance(self, context, timeline, self->subject.current.end, true));
    report(self, nlds_smoother_end_run(&self->subject.smoother));
    nlds_subject_set_current(&self->subject, (nlds_span){0});
    return NLDS_OK;
}

static nlds_status finish(nlds_subject *subject, nlds_context *context)
{
    nlds_extractor_flush(&subject->extractor, context);
    return end((decoding *)subject, context, &subject->extractor.timeline);
}

nlds_status nlds_decoding_scan_all(nlds_subject *subject, nlds_context *context,
                                   const nlds_timeline *timeline, size_t frame_count)
{
    decoding *self = (decoding *)subject;
    const size_t stride = KEPT_ROWS * self->segmenter->hops.length;
    subject->current.end = frame_count;
    nlds_trail_add(&subject->trail, 0, (nlds_box){0});
    for (size_t frames = 0; frames < frame_count; frames += stride) {
        NLDS_TRY(nlds_parallel_report(context, "scanning", frames, frame_count));
        NLDS_TRY(advance(self, context, timeline, frames, false));
    }
    return end(self, context, timeline);
}

static void release(nlds_subject *subject)
{
    decoding *self = (decoding *)subject;
    nlds_hmm_decoder_release(&self->decoder);
    nlds_free(self->rows);
    nlds_free(self->votes);
    nlds_free(self->context);
    nlds_free(self->kernel_row);
    nlds_free(self->log_likelihoods);
}

static const nlds_subject_methods METHODS = {catch_up, finish, release};

static nlds_status init(decoding *self, const nlds_scan *scan)
{
    const nlds_model *model = scan->model;
    const nlds_segmenter *segmenter = model->segmenter;
    const nlds_window_needs needs = {
        .takes_frames = segmenter->hops.takes_frames,
        .takes_features = nlds_fusion_count_channels(&model->fusion) > 0,
        .keeps_all_time = true,
    };
    self->segmenter = segmenter;
    NLDS_TRY(nlds_subject_init(&self->subject, &METHODS, scan,
                               nlds_extractor_for_window(&model->options, needs), SPAN_RULE));
    NLDS_TRY(nlds_hmm_decoder_init(&self->decoder, &segmenter->hmm));
    NLDS_TRY(NLDS_NEW(self->rows, (KEPT_ROWS + 1) * nlds_hops_get_row_size(&segmenter->hops)));
    /* One more is for the current label. */
    NLDS_TRY(NLDS_NEW(self->votes, (KEPT_VOTES + 1) * nlds_vote_size(class_count_of(self))));
    NLDS_TRY(NLDS_NEW(self->context, segmenter->classifier.size));
    NLDS_TRY(NLDS_NEW(self->kernel_row, segmenter->classifier.landmark_count));
    return NLDS_NEW(self->log_likelihoods, segmenter->classifier.class_count);
}

nlds_status nlds_decoding_create(const nlds_scan *scan, nlds_subject **out)
{
    decoding *self = NULL;
    NLDS_TRY(NLDS_NEW_ZEROED(self, 1));
    const nlds_status status = init(self, scan);
    if (status == NLDS_OK) {
        *out = &self->subject;
    } else {
        nlds_subject_destroy(&self->subject);
    }
    return status;
}
