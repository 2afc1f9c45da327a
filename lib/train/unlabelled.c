#include "train/unlabelled.h"

#include "core/memory.h"
#include "train/landmarks.h"
#include "train/normal.h"
#include "train/pairs.h"

static nlds_status learn_embedding(nlds_model *model, nlds_context *context,
                                   const nlds_training_set *set)
{
    nlds_status status = NLDS_OK;
    nlds_fusion *fusion = &model->fusion;
    nlds_landmarks landmarks = {0};
    nlds_landmark_pairs pairs = {0};
    double *kernel = NULL;
    NLDS_TRY_OR_CLEAN_UP(nlds_landmarks_choose(&landmarks, set, &model->options));
    if (landmarks.whole_count >= NLDS_AMPLE_WHOLE_CLIPS) {
        landmarks.count = landmarks.whole_count;
    }
    if (landmarks.count < 2) {
        status = NLDS_FAIL(NLDS_ERROR_STATE,
                           "fitting needs two clips with motion or features, or a long one");
        goto clean_up;
    }
    for (size_t i = 0; i < set->count; i++) {
        model->knows_drift |=
            nlds_timeline_count_kind(&set->clips[i].timeline, NLDS_STEP_DRIFT) > 0;
    }
    NLDS_TRY_OR_CLEAN_UP(nlds_fusion_allocate(fusion, landmarks.count));
    NLDS_TRY_OR_CLEAN_UP(
        nlds_fusion_learn(fusion, context, landmarks.timelines, landmarks.whole_count));
    NLDS_TRY_OR_CLEAN_UP(nlds_landmark_pairs_measure(&pairs, context, fusion, &landmarks, set));
    NLDS_TRY_OR_CLEAN_UP(NLDS_NEW(kernel, pairs.count * pairs.count));
    for (size_t i = 0; i < pairs.count * pairs.count; i++) {
        const size_t row = i / pairs.count;
        const size_t column = i % pairs.count;
        kernel[i] =
            row == column ? 1 : nlds_embedding_kernel(fusion, nlds_pair(&pairs, row, column));
    }
    status = nlds_embedding_fit(&model->embedding, kernel, pairs.count, true);
clean_up:
    nlds_landmarks_release(&landmarks);
    nlds_landmark_pairs_release(&pairs);
    nlds_free(kernel);
    return status;
}

nlds_status nlds_train_unlabelled(const nlds_training_set *set, const nlds_normal_sample *sample,
                                  const nlds_options *options, nlds_purpose purpose,
                                  nlds_context *context, nlds_model **out)
{
    nlds_model *model = NULL;
    NLDS_TRY(nlds_model_create(&model));
    model->options = *options;
    model->purpose = purpose;
    model->clip_count = set->count;
    const nlds_status status = purpose == NLDS_PURPOSE_EMBED
                                   ? learn_embedding(model, context, set)
                                   : nlds_learn_normal(model, context, &sample->stretches);
    if (status == NLDS_OK) {
        *out = model;
    } else {
        nlds_model_release(model);
    }
    return status;
}
