#include "train/recordings/hop_classifier.h"

#include "classify/calibration.h"
#include "classify/nystrom.h"
#include "core/memory.h"
#include "core/quantile.h"
#include "core/size.h"
#include "model/prediction.h"
#include "train/landmarks.h"

#include <math.h>
#include <string.h>

enum {
    MOST_SAMPLES = 12000,
    OFFSET_STEPS = 20
};

/* The mean squared distance between two scaled contexts. */
static const double MEAN_DISTANCE = 2;
/* What varies less than this is rounding, and is not magnified any further. */
static const double LEAST_VARIANCE = 1e-8;
/* Columns of mixed units are shares, lengths in frames and speeds, all of which mean nothing below
 * a deviation of about 0.03. */
static const double LEAST_MIXED_VARIANCE = 1e-3;
/* Rare events lie furthest from the landmarks and must stay familiar, so the familiar distance is a
 * margin beyond that of nearly all held-out hops. */
static const double FAMILIAR_SHARE = 0.99;
static const double FAMILIAR_MARGIN = 1.5;
static const double LEAST_FAMILIAR_DISTANCE = 0.5;
/* Of scores, which lie between about 0 and 1. */
static const double LARGEST_OFFSET = 0.2;
/* A narrower context must have less than this share of the held-out loss. */
static const double CLEAR_GAIN = 0.98;
/* Where no fold can be held out. */
static const double USUAL_INVERSE_TEMPERATURE = 5;

/* The samples are sorted by fold. */
typedef struct fitting {
    const nlds_hops *hops;
    nlds_context *context;
    const nlds_hop_examples *examples;
    double penalty;
    size_t count;
    size_t fold_starts[NLDS_HOP_FOLDS + 1];
    size_t *picks;                             /* each sample's number among the examples */
    size_t *labels;                            /* and its class */
    double class_weights[NLDS_BACKGROUND + 1]; /* of one sample; they average 1 */
    size_t landmark_count;
    size_t *landmark_picks;
    double *contexts;
    double *kernel_rows;
    double *held_out_scores;
    double *held_out_weights;
    float *nearest_distances;
} fitting;

static nlds_status choose_samples(fitting *self)
{
    const nlds_hop_examples *examples = self->examples;
    size_t *picks = NULL;
    nlds_status status = NLDS_OK;
    NLDS_TRY(nlds_hop_examples_sample(examples, MOST_SAMPLES, &picks, &self->count));
    NLDS_TRY_OR_CLEAN_UP(NLDS_NEW(self->picks, self->count));
    NLDS_TRY_OR_CLEAN_UP(NLDS_NEW(self->labels, self->count));
    for (size_t fold = 0, at = 0; fold < NLDS_HOP_FOLDS; self->fold_starts[++fold] = at) {
        for (size_t i = 0; i < self->count; i++) {
            if (examples->list[picks[i]].fold == fold) {
                self->picks[at] = picks[i];
                self->labels[at++] = examples->list[picks[i]].class_index;
            }
        }
    }
clean_up:
    nlds_free(picks);
    return status;
}

static nlds_status weigh_classes(fitting *self, double *priors)
{
    const size_t class_count = self->examples->class_count;
    double samples[NLDS_BACKGROUND + 1] = {0};
    double total = 0;
    size_t present = 0;
    for (size_t i = 0; i < self->count; i++) {
        samples[self->labels[i]]++;
    }
    for (size_t i = 0; i < class_count; i++) {
        priors[i] = samples[i] > 0 ? nlds_hop_examples_weigh_class(self->examples, i) : 0;
        total += priors[i];
        present += samples[i] > 0;
    }
    if (present < 2) {
        return NLDS_FAIL(NLDS_ERROR_STATE,
                         "training needs two classes, or one and some unmarked time, each with "
                         "data for %zu frames in a row",
                         self->hops->length);
    }
    for (size_t i = 0; i < class_count; i++) {
        priors[i] /= total;
        self->class_weights[i] = priors[i] * (double)self->count / fmax(samples[i], 1);
    }
    return NLDS_OK;
}

