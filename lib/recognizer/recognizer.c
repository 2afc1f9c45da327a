#include "recognizer/recognizer.h"

#include "clip/clip.h"
#include "clip/features.h"
#include "core/memory.h"
#include "core/validate.h"
#include "linalg/gate.h"
#include "model/prediction.h"
#include "recognizer/metadata.h"
#include "train/recordings/segmentation.h"
#include "train/train.h"
#include "train/unlabelled.h"

nlds_status nlds_recognizer_create(nlds_recognizer **out)
{
    NLDS_TRY(NLDS_CLEAR_OUT(out));
    NLDS_TRY(NLDS_NEW_ZEROED(*out, 1));
    (*out)->options = nlds_options_default();
    return NLDS_OK;
}

void nlds_recognizer_destroy(nlds_recognizer *recognizer)
{
    if (recognizer != NULL) {
        nlds_training_set_release(&recognizer->set);
        nlds_training_set_release(&recognizer->sample.stretches);
        nlds_recording_set_release(&recognizer->recordings);
        nlds_clip_names_release(&recognizer->clip_names);
        nlds_free(recognizer->metadata);
        nlds_model_release(recognizer->model);
        nlds_free(recognizer);
    }
}

nlds_status nlds_recognizer_validate_changeable(const nlds_recognizer *recognizer)
{
    NLDS_TRY(NLDS_NOT_NULL(recognizer));
    if (recognizer->is_loaded) {
        return NLDS_FAIL(NLDS_ERROR_STATE, "the recognizer was loaded and lacks its training "
                                           "clips, so it cannot be changed or trained");
    }
    return NLDS_OK;
}

nlds_status nlds_recognizer_validate_trained(const nlds_recognizer *recognizer)
{
    NLDS_TRY(NLDS_NOT_NULL(recognizer));
    if (recognizer->model == NULL) {
        return NLDS_FAIL(
            NLDS_ERROR_STATE,
            "the recognizer is not trained, or has changed since: call nlds_recognizer_train()");
    }
    return NLDS_OK;
}

nlds_status nlds_recognizer_validate_purpose(const nlds_recognizer *recognizer,
                                             nlds_purpose purpose)
{
    static const char *const uses[] = {"name actions", "give vectors", "find what is unusual"};
    NLDS_TRY(nlds_recognizer_validate_trained(recognizer));
    if (recognizer->purpose != purpose) {
        return NLDS_FAIL(NLDS_ERROR_STATE, "the model was trained to %s, not to %s",
                         uses[recognizer->purpose], uses[purpose]);
    }
    return NLDS_OK;
}

nlds_options nlds_recognizer_get_clip_options(const nlds_recognizer *recognizer)
{
    nlds_options options = recognizer->options;
    if (recognizer->is_loaded) {
        nlds_fusion_skip_unused_cues(&recognizer->model->fusion, NULL, &options);
    }
    return options;
}

void nlds_recognizer_forget_model(nlds_recognizer *recognizer)
{
    nlds_model_release(recognizer->model);
    recognizer->model = NULL;
}

static nlds_status validate_channels(const nlds_timeline *timeline, size_t expected)
{
    const size_t channels = nlds_timeline_count_channels(timeline);
    if (channels != expected) {
        return NLDS_FAIL(NLDS_ERROR_MISMATCH,
                         "the clip has %zu channels of features, but the training clips have %zu",
                         channels, expected);
    }
    return NLDS_OK;
}

nlds_status nlds_get_suited_timeline(const nlds_model *model, const nlds_options *options,
                                     const nlds_clip *clip, const nlds_timeline **out)
{
    nlds_options needed = *options;
    NLDS_TRY(nlds_clip_validate_finished(clip));
    nlds_fusion_skip_unused_cues(&model->fusion, &clip->extractor.options, &needed);
    NLDS_TRY(nlds_clip_get_timeline(clip, &needed, out));
    return validate_channels(*out, nlds_fusion_count_channels(&model->fusion));
}

