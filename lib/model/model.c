#include "model/model.h"

#include "core/memory.h"

#include <math.h>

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
    NLDS_TRY(nlds_fusion_allocate(&model->fusion, landmark_count));
    NLDS_TRY(NLDS_NEW_ZEROED(model->landmark_clips, landmark_count));
    NLDS_TRY(NLDS_NEW_ZEROED(model->for_clips.weights, model->labels.count * landmark_count));
    NLDS_TRY(NLDS_NEW_ZEROED(model->for_windows.weights, model->labels.count * landmark_count));
    model->clip_count = clip_count;
    return NLDS_OK;
}

nlds_status nlds_model_allocate_index(nlds_model *model, size_t sketched_landmarks)
{
    model->sketched_landmarks = sketched_landmarks;
    NLDS_TRY(NLDS_NEW_ZEROED(model->sketching, NLDS_SKETCH_SIZE * sketched_landmarks));
    return NLDS_NEW_ZEROED(model->sketches, model->clip_count * NLDS_SKETCH_SIZE);
}

void nlds_model_sketch(const nlds_model *model, const double *kernel_row, float *sketch)
{
    for (size_t i = 0; i < NLDS_SKETCH_SIZE; i++) {
        double sum = 0;
        for (size_t j = 0; j < model->sketched_landmarks; j++) {
            sum += model->sketching[i * model->sketched_landmarks + j] * kernel_row[j];
        }
        sketch[i] = (float)fmax(fmin(sum, NLDS_LARGEST_COORDINATE), -NLDS_LARGEST_COORDINATE);
    }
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
    nlds_segmenter_destroy(model->segmenter);
    nlds_fusion_release(&model->fusion);
    nlds_notes_release(&model->notes);
    nlds_free(model->embedding.rows);
    nlds_free(model->novelty.map);
    nlds_free(model->clips);
    nlds_free(model->landmark_clips);
    nlds_free(model->for_clips.weights);
    nlds_free(model->for_windows.weights);
    nlds_free(model->sketching);
    nlds_free(model->sketches);
    nlds_free(model);
}