/* `scales` may be NULL. */
static void write_contexts(const fitting *self, const size_t *picks, size_t count,
                           const double *scales, double *out)
{
    const size_t size = nlds_hops_get_context_size(self->hops);
    const size_t row_size = nlds_hops_get_row_size(self->hops);
    for (size_t i = 0; i < count; i++, out += size) {
        const nlds_hop_example *example = &self->examples->list[picks[i]];
        nlds_hops_get_context(self->hops, self->examples->rows + example->run_start * row_size,
                              example->run_end - example->run_start, picks[i] - example->run_start,
                              out);
        for (size_t j = 0; scales != NULL && j < size; j++) {
            out[j] *= scales[j];
        }
    }
}

/* Of one column of the unscaled landmarks. */
static double find_variance(const nlds_hop_classifier *classifier, size_t column)
{
    const double *values = classifier->landmarks + column;
    const double count = (double)classifier->landmark_count;
    double sum = 0;
    double squares = 0;
    for (size_t i = 0; i < classifier->landmark_count; i++) {
        const double difference = values[i * classifier->size] - values[0];
        sum += difference;
        squares += difference * difference;
    }
    return fmax(squares / count - pow(sum / count, 2), LEAST_VARIANCE);
}

/* Gives each block its weight's share of the mean distance, which is twice the variance. */
static void choose_scales(const fitting *self, nlds_context_basis widest,
                          nlds_hop_classifier *classifier)
{
    nlds_context_block block;
    double total_weight = 0;
    size_t first = 0;
    write_contexts(self, self->landmark_picks, self->landmark_count, NULL, classifier->landmarks);
    for (size_t i = 0; nlds_hops_get_block(self->hops, i, &block); i++, first += block.size) {
        const double weight = block.basis <= widest ? block.weight : 0;
        double variance = 0;
        for (size_t j = first; j < first + block.size; j++) {
            variance += find_variance(classifier, j);
        }
        for (size_t j = first; j < first + block.size; j++) {
            const double own =
                (double)block.size * fmax(find_variance(classifier, j), LEAST_MIXED_VARIANCE);
            classifier->scales[j] = sqrt(weight / (block.has_mixed_units ? own : variance));
        }
        total_weight += weight;
    }
    for (size_t j = 0; j < classifier->size; j++) {
        classifier->scales[j] *= sqrt(MEAN_DISTANCE / (2 * total_weight));
    }
    write_contexts(self, self->landmark_picks, self->landmark_count, classifier->scales,
                   classifier->landmarks);
}

static void scale_rows(const fitting *self, double power)
{
    for (size_t i = 0; i < self->count; i++) {
        const double factor = pow(self->class_weights[self->labels[i]], power);
        for (size_t j = 0; j < self->landmark_count; j++) {
            self->kernel_rows[i * self->landmark_count + j] *= factor;
        }
    }
}

/* One for each fold. A weighted least squares scales each row and its target by the weight's root;
 * the equations have targets of 1, which solve() makes up for. */
static nlds_status sum_folds(const fitting *self, nlds_normal_equations *equations)
{
    scale_rows(self, 0.5);
    for (size_t fold = 0; fold < NLDS_HOP_FOLDS; fold++) {
        const size_t first = self->fold_starts[fold];
        NLDS_TRY(nlds_normal_equations_add(
            &equations[fold], self->kernel_rows + first * self->landmark_count,
            self->labels + first, self->fold_starts[fold + 1] - first));
    }
    scale_rows(self, -0.5);
    return NLDS_OK;
}

/* Fits the weights to all folds but one; to all of them if `left_out` is no fold. */
static nlds_status solve(const fitting *self, const nlds_nystrom_basis *basis,
                         nlds_normal_equations *equations, size_t left_out,
                         nlds_hop_classifier *classifier)
{
    const size_t side = self->landmark_count;
    nlds_normal_equations *sum = &equations[NLDS_HOP_FOLDS];
    memset(sum->products, 0, side * side * sizeof *sum->products);
    memset(sum->targets, 0, classifier->class_count * side * sizeof *sum->targets);
    for (size_t fold = 0; fold < NLDS_HOP_FOLDS; fold++) {
        for (size_t i = 0; fold != left_out && i < side * side; i++) {
            sum->products[i] += equations[fold].products[i];
        }
        for (size_t i = 0; fold != left_out && i < classifier->class_count * side; i++) {
            sum->targets[i] += sqrt(self->class_weights[i / side]) * equations[fold].targets[i];
        }
    }
    return nlds_normal_equations_solve(sum, basis, self->penalty, classifier->weights);
}

