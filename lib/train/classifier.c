#include "train/classifier.h"

#include "core/error.h"
#include "train/obstacles.h"

#include <math.h>
#include <string.h>

static const double FIRST_PENALTY = 0.05;
static const double PENALTY_STEP = 10;
static const double WEIGHT_STEP = 4;
/* A change must raise the logarithm of the held-out likelihood by this much. Less may be chance. */
static const double LEAST_GAIN = 3;
/* A few clips cannot show such a gain. A cue stays if it gains this much for each of them. */
static const double USEFUL_GAIN_PER_CLIP = 0.05;

enum {
    MOST_STEPS = 2, /* of one setting */
    /* Fewer held-out clips cannot show that a cue is idle. */
    LEAST_SCORED = 16
};

/* The cues' weights, then the penalty. */
enum {
    PENALTY = NLDS_CUE_COUNT,
    SETTING_COUNT
};

typedef struct trial {
    double settings[SETTING_COUNT];
    nlds_fit fit;
} trial;

typedef struct search {
    nlds_model *model;
    nlds_fitter fitter;
    trial best;
    trial latest;
} search;

static nlds_status fit(search *self, trial *tried, size_t first_scored, size_t count)
{
    nlds_fusion *fusion = &self->model->fusion;
    nlds_fusion_weigh(fusion, tried->settings);
    nlds_landmark_pairs_fill_kernel(self->fitter.pairs, fusion, count, self->fitter.kernel);
    return nlds_fitter_fit(&self->fitter, tried->settings[PENALTY] * fusion->gamma, first_scored,
                           count, &tried->fit);
}

/* Fits the whole clips under the best settings, with one of them changed. */
static nlds_status try_setting(search *self, size_t setting, double value)
{
    memcpy(self->latest.settings, self->best.settings, sizeof self->best.settings);
    self->latest.settings[setting] = value;
    return fit(self, &self->latest, 0, self->fitter.pairs->whole_count);
}

static void accept_latest(search *self)
{
    const trial spare = self->best;
    self->best = self->latest;
    self->latest = spare;
}

static bool is_free(const search *self, size_t setting)
{
    const nlds_model *model = self->model;
    if (setting == PENALTY) {
        return nlds_own_option(&model->options, NLDS_PENALTY) == 0;
    }
    return nlds_cue_options(&model->options, setting)[NLDS_CUE_WEIGHT_IS_FIXED] == 0 &&
           model->fusion.cues[setting].numbers > 0;
}

static double sum_other_weights(const search *self, size_t cue, bool of_frames_only)
{
    double sum = 0;
    for (size_t other = 0; other < NLDS_CUE_COUNT; other++) {
        if (other != cue && self->model->fusion.cues[other].numbers > 0 &&
            (!of_frames_only ||
             (nlds_cue_takes_frames(other) && nlds_cues[other]->lender == NULL))) {
            sum += self->best.settings[other];
        }
    }
    return sum;
}

/* A cue without weight, such as side or place, would cost the model an invariance. So it must show
 * that it helps beyond doubt, as a small part or as an equal. */
static nlds_status try_adding(search *self, size_t cue)
{
    const double others = sum_other_weights(self, cue, false);
    const double weights[] = {others / WEIGHT_STEP, others};
    for (size_t i = 0; i < sizeof weights / sizeof *weights; i++) {
        NLDS_TRY(try_setting(self, cue, weights[i]));
        if (nlds_find_clear_gain(&self->best.fit, &self->latest.fit,
                                 self->fitter.pairs->whole_count) > LEAST_GAIN) {
            accept_latest(self);
            break;
        }
    }
    return NLDS_OK;
}

/* Multiplies one setting by `step` for as long as that clearly lowers the loss. */
static nlds_status descend(search *self, size_t setting, double step)
{
    for (size_t i = 0; i < MOST_STEPS && LEAST_GAIN < self->best.fit.loss; i++) {
        NLDS_TRY(try_setting(self, setting, self->best.settings[setting] * step));
        if (self->latest.fit.loss > self->best.fit.loss - LEAST_GAIN) {
            break;
        }
        accept_latest(self);
    }
    return NLDS_OK;
}

static nlds_status tune(search *self, size_t setting, double step)
{
    const double before = self->best.settings[setting];
    NLDS_TRY(descend(self, setting, step));
    return self->best.settings[setting] == before ? descend(self, setting, 1 / step) : NLDS_OK;
}

/* A model goes on taking what it was trained on: the caller's features, and frames. */
static bool may_leave_out(const search *self, size_t cue)
{
    return is_free(self, cue) && nlds_cue_takes_frames(cue) &&
           nlds_cue_options(&self->model->options, cue)[NLDS_CUE_MAY_BE_LEFT_OUT] != 0 &&
           sum_other_weights(self, cue, true) > 0;
}

