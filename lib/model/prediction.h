/* Classifying a timeline, for clips and scanners alike. */
#ifndef NLDS_MODEL_PREDICTION_H
#define NLDS_MODEL_PREDICTION_H

#include "model/model.h"

#include <nlds/prediction.h>

struct nlds_prediction {
    nlds_model *model;
    double *scores;
    double *probabilities;
    size_t class_index;
    double familiarity;

    /* To each landmark, scaled; NULL for a clip without motion. The joint distance of a whole
     * landmark is that of its nearest part. */
    nlds_distances *distances;
    double *joint_distances;
    float sketch[NLDS_SKETCH_SIZE];
};

/* The timeline suits the model. If it is empty and the model has no answer for stillness, the
 * status is NLDS_ERROR_DATA. */
nlds_status nlds_predict_timeline(nlds_model *model, nlds_context *context,
                                  const nlds_timeline *timeline, nlds_memos *memos,
                                  nlds_prediction **out);

/* The first index of the highest score. */
size_t nlds_best_class(const double *scores, size_t class_count);

#endif
