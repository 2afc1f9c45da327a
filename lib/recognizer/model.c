#include "recognizer/model.h"

#include "core/memory.h"

nlds_status nlds_model_create(nlds_model **out)
{
    NLDS_TRY(NLDS_NEW_ZEROED(*out, 1));
    atomic_init(&(*out)->holders, 1);
    (*out)->fusion.options = &(*out)->options;
    return NLDS_OK;
}

nlds_status nlds_model_allocate(nlds_model *model, size_t clip_count, size_t landmark_count)
{
    NLDS_TRY(NLDS_NEW_ZEROED(model->clips, clip_count));
    NLDS_TRY(NLDS_NEW_ZEROED(model->fusion.landmarks, landmark_count));
    NLDS_TRY(NLDS_NEW_ZEROED(model->landmark_clips, landmark_count));
    NLDS_TRY(NLDS_NEW_ZEROED(model->weights, model->labels.count * landmark_count));
    model->clip_count = clip_count;
    model->fusion.count = landmark_count;
    return NLDS_OK;
}

nlds_model *nlds_model_hold(nlds_model *model)
{
    atomic_fetch_add(&model->holders, 1);
    return model;
}

void nlds_model_release(nlds_model *model)
{
    if (model == NULL || atomic_fetch_sub(&model->holders, 1) > 1) {
        return;
    }
    nlds_labels_release(&model->labels);
    nlds_fusion_release(&model->fusion);
    nlds_free(model->clips);
    nlds_free(model->landmark_clips);
    nlds_free(model->weights);
    nlds_free(model);
}
