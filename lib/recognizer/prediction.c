#include "recognizer/prediction.h"

#include "core/memory.h"
#include "core/validate.h"
#include "recognizer/clip.h"
#include "recognizer/distances.h"
#include "recognizer/recognizer.h"

#include <math.h>

size_t nlds_best_class(const double *scores, size_t class_count)
{
    size_t best = 0;
    for (size_t i = 1; i < class_count; i++) {
        best = scores[i] > scores[best] ? i : best;
    }
    return best;
}

static nlds_status measure(nlds_prediction *self, nlds_context *context, const nlds_track *track,
                           nlds_summary *summary)
{
    const nlds_model *model = self->model;
    for (size_t cue = 0; cue < NLDS_CUE_COUNT; cue++) {
        NLDS_TRY(NLDS_NEW(self->distances[cue], model->example_count));
    }
    NLDS_TRY(nlds_summary_init(summary, context, &model->options, track));
    NLDS_TRY(nlds_summary_assign_words(summary, context, model->codebook));
    return nlds_measure_cues(model, context, summary, model->example_count, self->distances);
}

static nlds_status decide(nlds_prediction *self, nlds_context *context, double *kernel_row)
{
    const nlds_model *model = self->model;
    double least = INFINITY;
    for (size_t j = 0; j < model->example_count; j++) {
        const double distance = nlds_join_cues(model, self->distances, j);
        kernel_row[j] = exp(-distance);
        if (distance < least) {
            least = distance;
            self->nearest_clip = model->examples[j].clip;
        }
    }
    self->familiarity = pow(NLDS_UNFAMILIAR, pow(least / model->familiar_distance, 2));
    NLDS_TRY(NLDS_NEW(self->scores, model->labels.count));
    NLDS_TRY(
        nlds_ridge_scores(model->ridge, context, kernel_row, 1, self->scores, model->labels.count));
    self->class_index = nlds_best_class(self->scores, model->labels.count);
    return NLDS_OK;
}

nlds_status nlds_predict_track(nlds_model *model, nlds_context *context, const nlds_track *track,
                               nlds_prediction **out)
{
    nlds_status status = NLDS_OK;
    nlds_summary summary = {0};
    double *kernel_row = NULL;
    nlds_prediction *self = NULL;
    NLDS_TRY(NLDS_NEW_ZEROED(self, 1));
    self->model = nlds_model_hold(model);
    NLDS_TRY_OR_CLEAN_UP(NLDS_NEW(kernel_row, model->example_count));
    NLDS_TRY_OR_CLEAN_UP(measure(self, context, track, &summary));
    NLDS_TRY_OR_CLEAN_UP(decide(self, context, kernel_row));
    *out = self;
    self = NULL;
clean_up:
    nlds_summary_release(&summary);
    nlds_free(kernel_row);
    nlds_prediction_destroy(self);
    return status;
}

nlds_status nlds_recognizer_predict(const nlds_recognizer *recognizer, nlds_context *context,
                                    const nlds_clip *clip, nlds_prediction **out)
{
    NLDS_DEFAULT_FLOATING_POINT;
    const nlds_track *track = NULL;
    NLDS_TRY(NLDS_CLEAR_OUT(out));
    NLDS_TRY(nlds_recognizer_validate_trained(recognizer));
    NLDS_TRY(nlds_clip_get_track(clip, &recognizer->options, &track));
    return nlds_predict_track(recognizer->model, context, track, out);
}

void nlds_prediction_destroy(nlds_prediction *prediction)
{
    if (prediction != NULL) {
        for (size_t cue = 0; cue < NLDS_CUE_COUNT; cue++) {
            nlds_free(prediction->distances[cue]);
        }
        nlds_free(prediction->scores);
        nlds_model_release(prediction->model);
        nlds_free(prediction);
    }
}

const char *nlds_prediction_get_label(const nlds_prediction *prediction)
{
    return prediction != NULL ? prediction->model->labels.texts[prediction->class_index] : NULL;
}

size_t nlds_prediction_get_class_count(const nlds_prediction *prediction)
{
    return prediction != NULL ? prediction->model->labels.count : 0;
}

size_t nlds_prediction_get_clip_count(const nlds_prediction *prediction)
{
    return prediction != NULL ? prediction->model->clip_count : 0;
}

size_t nlds_prediction_get_class(const nlds_prediction *prediction)
{
    return prediction != NULL ? prediction->class_index : 0;
}

double nlds_prediction_get_score(const nlds_prediction *prediction)
{
    return prediction != NULL ? prediction->scores[prediction->class_index] : 0;
}

nlds_status nlds_prediction_get_scores(const nlds_prediction *prediction, double *out,
                                       size_t capacity)
{
    NLDS_TRY(NLDS_NOT_NULL(prediction));
    return nlds_copy_out("out", prediction->scores, prediction->model->labels.count, out, capacity);
}

size_t nlds_prediction_get_nearest_clip(const nlds_prediction *prediction)
{
    return prediction != NULL ? prediction->nearest_clip : 0;
}

double nlds_prediction_get_familiarity(const nlds_prediction *prediction)
{
    return prediction != NULL ? prediction->familiarity : 0;
}

nlds_status nlds_prediction_get_distances(const nlds_prediction *prediction, nlds_cue cue,
                                          double *out, size_t capacity)
{
    NLDS_TRY(NLDS_NOT_NULL(prediction));
    NLDS_TRY(nlds_validate_cue(cue));
    const nlds_model *model = prediction->model;
    NLDS_TRY(nlds_validate_output("out", out, capacity, 1, model->clip_count));
    for (size_t clip = 0; clip < model->clip_count; clip++) {
        out[clip] = nlds_scale_cue(model, cue, prediction->distances[cue][clip]);
    }
    return NLDS_OK;
}
