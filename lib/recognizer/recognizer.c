#include "recognizer/recognizer.h"

#include "core/memory.h"
#include "core/validate.h"
#include "linalg/gate.h"
#include "recognizer/clip.h"
#include "recognizer/train.h"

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
        for (size_t i = 0; i < recognizer->clip_count; i++) {
            nlds_track_release(&recognizer->clips[i].track);
        }
        nlds_free(recognizer->clips);
        nlds_labels_release(&recognizer->labels);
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

void nlds_recognizer_forget_model(nlds_recognizer *recognizer)
{
    nlds_model_release(recognizer->model);
    recognizer->model = NULL;
}

static nlds_status append_clip(nlds_recognizer *self, const nlds_clip *clip, const char *label)
{
    nlds_status status = NLDS_OK;
    const nlds_track *track = NULL;
    nlds_training_clip added = {.class_index = nlds_labels_find(&self->labels, label)};
    NLDS_TRY(nlds_clip_get_track(clip, &self->options, &track));
    NLDS_TRY(NLDS_RESERVE(self->clips, self->clip_capacity, self->clip_count + 1));
    NLDS_TRY_OR_CLEAN_UP(nlds_track_copy(track, &added.track));
    if (added.class_index == self->labels.count) {
        NLDS_TRY_OR_CLEAN_UP(nlds_labels_append(&self->labels, label));
    }
    self->clips[self->clip_count++] = added;
    added.track = (nlds_track){0};
    nlds_recognizer_forget_model(self);
clean_up:
    nlds_track_release(&added.track);
    return status;
}

nlds_status nlds_recognizer_add_clip(nlds_recognizer *recognizer, const nlds_clip *clip,
                                     const char *label)
{
    NLDS_TRY(nlds_recognizer_validate_changeable(recognizer));
    NLDS_TRY(nlds_validate_label(label));
    NLDS_TRY(nlds_validate_size("the number of clips", recognizer->clip_count + 1, 0,
                                NLDS_RECOGNIZER_MAX_CLIPS));
    const nlds_status status = append_clip(recognizer, clip, label);
    if (status != NLDS_OK) {
        nlds_error_prefix("clip %zu, labelled \"%.200s\"", recognizer->clip_count, label);
    }
    return status;
}

nlds_status nlds_recognizer_train(nlds_recognizer *recognizer, nlds_context *context)
{
    NLDS_DEFAULT_FLOATING_POINT;
    NLDS_TRY(nlds_recognizer_validate_changeable(recognizer));
    if (recognizer->clip_count == 0) {
        return NLDS_FAIL(NLDS_ERROR_STATE, "there are no clips to train on");
    }
    if (recognizer->labels.count == 1) {
        return NLDS_FAIL(NLDS_ERROR_STATE,
                         "training needs two classes, but there is only one class, \"%.200s\"",
                         recognizer->labels.texts[0]);
    }
    if (nlds_options_total_weight(&recognizer->options) == 0) {
        return NLDS_FAIL(NLDS_ERROR_STATE, "the weights of all three cues are 0");
    }
    NLDS_TRY(nlds_blas_reserve());
    nlds_model *model = NULL;
    NLDS_TRY(nlds_train_model(recognizer, context, &model));
    nlds_model_release(recognizer->model);
    recognizer->model = model;
    return NLDS_OK;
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
    return recognizer->is_loaded ? recognizer->model->clip_count : recognizer->clip_count;
}

size_t nlds_recognizer_get_clip_class(const nlds_recognizer *recognizer, size_t clip)
{
    if (clip >= nlds_recognizer_get_clip_count(recognizer)) {
        return SIZE_MAX;
    }
    return recognizer->is_loaded ? recognizer->model->examples[clip].class_index
                                 : recognizer->clips[clip].class_index;
}

static const nlds_labels *labels_of(const nlds_recognizer *recognizer)
{
    return recognizer->is_loaded ? &recognizer->model->labels : &recognizer->labels;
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