static nlds_status append_clip(nlds_recognizer *self, const nlds_clip *clip, const char *label,
                               nlds_training_clip added)
{
    nlds_training_set *set = &self->set;
    const nlds_timeline *timeline = NULL;
    nlds_options options = self->options;
    NLDS_TRY(nlds_clip_validate_finished(clip));
    nlds_clip_lend_options(clip, set->count == 0, &options);
    NLDS_TRY(nlds_clip_get_timeline(clip, &options, &timeline));
    if (set->count > 0) {
        NLDS_TRY(validate_channels(timeline, nlds_timeline_count_channels(&set->clips->timeline)));
    }
    const bool is_normal = self->purpose == NLDS_PURPOSE_FIND_UNUSUAL;
    if (is_normal && clip->extractor.frame_count > 0 && clip->extractor.feature_count > 0) {
        return NLDS_FAIL(
            NLDS_ERROR_MISMATCH,
            "what is normal is learnt from frames or from features, but the clip has both");
    }
    nlds_removals_measure(&clip->extractor.removals, added.removals);
    NLDS_TRY(is_normal ? nlds_normal_sample_add(&self->sample, set, &options, timeline, added)
                       : nlds_training_set_add(set, &options, timeline, label, added));
    self->options = options;
    nlds_recognizer_forget_model(self);
    return NLDS_OK;
}

static nlds_status add_clip(nlds_recognizer *recognizer, const nlds_clip *clip, const char *label,
                            nlds_training_clip added)
{
    NLDS_TRY(nlds_recognizer_validate_changeable(recognizer));
    const bool has_label = recognizer->purpose == NLDS_PURPOSE_CLASSIFY;
    NLDS_TRY(has_label ? nlds_validate_label(label) : NLDS_OK);
    if (recognizer->recordings.count > 0) {
        return NLDS_FAIL(NLDS_ERROR_STATE, "the recognizer has recordings, so it takes no clips");
    }
    NLDS_TRY(nlds_validate_size("the number of clips", recognizer->set.count + 1, 0,
                                NLDS_RECOGNIZER_MAX_CLIPS));
    const nlds_status status = append_clip(recognizer, clip, has_label ? label : "", added);
    if (status != NLDS_OK && has_label) {
        nlds_error_prefix("clip %zu, labelled \"%.200s\"", recognizer->set.count, label);
    } else if (status != NLDS_OK) {
        nlds_error_prefix("clip %zu", recognizer->set.count);
    }
    return status;
}

nlds_status nlds_recognizer_add_clip(nlds_recognizer *recognizer, const nlds_clip *clip,
                                     const char *label)
{
    return add_clip(recognizer, clip, label, (nlds_training_clip){0});
}

nlds_status nlds_recognizer_add_clip_in_group(nlds_recognizer *recognizer, const nlds_clip *clip,
                                              const char *label, uint64_t group)
{
    return add_clip(recognizer, clip, label,
                    (nlds_training_clip){.has_group = true, .group = group});
}

static nlds_status train_model(const nlds_recognizer *self, nlds_context *context, nlds_model **out)
{
    if (self->purpose != NLDS_PURPOSE_CLASSIFY) {
        return nlds_train_unlabelled(&self->set, &self->sample, &self->options, self->purpose,
                                     context, out);
    }
    return self->recordings.count > 0
               ? nlds_train_on_recordings(&self->recordings, &self->options, context, out)
               : nlds_train_model(&self->set, &self->options, context, out);
}

nlds_status nlds_recognizer_train(nlds_recognizer *recognizer, nlds_context *context)
{
    NLDS_DEFAULT_FLOATING_POINT;
    NLDS_TRY(nlds_recognizer_validate_changeable(recognizer));
    if (recognizer->set.count + recognizer->recordings.count == 0) {
        return NLDS_FAIL(NLDS_ERROR_STATE, "there are no clips to train on");
    }
    if (recognizer->set.labels.count == 1 && recognizer->purpose == NLDS_PURPOSE_CLASSIFY) {
        return NLDS_FAIL(NLDS_ERROR_STATE,
                         "training needs two classes, but there is only one class, \"%.200s\"",
                         recognizer->set.labels.texts[0]);
    }
    NLDS_TRY(nlds_blas_reserve());
    nlds_model *model = NULL;
    NLDS_TRY(train_model(recognizer, context, &model));
    nlds_model_release(recognizer->model);
    recognizer->model = model;
    return NLDS_OK;
}

