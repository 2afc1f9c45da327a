#include "train/classifier.h"

#include "classify/calibration.h"
#include "classify/ridge.h"
#include "core/memory.h"
#include "core/quantile.h"

#include <math.h>

static const double FIRST_PENALTY = 0.05;
static const double PENALTY_STEP = 10;
static const double WEIGHT_STEP = 4;
/* A change must raise the logarithm of the held-out likelihood by this much. Less may be chance. */
static const double LEAST_GAIN = 3;

/* This share of the examples has one from another group within the familiar distance. */
static const double FAMILIAR_QUANTILE = 0.92;
/* A class that lies within one group is taken to reach this share of the way to the nearest other.
 */
static const double LONE_REACH = 0.5;

enum {
    MOST_STEPS = 2 /* of one setting */
};

/* The cues' weights, then the penalty. */
enum {
    PENALTY = NLDS_CUE_COUNT,
    SETTINGS
};

typedef struct fitting {
    nlds_model *model;
    nlds_context *context;
    const nlds_landmark_pairs *pairs;
    double settings[SETTINGS];
    double *kernel;
    double
        *sample_weights; /* 1 for the examples whose held-out scores count, and 0 for the others */
    size_t *class_sizes;
    double *gains;
    bool holds_rejected_fit; /* the model's, which is then not of `settings` */
} fitting;

void nlds_find_class_gains(const size_t *class_sizes, size_t class_count, double *gains)
{
    double total = 0;
    double present = 0;
    for (size_t i = 0; i < class_count; i++) {
        total += (double)class_sizes[i];
        present += class_sizes[i] > 0;
    }
    for (size_t i = 0; i < class_count; i++) {
        gains[i] = class_sizes[i] > 0 ? sqrt(total / present / (double)class_sizes[i]) : 0;
    }
}

/* Fits the first `count` landmarks, and scores those from `first_scored` on. `loss` is the
 * negative logarithm of their held-out likelihood. */
static nlds_status fit(fitting *self, size_t first_scored, size_t count, nlds_classifier *out,
                       double *loss)
{
    const nlds_landmark_pairs *pairs = self->pairs;
    nlds_fusion *fusion = &self->model->fusion;
    const size_t class_count = self->model->labels.count;
    nlds_ridge *ridge = NULL;
    double scored_count = 0;
    nlds_fusion_weigh(fusion, self->settings);
    nlds_landmark_pairs_fill_kernel(pairs, fusion, count, self->kernel);
    NLDS_TRY(nlds_ridge_fit_groups(self->context, self->kernel, count, pairs->classes,
                                   pairs->groups, class_count, self->settings[PENALTY], &ridge));
    for (size_t i = 0; i < count; i++) {
        self->sample_weights[i] = i >= first_scored && pairs->class_in_other_group[i];
        scored_count += self->sample_weights[i];
        for (size_t label = 0; label < class_count; label++) {
            ridge->held_out_scores[i * class_count + label] *= self->gains[label];
            out->weights[label * fusion->count + i] =
                self->gains[label] * ridge->weights[label * count + i];
        }
    }
    out->inverse_temperature =
        nlds_fit_inverse_temperature(&(nlds_held_out){count, class_count, ridge->held_out_scores,
                                                      pairs->classes, self->sample_weights},
                                     loss);
    *loss *= scored_count;
    nlds_ridge_destroy(ridge);
    return NLDS_OK;
}

static nlds_status fit_whole_clips(fitting *self, double *loss)
{
    return fit(self, 0, self->pairs->whole_count, &self->model->for_clips, loss);
}

/* Multiplies one setting by `step` for as long as that clearly lowers the loss. */
static nlds_status descend(fitting *self, size_t setting, double step, double *least_loss)
{
    for (size_t i = 0; i < MOST_STEPS && LEAST_GAIN < *least_loss; i++) {
        const double kept = self->settings[setting];
        double loss = 0;
        self->settings[setting] *= step;
        NLDS_TRY(fit_whole_clips(self, &loss));
        self->holds_rejected_fit = loss > *least_loss - LEAST_GAIN;
        if (self->holds_rejected_fit) {
            self->settings[setting] = kept;
            break;
        }
        *least_loss = loss;
    }
    return NLDS_OK;
}

