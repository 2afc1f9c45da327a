#include "recognizer/train.h"

#include "classify/calibration.h"
#include "classify/ridge.h"
#include "core/memory.h"
#include "core/parallel.h"
#include "core/quantile.h"
#include "recognizer/examples.h"

#include <math.h>
#include <string.h>

static const double RIDGE_PENALTY = 0.1;
/* This share of the examples has one from another clip within the familiar distance. */
static const double FAMILIAR_QUANTILE = 0.95;
/* A class of one clip is taken to reach this share of the way to the nearest other. */
static const float LONE_CLIP_REACH = 0.3F;

typedef struct training {
    const nlds_training_set *set;
    nlds_context *context;
    nlds_model *model;
    nlds_examples examples;
    nlds_distances *pairs; /* below the diagonal, row by row */
    double *kernel;
    float *nearest;
    size_t *classes;
    size_t *class_sizes;
    nlds_ridge *ridge;
} training;

static size_t pairs_before(size_t row)
{
    return row * (row - 1) / 2;
}

static nlds_status describe_landmark(void *argument, size_t index, size_t worker)
{
    (void)worker;
    training *self = argument;
    nlds_fusion *fusion = &self->model->fusion;
    return nlds_fusion_describe(fusion, self->context, &self->examples.timelines[index],
                                &fusion->landmarks[index]);
}

/* The longest rows go first, so that the threads finish together. */
static nlds_status measure_row(void *argument, size_t index, size_t worker)
{
    (void)worker;
    training *self = argument;
    const nlds_fusion *fusion = &self->model->fusion;
    const size_t row = fusion->count - 1 - index;
    return nlds_fusion_measure(fusion, self->context, &fusion->landmarks[row], row,
                               self->pairs + pairs_before(row));
}

static nlds_status fit_classifier(training *self)
{
    nlds_model *model = self->model;
    const size_t count = self->examples.count;
    double loss = 0;
    NLDS_TRY(NLDS_NEW(self->kernel, count * count));
    NLDS_TRY(NLDS_NEW(self->nearest, count));
    NLDS_TRY(NLDS_NEW(self->classes, count));
    NLDS_TRY(NLDS_NEW_ZEROED(self->class_sizes, model->labels.count));
    for (size_t row = 0; row < count; row++) {
        self->classes[row] = model->clips[model->landmark_clips[row]].class_index;
        self->class_sizes[self->classes[row]] += row < self->examples.whole_count;
        self->kernel[row * count + row] = 1;
        self->nearest[row] = 1e6F;
        for (size_t column = 0; column < row; column++) {
            const double distance =
                nlds_fusion_join(&model->fusion, &self->pairs[pairs_before(row) + column]);
            self->kernel[row * count + column] = self->kernel[column * count + row] =
                exp(-distance);
            if (model->landmark_clips[row] != model->landmark_clips[column]) {
                self->nearest[row] = fminf(self->nearest[row], (float)distance);
                self->nearest[column] = fminf(self->nearest[column], (float)distance);
            }
        }
    }
    for (size_t i = 0; i < count; i++) {
        self->nearest[i] *= self->class_sizes[self->classes[i]] == 1 ? LONE_CLIP_REACH : 1;
    }
    model->familiar_distance =
        fmax(nlds_quantile(self->nearest, count, FAMILIAR_QUANTILE), NLDS_LEAST_FAMILIAR_DISTANCE);
    const double penalty = nlds_own_option(&model->options, NLDS_PENALTY);
    NLDS_TRY(nlds_ridge_fit(self->context, self->kernel, count, self->classes, model->labels.count,
                            penalty > 0 ? penalty : RIDGE_PENALTY, &self->ridge));
    memcpy(model->weights, self->ridge->weights, count * model->labels.count * sizeof(double));
    model->sharpness =
        nlds_fit_sharpness(&(nlds_held_out){self->examples.whole_count, model->labels.count,
                                            self->ridge->held_out_scores, self->classes, NULL},
                           &loss);
    return NLDS_OK;
}

static nlds_status lay_out_model(nlds_model *model, const nlds_training_set *set,
                                 const nlds_examples *examples)
{
    for (size_t i = 0; i < set->labels.count; i++) {
        NLDS_TRY(nlds_labels_append(&model->labels, set->labels.texts[i]));
    }
    NLDS_TRY(nlds_model_allocate(model, set->count, examples->count));
    for (size_t i = 0; i < set->count; i++) {
        model->clips[i] = (nlds_known_clip){set->clips[i].class_index, NLDS_NO_LANDMARK};
        model->knows_drift |=
            nlds_timeline_count_kind(&set->clips[i].timeline, NLDS_STEP_DRIFT) > 0;
    }
    for (size_t i = 0; i < examples->count; i++) {
        model->landmark_clips[i] = examples->clips[i];
        if (i < examples->whole_count) {
            model->clips[examples->clips[i]].landmark = i;
        }
    }
    return NLDS_OK;
}

static nlds_status run_training(training *self, const nlds_options *options)
{
    nlds_examples *examples = &self->examples;
    NLDS_TRY(nlds_model_create(&self->model));
    self->model->options = *options;
    nlds_fusion *fusion = &self->model->fusion;
    NLDS_TRY(nlds_examples_choose(examples, self->set, options));
    if (examples->count == 0) {
        return NLDS_FAIL(NLDS_ERROR_STATE, "no training clip has motion or features");
    }
    NLDS_TRY(lay_out_model(self->model, self->set, examples));
    NLDS_TRY(nlds_fusion_fit(fusion, self->context, examples->timelines, examples->whole_count));
    double weights[NLDS_CUE_COUNT];
    for (size_t cue = 0; cue < NLDS_CUE_COUNT; cue++) {
        weights[cue] = nlds_cue_options(options, cue)[NLDS_CUE_WEIGHT];
    }
    if (!nlds_fusion_weigh(fusion, weights)) {
        return NLDS_FAIL(NLDS_ERROR_STATE, "the weights of all cues that describe the clips are 0");
    }
    NLDS_TRY(nlds_parallel_for(self->context, "describing clips", examples->count,
                               describe_landmark, self));
    NLDS_TRY(nlds_fusion_prepare(fusion));
    const size_t pair_count = pairs_before(examples->count);
    NLDS_TRY(NLDS_NEW(self->pairs, pair_count));
    NLDS_TRY(nlds_parallel_for(self->context, "comparing clips", examples->count - 1, measure_row,
                               self));
    nlds_fusion_learn_scales(fusion, self->pairs, pair_count);
    nlds_fusion_scale(fusion, self->pairs, pair_count);
    return fit_classifier(self);
}

nlds_status nlds_train_model(const nlds_training_set *set, const nlds_options *options,
                             nlds_context *context, nlds_model **out)
{
    training self = {.set = set, .context = context};
    const nlds_status status = run_training(&self, options);
    nlds_examples_release(&self.examples);
    nlds_free(self.pairs);
    nlds_free(self.kernel);
    nlds_free(self.nearest);
    nlds_free(self.classes);
    nlds_free(self.class_sizes);
    nlds_ridge_destroy(self.ridge);
    if (status == NLDS_OK) {
        *out = self.model;
    } else {
        nlds_model_release(self.model);
    }
    return status;
}