/* A sample whose class is in no other fold says nothing about how well that class is learnt. */
static void score_fold(const fitting *self, const nlds_hop_classifier *classifier, size_t fold)
{
    const nlds_hop_example *list = self->examples->list;
    bool is_learnt[NLDS_BACKGROUND + 1] = {false};
    for (size_t i = 0; i < self->count; i++) {
        is_learnt[self->labels[i]] |= list[self->picks[i]].fold != fold;
    }
    for (size_t i = self->fold_starts[fold]; i < self->fold_starts[fold + 1]; i++) {
        const double *row = self->kernel_rows + i * self->landmark_count;
        const size_t label = self->labels[i];
        double nearest = 0;
        for (size_t j = 0; j < self->landmark_count; j++) {
            nearest = list[self->landmark_picks[j]].fold != fold ? fmax(nearest, row[j]) : nearest;
        }
        nlds_hop_classifier_score(classifier, row,
                                  self->held_out_scores + i * classifier->class_count);
        self->held_out_weights[i] = is_learnt[label] ? self->class_weights[label] : 0;
        self->nearest_distances[i] = (float)nlds_hop_kernel_distance(nearest);
    }
}

/* The held-out time that events lack of their true time, if their scores get this offset. */
static double find_missing_time(const fitting *self, const nlds_hop_classifier *classifier,
                                double offset)
{
    const size_t background = classifier->class_count - 1;
    double missing = 0;
    for (size_t i = 0; i < self->count; i++) {
        const double *scores = self->held_out_scores + i * classifier->class_count;
        const bool is_event = self->labels[i] != background;
        const bool is_found =
            scores[nlds_best_class(scores, background)] + offset > scores[background];
        /* Weights and priors each go by the root of a class's time. */
        missing +=
            (is_event - is_found) * self->held_out_weights[i] * classifier->priors[self->labels[i]];
    }
    return missing;
}

/* Ridge shrinks the scores of events that are hard to tell, which would then get too little time.
 */
static double choose_event_offset(const fitting *self, const nlds_hop_classifier *classifier)
{
    const double unit = LARGEST_OFFSET / OFFSET_STEPS;
    size_t steps = 0;
    while (steps < OFFSET_STEPS && find_missing_time(self, classifier, (double)steps * unit) > 0) {
        steps++;
    }
    return (double)steps * unit;
}

static double calibrate(const fitting *self, nlds_hop_classifier *classifier)
{
    const nlds_held_out items = {self->count, classifier->class_count, self->held_out_scores,
                                 self->labels, self->held_out_weights};
    double loss = 0;
    double total = 0;
    for (size_t i = 0; i < self->count; i++) {
        total += self->held_out_weights[i];
    }
    classifier->inverse_temperature =
        total > 0 ? nlds_fit_inverse_temperature(&items, &loss) : USUAL_INVERSE_TEMPERATURE;
    classifier->familiar_distance =
        fmax(FAMILIAR_MARGIN * nlds_quantile(self->nearest_distances, self->count, FAMILIAR_SHARE),
             LEAST_FAMILIAR_DISTANCE);
    return loss;
}

/* `equations` is zeroed room for each fold's, and for their sum. */
static nlds_status cross_validate(const fitting *self, nlds_nystrom_basis *basis,
                                  nlds_normal_equations *equations, nlds_hop_classifier *classifier)
{
    const size_t side = self->landmark_count;
    NLDS_TRY(nlds_hop_classifier_compare(classifier, self->context, classifier->landmarks, side,
                                         self->kernel_rows));
    NLDS_TRY(nlds_nystrom_basis_fit(basis, self->kernel_rows, side));
    write_contexts(self, self->picks, self->count, classifier->scales, self->contexts);
    NLDS_TRY(nlds_hop_classifier_compare(classifier, self->context, self->contexts, self->count,
                                         self->kernel_rows));
    for (size_t i = 0; i <= NLDS_HOP_FOLDS; i++) {
        NLDS_TRY(nlds_normal_equations_init(&equations[i], side, classifier->class_count));
    }
    NLDS_TRY(sum_folds(self, equations));
    for (size_t fold = 0; fold < NLDS_HOP_FOLDS; fold++) {
        if (self->fold_starts[fold + 1] > self->fold_starts[fold]) {
            NLDS_TRY(solve(self, basis, equations, fold, classifier));
            score_fold(self, classifier, fold);
        }
    }
    return solve(self, basis, equations, NLDS_HOP_FOLDS, classifier);
}

