/* Classifying a track, for clips and scanners alike. */
#ifndef NLDS_RECOGNIZER_PREDICTION_H
#define NLDS_RECOGNIZER_PREDICTION_H

#include "recognizer/model.h"

#include <nlds/prediction.h>

struct nlds_prediction {
    nlds_model *model;
    double *distances[NLDS_CUE_COUNT]; /* to each example, not yet scaled */
    double *scores;
    size_t class_index;
    size_t nearest_clip;
    double familiarity;
};

/* The track is not empty. */
nlds_status nlds_predict_track(nlds_model *model, nlds_context *context, const nlds_track *track,
                               nlds_prediction **out);

/* The first index of the highest score. */
size_t nlds_best_class(const double *scores, size_t class_count);

#endif