nlds_status nlds_recognizer_predict(const nlds_recognizer *recognizer, nlds_context *context,
                                    const nlds_clip *clip, nlds_prediction **out)
{
    NLDS_DEFAULT_FLOATING_POINT;
    const nlds_timeline *timeline = NULL;
    NLDS_TRY(NLDS_CLEAR_OUT(out));
    NLDS_TRY(nlds_recognizer_validate_purpose(recognizer, NLDS_PURPOSE_CLASSIFY));
    if (recognizer->model->segmenter != NULL) {
        return NLDS_FAIL(NLDS_ERROR_STATE, "the model was trained on whole recordings, so it says "
                                           "when things happen: scan with it");
    }
    NLDS_TRY(nlds_get_suited_timeline(recognizer->model, &recognizer->options, clip, &timeline));
    const nlds_status status =
        nlds_predict_timeline(recognizer->model, context, timeline, NULL, out);
    if (status == NLDS_ERROR_DATA && timeline->count == 0) {
        return NLDS_FAIL(status,
                         "the clip has no motion, unlike every class: fewer than %d of its %zu "
                         "frames change as the flow says",
                         NLDS_LEAST_MOVING_FRAMES, nlds_clip_get_frame_count(clip));
    }
    return status;
}

size_t nlds_recognizer_get_channel_count(const nlds_recognizer *recognizer)
{
    if (nlds_recognizer_is_trained(recognizer)) {
        return nlds_fusion_count_channels(&recognizer->model->fusion);
    }
    if (recognizer != NULL && recognizer->recordings.count > 0) {
        return recognizer->recordings.channel_count;
    }
    return recognizer != NULL && recognizer->set.count > 0
               ? nlds_timeline_count_channels(&recognizer->set.clips->timeline)
               : 0;
}

bool nlds_recognizer_is_trained(const nlds_recognizer *recognizer)
{
    return recognizer != NULL && recognizer->model != NULL;
}

size_t nlds_recognizer_get_clip_count(const nlds_recognizer *recognizer)
{
    if (recognizer == NULL) {
        return 0;
    }
    return recognizer->is_loaded ? recognizer->model->clip_count : recognizer->set.count;
}

size_t nlds_recognizer_get_clip_class(const nlds_recognizer *recognizer, size_t clip)
{
    if (clip >= nlds_recognizer_get_clip_count(recognizer) ||
        recognizer->purpose != NLDS_PURPOSE_CLASSIFY) {
        return SIZE_MAX;
    }
    return recognizer->is_loaded ? recognizer->model->clips[clip].class_index
                                 : recognizer->set.clips[clip].class_index;
}

nlds_status nlds_recognizer_set_clip_name(nlds_recognizer *recognizer, size_t clip,
                                          const char *name)
{
    NLDS_TRY(NLDS_NOT_NULL(recognizer));
    const size_t count = nlds_recognizer_get_clip_count(recognizer);
    if (clip >= count) {
        return NLDS_FAIL(NLDS_ERROR_ARGUMENT, "clip is %zu, but must be below the clip count, %zu",
                         clip, count);
    }
    return nlds_clip_names_set(&recognizer->clip_names, clip, name);
}

const char *nlds_recognizer_get_clip_name(const nlds_recognizer *recognizer, size_t clip)
{
    return clip < nlds_recognizer_get_clip_count(recognizer)
               ? nlds_clip_names_get(&recognizer->clip_names, clip)
               : NULL;
}

nlds_status nlds_recognizer_set_metadata(nlds_recognizer *recognizer, const char *text)
{
    NLDS_TRY(NLDS_NOT_NULL(recognizer));
    return nlds_metadata_set(&recognizer->metadata, text);
}

const char *nlds_recognizer_get_metadata(const nlds_recognizer *recognizer)
{
    if (recognizer == NULL) {
        return NULL;
    }
    return recognizer->metadata != NULL ? recognizer->metadata : "";
}

static const nlds_labels *labels_of(const nlds_recognizer *recognizer)
{
    static const nlds_labels none = {0};
    if (recognizer->purpose != NLDS_PURPOSE_CLASSIFY) {
        return recognizer->model != NULL ? &recognizer->model->labels : &none;
    }
    if (recognizer->is_loaded) {
        return &recognizer->model->labels;
    }
    return recognizer->recordings.count > 0 ? &recognizer->recordings.labels
                                            : &recognizer->set.labels;
}

size_t nlds_recognizer_get_class_count(const nlds_recognizer *recognizer)
{
    return recognizer != NULL ? labels_of(recognizer)->count : 0;
}

const char *nlds_recognizer_get_label(const nlds_recognizer *recognizer, size_t class_index)
{
    return class_index < nlds_recognizer_get_class_count(recognizer)
               ? labels_of(recognizer)->texts[class_index]
               : NULL;
}