/* Of those that may still go; NLDS_CUE_COUNT if there is none. */
static size_t find_lightest_cue(const search *self, const bool *is_tried)
{
    const double *weights = self->best.settings;
    size_t lightest = NLDS_CUE_COUNT;
    for (size_t cue = 0; cue < NLDS_CUE_COUNT; cue++) {
        if (!is_tried[cue] && weights[cue] > 0 && nlds_cues[cue]->lender == NULL &&
            may_leave_out(self, cue) &&
            (lightest == NLDS_CUE_COUNT || weights[cue] < weights[lightest])) {
            lightest = cue;
        }
    }
    return lightest;
}

/* All that go may together cost no more than chance could. */
static nlds_status leave_out_idle_cues(search *self)
{
    const double most_loss =
        self->best.fit.loss +
        fmin(LEAST_GAIN, USEFUL_GAIN_PER_CLIP * (double)self->best.fit.scored_count);
    bool is_tried[NLDS_CUE_COUNT] = {0};
    for (size_t cue = find_lightest_cue(self, is_tried); cue < NLDS_CUE_COUNT;
         cue = find_lightest_cue(self, is_tried)) {
        is_tried[cue] = true;
        NLDS_TRY(try_setting(self, cue, 0));
        if (self->latest.fit.loss < most_loss) {
            accept_latest(self);
        }
    }
    return NLDS_OK;
}

static nlds_status choose_settings(search *self)
{
    const double *settings = self->best.settings;
    NLDS_TRY(fit(self, &self->best, 0, self->fitter.pairs->whole_count));
    for (size_t cue = 0; cue < NLDS_CUE_COUNT && LEAST_GAIN < self->best.fit.loss; cue++) {
        if (is_free(self, cue) && settings[cue] == 0) {
            NLDS_TRY(try_adding(self, cue));
        }
    }
    for (size_t cue = 0; cue < NLDS_CUE_COUNT; cue++) {
        if (is_free(self, cue) && settings[cue] > 0 && sum_other_weights(self, cue, false) > 0) {
            NLDS_TRY(tune(self, cue, WEIGHT_STEP));
        }
    }
    if (is_free(self, PENALTY)) {
        NLDS_TRY(tune(self, PENALTY, PENALTY_STEP));
    }
    return self->best.fit.scored_count >= LEAST_SCORED ? leave_out_idle_cues(self) : NLDS_OK;
}

static void adopt(const search *self, nlds_classifier *classifier)
{
    const nlds_model *model = self->model;
    memcpy(classifier->weights, self->best.fit.weights,
           model->labels.count * model->fusion.count * sizeof *classifier->weights);
    classifier->inverse_temperature = self->best.fit.inverse_temperature;
}

static nlds_status run(search *self, nlds_context *context, const nlds_training_set *set,
                       const nlds_landmark_pairs *pairs)
{
    nlds_model *model = self->model;
    NLDS_TRY(nlds_fitter_init(&self->fitter, context, pairs, model->labels.count));
    NLDS_TRY(nlds_fit_init(&self->best.fit, &self->fitter));
    NLDS_TRY(nlds_fit_init(&self->latest.fit, &self->fitter));
    NLDS_TRY(choose_settings(self));
    nlds_fusion_weigh(&model->fusion, self->best.settings);
    model->penalty = self->best.settings[PENALTY];
    adopt(self, &model->for_clips);
    NLDS_TRY(nlds_note_obstacles(model, set, &self->fitter, &self->best.fit, &self->latest.fit));
    for (size_t cue = 0; cue < NLDS_CUE_COUNT; cue++) {
        if (self->best.settings[cue] == 0 && may_leave_out(self, cue)) {
            nlds_fusion_leave_out(&model->fusion, cue);
        }
    }
    if (pairs->count > pairs->whole_count) {
        NLDS_TRY(fit(self, &self->best, pairs->whole_count, pairs->count));
        adopt(self, &model->for_windows);
    }
    return NLDS_OK;
}

nlds_status nlds_fit_classifiers(nlds_model *model, nlds_context *context,
                                 const nlds_training_set *set, const nlds_landmark_pairs *pairs)
{
    search self = {.model = model};
    double *settings = self.best.settings;
    for (size_t cue = 0; cue < NLDS_CUE_COUNT; cue++) {
        settings[cue] = nlds_cue_options(&model->options, cue)[NLDS_CUE_WEIGHT];
    }
    settings[PENALTY] =
        is_free(&self, PENALTY) ? FIRST_PENALTY : nlds_own_option(&model->options, NLDS_PENALTY);
    const nlds_status status = run(&self, context, set, pairs);
    nlds_fitter_release(&self.fitter);
    nlds_fit_release(&self.best.fit);
    nlds_fit_release(&self.latest.fit);
    return status;
}