/* Fills a zeroed classifier, which is to be released after a failure too. */
static nlds_status fit_candidate(fitting *self, nlds_context_basis widest,
                                 nlds_hop_classifier *classifier, double *loss)
{
    nlds_nystrom_basis basis = {0};
    nlds_normal_equations equations[NLDS_HOP_FOLDS + 1] = {{0}};
    classifier->size = nlds_hops_get_context_size(self->hops);
    classifier->class_count = self->examples->class_count;
    classifier->landmark_count = self->landmark_count;
    NLDS_TRY(nlds_hop_classifier_allocate(classifier));
    NLDS_TRY(weigh_classes(self, classifier->priors));
    choose_scales(self, widest, classifier);
    const nlds_status status = cross_validate(self, &basis, equations, classifier);
    if (status == NLDS_OK) {
        *loss = calibrate(self, classifier);
        classifier->event_offset = choose_event_offset(self, classifier);
    }
    for (size_t i = 0; i <= NLDS_HOP_FOLDS; i++) {
        nlds_normal_equations_release(&equations[i]);
    }
    nlds_free(basis.rows);
    return status;
}

static nlds_status prepare(fitting *self)
{
    const size_t most_landmarks = nlds_min(
        nlds_count_most_landmarks(self->hops->fusion->options, self->examples->class_count),
        NLDS_SEGMENTER_MOST_LANDMARKS);
    NLDS_TRY(choose_samples(self));
    NLDS_TRY(nlds_hop_examples_sample(self->examples, most_landmarks, &self->landmark_picks,
                                      &self->landmark_count));
    NLDS_TRY(NLDS_NEW(self->contexts, self->count * nlds_hops_get_context_size(self->hops)));
    NLDS_TRY(NLDS_NEW(self->kernel_rows, self->count * self->landmark_count));
    NLDS_TRY(NLDS_NEW(self->held_out_scores, self->count * self->examples->class_count));
    NLDS_TRY(NLDS_NEW(self->held_out_weights, self->count));
    return NLDS_NEW(self->nearest_distances, self->count);
}

nlds_status nlds_fit_hop_classifier(const nlds_hops *hops, nlds_context *context,
                                    const nlds_hop_examples *examples, double penalty,
                                    nlds_hop_classifier *out)
{
    nlds_status status = NLDS_OK;
    fitting self = {.hops = hops, .context = context, .examples = examples, .penalty = penalty};
    nlds_hop_classifier candidate = {0};
    double least_loss = INFINITY;
    NLDS_TRY_OR_CLEAN_UP(prepare(&self));
    for (int widest = hops->takes_frames ? NLDS_PLACE : NLDS_SURROUNDINGS; widest >= 0; widest--) {
        double loss = 0;
        NLDS_TRY_OR_CLEAN_UP(fit_candidate(&self, (nlds_context_basis)widest, &candidate, &loss));
        if (out->scales == NULL || loss < CLEAR_GAIN * least_loss) {
            const nlds_hop_classifier beaten = *out;
            *out = candidate;
            candidate = beaten;
            least_loss = loss;
        }
        nlds_hop_classifier_release(&candidate);
        candidate = (nlds_hop_classifier){0};
    }
clean_up:
    nlds_hop_classifier_release(&candidate);
    nlds_free(self.picks);
    nlds_free(self.labels);
    nlds_free(self.landmark_picks);
    nlds_free(self.contexts);
    nlds_free(self.kernel_rows);
    nlds_free(self.held_out_scores);
    nlds_free(self.held_out_weights);
    nlds_free(self.nearest_distances);
    return status;
}
