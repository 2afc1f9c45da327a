#include "train/train.h"

#include "core/memory.h"
#include "core/quantile.h"
#include "train/classifier.h"
#include "train/familiarity.h"
#include "train/many_clips.h"
#include "train/obstacles.h"
#include "train/outliers.h"
#include "train/stillness.h"

#include <math.h>

/* All but this share of the training clips are long enough for the classifier of whole clips. */
static const double SHORT_CLIP_SHARE = 0.1;

typedef struct training {
    const nlds_training_set *set;
    nlds_context *context;
    nlds_model *model;
    nlds_landmarks landmarks;
    nlds_landmark_pairs pairs;
} training;

static nlds_status find_clip_length(nlds_model *model, const nlds_landmarks *landmarks)
{
    float *lengths = NULL;
    NLDS_TRY(NLDS_NEW(lengths, landmarks->whole_count));
    for (size_t i = 0; i < landmarks->whole_count; i++) {
        lengths[i] = (float)landmarks->timelines[i].count;
    }
    if (landmarks->count > landmarks->whole_count) {
        model->clip_length = fmax(nlds_quantile(lengths, landmarks->whole_count, SHORT_CLIP_SHARE),
                                  1.5 * nlds_own_option(&model->options, NLDS_WINDOW_LENGTH));
    }
    nlds_free(lengths);
    return NLDS_OK;
}

static nlds_status lay_out_model(nlds_model *model, const nlds_training_set *set,
                                 const nlds_landmarks *landmarks)
{
    for (size_t i = 0; i < set->labels.count; i++) {
        NLDS_TRY(nlds_labels_append(&model->labels, set->labels.texts[i]));
    }
    NLDS_TRY(nlds_model_allocate(model, set->count, landmarks->count));
    for (size_t i = 0; i < set->count; i++) {
        model->clips[i] = (nlds_known_clip){.class_index = set->clips[i].class_index,
                                            .landmark = NLDS_NO_LANDMARK};
    }
    for (size_t i = 0; i < landmarks->count; i++) {
        model->landmark_clips[i] = landmarks->clips[i];
        if (i < landmarks->whole_count) {
            model->clips[landmarks->clips[i]].landmark = i;
        }
    }
    NLDS_TRY(nlds_learn_stillness(model, set));
    return find_clip_length(model, landmarks);
}

static nlds_status run_training(training *self, const nlds_options *options)
{
    nlds_landmarks *landmarks = &self->landmarks;
    NLDS_TRY(nlds_model_create(&self->model));
    self->model->options = *options;
    nlds_fusion *fusion = &self->model->fusion;
    fusion->tries_borrowers = true;
    NLDS_TRY(nlds_landmarks_choose(landmarks, self->set, options));
    if (landmarks->count == 0) {
        return nlds_refuse_still_set(self->set);
    }
    NLDS_TRY(lay_out_model(self->model, self->set, landmarks));
    NLDS_TRY(
        nlds_fusion_learn(fusion, self->context, landmarks->timelines, landmarks->whole_count));
    NLDS_TRY(
        nlds_landmark_pairs_measure(&self->pairs, self->context, fusion, landmarks, self->set));
    NLDS_TRY(nlds_note_outliers(self->model, self->set, landmarks, self->pairs.distances,
                                self->pairs.is_outlier));
    NLDS_TRY(nlds_landmark_pairs_group(&self->pairs, fusion, landmarks, self->set));
    NLDS_TRY(nlds_fit_classifiers(self->model, self->context, self->set, &self->pairs));
    NLDS_TRY(nlds_learn_familiarity(self->model, &self->pairs));
    return landmarks->moving_count > landmarks->whole_count
               ? nlds_learn_from_all_clips(self->model, self->context, self->set, landmarks,
                                           &self->pairs)
               : NLDS_OK;
}

nlds_status nlds_train_model(const nlds_training_set *set, const nlds_options *options,
                             nlds_context *context, nlds_model **out)
{
    training self = {.set = set, .context = context};
    const nlds_status status = run_training(&self, options);
    nlds_landmarks_release(&self.landmarks);
    nlds_landmark_pairs_release(&self.pairs);
    if (status == NLDS_OK) {
        *out = self.model;
    } else {
        nlds_model_release(self.model);
    }
    return status;
}