static bool is_free(const fitting *self, size_t setting)
{
    const nlds_model *model = self->model;
    if (setting == PENALTY) {
        return nlds_own_option(&model->options, NLDS_PENALTY) == 0;
    }
    const double share = model->fusion.cues[setting].weight;
    return nlds_cue_options(&model->options, setting)[NLDS_CUE_WEIGHT_IS_FIXED] == 0 && share > 0 &&
           share < 1;
}

static nlds_status choose_settings(fitting *self)
{
    double loss = 0;
    NLDS_TRY(fit_whole_clips(self, &loss));
    for (size_t setting = 0; setting < SETTINGS; setting++) {
        const double step = setting == PENALTY ? PENALTY_STEP : WEIGHT_STEP;
        const double before = loss;
        if (is_free(self, setting)) {
            NLDS_TRY(descend(self, setting, step, &loss));
            NLDS_TRY(loss == before ? descend(self, setting, 1 / step, &loss) : NLDS_OK);
        }
    }
    return self->holds_rejected_fit ? fit_whole_clips(self, &loss) : NLDS_OK;
}

static nlds_status find_familiar_distance(const fitting *self, size_t first, size_t end,
                                          double *out)
{
    const nlds_landmark_pairs *pairs = self->pairs;
    float *distances = NULL;
    size_t count = 0;
    NLDS_TRY(NLDS_NEW(distances, end - first));
    for (size_t i = first; i < end; i++) {
        double nearest = INFINITY;
        for (size_t j = 0; j < pairs->count; j++) {
            if (pairs->groups[j] != pairs->groups[i]) {
                nearest = fmin(nearest, nlds_fusion_find_novelty(&self->model->fusion,
                                                                 nlds_pair(pairs, i, j)));
            }
        }
        distances[count] = (float)(pairs->class_in_other_group[i] ? nearest : LONE_REACH * nearest);
        count += nearest < INFINITY;
    }
    *out = fmax(count > 0 ? nlds_quantile(distances, count, FAMILIAR_QUANTILE) : 1,
                NLDS_LEAST_FAMILIAR_DISTANCE);
    nlds_free(distances);
    return NLDS_OK;
}

static nlds_status run(fitting *self)
{
    const nlds_landmark_pairs *pairs = self->pairs;
    nlds_model *model = self->model;
    const size_t wholes = pairs->whole_count;
    double loss = 0;
    NLDS_TRY(NLDS_NEW(self->kernel, pairs->count * pairs->count));
    NLDS_TRY(NLDS_NEW(self->sample_weights, pairs->count));
    NLDS_TRY(NLDS_NEW_ZEROED(self->class_sizes, model->labels.count));
    NLDS_TRY(NLDS_NEW(self->gains, model->labels.count));
    for (size_t i = 0; i < wholes; i++) {
        self->class_sizes[pairs->classes[i]]++;
    }
    nlds_find_class_gains(self->class_sizes, model->labels.count, self->gains);
    NLDS_TRY(choose_settings(self));
    NLDS_TRY(find_familiar_distance(self, 0, wholes, &model->for_clips.familiar_distance));
    if (pairs->count == wholes) {
        return NLDS_OK;
    }
    NLDS_TRY(fit(self, wholes, pairs->count, &model->for_windows, &loss));
    return find_familiar_distance(self, wholes, pairs->count,
                                  &model->for_windows.familiar_distance);
}

nlds_status nlds_fit_classifiers(nlds_model *model, nlds_context *context,
                                 const nlds_landmark_pairs *pairs)
{
    fitting self = {.model = model, .context = context, .pairs = pairs};
    for (size_t cue = 0; cue < NLDS_CUE_COUNT; cue++) {
        self.settings[cue] = nlds_cue_options(&model->options, cue)[NLDS_CUE_WEIGHT];
    }
    self.settings[PENALTY] =
        is_free(&self, PENALTY) ? FIRST_PENALTY : nlds_own_option(&model->options, NLDS_PENALTY);
    const nlds_status status = run(&self);
    model->penalty = self.settings[PENALTY];
    nlds_free(self.kernel);
    nlds_free(self.sample_weights);
    nlds_free(self.class_sizes);
    nlds_free(self.gains);
    return status;
}
