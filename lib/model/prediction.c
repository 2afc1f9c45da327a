#include "model/prediction.h"

#include "classify/calibration.h"
#include "core/memory.h"
#include "core/validate.h"

#include <math.h>

enum {
    LEAST_RECURRING_STRAYS = 3
};

size_t nlds_best_class(const double *scores, size_t class_count)
{
    size_t best = 0;
    for (size_t i = 1; i < class_count; i++) {
        best = scores[i] > scores[best] ? i : best;
    }
    return best;
}

/* Counts each class's still training clips, either the stray ones or the others, and gives their
 * sum. A class's strays count only if they recur. */
static double count_still_clips(const nlds_model *model, bool strays, double *counts)
{
    for (const nlds_known_clip *clip = model->clips; clip < model->clips + model->clip_count;
         clip++) {
        counts[clip->class_index] += clip->landmark == NLDS_NO_LANDMARK && clip->is_stray == strays;
    }
    double total = 0;
    for (size_t i = 0; i < model->labels.count; i++) {
        counts[i] = strays && counts[i] < LEAST_RECURRING_STRAYS ? 0 : counts[i];
        total += counts[i];
    }
    return total;
}

/* Stillness has no features, so each class gets its share of the still training clips. One more
 * clip, spread over all classes, keeps a few of them from claiming certainty. Where stillness is
 * typical of no class, strays give a guess, with low scores and no familiarity. */
static nlds_status judge_stillness(nlds_prediction *self)
{
    const nlds_model *model = self->model;
    const size_t class_count = model->labels.count;
    const double typical = count_still_clips(model, false, self->scores);
    const double total = typical > 0 ? typical : count_still_clips(model, true, self->scores);
    if (total == 0) {
        return NLDS_FAIL(NLDS_ERROR_DATA, "the clip has no motion, unlike every class");
    }
    for (size_t i = 0; i < class_count; i++) {
        self->probabilities[i] = (self->scores[i] + 1 / (double)class_count) / (total + 1);
        self->scores[i] /= typical > 0 ? total : (double)model->clip_count;
    }
    self->familiarity = typical > 0;
    return NLDS_OK;
}

/* How far a segment of this length is on the way from a window to a whole clip. */
static double find_wholeness(const nlds_model *model, size_t length)
{
    const double window = nlds_own_option(&model->options, NLDS_WINDOW_LENGTH);
    if ((double)length >= model->clip_length) {
        return 1;
    }
    return (double)length > window ? log((double)length / window) / log(model->clip_length / window)
                                   : 0;
}

static double blend(double for_windows, double for_clips, double wholeness)
{
    return (1 - wholeness) * for_windows + wholeness * for_clips;
}

/* `kernel_row` is room for one number a landmark. */
static void judge_distances(nlds_prediction *self, double wholeness, double *kernel_row)
{
    const nlds_model *model = self->model;
    const nlds_classifier *windows = &model->for_windows;
    const nlds_classifier *clips = &model->for_clips;
    const size_t count = model->fusion.count;
    double *joint = self->joint_distances;
    double least = INFINITY;
    for (size_t j = 0; j < count; j++) {
        joint[j] = nlds_fusion_join(&model->fusion, &self->distances[j]);
        const double novelty = nlds_fusion_find_novelty(&model->fusion, &self->distances[j]);
        if (novelty < least &&
            !nlds_notes_have(&model->notes, NLDS_NOTE_OUTLIER, model->landmark_clips[j])) {
            least = novelty;
        }
        kernel_row[j] = nlds_fusion_kernel(&model->fusion, &self->distances[j]);
    }
    for (size_t i = 0; i < model->labels.count; i++) {
        for (size_t j = 0, at = i * count; j < count; j++, at++) {
            self->scores[i] +=
                blend(windows->weights[at], clips->weights[at], wholeness) * kernel_row[j];
        }
    }
    for (size_t j = 0; j < count; j++) {
        const size_t whole = model->clips[model->landmark_clips[j]].landmark;
        joint[whole] = fmin(joint[whole], joint[j]);
    }
    nlds_model_sketch(model, kernel_row, self->sketch);
    const double familiar = blend(windows->familiar_distance, clips->familiar_distance, wholeness);
    self->familiarity = pow(NLDS_UNFAMILIAR, pow(least / familiar, 2));
    nlds_softmax(self->scores, model->labels.count,
                 blend(windows->inverse_temperature, clips->inverse_temperature, wholeness),
                 self->probabilities);
}

static nlds_status judge_motion(nlds_prediction *self, nlds_context *context,
                                const nlds_timeline *timeline, nlds_memos *memos)
{
    const nlds_fusion *fusion = &self->model->fusion;
    NLDS_TRY(NLDS_NEW(self->joint_distances, 2 * fusion->count));
    NLDS_TRY(nlds_fusion_measure_timeline(fusion, context, timeline, memos, &self->distances));
    nlds_fusion_scale(fusion, self->distances, fusion->count);
    judge_distances(self, find_wholeness(self->model, timeline->count),
                    self->joint_distances + fusion->count);
    return NLDS_OK;
}

nlds_status nlds_predict_timeline(nlds_model *model, nlds_context *context,
                                  const nlds_timeline *timeline, nlds_memos *memos,
                                  nlds_prediction **out)
{
    nlds_status status = NLDS_OK;
    nlds_prediction *self = NULL;
    NLDS_TRY(NLDS_NEW_ZEROED(self, 1));
    self->model = nlds_model_hold(model);
    NLDS_TRY_OR_CLEAN_UP(NLDS_NEW_ZEROED(self->scores, 2 * model->labels.count));
    self->probabilities = self->scores + model->labels.count;
    if (timeline->count > 0) {
        NLDS_TRY_OR_CLEAN_UP(judge_motion(self, context, timeline, memos));
    } else {
        NLDS_TRY_OR_CLEAN_UP(judge_stillness(self));
    }
    self->class_index = nlds_best_class(self->scores, model->labels.count);
    *out = self;
    self = NULL;
clean_up:
    nlds_prediction_destroy(self);
    return status;
}

void nlds_prediction_destroy(nlds_prediction *prediction)
{
    if (prediction != NULL) {
        nlds_free(prediction->distances);
        nlds_free(prediction->joint_distances);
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

double nlds_prediction_get_probability(const nlds_prediction *prediction)
{
    return prediction != NULL ? prediction->probabilities[prediction->class_index] : 0;
}

nlds_status nlds_prediction_get_probabilities(const nlds_prediction *prediction, double *out,
                                              size_t capacity)
{
    NLDS_TRY(NLDS_NOT_NULL(prediction));
    return nlds_copy_out("out", prediction->probabilities, prediction->model->labels.count, out,
                         capacity);
}

double nlds_prediction_get_familiarity(const nlds_prediction *prediction)
{
    return prediction != NULL ? prediction->familiarity : 0;
}
